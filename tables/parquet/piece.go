package parquet

import (
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A piece is a leaf's entries for some rows: a segment's, or the whole file's.
type piece struct {
	*leaf
	verdict
	chunks  []chunk
	entries int

	values     column.Vector  // a cell for each entry; zero under a null until it is converted
	packed     segment.Packed // in place of values, if they were converted as they were decoded
	defs, reps []uint8        // if it is assembled
	makeNulls  sync.Once
	interners  []*infer.Interner // by turn, if all the file is being read
}

// A chunk is a piece's entries [start, end), which are of one row group.
type chunk struct {
	parts      []part
	start, end int
	rows       int
}

// A part is the entries [from, to) of a data page, or a dictionary page.
type part struct {
	*page
	from, to int
	// shared is set if other segments have parts of the page.
	shared *sharedPage
}

func (p *piece) addChunk(parts []part, rows int) {
	start := p.entries
	for _, part := range parts {
		p.entries += part.to - part.from
	}
	p.chunks = append(p.chunks, chunk{parts: parts, start: start, end: p.entries, rows: rows})
}

// allocate makes room for the entries as they are stored.
func (p *piece) allocate() {
	n := p.entries
	v := column.Vector{Type: p.storedType(), N: n, Nulls: p.values.Nulls}
	switch v.Type.Storage() {
	case column.InBools:
		v.Bools = pages.Make[bool](n)
	case column.InFloats:
		v.Floats = pages.Dirty[float64](n)
	case column.InStrings:
		v.Codes = pages.Dirty[uint32](n)
	case column.InInts:
		v.Ints = pages.Dirty[int64](n)
	case column.InAnys, column.InDecimals: // made later, of what is stored
		panic(column.Unexpected(v.Type))
	}
	p.values = v
	if p.assembled() {
		p.defs = make([]uint8, n)
		p.reps = make([]uint8, n)
	}
}

// nulls gives the null flags, which are made when a page first needs them.
func (p *piece) nulls() []bool {
	p.makeNulls.Do(func() { p.values.Nulls = pages.Make[bool](p.entries) })
	return p.values.Nulls
}
