package pick

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A codeSieve passes the first few rows that have each code of a dictionary.
// Equal codes mean equal strings, so no other row can be kept.
type codeSieve struct {
	seen   []uint8 // by code, and last for null
	passed []int32
	codes  []uint32 // of those that passed
}

// sieve gives a subset of a static table's rows that has all those to be kept.
// Where the one key is a coded string that repeats, it costs a byte's look-up
// for each row, and leaves few strings to be hashed.
func (op *static) sieve(s *graph.Step, all column.Rows) (column.Rows, error) {
	if len(op.By) != 1 || op.By[0].Type != column.String || op.Rows > math.MaxUint8 || all.N == 0 {
		return all, nil
	}
	key := op.By[0].Data
	switch key.(type) {
	case *column.Vector, *column.Store: // these have one dictionary for all rows
	default:
		return all, nil
	}
	cells, err := key.Read(nil, all)
	if err != nil || cells.Dict == nil || cells.Dict.Len()*op.Rows > all.N/2 {
		return all, err
	}
	parts := make([]codeSieve, s.Parts(all.N))
	for p := range parts {
		parts[p].seen = make([]uint8, cells.Dict.Len()+1)
	}
	err = s.PartChunks(all.N, func(w *work.Worker, p, lo, hi int) error {
		lo, hi = op.inward(lo, hi, all.N)
		chunk := cells.Slice(lo, hi)
		op.sift(&parts[p], codesOf(w.Scratch, &chunk), lo)
		return nil
	})
	return op.merge(parts), err
}

// codesOf gives the codes of v, with one past the dictionary for a null.
func codesOf(s *column.Scratch, v *column.Vector) []uint32 {
	if v.Nulls == nil {
		return v.Codes
	}
	codes := s.Codes(v.N)
	null := uint32(v.Dict.Len())
	for i, code := range v.Codes {
		if v.Nulls[i] {
			code = null
		}
		codes[i] = code
	}
	return codes
}

func (op *static) sift(p *codeSieve, codes []uint32, start int) {
	seen := p.seen
	most := uint8(op.Rows)
	for i, stride := op.walk(len(codes)); uint(i) < uint(len(codes)); i += stride {
		if code := codes[i]; seen[code] < most {
			seen[code]++
			p.codes = append(p.codes, code)
			p.passed = append(p.passed, int32(start+i))
		}
	}
}

// merge puts the later parts through the first one's sieve, and gives all that
// passed in the input's order.
func (op *static) merge(parts []codeSieve) column.Rows {
	seen := parts[0].seen
	passed := parts[0].passed
	for _, p := range parts[1:] {
		for i, code := range p.codes {
			if int(seen[code]) < op.Rows {
				seen[code]++
				passed = append(passed, p.passed[i])
			}
		}
	}
	if op.FromEnd {
		slices.Reverse(passed)
	}
	return column.List(passed)
}
