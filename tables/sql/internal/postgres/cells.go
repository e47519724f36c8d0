package postgres

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// A sink gathers one column.
type sink interface {
	gather.Column
	// add keeps nothing of cell, which is nil for a null.
	add(cell []byte) error
	size() int
}

// A tally counts cells, and marks the nulls once there is one.
type tally struct {
	n     int
	nulls []bool
}

func (t *tally) count(cell []byte) {
	if cell == nil && t.nulls == nil {
		t.nulls = make([]bool, t.n)
	}
	t.n++
	if t.nulls != nil {
		t.nulls = gather.Append(t.nulls, cell == nil)
	}
}

func (t *tally) size() int { return t.n }

func (t *tally) isNull(i int) bool { return t.nulls != nil && t.nulls[i] }

func (t *tally) cells(v column.Vector) gather.Cells {
	v.N = t.n
	v.Nulls = t.nulls
	return gather.Cells{Vector: v}
}

// word reads a signed big-endian number, or a null as 0.
func word(cell []byte) (int64, error) {
	switch len(cell) {
	case 0:
		return 0, nil
	case 1:
		return int64(cell[0]), nil
	case 2:
		return int64(int16(binary.BigEndian.Uint16(cell))), nil
	case 4:
		return int64(int32(binary.BigEndian.Uint32(cell))), nil
	case 8:
		return int64(binary.BigEndian.Uint64(cell)), nil
	}
	return 0, fmt.Errorf("the server sent a number of %d bytes", len(cell))
}

// A wordSink gathers a type of up to eight bytes.
type wordSink struct {
	tally
	oid   uint32
	words []int64
}

func (s *wordSink) add(cell []byte) error {
	n, err := word(cell)
	s.count(cell)
	s.words = gather.Append(s.words, n)
	return err
}

func (s *wordSink) Finish() gather.Cells {
	v := column.Vector{Type: column.Int, Ints: s.words}
	switch s.oid {
	case pgtype.BoolOID:
		v = column.Vector{Type: column.Bool, Bools: gather.Map(s.words, func(n int64) bool { return n != 0 })}
	case pgtype.Float4OID:
		v = column.Vector{Type: column.Float, Floats: gather.Map(s.words, func(n int64) float64 { return float64(math.Float32frombits(uint32(n))) })}
	case pgtype.Float8OID:
		v = column.Vector{Type: column.Float, Floats: gather.Map(s.words, func(n int64) float64 { return math.Float64frombits(uint64(n)) })}
	case pgtype.OIDOID:
		v.Ints = gather.Map(s.words, func(n int64) int64 { return int64(uint32(n)) })
	case pgtype.TimeOID:
		v = column.Vector{Type: column.Duration, Ints: gather.Map(s.words, func(n int64) int64 { return n * int64(time.Microsecond) })}
	}
	return s.cells(v)
}

// A textSink gives strings, or byte slices if any cell is not UTF-8.
type textSink struct {
	tally
	dict  *column.DictBuilder
	codes []uint32
}

func newTextSink() *textSink { return &textSink{dict: column.NewDictBuilder()} }

func (s *textSink) add(cell []byte) error {
	s.count(cell)
	s.codes = gather.Append(s.codes, s.dict.Code(gather.View(cell)))
	return nil
}

func (s *textSink) Finish() gather.Cells {
	cells := s.cells(column.Vector{Type: column.String, Codes: s.codes, Dict: s.dict.Dict()})
	if !gather.IsUTF8(cells.Dict) {
		return gather.AsBytes(cells.Vector)
	}
	return cells
}
