package agg

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

func BenchmarkStatic(b *testing.B) {
	const n = 10_000_000
	rnd := rand.New(rand.NewPCG(1, 1))
	ints := func(distinct, stride int64) *column.Vector {
		v := &column.Vector{Type: column.Int, N: n, Ints: make([]int64, n)}
		for i := range v.Ints {
			v.Ints[i] = rnd.Int64N(distinct) * stride
		}
		return v
	}
	texts := func(distinct int) *column.Vector {
		dict, v := column.NewDictBuilder(), &column.Vector{Type: column.String, N: n, Codes: make([]uint32, n)}
		for i := range distinct {
			dict.Code(fmt.Sprintf("id%010d", i))
		}
		for i := range v.Codes {
			v.Codes[i] = 1 + rnd.Uint32N(uint32(distinct))
		}
		v.Dict = dict.Dict()
		return v
	}
	floats, nulls := &column.Vector{Type: column.Float, N: n, Floats: make([]float64, n)}, texts(100)
	for i := range n {
		if floats.Floats[i] = rnd.Float64(); rnd.IntN(20) == 0 {
			nulls.SetNull(i)
		}
	}
	columns := []*column.Vector{
		texts(100), texts(100), texts(100_000), ints(100, 1), ints(100, 1), ints(100_000, 1),
		ints(5, 1), floats, ints(100_000, 1e12), nulls,
	}
	source := graph.Spec{Op: graph.StepFunc(func(s *graph.Step) error { s.Append(n); return nil })}
	for _, v := range columns {
		source.Fields = append(source.Fields, column.Field{Type: v.Type, Data: v})
	}
	g := newGraph(b, runtime.GOMAXPROCS(0), work.DefaultChunkRows)
	in, err := addNode(g, source)
	if err != nil {
		b.Fatal(err)
	}

	b.Run("plain loop", func(b *testing.B) {
		for b.Loop() {
			plainSums(columns[0].Codes, floats.Floats)
		}
	})
	sumInt, sumFloat := use{"sum", 6}, use{"sum", 7}
	for _, job := range []struct {
		name string
		by   []int
		uses []use
	}{
		{"no key", nil, []use{sumFloat}},
		{"no key, mean", nil, []use{{"avg", 7}}},
		{"100 ints, three means", []int{3}, []use{{"avg", 6}, {"avg", 4}, {"avg", 7}}},
		{"100 strings, ints", []int{0}, []use{sumInt}},
		{"100 strings, floats", []int{0}, []use{sumFloat}},
		{"100 ints", []int{3}, []use{sumFloat}},
		{"100 strings, max", []int{0}, []use{{"max", 7}}},
		{"100 strings with nulls", []int{9}, []use{sumInt}},
		{"two strings", []int{0, 1}, []use{sumInt}},
		{"500000 groups", []int{5, 6}, []use{{"avg", 7}}},
		{"100 strings, median", []int{0}, []use{{"median", 7}}},
		{"100000 strings", []int{2}, []use{sumInt, {"avg", 7}}},
		{"100000 ints", []int{5}, []use{sumInt, sumFloat}},
		{"100000 sparse ints", []int{8}, []use{sumInt, sumFloat}},
		{"no key, median", nil, []use{{"median", 7}}},
		{"two ints, median and std", []int{3, 4}, []use{{"median", 7}, {"std", 7}}},
		{"100 strings, distinct strings", []int{0}, []use{{"countDistinct", 2}}},
		{"100000 strings, last", []int{2}, []use{{"last", 7}}},
		{"six keys", []int{0, 1, 2, 3, 4, 5}, []use{sumFloat, {"count", -1}}},
	} {
		b.Run(job.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				spec, err := specOf(in.Table(), job.by, job.uses...)
				if err == nil {
					_, err = addNode(g, spec)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

//go:noinline
func plainSums(codes []uint32, values []float64) []float64 {
	sums := make([]float64, 101)
	for i, code := range codes {
		sums[code] += values[i]
	}
	return sums
}
