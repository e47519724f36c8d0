package agg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

func generated(typ column.Type, n int, fill func(v *column.Vector, i int)) column.Field {
	v := (*column.Scratch)(nil).Vector(typ, n)
	for i := range n {
		fill(&v, i)
	}
	return column.Field{Type: typ, Data: &v}
}

func staticTable(t *testing.T, g *graph.Graph, n int, fields ...column.Field) *graph.Table {
	node, err := addNode(g, graph.Spec{Fields: fields, Op: graph.StepFunc(func(s *graph.Step) error { s.Append(n); return nil })})
	if err != nil {
		t.Fatal(err)
	}
	return node.Table()
}

// rowByRow gives the results of a call from the state that takes rows back, which has no fast path.
func rowByRow(t *testing.T, c Call, groups []int32, limit int) column.Vector {
	a, err := bind(c)
	if err != nil {
		t.Fatal(err)
	}
	whole := &chunk{groups: groups}
	for _, arg := range c.Args {
		whole.args = append(whole.args, *arg.Data.(*column.Vector))
	}
	st := a.general()
	st.grow(limit)
	st.add(whole)
	v, err := st.results(nil, column.Range(0, limit))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// agreesRowByRow compares a static aggregation with rowByRow. Every group below limit must have a row.
func agreesRowByRow(t *testing.T, g *graph.Graph, groups []int32, limit int, calls ...Call) {
	t.Helper()
	key := generated(column.Int, len(groups), func(v *column.Vector, i int) { v.Ints[i] = int64(groups[i]) })
	spec, err := New(staticTable(t, g, len(groups), key), []column.Field{key}, calls)
	if err != nil {
		t.Fatal(err)
	}
	node, err := addNode(g, spec)
	if err != nil {
		t.Fatal(err)
	}
	for k, c := range calls {
		got, err := node.Table().Fields[1+k].Data.Read(nil, column.Range(0, limit))
		if err != nil {
			t.Fatal(err)
		}
		want := rowByRow(t, c, groups, limit)
		for i := range limit {
			if !column.Same(&got, i, &want, i) {
				t.Fatalf("call %d, %s, group %d of %d: %v, want %v", k, c.Func, i, limit, got.Value(i, time.UTC), want.Value(i, time.UTC))
			}
		}
	}
}

// skewedGroups gives most rows to group 0, and at least one to each.
func skewedGroups(rnd *rand.Rand, n, limit int) []int32 {
	groups := make([]int32, n)
	for i := range groups {
		if i < limit {
			groups[i] = int32(i)
		} else if rnd.IntN(4) == 0 {
			groups[i] = rnd.Int32N(int32(limit))
		}
	}
	rnd.Shuffle(n, func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	return groups
}

func TestBulkSumsLoseNothing(t *testing.T) {
	const n = 40_006
	rnd := rand.New(rand.NewPCG(1, 1))
	floats := func(value func(i int) float64) column.Field {
		return generated(column.Float, n, func(v *column.Vector, i int) { v.Floats[i] = value(i) })
	}
	ints := func(value func(i int) int64) column.Field {
		return generated(column.Int, n, func(v *column.Vector, i int) { v.Ints[i] = value(i) })
	}
	decimals := func(value func(i int) decimal.Value) column.Field {
		return generated(column.DecimalOf(2), n, func(v *column.Vector, i int) { v.Decimals[i] = value(i) })
	}
	// afterOnes lets each of two parts choose its grid by 0.75, so that its top is 1024.
	afterOnes := func(x float64) column.Field {
		return floats(func(i int) float64 {
			if i%(n/2) < pieceRows {
				return 0.75
			}
			return x
		})
	}
	summable := []column.Field{
		floats(func(int) float64 { return rnd.Float64() * 100 }),
		floats(func(int) float64 { return rnd.NormFloat64() }),
		floats(func(int) float64 { return math.Ldexp(rnd.NormFloat64(), rnd.IntN(2000)-1070) }),
		floats(func(i int) float64 { return math.Ldexp(rnd.Float64(), i/300) }),
		floats(func(int) float64 { return float64(rnd.IntN(3) - 1) }),
		afterOnes(-(1024 - 0x1p-38*(1.5+0x1p-4))),
		afterOnes(0x1p-39 - 0x1p-87),
		ints(func(int) int64 { return rnd.Int64N(3) - 1 }),
		ints(func(i int) int64 { return int64(1-2*(i/(n/2)%2)) * (1<<addendBits - 1) * int64(i%8/7) }),
		decimals(func(int) decimal.Value { return decimal.FromInt(rnd.Int64N(2000) - 1000) }),
		decimals(func(int) decimal.Value { return decimal.FromInt(1<<addendBits - 1) }),
		decimals(func(int) decimal.Value { return decimal.FromInt(-1 << addendBits) }),
		decimals(func(int) decimal.Value { return decimal.Value{Lo: 5, Hi: int64(rnd.IntN(2000) / 1999)} }),
	}
	onlyMeans := []column.Field{
		ints(func(int) int64 { return -1 << addendBits }),
		ints(func(int) int64 { return 1 << addendBits }),
		ints(func(int) int64 { return []int64{math.MinInt64, math.MaxInt64, 0}[rnd.IntN(3)] }),
	}
	calls := []Call{{Func: "count"}}
	for i, f := range append(summable, onlyMeans...) {
		withNulls := f.Data.(*column.Vector).Clone()
		for row := range n {
			if rnd.IntN(3) == 0 {
				withNulls.SetNull(row)
			}
		}
		for _, args := range [][]column.Field{{f}, {{Type: f.Type, Data: &withNulls}}} {
			calls = append(calls, Call{Func: "avg", Args: args})
			if i < len(summable) {
				calls = append(calls, Call{Func: "sum", Args: args})
			} else {
				calls = append(calls, Call{Func: "min", Args: args}, Call{Func: "max", Args: args}, Call{Func: "count", Args: args})
			}
		}
	}
	g := newGraph(t, 2, work.DefaultChunkRows)
	defer func(had bool) { vectors = had }(vectors)
	for _, vectors = range []bool{vectors, false} {
		for _, limit := range []int{1, 3, 5000} {
			groups := skewedGroups(rnd, n, limit)
			// Calls go together in every number up to five, so that rows of subtotals have many widths.
			rest := calls
			for size := limit % 5; len(rest) > 0; size++ {
				some := rest[:min(1+size%5, len(rest))]
				agreesRowByRow(t, g, groups, limit, some...)
				rest = rest[len(some):]
			}
		}
	}
}

func TestCountDistinctOfManyPairs(t *testing.T) {
	const n = 150_000
	rnd := rand.New(rand.NewPCG(2, 2))
	var calls []Call
	values := []func() any{
		func() any { return rnd.Int64N(4*n) * rnd.Int64N(20) },
		func() any { return []float64{math.NaN(), 0, math.Copysign(0, -1), rnd.Float64()}[min(rnd.IntN(20), 3)] },
		func() any { return fmt.Sprint(rnd.IntN(n)) },
	}
	for k, typ := range []column.Type{column.Int, column.Float, column.String} {
		value := values[k]
		arg := generated(typ, n, func(v *column.Vector, i int) {
			if err := v.Set(i, reflect.ValueOf(value()), time.UTC); err != nil {
				t.Fatal(err)
			}
			if rnd.IntN(20) == 0 {
				v.SetNull(i)
			}
		})
		calls = append(calls, Call{Func: "countDistinct", Args: []column.Field{arg}})
	}
	g := newGraph(t, 2, work.DefaultChunkRows)
	for _, limit := range []int{1, 5, 20_000} {
		agreesRowByRow(t, g, skewedGroups(rnd, n, limit), limit, calls...)
	}
}
