package agg

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

func TestCallsAreChecked(t *testing.T) {
	for _, c := range []struct {
		fn    string
		types []column.Type
		taken bool
		want  string
	}{
		{"count", []column.Type{column.Any}, true, ""},
		{"count", []column.Type{column.Int, column.Int}, true, "too many arguments to count; write count() or count(x)"},
		{"sum", nil, true, "not enough arguments to sum; write sum(x)"},
		{"sum", []column.Type{column.String}, true, "sum needs a number or a duration, not string; convert it with float(...)"},
		{"sum", []column.Type{column.Bool}, true, "sum needs a number or a duration, not bool; countIf(...) counts the rows where a condition is true"},
		{"avg", []column.Type{column.Time}, true, "avg needs a number or a duration, not time"},
		{"max", []column.Type{column.Time}, true, ""},
		{"max", []column.Type{column.Any}, true, "max needs values that can be compared, not any"},
		{"min", []column.Type{column.Int, column.Int}, false, "too many arguments to min; write min(x)"},
		{"abs", []column.Type{column.Int}, false, `unknown aggregate "abs"`},
	} {
		call, got := Call{Func: c.fn}, ""
		for _, typ := range c.types {
			call.Args = append(call.Args, column.Field{Type: typ})
		}
		if err := Check(call); err != nil {
			got = err.Error()
		}
		if taken := Takes(c.fn, len(c.types)); got != c.want || taken != c.taken {
			t.Errorf("%s%v: taken %v with %q, want %v with %q", c.fn, c.types, taken, got, c.taken, c.want)
		}
	}
}

func TestIntSumFailsOnlyIfTheTotalDoesNotFit(t *testing.T) {
	const top = int64(math.MaxInt64)
	for _, shape := range []graph.Shape{graph.Static, graph.AppendOnly, graph.General} {
		g, types := newGraph(t, 2, 1), []column.Type{column.Int}
		r := newRig(t, g, shape, types, []row{{top}, {top}, {top}, {top}, {-top}, {-top}, {-top}, {-1}})
		sum, err := r.agg(nil, use{"sum", 0})
		r.must(err)
		r.expect(sum, row{top - 1})
		if shape != graph.Static {
			r.pending[8] = row{2}
			if r.tick(); sum.Status().Err == nil {
				t.Error("a live sum overflowed in silence")
			}
		}

		r = newRig(t, g, shape, types, []row{{top}, {top}})
		if _, err := r.agg(nil, use{"sum", 0}); err == nil || !strings.HasPrefix(err.Error(), "sum(a) overflows") {
			t.Errorf("error = %v", err)
		}
		avg, err := r.agg(nil, use{"avg", 0})
		r.must(err)
		r.expect(avg, row{float64(top)})
	}
}

func TestOutliersLeaveNoTrace(t *testing.T) {
	r := newRig(t, newGraph(t, 1, 8), graph.General, []column.Type{column.Float}, []row{{0.25}, {1e-3}})
	node, err := r.agg(nil, use{"sum", 0}, use{"max", 0})
	r.must(err)
	for _, outlier := range []float64{1e30, math.MaxFloat64, math.Inf(1), math.NaN()} {
		r.pending[2], r.pending[3] = row{outlier}, row{outlier}
		r.tick()
		r.expect(node, row{2 * outlier, outlier})
		r.pending[2], r.pending[3] = nil, nil
		r.tick()
		r.expect(node, row{0.251, 0.25})
	}
}

func TestExpansionRoundsCorrectly(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		var e expansion
		exact := new(big.Float).SetPrec(400)
		for range 8 {
			x := math.Ldexp(float64(rnd.IntN(7)-3), 53*rnd.IntN(4)+rnd.IntN(2))
			e.add(x)
			if want, _ := exact.Add(exact, big.NewFloat(x)).Float64(); e.rounded() != want {
				t.Fatalf("%v rounds to %v, want %v", e, e.rounded(), want)
			}
		}
	}
}

func TestExactSumRoundsCorrectlyBeyondTwoTerms(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		var sum exactSum
		exact := new(big.Float).SetPrec(400)
		for range 12 {
			x, by := math.Ldexp(float64(rnd.IntN(4)), 53*rnd.IntN(4)+rnd.IntN(2)), int32(2*rnd.IntN(2)-1)
			sum.change(x, by)
			if want, _ := exact.Add(exact, big.NewFloat(x*float64(by))).Float64(); sum.ordinary() != want {
				t.Fatalf("%v rounds to %v, want %v", sum, sum.ordinary(), want)
			}
		}
	}
}

func TestCycleCostsWhatChanged(t *testing.T) {
	rows := make([]row, 20_000)
	for i := range rows {
		rows[i] = row{i % 2 * i, float64(i)}
	}
	r := newRig(t, newGraph(t, 2, 512), graph.General, []column.Type{column.Int, column.Float}, rows)
	spec, err := specOf(r.in, []int{0}, use{"min", 1}, use{"sum", 1})
	r.must(err)
	node, err := addNode(r.graph, spec)
	r.must(err)
	r.reads.Store(0)
	r.pending[0] = nil
	if r.tick(); r.reads.Load() != 3 || r.result(node)[0][1] != 2.0 {
		t.Errorf("read %d cells to get %v", r.reads.Load(), r.result(node)[0])
	}

	for id := range len(rows) - 1 {
		r.pending[id] = nil
	}
	r.tick()
	r.pending[len(rows)] = row{19_999, 1.0}
	r.tick()
	r.expect(node, row{int64(19_999), 1.0, 20_000.0})
	if held := cap(spec.Op.(*live).states[1].(*floatSums).cells); held > 2 {
		t.Errorf("one group holds the memory of %d", held)
	}
}

type failing struct{ column.Column }

func (f *failing) Read(_ *column.Scratch, rows column.Rows) (column.Vector, error) {
	return column.Vector{}, &column.CellError{Source: f, Row: rows.At(0), Err: errors.New("no")}
}

func TestErrorsNameTheRowByPosition(t *testing.T) {
	r := newRig(t, newGraph(t, 1, 8), graph.General, []column.Type{column.Int}, []row{{1}, {2}})
	r.pending[0] = nil
	r.tick()
	spec, err := New(r.in, []column.Field{{Name: "k", Data: &failing{}}}, nil)
	r.must(err)
	var cell *column.CellError
	if _, err := addNode(r.graph, spec); !errors.As(err, &cell) || cell.Row != 0 {
		t.Errorf("error = %v", err)
	}
}
