package keys

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/work"
)

// A keySource makes random chunks of one key, whose habits change as it goes.
type keySource struct {
	*rand.Rand
	typ           column.Type
	spread, drift int64
	stride        int64
	nulls, wild   bool
	dict          *column.DictBuilder
}

func newKeySources(r *rand.Rand) (sources []*keySource, types []column.Type) {
	for range []int{0, 1, 1, 1, 2, 2, 3, 5}[r.IntN(8)] {
		t := []column.Type{column.Int, column.Int, column.String, column.String, column.Float, column.Bool, column.Time, column.DecimalOf(2)}[r.IntN(8)]
		sources = append(sources, &keySource{
			Rand: r, typ: t, spread: 1 << r.IntN(12), stride: []int64{1, 1, -3, 1 << 40}[r.IntN(4)], dict: column.NewDictBuilder(),
		})
		types = append(types, t)
	}
	return sources, types
}

func (k *keySource) chunk(n int) column.Vector {
	switch k.IntN(40) {
	case 0:
		k.nulls = !k.nulls
	case 1:
		k.wild = !k.wild
	case 2:
		k.dict = column.NewDictBuilder()
	case 3, 4, 5:
		k.drift += k.spread
	}
	v := (*column.Scratch)(nil).Vector(k.typ, n)
	for i := range n {
		x, wild := (k.Int64N(k.spread)+k.drift)*k.stride, k.wild && k.IntN(8) == 0
		switch k.typ.Kind() {
		case column.Bool:
			v.Bools[i] = x%2 == 0
		case column.Float:
			if v.Floats[i] = float64(x) / 4; wild {
				v.Floats[i] = []float64{math.NaN(), -math.NaN(), math.Copysign(0, -1), 0, math.Inf(1), math.Inf(-1)}[k.IntN(6)]
			}
		case column.String:
			if v.Strs[i] = fmt.Sprint("a shared prefix "[:k.spread%17], x); wild {
				v.Strs[i] = strings.Repeat([]string{"\x00", "\xff", "a"}[k.IntN(3)], k.IntN(17))
			}
		case column.Decimal:
			v.Decimals[i] = decimal.FromInt(x)
			if wild {
				edge := []int64{math.MinInt64, math.MaxInt64, narrowLimit, narrowLimit - 1, wideBase + 1}[k.IntN(5)]
				v.Decimals[i] = decimal.MulInts(edge, []int64{1, -1, x}[k.IntN(3)])
			}
		case column.Any:
			panic(column.Unexpected(k.typ))
		case column.Int, column.Time, column.Date, column.Duration:
			if v.Ints[i] = x; wild {
				v.Ints[i] = []int64{math.MinInt64, math.MaxInt64, 0, -1}[k.IntN(4)]
			}
		}
		if k.nulls && k.IntN(5) == 0 {
			v.SetNull(i)
		}
	}
	if k.typ == column.String && k.IntN(4) > 0 {
		for _, s := range v.Strs {
			v.Codes = append(v.Codes, k.dict.Code(s))
		}
		v.Strs, v.Dict = nil, k.dict.Dict()
	}
	return v
}

func chunkOf(sources []*keySource, n int) (keys []column.Vector) {
	for _, source := range sources {
		keys = append(keys, source.chunk(n))
	}
	return keys
}

func rowKey(keys []column.Vector, i int) string { return string(AppendRow(nil, keys, i)) }

func testRun(t *testing.T, chunkRows int) *work.Run {
	pool := exec.NewPool("test", 3)
	t.Cleanup(func() { pool.Close() })
	return &work.Run{Ctx: context.Background(), Pool: pool, Workers: 3, ChunkRows: chunkRows}
}

func TestGrouperAgreesWithAMap(t *testing.T) {
	for seed := range uint64(120) {
		r, s := rand.New(rand.NewPCG(seed, 1)), new(column.Scratch)
		sources, types := newKeySources(r)
		g, numbers, names := NewGrouper(types), map[string]int32{}, map[int32]string{}
		finder := g.Finder()
		find := func(keys []column.Vector, n int) {
			found := make([]int32, n)
			finder.Find(s, keys, found)
			for i, group := range found {
				if want, ok := numbers[rowKey(keys, i)]; ok && group != want || !ok && group != column.Missing {
					t.Fatalf("seed %d: found group %d for %q, want %d (%v)", seed, group, rowKey(keys, i), want, ok)
				}
			}
		}
		for range 60 {
			s.Reset()
			groups := make([]int32, r.IntN(100))
			keys := chunkOf(sources, len(groups))
			find(keys, len(groups))
			g.Assign(s, keys, groups)
			back := g.Keys(s, column.List(groups))
			for i, group := range groups {
				key := rowKey(keys, i)
				want, known := numbers[key]
				if _, taken := names[group]; known && group != want || !known && taken || int(group) >= g.Limit() || rowKey(back, i) != key {
					t.Fatalf("seed %d: %q has group %d with key %q, want %d (%v)", seed, key, group, rowKey(back, i), want, known)
				}
				numbers[key], names[group] = group, key
			}
			share := []float64{0, 0, 0, 0.2, 0.9}[r.IntN(5)]
			for _, group := range slices.Sorted(maps.Keys(names)) {
				if r.Float64() < share {
					g.Remove(group)
					delete(numbers, names[group])
					delete(names, group)
				}
			}
			if kept, renumbered := g.Compact(); renumbered {
				old := names
				names = map[int32]string{}
				for i, group := range kept {
					numbers[old[group]], names[int32(i)] = int32(i), old[group]
				}
			}
			if g.Len() != len(numbers) || g.Limit() > 4*g.Len()+smallGrouper {
				t.Fatalf("seed %d: %d groups below %d, want %d", seed, g.Len(), g.Limit(), len(numbers))
			}
			find(keys, len(groups))
		}
	}
}

