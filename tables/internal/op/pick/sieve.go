package pick

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A codeSieve passes the first few rows that have each code of a dictionary.
// Equal codes mean equal strings, so no other row can be kept.
type codeSieve struct {
	// wanted is how many more rows may pass, by code and last for null.
	wanted []uint8
	passed []int32
	codes  []uint32 // of those that passed
}

// sieve gives a subset of a static table's rows that has all those to be kept.
// Where the one key is a coded string that repeats, it costs a byte's look-up
// for each row, and leaves few strings to be hashed.
func (op *static) sieve(s *graph.Step, all column.Rows) (column.Rows, error) {
	hasOneStringKey := len(op.By) == 1 && op.By[0].Type == column.String
	if !hasOneStringKey || op.Rows > math.MaxUint8 || all.N == 0 {
		return all, nil
	}
	key := op.By[0].Data
	switch key.(type) {
	case *column.Vector, *column.Store: // these have one dictionary for all rows
	default:
		return all, nil
	}
	cells, err := key.Read(nil, all)
	if err != nil {
		return all, err
	}
	dropsMostRows := cells.Dict != nil && cells.Dict.Len()*op.Rows <= all.N/2
	if !dropsMostRows {
		return all, nil
	}
	parts := make([]codeSieve, s.Parts(all.N))
	for p := range parts {
		parts[p].wanted = slices.Repeat([]uint8{uint8(op.Rows)}, cells.Dict.Len()+1)
	}
	err = s.PartChunks(all.N, func(w *work.Worker, p, lo, hi int) error {
		lo, hi = op.inward(lo, hi, all.N)
		chunk := cells.Slice(lo, hi)
		op.sift(w.Scratch, &parts[p], &chunk, lo)
		return nil
	})
	return op.merge(parts), err
}

// sift passes the wanted rows of a chunk, whose first row is start.
func (op *static) sift(s *column.Scratch, p *codeSieve, v *column.Vector, start int) {
	rows := p.candidates(s, v)
	null := uint32(len(p.wanted) - 1)
	for k, stride := op.walk(len(rows)); uint(k) < uint(len(rows)); k += stride {
		code := v.Codes[rows[k]]
		if v.IsNull(int(rows[k])) {
			code = null
		}
		if p.wanted[code] > 0 {
			p.wanted[code]--
			p.codes = append(p.codes, code)
			p.passed = append(p.passed, int32(start)+rows[k])
		}
	}
}

// candidates gives the rows of v whose code, or null, is still wanted.
func (p *codeSieve) candidates(s *column.Scratch, v *column.Vector) []int32 {
	marks := s.Bools(v.N)
	markWanted(marks, v.Codes, p.wanted)
	wantsNull := p.wanted[len(p.wanted)-1] > 0
	switch {
	case v.Nulls == nil:
	case wantsNull:
		kernel.Or(marks, marks, v.Nulls)
	default:
		kernel.AndNot(marks, marks, v.Nulls)
	}
	return kernel.Positions(s.Slots(v.N), marks)
}

//go:noinline
func markWanted(marks []bool, codes []uint32, wanted []uint8) {
	marks = marks[:len(codes)]
	for i, code := range codes {
		marks[i] = wanted[code] != 0
	}
}

// merge puts the later parts through the first one's sieve, and gives all that
// passed in the input's order.
func (op *static) merge(parts []codeSieve) column.Rows {
	wanted := parts[0].wanted
	passed := parts[0].passed
	for _, p := range parts[1:] {
		for i, code := range p.codes {
			if wanted[code] > 0 {
				wanted[code]--
				passed = append(passed, p.passed[i])
			}
		}
	}
	if op.FromEnd {
		slices.Reverse(passed)
	}
	return column.List(passed)
}
