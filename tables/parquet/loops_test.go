package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

func TestLoopsFindAFaultAtAnyPlace(t *testing.T) {
	const n = 27
	entries := []int64{10, 20, 30}
	for at := range n {
		for _, bad := range []int32{3, -1} {
			indexes := slices.Repeat([]int32{2}, n)
			indexes[at] = bad
			rows := column.Range(0, n).Slots(nil)
			words := make([]int64, n)
			decimals := make([]decimal.Value, n)
			taken := []bool{
				pick(words, entries, indexes),
				pick(make([]uint32, n), []uint32{1, 2, 3}, indexes),
				pickListed(words, entries, indexes, rows),
				pickDecimals(decimals, entries, indexes),
				pickListedDecimals(decimals, entries, indexes, rows),
				codeIndexes(make([]uint32, n), indexes, len(entries)),
			}
			if loop := slices.Index(taken, true); loop >= 0 {
				t.Fatalf("loop %d took the index %d at %d", loop, bad, at)
			}
		}
	}
}

func TestPickingDecimalsKeepsSigns(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	entries := []int64{0, -1, 7, math.MaxInt64, math.MinInt64}
	indexes := generate(50, func() int32 { return r.Int32N(int32(len(entries))) })
	rows := generate(len(indexes), func() int32 { return r.Int32N(int32(len(indexes))) })
	all := make([]decimal.Value, len(indexes))
	listed := make([]decimal.Value, len(rows))
	if !pickDecimals(all, entries, indexes) || !pickListedDecimals(listed, entries, indexes, rows) {
		t.Fatal("an index was refused")
	}
	for i, row := range rows {
		if all[i] != decimal.FromInt(entries[indexes[i]]) || listed[i] != all[row] {
			t.Fatalf("cell %d is %v, and %v when listed", i, all[i], listed[i])
		}
	}
}

func TestSpreadAtEveryLength(t *testing.T) {
	checkSpread[uint32](t)
	checkSpread[int64](t)
}

func checkSpread[T uint32 | int64](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 2000 {
		share := r.Float64()
		nulls := generate(1+trial%70, func() bool { return r.Float64() < share })
		got := generate(len(nulls), func() T { return T(r.Uint64()) })
		want := make([]T, len(nulls))
		present := 0
		for i, null := range nulls {
			if !null {
				want[i] = got[present]
				present++
			}
		}
		spread(got, present, nulls)
		if !slices.Equal(got, want) {
			t.Fatalf("with the nulls %v, got %v, want %v", nulls, got, want)
		}
	}
}

func TestNullsAgreeWithRuns(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var src []byte
		total := 0
		for range 1 + r.IntN(40) {
			if groups := r.IntN(7); r.IntN(2) == 0 {
				src = append(src, byte(groups<<1|1))
				src = append(src, generate(groups, func() byte { return byte(r.Uint32()) })...)
				total += 8 * groups
				continue
			}
			count := r.IntN(100)
			src = append(binary.AppendUvarint(src, uint64(count)<<1), byte(min(r.IntN(4), 1)))
			total += count
		}
		levels := make([]int32, r.IntN(total+1))
		nulls := sized(new([]uint8), len(levels))
		if err := errors.Join(readRuns(levels, src, 1), readNulls(nulls, src)); err != nil {
			t.Fatal(err)
		}
		for i, level := range levels {
			if int32(nulls[i]) != 1-level {
				t.Fatalf("entry %d of %x has the level %d and the null mark %d", i, src, level, nulls[i])
			}
		}
	}
}

func TestWidenKeepsOrderAndSigns(t *testing.T) {
	words := slices.Repeat([]int64{0, 1, -1, 7, -1999, math.MaxInt64, math.MinInt64}, 3)
	got := make([]decimal.Value, len(words))
	widen(got, words)
	for i, n := range words {
		if got[i] != decimal.FromInt(n) {
			t.Errorf("%d gives %v", n, got[i])
		}
	}
}
