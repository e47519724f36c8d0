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

func TestFloatOrdinalsAgreeWithFloatBits(t *testing.T) {
	floats := []float64{0, 1, 1.5, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.NaN(), math.Float64frombits(0x7ff0000000000001)}
	for _, f := range floats {
		floats = append(floats, math.Copysign(f, -1))
	}
	for i, got := range Ordinals(nil, &column.Vector{Type: column.Float, N: len(floats), Floats: floats}) {
		if IntBits(got) != FloatBits(floats[i]) {
			t.Errorf("%v has the ordinal %x", floats[i], got)
		}
	}
}

func TestGathersReadEachPosition(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for _, size := range []int{8, 1 << 18} {
		index := make([]int32, size)
		for i := range index {
			index[i] = r.Int32()
		}
		for n := range 80 {
			var codes []uint32
			var words []int64
			var want []int32
			for range n {
				at := r.IntN(size)
				codes = append(codes, uint32(at))
				words = append(words, int64(at))
				want = append(want, index[at])
			}
			byCode := make([]int32, n)
			byWord := make([]int32, n)
			gatherByCode(byCode, codes, index)
			gatherByWord(byWord, words, index)
			if !slices.Equal(byCode, want) || !slices.Equal(byWord, want) {
				t.Fatalf("gathered %v by code and %v by word, want %v", byCode, byWord, want)
			}
		}
	}
}

func TestKeysInOrderAgreeWithAnIndex(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 200 {
		inRuns := NewGrouper([]column.Type{column.Int})
		inRuns.ExpectRuns()
		indexed := NewGrouper([]column.Type{column.Int})
		key := r.Int64N(3) - 1
		for range 10 {
			v := (*column.Scratch)(nil).Vector(column.Int, r.IntN(30))
			for i := range v.Ints {
				v.Ints[i] = key
				key += r.Int64N(2)
				switch r.IntN(400) {
				case 0:
					key -= 3
				case 1:
					v.SetNull(i)
				}
			}
			got := make([]int32, v.N)
			want := make([]int32, v.N)
			inRuns.Assign(nil, []column.Vector{v}, got)
			indexed.Assign(nil, []column.Vector{v}, want)
			if !slices.Equal(got, want) {
				t.Fatalf("%v has the groups %v, want %v", v.Ints, got, want)
			}
		}
	}
}
