package sink

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A markEvidence is what cells show of their decimal mark. Each field is a cell, or "".
type markEvidence struct {
	point, comma string // a number with that mark only
	unclear      string // the likes of 1,200, which is a number with either
}

func (m *markEvidence) add(cell string) {
	point, comma := infer.DecimalMarks(cell)
	switch {
	case point && !comma && m.point == "":
		m.point = strings.Clone(cell)
	case comma && !point && m.comma == "":
		m.comma = strings.Clone(cell)
	case point && comma && m.unclear == "" && strings.Contains(cell, ","):
		m.unclear = strings.Clone(cell)
	}
}

func (m *markEvidence) found() bool { return m.point != "" || m.comma != "" }

func mayHaveFraction(f column.Field) bool {
	return f.Type == column.Float || f.Type.IsDecimal() || f.Type == column.Any
}

// decimalCommas says for each field whether its fractions take a comma. A column follows
// its own cells, or else the file's other numbers, or else whether the user asked for
// DecimalComma. The fields are in the file's order.
func (e existing) decimalCommas(ctx context.Context, fields []column.Field, separator string, asked bool) ([]bool, error) {
	commas := slices.Repeat([]bool{asked}, len(fields))
	if !slices.ContainsFunc(fields, mayHaveFraction) {
		return commas, nil
	}
	columns, whole, err := e.findMarks(ctx, fields, separator, asked)
	if err != nil {
		return nil, err
	}
	for i, f := range fields {
		if !mayHaveFraction(f) {
			continue
		}
		seen := columns[i]
		if !seen.found() {
			seen = whole
		}
		isUnclear := !seen.found() && columns[i].unclear != ""
		switch {
		case seen.point != "" && seen.comma != "": // the file has both, so the option stands
		case seen.comma != "":
			commas[i] = true
		case seen.point != "" && asked:
			return nil, fmt.Errorf("the file has decimal points, as in %.40q: leave out DecimalComma()", seen.point)
		case isUnclear && !asked && separator != ",":
			return nil, fmt.Errorf("%.40q in column %q could have a decimal comma or a thousands mark: "+
				"pass DecimalComma() if it is the first, and otherwise Write the file anew", columns[i].unclear, f.Name)
		}
	}
	return commas, nil
}

// findMarks reads as far as the first block that shows a decimal mark.
func (e existing) findMarks(ctx context.Context, fields []column.Field, separator string, asked bool) (columns []markEvidence, whole markEvidence, err error) {
	columns = make([]markEvidence, len(fields))
	add := func(cells []string) {
		if len(cells) > len(fields) {
			return
		}
		for i, cell := range cells {
			if fields[i].Type == column.Int || mayHaveFraction(fields[i]) {
				columns[i].add(cell)
				whole.add(cell)
			}
		}
	}
	// After the first block, only the mark that would change the outcome is looked for.
	otherMark := ","
	if asked {
		otherMark = "."
	}
	first := true
	rest, err := eachBlock(ctx, e.text(), func(lines []byte) (int, bool) {
		if first || bytes.Contains(lines, []byte(otherMark)) {
			delimited.Records(lines, separator, add)
		}
		first = false
		return len(lines), !whole.found() && otherMark != separator
	})
	delimited.Records(rest, separator, add)
	return columns, whole, err
}
