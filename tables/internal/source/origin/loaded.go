package origin

import (
	"sync"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
)

// A Part is a file that has been loaded.
type Part struct {
	Name string
	Rows int
	// Text is nil if the file is binary. Nobody may write it.
	Text    []byte
	Records cells.Extents
	// ReadAgain, if set, gives Text, which then need not be kept.
	ReadAgain func() ([]byte, error)
	// Numbers are those of a binary file's rows, or nil if they count from 1.
	Numbers []int32
}

// text gives nil if the part is binary.
func (p *Part) text() ([]byte, error) {
	if p.Text == nil && p.ReadAgain != nil {
		return p.ReadAgain()
	}
	return p.Text, nil
}

// Loaded gives the columns that own lacks, for the rows of parts laid end to end.
//
// If Line is among them, they keep parts, and are computed from the texts when first read.
// If not, the texts must be delimited, and nothing of them is kept.
func Loaded(own []column.Field, parts []Part, withLine bool) []column.Field {
	numbers := sync.OnceValues(func() (*numbering, error) { return number(parts, withLine) })
	fields := Lacking(own, withLine)
	if column.IndexOf(fields, Line) < 0 {
		_, _ = numbers() // it cannot fail while the texts are at hand, and lets go of them
	}
	for i := range parts {
		if parts[i].ReadAgain != nil {
			parts[i].Text = nil
		}
	}
	for i, f := range fields {
		switch f.Name {
		case File:
			fields[i].Data = newFileColumn(parts)
		case LineNumber:
			fields[i].Data = &numberColumn{numbers}
		default:
			cells := sync.OnceValues(func() (column.Vector, error) { return allLines(parts) })
			fields[i].Data = &lineColumn{parts: parts, cells: cells}
		}
	}
	return fields
}

// number gives the line of each row of the parts.
func number(parts []Part, mayShareLines bool) (*numbering, error) {
	m := new(numbering)
	for _, p := range parts {
		text, err := p.text()
		switch {
		case err != nil:
			return nil, err
		case text != nil:
			m.countRecords(text, &p.Records, mayShareLines)
		case p.Numbers == nil:
			m.count(1, p.Rows)
		default:
			for _, n := range p.Numbers {
				m.count(int(n), 1)
			}
		}
	}
	return m, nil
}

// allLines gives the cells of Line, which share the memory of the parts' texts.
func allLines(parts []Part) (column.Vector, error) {
	v := column.Vector{Type: column.String}
	for _, p := range parts {
		v.N += p.Rows
	}
	v.Strs = make([]string, v.N)
	first := 0
	for _, p := range parts {
		bytes, err := p.text()
		if err != nil {
			return column.Vector{}, err
		}
		text := unsafe.String(unsafe.SliceData(bytes), len(bytes))
		for row, r := range p.Records.All() {
			v.Strs[first+row] = text[r.Start:r.End]
		}
		for row := p.Records.Len(); row < p.Rows; row++ {
			v.SetNull(first + row)
		}
		first += p.Rows
	}
	return v, nil
}

type fileColumn struct {
	names *column.Dict
	codes runs
}

func newFileColumn(parts []Part) *fileColumn {
	c := new(fileColumn)
	names := make([]string, len(parts))
	for i, p := range parts {
		names[i] = p.Name
		c.codes.add(int64(codeOf(i)), p.Rows)
	}
	c.names = dictOf(names)
	return c
}

func (c *fileColumn) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	v := column.Vector{Type: column.String, N: rows.N, Dict: c.names, Codes: s.Codes(rows.N)}
	c.codes.each(rows, func(position, _ int, code int64) { v.Codes[position] = uint32(code) })
	return v, nil
}

func (c *fileColumn) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(c, rows)
}

type numberColumn struct{ numbers func() (*numbering, error) }

func (c *numberColumn) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	numbers, err := c.numbers()
	if err != nil {
		return column.Vector{}, err
	}
	return numbers.read(s, rows), nil
}

func (c *numberColumn) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(c, rows)
}

type lineColumn struct {
	parts []Part // for column.Bytes to count
	cells func() (column.Vector, error)
}

func (c *lineColumn) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	all, err := c.cells()
	if err != nil {
		return column.Vector{}, err
	}
	return all.Take(s, rows), nil
}

func (c *lineColumn) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(c, rows)
}
