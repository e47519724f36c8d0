// Package cells carries untyped cells from a format that splits records to the
// code that types them, without a copy or a pointer for each.
package cells

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"
)

// The limits that every text format keeps to.
const (
	MaxRecordBytes = 64 << 20
	MaxColumns     = 100_000
)

// The errors for input that passes those limits.
var (
	ErrLongRecord  = fmt.Errorf("the record is longer than the limit of %d MiB", MaxRecordBytes>>20)
	ErrManyColumns = fmt.Errorf("there are more columns than the limit of %d", MaxColumns)
)

// A Span is a cell: a range of a Batch's Text, or one that Batch.Add gave. An
// empty range of Text is a null, so the zero Span is one.
type Span struct{ Start, End uint32 }

// A Record is the range of the whole input that a row came from.
type Record struct{ Start, End int }

// A Reject is a record that could not be read, or one of whose cells could not.
type Reject struct {
	Record
	Reason string
	// A format that is not text gives these, and only orders its rejects by Start.
	Row  int
	Text string
}

// ByStart orders rejects by where their records start.
func ByStart(a, b Reject) int { return cmp.Compare(a.Start, b.Start) }

// A Batch is a few rows, small enough to stay in a core's cache.
type Batch struct {
	Text    []byte
	Width   int
	Spans   []Span   // row by row, Width to each
	Records []Record // one for each row
	// added has the cells that are not in Text. Their spans start at len(Text)+1, so that an
	// empty one is not a null.
	added []byte
}

// Reset empties the batch for rows of this width from text, and gives the
// number of rows that Spans and Records then have the capacity for.
func (b *Batch) Reset(text []byte, width int) int {
	const batchCells, fewestRows = 4096, 8
	rows := max(batchCells/width, fewestRows)
	if len(text) > 0 {
		rows = min(rows, max(len(text), fewestRows)) // a short text has few rows
	}
	if cap(b.Spans) < rows*width || cap(b.Records) < rows {
		b.Spans = make([]Span, 0, rows*width)
		b.Records = make([]Record, 0, rows)
	}
	*b = Batch{Text: text, Width: width, Spans: b.Spans[:0], Records: b.Records[:0], added: b.added[:0]}
	return rows
}

// Add gives a cell for text that is not in Text as it stands, such as empty
// text or text that had escapes.
func (b *Batch) Add(text []byte) Span {
	start := len(b.Text) + 1 + len(b.added)
	b.added = append(b.added, text...)
	return Span{uint32(start), uint32(start + len(text))}
}

// Spare gives memory in which to write cells. It starts with the bytes already
// used of what Spare last gave, and has at least n more.
func (b *Batch) Spare(used, n int) []byte {
	kept := len(b.added)
	b.added = slices.Grow(b.added[:kept+used], n)[:kept]
	return b.added[kept:cap(b.added)]
}

// InSpare gives the cell for a range of what Spare gave. It is valid after Keep.
func (b *Batch) InSpare(start, end int) Span {
	offset := len(b.Text) + 1 + len(b.added)
	return Span{uint32(offset + start), uint32(offset + end)}
}

// Keep adds the first n bytes that Spare gave.
func (b *Batch) Keep(n int) { b.added = b.added[:len(b.added)+n] }

// IsNull reports whether the cell has no value.
func (b *Batch) IsNull(s Span) bool { return s.Start == s.End && int(s.Start) <= len(b.Text) }

// At gives a cell's text, which is valid only until Reset.
func (b *Batch) At(s Span) string {
	text := b.Text
	if past := uint32(len(text)) + 1; s.Start >= past {
		text = b.added
		s = Span{s.Start - past, s.End - past}
	}
	text = text[s.Start:s.End]
	return unsafe.String(unsafe.SliceData(text), len(text))
}
