package xlsx

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/cells"
)

// A sheet holds only the cells that have values, however far apart they are.
type sheet struct {
	*workbook
	name   string
	rows   []row
	cells  []cell
	merges []merge
	// Of its formulas, some have a stored result of 0, and some another.
	zeroResults, otherResults bool
}

// A row has the cells [start, end) of its sheet, at least one.
type row struct{ number, start, end int }

type cell struct {
	span   cells.Span // of the workbook's text
	column uint16     // from 1
	kind   kind
}

// A merge is a range of cells that are shown as one.
type merge struct{ left, top, right, bottom int }

func (s *sheet) cellsOf(r row) []cell { return s.cells[r.start:r.end] }

// A parser reads a sheet's XML. Excelize cannot serve here: its row iterator
// gives neither a cell's type nor its style and takes broken XML for the end of
// the sheet, and its other calls fill in every gap of a sparse one.
type parser struct {
	*sheet
	comma       bool // numbers are spelled with a decimal comma
	row, column int
	textBytes   uint64 // of all cells, counting a shared string at each use

	// Of the current cell:
	typ                  string
	style                style
	value, formula       []byte
	hasValue, hasFormula bool
	inline               richText
	into                 *[]byte // where the current element puts its text
	spelled              []byte
}

func (w *workbook) readSheet(entry sheetEntry, comma bool) (*sheet, error) {
	p := &parser{sheet: &sheet{workbook: w, name: entry.name}, comma: comma}
	return p.sheet, w.walk(entry.part, visitor{start: p.start, end: p.end, text: p.add})
}

func (p *parser) start(e *xml.StartElement) error {
	switch e.Name.Local {
	case "row":
		return p.startRow(attribute(e, "r"))
	case "c":
		return p.startCell(e)
	case "v":
		p.into = &p.value
		p.hasValue = true
	case "f":
		p.into = &p.formula
		p.hasFormula = true
	case "mergeCell":
		from, to, _ := strings.Cut(attribute(e, "ref"), ":")
		left, top := cellAt(from)
		right, bottom := cellAt(to)
		if min(left, top, right, bottom) > 0 && from != to {
			p.merges = append(p.merges, merge{left, top, right, bottom})
		}
	default:
		p.inline.start(e.Name.Local)
	}
	return nil
}

func (p *parser) add(text []byte) {
	if p.into != nil {
		*p.into = append(*p.into, text...)
	}
	p.inline.add(text)
}

func (p *parser) end(name string) error {
	p.into = nil
	if name == "c" {
		return p.endCell()
	}
	p.inline.end(name)
	return nil
}

func (p *parser) startRow(stated string) (err error) {
	number := p.row + 1
	if stated != "" {
		number, err = strconv.Atoi(stated)
	}
	switch {
	case err != nil || number <= p.row:
		return damageError(fmt.Sprintf("row %.20q cannot follow row %d", stated, p.row))
	case number > maxRows:
		return fmt.Errorf("row %d is past the limit of %d rows in a sheet", number, maxRows)
	}
	p.row = number
	p.column = 0
	return nil
}

func (p *parser) startCell(e *xml.StartElement) error {
	column := p.column + 1
	name := attribute(e, "r")
	if name != "" {
		column, _ = cellAt(name)
	}
	switch {
	case column > maxColumns:
		return fmt.Errorf("row %d runs past the limit of %d columns in a sheet", p.row, maxColumns)
	case column <= p.column || p.row == 0:
		return damageError(fmt.Sprintf("cell %.20q is out of place in row %d", name, p.row))
	}
	p.column = column
	p.typ = attribute(e, "t")
	p.style = style{}
	p.value = p.value[:0]
	p.formula = p.formula[:0]
	p.hasValue = false
	p.hasFormula = false
	p.inline.take()
	index := 0
	if stated := attribute(e, "s"); stated != "" {
		index, _ = strconv.Atoi(stated)
	}
	if index >= 0 && index < len(p.styles) {
		p.style = p.styles[index]
	}
	return nil
}

func (p *parser) endCell() error {
	if p.column == 0 {
		return damageError("a cell ends that did not begin")
	}
	span, k, err := p.content()
	if err != nil || k == 0 {
		return err
	}
	p.textBytes += uint64(span.End - span.Start)
	if p.textBytes > p.limit {
		return p.tooLarge()
	}
	if k == text {
		isFixed := p.style.meaning == asText
		if isFixed {
			k = fixedText
		}
		keepsSpaces := isFixed && p.style.quoted
		if !keepsSpaces {
			span = p.trim(span)
			if span.Start == span.End {
				return nil
			}
		}
	}
	if k == text && p.style.meaning == asDecimal {
		span, k, err = p.longDecimal(span)
		if err != nil {
			return err
		}
	}
	if p.hasFormula && k != fault {
		zero := string(p.value) == "0"
		p.zeroResults = p.zeroResults || zero
		p.otherResults = p.otherResults || !zero
	}
	if n := len(p.rows); n == 0 || p.rows[n-1].number != p.row {
		p.rows = append(p.rows, row{number: p.row, start: len(p.cells)})
	}
	p.cells = append(p.cells, cell{span, uint16(p.column), k})
	p.rows[len(p.rows)-1].end = len(p.cells)
	return nil
}

// longDecimal gives the spelling of a text cell in a decimal's format, which holds what a float cannot.
func (p *parser) longDecimal(span cells.Span) (cells.Span, kind, error) {
	_, _, err := decimal.Parse(p.at(span))
	if err != nil {
		return span, text, nil
	}
	p.spelled = p.withMark(append(p.spelled[:0], p.at(span)...))
	span, err = p.keep(p.spelled)
	return span, exact, err
}

// content gives the spelling of the current cell, and kind 0 if it has none.
func (p *parser) content() (span cells.Span, k kind, err error) {
	stored := bytes.TrimSpace(p.value)
	b := p.spelled[:0]
	ok := true
	switch {
	case p.typ == "inlineStr" && !p.hasValue:
		b = append(b, p.inline.take()...)
		k = text
	case (p.typ == "str" || p.typ == "inlineStr") && p.hasValue:
		b = append(b, unescape(p.value)...)
		k = text
	case len(stored) == 0 && p.hasFormula:
		b = append(b, '=')
		b = append(b, p.formula...)
		k = fault
	case len(stored) == 0:
	case p.typ == "s":
		i, err := strconv.Atoi(string(stored))
		ok = err == nil && i >= 0 && i < len(p.shared)
		if ok {
			return p.shared[i], text, nil
		}
	case p.typ == "b":
		truth, err := strconv.ParseBool(string(stored))
		b = strconv.AppendBool(b, truth)
		k = boolean
		ok = err == nil
	case p.typ == "e":
		b = append(b, stored...)
		k = fault
	case p.typ == "d":
		b, k = spellISO(b, stored)
	default:
		b, k, ok = p.spellNumber(b, stored, p.style)
	}
	if !ok {
		return span, 0, damageError(fmt.Sprintf("cell %s cannot hold %.40q", cellName(p.column, p.row), stored))
	}
	p.spelled = b
	span, err = p.keep(b)
	return span, k, err
}

func (w *workbook) trim(s cells.Span) cells.Span {
	s.Start = s.End - uint32(len(bytes.TrimLeftFunc(w.at(s), unicode.IsSpace)))
	s.End = s.Start + uint32(len(bytes.TrimRightFunc(w.at(s), unicode.IsSpace)))
	return s
}
