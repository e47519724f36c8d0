package keys

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weir/weir/tables/internal/cell/column"
)

// The ints are enough to outgrow the sparse cache several times, and to overflow its buckets.
func TestManyIntsAgreeWithAMap(t *testing.T) {
	type key struct {
		n    int64
		null bool
	}
	for _, stride := range []int64{1, 0x1e3779b97f4a7c15} {
		r := rand.New(rand.NewPCG(4, 4))
		g := NewGrouper([]column.Type{column.Int})
		finder := g.Finder()
		numbers := map[key]int32{}
		for round := range 150 {
			v := (*column.Scratch)(nil).Vector(column.Int, r.IntN(4000))
			for i := range v.Ints {
				v.Ints[i] = int64(math.Pow(r.Float64(), 4)*20_000) * stride
				if round >= 40 && r.IntN(20) == 0 {
					v.SetNull(i)
				}
			}
			keyAt := func(i int) key {
				if v.IsNull(i) {
					return key{null: true}
				}
				return key{n: v.Ints[i]}
			}
			groups := make([]int32, v.N)
			finder.Find(nil, []column.Vector{v}, groups)
			for i, group := range groups {
				want, known := numbers[keyAt(i)]
				if !known {
					want = column.Missing
				}
				if group != want {
					t.Fatalf("found group %d for %v, want %d", group, keyAt(i), want)
				}
			}
			g.Assign(nil, []column.Vector{v}, groups)
			for i, group := range groups {
				if _, known := numbers[keyAt(i)]; !known {
					numbers[keyAt(i)] = int32(len(numbers))
				}
				if want := numbers[keyAt(i)]; group != want {
					t.Fatalf("%v has group %d, want %d", keyAt(i), group, want)
				}
			}
		}
	}
}

// One row at a time never reaches the assembly.
func TestPackingInBlocksAgreesWithSingleRows(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 2000 {
		f := field{base: r.Int64(), bits: 1 + r.UintN(64), nullable: r.IntN(2) == 0}
		f.value.shift = r.UintN(65 - f.bits)
		c := cells{ordinals: make([]int64, r.IntN(12))}
		if r.IntN(2) == 0 {
			c.nulls = make([]bool, len(c.ordinals))
		}
		want := make([]int64, len(c.ordinals))
		wantFit := true
		for i := range c.ordinals {
			offsets := []uint64{0, 0, 0, f.greatest(), f.greatest(), f.greatest() / 2, f.greatest() + 1, math.MaxUint64}
			c.ordinals[i] = f.base + int64(offsets[r.IntN(len(offsets))])
			row := cells{ordinals: c.ordinals[i : i+1]}
			if c.nulls != nil {
				c.nulls[i] = r.IntN(3) == 0
				row.nulls = c.nulls[i : i+1]
			}
			fits := packField(want[i:i+1], row, &f)
			if fits != (c.isNull(i) || f.holds(c.ordinals[i])) {
				t.Fatalf("%+v: fits is %v for %d", f, fits, c.ordinals[i])
			}
			wantFit = wantFit && fits
		}
		got := make([]int64, len(want))
		if fit := packField(got, c, &f); fit != wantFit || !slices.Equal(got, want) {
			t.Fatalf("%+v packs %v as %v (%v), want %v (%v)", f, c, got, fit, want, wantFit)
		}
	}
}