// checkSort compares Sort with the encoded keys of each part's groups.
func checkSort(t *testing.T, run *work.Run, parts []*Grouper, want [][]string) {
	t.Helper()
	sorted, err := Sort(run, parts...)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]string, sorted.Len)
	for i := range got {
		got[i] = rowKey(sorted.Keys, i)
	}
	if !slices.Equal(got, slices.Compact(slices.Sorted(slices.Values(slices.Concat(want...))))) {
		t.Fatalf("the %d keys are not the distinct ones in order", len(got))
	}
	for p, keys := range want {
		for group, key := range keys {
			if at := sorted.Positions[p][group]; got[at] != key {
				t.Fatalf("%q is placed at %q", key, got[at])
			}
		}
	}
}

func TestSortUnitesAndOrders(t *testing.T) {
	run := testRun(t, 32)
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		sources, types := newKeySources(r)
		parts := make([]*Grouper, 1+r.IntN(3))
		want := make([][]string, len(parts))
		for p := range parts {
			parts[p] = NewGrouper(types)
			for range r.IntN(20) {
				groups := make([]int32, 50)
				keys := chunkOf(sources, len(groups))
				parts[p].Assign(nil, keys, groups)
				for i, group := range groups {
					if int(group) == len(want[p]) {
						want[p] = append(want[p], rowKey(keys, i))
					}
				}
			}
		}
		checkSort(t, run, parts, want)
	}
}

func TestSortUnitesRepeats(t *testing.T) {
	const distinct, n = 280_000, 1000
	g := NewGrouper([]column.Type{column.String, column.Int})
	g.AllowRepeats(distinct + 20*n)
	var want []string
	for lo := 0; lo < distinct+20*n; lo += n {
		keys := []column.Vector{{Type: column.String, N: n}, {Type: column.Int, N: n}}
		for i := lo; i < lo+n; i++ {
			keys[0].Strs = append(keys[0].Strs, fmt.Sprint(i%distinct))
			keys[1].Ints = append(keys[1].Ints, int64(i%2)<<(lo/10_000))
			want = append(want, rowKey(keys, i-lo))
		}
		g.Assign(nil, keys, make([]int32, n))
	}
	if g.Len() != len(want) {
		t.Fatalf("%d groups for %d rows: the grouper still looks", g.Len(), len(want))
	}
	checkSort(t, testRun(t, work.DefaultChunkRows), []*Grouper{g}, [][]string{want})
}

func TestCodesOfEqualStringsShareAGroup(t *testing.T) {
	// A builder stops looking once its strings have proved unique.
	b := column.NewDictBuilder()
	for i := range 1<<20 + 1 {
		b.Code(string([]byte{byte(i), byte(i >> 8), byte(i >> 16)}))
	}
	codes := []uint32{b.Code("twin"), b.Code("other"), b.Code("twin")}
	if codes[0] == codes[2] {
		t.Fatal("the dictionary has no duplicate")
	}
	g, groups := NewGrouper([]column.Type{column.String}), make([]int32, 3)
	g.Assign(nil, []column.Vector{{Type: column.String, N: 3, Codes: codes, Dict: b.Dict()}}, groups)
	if !slices.Equal(groups, []int32{0, 1, 0}) {
		t.Errorf("groups = %v", groups)
	}
	if n := len(g.reader.memos[0].entries); n > 0 {
		t.Errorf("three rows made a memo of %d codes", n)
	}
}

func TestChurnKeepsMemoryBounded(t *testing.T) {
	g, groups := NewGrouper([]column.Type{column.String, column.Time}), make([]int32, 1)
	var held []int32
	for i := range 20_000 {
		g.Assign(nil, []column.Vector{
			{Type: column.String, N: 1, Strs: []string{fmt.Sprint("key", i)}},
			{Type: column.Time, N: 1, Ints: []int64{int64(i) * 1e9}},
		}, groups)
		if held = append(held, groups[0]); len(held) > 10 {
			g.Remove(held[0])
			held = held[1:]
		}
	}
	if size := g.dicts[0].Dict().Size(); g.Limit() > 11 || size > 2048 || len(g.table.entries) > 1024 {
		t.Errorf("ten groups hold %d numbers, %d bytes and %d entries", g.Limit(), size, len(g.table.entries))
	}
}

func TestFindersRunAtOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	source := &keySource{Rand: r, typ: column.String, spread: 500, stride: 1, dict: column.NewDictBuilder()}
	g := NewGrouper([]column.Type{column.String})
	var chunks [][]column.Vector
	var want [][]int32
	for c := range 20 {
		chunks, want = append(chunks, []column.Vector{source.chunk(100)}), append(want, make([]int32, 100))
		g.Assign(nil, chunks[c], want[c])
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			finder, got := g.Finder(), make([]int32, 100)
			for c, keys := range chunks {
				if finder.Find(nil, keys, got); !slices.Equal(got, want[c]) {
					t.Errorf("chunk %d: found %v, want %v", c, got, want[c])
				}
			}
		})
	}
	wg.Wait()
}
