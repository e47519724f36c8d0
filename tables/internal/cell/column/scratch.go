package column

import (
	"context"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/memory/budget"
)

// Scratch is one goroutine's memory for the chunk in hand. Slices from it hold
// leftovers until written, and are valid until Reset. A nil *Scratch allocates
// zeroed slices that stay valid.
type Scratch struct {
	// Ctx is the context of the work in hand, for formulas that call out.
	Ctx context.Context
	// Meter, which may be nil, holds Allocate to the memory limit.
	Meter *budget.Meter

	memo      *memo // nil unless a lazy column is being read
	unchecked int64 // bytes allocated since Meter was last asked

	ints     arena[int64]
	floats   arena[float64]
	decimals arena[decimal.Value]
	bools    arena[bool]
	slots    arena[int32]
	codes    arena[uint32]
	strs     arena[string]
}

// Context gives the context of the work in hand.
func (s *Scratch) Context() context.Context {
	if s == nil || s.Ctx == nil {
		return context.Background()
	}
	return s.Ctx
}

// Apart gives a Scratch for the same work, which shares no memory with s.
func (s *Scratch) Apart() *Scratch {
	if s == nil {
		return &Scratch{}
	}
	return &Scratch{Ctx: s.Ctx, Meter: s.Meter}
}

// Branch gives a Scratch for part of the same read, which can be reset by itself.
func (s *Scratch) Branch() *Scratch {
	if s == nil {
		return &Scratch{}
	}
	return &Scratch{Ctx: s.Ctx, Meter: s.Meter, memo: s.memo}
}

// Reset takes back every slice handed out.
func (s *Scratch) Reset() {
	clear(s.strs.block[:s.strs.used])
	s.ints.used = 0
	s.floats.used = 0
	s.bools.used = 0
	s.slots.used = 0
	s.codes.used = 0
	s.strs.used = 0
	s.decimals.used = 0
}

// Ints gives room for n values.
func (s *Scratch) Ints(n int) []int64 {
	if s == nil {
		return make([]int64, n)
	}
	return s.ints.take(n)
}

// Floats gives room for n values.
func (s *Scratch) Floats(n int) []float64 {
	if s == nil {
		return make([]float64, n)
	}
	return s.floats.take(n)
}

// Decimals gives room for n values.
func (s *Scratch) Decimals(n int) []decimal.Value {
	if s == nil {
		return make([]decimal.Value, n)
	}
	return s.decimals.take(n)
}

// Bools gives room for n values.
func (s *Scratch) Bools(n int) []bool {
	if s == nil {
		return make([]bool, n)
	}
	return s.bools.take(n)
}

// Slots gives room for n values.
func (s *Scratch) Slots(n int) []int32 {
	if s == nil {
		return make([]int32, n)
	}
	return s.slots.take(n)
}

// Codes gives room for n values.
func (s *Scratch) Codes(n int) []uint32 {
	if s == nil {
		return make([]uint32, n)
	}
	return s.codes.take(n)
}

// Strs gives room for n values.
func (s *Scratch) Strs(n int) []string {
	if s == nil {
		return make([]string, n)
	}
	return s.strs.take(n)
}

// Vector gives room for n cells of type t, without Nulls. Strings are plain.
func (s *Scratch) Vector(t Type, n int) Vector {
	v := Vector{Type: t, N: n}
	switch t.Storage() {
	case InInts:
		v.Ints = s.Ints(n)
	case InFloats:
		v.Floats = s.Floats(n)
	case InDecimals:
		v.Decimals = s.Decimals(n)
	case InBools:
		v.Bools = s.Bools(n)
	case InStrings:
		v.Strs = s.Strs(n)
	case InAnys:
		v.Anys = make([]any, n)
	}
	return v
}

// AllNull gives n null cells of type t.
func (s *Scratch) AllNull(t Type, n int) Vector {
	v := s.Vector(t, n)
	v.Nulls = s.Bools(n)
	for i := range v.Nulls {
		v.Nulls[i] = true
	}
	return v
}

// An arena hands out pieces of one block. When that runs out it starts a
// larger one, so after a chunk or two it allocates nothing.
type arena[T any] struct {
	block []T
	used  int
}

func (a *arena[T]) take(n int) []T {
	if a.block == nil || a.used+n > len(a.block) {
		a.block = make([]T, 2*len(a.block)+n)
		a.used = 0
	}
	a.used += n
	return a.block[a.used-n : a.used : a.used]
}
