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

// A decoder gathers the cells of one column, as the server sends them.
type decoder interface {
	gather.Column
	// add keeps nothing of cell, which is nil for a null.
	add(cell []byte) error
	// size gives the number of cells so far.
	size() int
}

// A nullTracker counts cells, and marks the nulls once there is one.
type nullTracker struct {
	n     int
	nulls []bool
}

func (t *nullTracker) count(cell []byte) {
	if cell == nil && t.nulls == nil {
		t.nulls = make([]bool, t.n)
	}
	t.n++
	if t.nulls != nil {
		t.nulls = gather.Append(t.nulls, cell == nil)
	}
}

func (t *nullTracker) size() int { return t.n }

func (t *nullTracker) isNull(i int) bool { return t.nulls != nil && t.nulls[i] }

// cells gives v with the nullTracker's length and nulls.
func (t *nullTracker) cells(v column.Vector) gather.Cells {
	v.N = t.n
	v.Nulls = t.nulls
	return gather.Cells{Vector: v}
}

// readInt reads a signed big-endian number, or a null as 0.
func readInt(cell []byte) (int64, error) {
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

// A wordDecoder gathers a type of up to eight bytes.
type wordDecoder struct {
	nullTracker
	oid   uint32
	words []int64
}

func (s *wordDecoder) add(cell []byte) error {
	n, err := readInt(cell)
	s.count(cell)
	s.words = gather.Append(s.words, n)
	return err
}

func (s *wordDecoder) Finish() gather.Cells {
	v := column.Vector{Type: column.Int, Ints: s.words}
	switch s.oid {
	case pgtype.BoolOID:
		isTrue := func(n int64) bool { return n != 0 }
		v = column.Vector{Type: column.Bool, Bools: gather.Map(s.words, isTrue)}
	case pgtype.Float4OID:
		fromBits := func(n int64) float64 { return float64(math.Float32frombits(uint32(n))) }
		v = column.Vector{Type: column.Float, Floats: gather.Map(s.words, fromBits)}
	case pgtype.Float8OID:
		fromBits := func(n int64) float64 { return math.Float64frombits(uint64(n)) }
		v = column.Vector{Type: column.Float, Floats: gather.Map(s.words, fromBits)}
	case pgtype.OIDOID:
		unsigned := func(n int64) int64 { return int64(uint32(n)) }
		v.Ints = gather.Map(s.words, unsigned)
	case pgtype.TimeOID:
		toNanos := func(micros int64) int64 { return micros * int64(time.Microsecond) }
		v = column.Vector{Type: column.Duration, Ints: gather.Map(s.words, toNanos)}
	}
	return s.cells(v)
}

// A textDecoder gives strings, or byte slices if any cell is not UTF-8.
type textDecoder struct {
	nullTracker
	dict  *column.DictBuilder
	codes []uint32
}

func newTextDecoder() *textDecoder { return &textDecoder{dict: column.NewDictBuilder()} }

func (s *textDecoder) add(cell []byte) error {
	s.count(cell)
	s.codes = gather.Append(s.codes, s.dict.Code(gather.View(cell)))
	return nil
}

func (s *textDecoder) Finish() gather.Cells {
	cells := s.cells(column.Vector{Type: column.String, Codes: s.codes, Dict: s.dict.Dict()})
	if !gather.IsUTF8(cells.Dict) {
		return gather.AsBytes(cells.Vector)
	}
	return cells
}
