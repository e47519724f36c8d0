package infer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/weir/weir/tables/internal/format/cells"
)

// versions gathers the signs that a column of floats is versions: 1.9 beside
// 1.10, where prices would have 1.90.
type versions struct {
	ruledOut bool   // some cell, such as 1.05 or -1.5, is no version
	short    uint64 // a bit for each major that has a minor of one digit
	// padded has, by major, the first cell whose minor ends in a zero that a float drops.
	padded map[uint]paddedCell
}

type paddedCell struct {
	text string
	row  int
}

// addCells takes a column's cells of a batch, whose first row is row. Most
// columns of floats are ruled out within a few cells.
func (v *versions) addCells(b *cells.Batch, at, row int) {
	for ; at < len(b.Spans) && !v.ruledOut; at += b.Width {
		cell := b.At(b.Spans[at])
		major, digits := digitRun(cell, 0)
		isYear := major >= 1990 && major < 2100
		minor := cell[min(digits+1, len(cell)):]
		switch {
		case digits == 0:
			v.ruledOut = cell != "" && spellingOf(cell) == 0
		case major >= 64 && !isYear, len(minor) > 3:
			v.ruledOut = true
		case len(minor) == 1:
			v.short |= 1 << (major % 64)
		case len(minor) == 0:
		case minor[0] == '0' || cell[digits] != '.':
			v.ruledOut = true
		case minor[len(minor)-1] == '0':
			v.pad(uint(major%64), paddedCell{cell, row})
		}
		row++
	}
}

func (v *versions) pad(major uint, cell paddedCell) {
	if first, seen := v.padded[major]; seen && first.row <= cell.row {
		return
	}
	if v.padded == nil {
		v.padded = map[uint]paddedCell{}
	}
	v.padded[major] = paddedCell{strings.Clone(cell.text), cell.row}
}

// add takes in other, whose rows are counted from offset.
func (v *versions) add(other *versions, offset int) {
	v.ruledOut = v.ruledOut || other.ruledOut
	v.short |= other.short
	for major, cell := range other.padded {
		v.pad(major, paddedCell{cell.text, offset + cell.row})
	}
}

// firstSuspect gives the first cell that suggests versions, or "".
func (v *versions) firstSuspect() string {
	if v.ruledOut {
		return ""
	}
	var first paddedCell
	for major, cell := range v.padded {
		sharesMajor := v.short&(1<<major) != 0
		isTenth := v.short != 0 && strings.HasSuffix(cell.text, ".10")
		isEarlier := first.text == "" || cmp.Or(cmp.Compare(cell.row, first.row), cmp.Compare(cell.text, first.text)) < 0
		if (sharesMajor || isTenth) && isEarlier {
			first = cell
		}
	}
	return first.text
}

// suspectVersions remarks on a column of floats that looks like versions.
func (c *builder) suspectVersions() {
	seen := &c.options.History.of(c.name).versions
	if !c.continues {
		*seen = versions{}
	}
	for i := range c.partials {
		seen.add(&c.partials[i].versions, 0)
	}
	cell := seen.firstSuspect()
	if cell == "" {
		return
	}
	seen.ruledOut = true // it is said once
	c.remark = fmt.Sprintf("column %q may hold versions, but is read as numbers, so %s is %s; %s keeps the text",
		c.name, cell, strings.TrimRight(cell, "0"), TypesCall(c.name, "string"))
}
