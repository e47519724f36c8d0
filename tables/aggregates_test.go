package tables_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/tables"
)

func TestAggregatesAgreeWithDuckDB(t *testing.T) {
	e := tables.New(tables.Config{ComputeWorkers: 3, ChunkRows: 32})
	defer e.Close()
	in, from := sample(t, e, 1200, 3)
	const both = " filter (x is not null and n is not null)"
	leastMode := func(col string) string { // a histogram's keys are in order
		return strings.ReplaceAll("map_keys(histogram(?))[list_position(map_values(histogram(?)), list_max(map_values(histogram(?))))]", "?", col)
	}
	var formulas, selected []string
	for i, pair := range [][2]string{
		{"count()", "count(*)"}, {"count(s)", "count(s)"}, {"countIf(x > n)", "count(*) filter (x > n)"},
		{"countDistinct(x)", "count(distinct x)"}, {"countDistinct(s)", "count(distinct s)"},
		{"countDistinct(b)", "count(distinct b)"}, {"countDistinct(t)", "count(distinct t)"},
		{"sum(n)", "sum(n)"}, {"sum(x)", "sum(x)"}, {"avg(x)", "avg(x)"}, {"min(s)", "min(s)"}, {"max(t)", "max(t)"},
		{"wavg(x, n)", "sum(x * n) / nullif(sum(n)" + both + ", 0)"},
		{"std(x)", "stddev_samp(x)"}, {"variance(n)", "var_samp(n)"}, {"corr(x, n)", "nullif(corr(x, n), 'nan')"},
		{"median(x)", "median(x)"}, {"median(n)", "median(n)"}, {"median(t)", "median(t)"},
		{"quantile(x, 0.95)", "quantile_cont(x, 0.95)"}, {"quantile(x * n, 0.125)", "quantile_cont(x * n, 0.125)"},
		{"quantile(x, 0.75, 'rank')", "quantile_disc(x, 0.75)"}, {"quantile(n, 0, 'rank')", "quantile_disc(n, 0)"},
		{"first(s)", "first(s order by id)"}, {"last(x)", "last(x order by id)"},
		{"argMax(s, n)", "first(s order by n desc, id) filter (n is not null)"}, {"argMin(t, s)", "first(t order by s, id) filter (s is not null)"},
		{"argMax(x, id)", "arg_max_null(x, id)"}, {"cov(x, n)", "covar_samp(x, n)"},
		{"any(x > n)", "bool_or(x > n)"}, {"all(b)", "bool_and(b)"},
		{"product(1 + x / 1000)", "product(1 + x / 1000)"}, {"product(ifelse(id % 100 == 0, -3, 1))", "product(if(id % 100 = 0, -3, 1))::bigint"},
		{"mode(n)", leastMode("n")}, {"mode(s)", leastMode("s")},
		{"string(list(n))", "to_json(list(n order by id))::text"},
	} {
		formulas, selected = append(formulas, fmt.Sprintf("a%d = %s", i, pair[0])), append(selected, fmt.Sprintf("%s a%d", pair[1], i))
	}
	all := strings.Join(selected, ", ") + " from " + from
	agreesWithDuckDB(t, in.Agg(formulas), "select "+all)
	agreesWithDuckDB(t, in.By("s", "b").Agg(formulas), "select s, b, "+all+" group by s, b order by s nulls last, b nulls last")
	agreesWithDuckDB(t, in.By("k = div(id, 3)").Agg(formulas), "select id // 3 k, "+all+" group by k order by k")
	agreesWithDuckDB(t, in.CountBy("s", "k = n > 2"),
		"select s, n > 2 k, count(*) Count from "+from+" group by s, k order by s nulls last, k nulls last")
}

// inEachShape gives a column x as a static table, an append-only one and one whose rows can leave.
func inEachShape(t *testing.T, e *tables.Engine, kind string, values ...any) []*tables.Table {
	t.Helper()
	appended, keyed := e.NewInput("x "+kind), e.NewInput("id int key", "x "+kind)
	for id, value := range values {
		must(t, appended.Add(value))
		must(t, keyed.Add(id, value))
	}
	must(t, e.Tick())
	return []*tables.Table{appended.Table().Snapshot(), appended.Table(), keyed.Table()}
}

func TestAggregatesAtTheEdges(t *testing.T) {
	e, _ := manual(t)
	inf, noon := math.Inf(1), time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	var hundred []any
	for i := range 100 {
		hundred = append(hundred, i+1)
	}
	for _, c := range []struct {
		kind   string
		values []any
		want   map[string]any
	}{
		{"float", []any{1e9 + 1, 1e9 + 2, 1e9 + 3}, map[string]any{"variance(x)": 1.0, "std(x)": 1.0, "corr(x, -x)": -1.0}},
		{"int", []any{6000000000000000000, 6000000000000000000}, map[string]any{"avg(x)": 6e18, "median(x)": 6e18, "wavg(x, x)": 6e18, "std(x)": 0.0}},
		{"int", []any{math.MinInt64, 1 << 62}, map[string]any{"median(x)": -0x1p61, "quantile(x, 0, 'rank')": int64(math.MinInt64)}},
		{"int", hundred, map[string]any{"quantile(x, 0.07, 'rank')": int64(7), "quantile(x, 0.071, 'rank')": int64(8), "quantile(x, 1, 'linear')": 100.0}},
		{"float", nil, map[string]any{
			"countIf(x > 0)": int64(0), "countDistinct(x)": int64(0), "wavg(x, x)": nil, "std(x)": nil, "variance(x)": nil,
			"corr(x, x)": nil, "median(x)": nil, "first(x)": nil, "last(string(x))": nil, "list(x)": nil,
		}},
		{"float", []any{nil, 2.0, nil}, map[string]any{"std(x)": nil, "wavg(x, 0)": nil, "first(x)": nil, "list(x)": []any{nil, 2.0, nil}}},
		{"float", []any{2.0, 3.0}, map[string]any{"corr(x, 1)": nil, "wavg(x, 2.5 - x)": nil}},
		{"float", []any{-1.7e308, 1.7e308}, map[string]any{"median(x)": 0.0, "variance(x)": inf, "corr(x, x)": 1.0}},
		{"float", []any{1.0, inf, math.NaN(), inf}, map[string]any{
			"median(x)": inf, "quantile(x, 0)": 1.0, "quantile(x, 0.9)": math.NaN(), "std(x)": math.NaN(), "countDistinct(x)": int64(3),
		}},
		{"float", nil, map[string]any{"argMax(x, x)": nil, "cov(x, x)": nil, "any(x > 0)": nil, "all(x > 0)": nil, "mode(x)": nil, "product(x)": nil}},
		{"float", []any{nil, 2.0}, map[string]any{"argMin(x, 1)": nil, "argMin(x, x)": 2.0, "cov(x, x)": nil, "all(x > 0)": true, "any(x < 0)": false}},
		{"float", []any{1e9 + 3, 1e9 + 2, 1e9 + 1}, map[string]any{"cov(x, -x)": -1.0, "mode(x)": 1e9 + 1, "argMax(x, 0)": 1e9 + 3, "argMin(x, 'a')": 1e9 + 3}},
		{"float", []any{0x1p1000, 0x1p1000, -0x1p-1000}, map[string]any{"product(x)": -0x1p1000, "product(abs(x) + 1)": inf, "cov(x, x)": inf, "cov(x, 1)": 0.0}},
		{"float", []any{0.0, inf}, map[string]any{"product(x)": math.NaN(), "product(x - 1)": -inf, "cov(x, 1)": math.NaN()}},
		{"float", []any{1.0, math.NaN(), math.NaN()}, map[string]any{"mode(x)": math.NaN(), "argMax(string(x), x)": "NaN", "argMin(x, x)": 1.0}},
		{"int", []any{1 << 62, 1 << 62, 0}, map[string]any{"product(x)": int64(0), "argMin(split('a,b', ','), x)[1]": "b"}},
		{"int", []any{1 << 62, -2}, map[string]any{"product(x)": int64(math.MinInt64)}},
		{"duration", []any{"1s", "2s", "3s", "10s"}, map[string]any{
			"median(x)": 2500 * time.Millisecond, "quantile(x, 0.5, 'rank')": 2 * time.Second, "sum(x)": 16 * time.Second,
			"avg(x)": 4 * time.Second, "max(x)": 10 * time.Second, "wavg(x, 2)": 4 * time.Second, "std(x)": time.Duration(4082482905),
		}},
		{"time", []any{noon, noon.Add(2)}, map[string]any{"median(x)": noon.Add(1), "list(x)": []any{noon, noon.Add(2)}}},
	} {
		for shape, in := range inEachShape(t, e, c.kind, c.values...) {
			for formula, want := range c.want {
				result := in.Agg("y = " + formula)
				must(t, result.Err())
				if got := result.Get(0, "y"); fmt.Sprintf("%T %[1]v", got) != fmt.Sprintf("%T %[1]v", want) {
					t.Errorf("shape %d: %s of %v is %T %[4]v, want %v", shape, formula, c.values, got, want)
				}
			}
		}
	}
}

func TestSumOfTwoLargeIntsOverflows(t *testing.T) {
	e, _ := manual(t)
	for _, in := range inEachShape(t, e, "int", 6000000000000000000, 6000000000000000000) {
		if err := in.Agg("y = sum(x)").Err(); err == nil || !strings.Contains(err.Error(), "sum(x) overflows") {
			t.Errorf("error = %v", err)
		}
	}
}

func TestProductOfIntsOverflows(t *testing.T) {
	e, _ := manual(t)
	for _, in := range inEachShape(t, e, "int", 1<<62, 2) {
		if err := in.Agg("y = product(x)").Err(); err == nil || !strings.Contains(err.Error(), "product(x) overflows") {
			t.Errorf("error = %v", err)
		}
	}
}

func TestAnAggregateHidesNoNameOfTheUsers(t *testing.T) {
	e, _ := manual(t)
	in := e.NewTable(tables.Col("x", 1, 2))
	for _, name := range []string{"any", "all", "mode", "product", "cov", "argMin", "argMax"} {
		double := tables.Var(name, func(n int64) int64 { return 2 * n })
		for kind, result := range map[string]*tables.Table{
			"column":             in.Update(name + " = 2 * x").Agg("y = sum(" + name + ")"),
			"variable":           in.Agg("y = sum(x) * "+name, tables.Var(name, 2)),
			"function":           in.Agg("y = "+name+"(sum(x))", double),
			"function in Window": in.Window("y = "+name+"(sum(x))", double),
		} {
			must(t, result.Err())
			if got := result.Get(0, "y"); got != int64(6) {
				t.Errorf("with a %s called %s, got %v, want 6", kind, name, got)
			}
		}
	}
}

func TestNullsNaNsAndZerosMakeOneGroupEach(t *testing.T) {
	e, _ := manual(t)
	for _, in := range inEachShape(t, e, "float", nil, nil, math.NaN(), -math.NaN(), 0.0, math.Copysign(0, -1)) {
		var got []struct{ X, Count any }
		must(t, in.CountBy("x").Scan(&got))
		if want := "[{0 2} {NaN 2} {<nil> 2}]"; fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestListsScanIntoTypedSlices(t *testing.T) {
	e, _ := manual(t)
	in := e.NewTable(tables.Col("n", 1, 2), tables.Col("x", 0.5, nil))
	type lists struct {
		Ints   []int
		Floats []float64
		Some   []*float64
	}
	var got []lists
	must(t, in.Agg("Ints = list(n)", "Floats = list(n)", "Some = list(x)").Scan(&got))
	if want := []lists{{[]int{1, 2}, []float64{1, 2}, []*float64{new(0.5), nil}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	var floats [][]float64
	if err := in.Agg("L = list(x)").Scan(&floats); err == nil || !strings.Contains(err.Error(), "element 1: a null needs a pointer") {
		t.Errorf("error = %v", err)
	}
}

func TestListedTimesAreInTheEnginesZone(t *testing.T) {
	zone := time.FixedZone("east", 3600)
	e := tables.New(tables.Config{Zone: zone})
	defer e.Close()
	list := e.NewTable(tables.Col("t", time.Unix(0, 0))).Agg("L = list(t)").Get(0, "L").([]any)
	if got := list[0].(time.Time).Location(); got != zone {
		t.Errorf("the zone is %v", got)
	}
}

func TestCountOfAConditionGetsANotice(t *testing.T) {
	e, notices := manual(t)
	in := e.EmptyTable(4).Update("x = i", "big = x > 2")
	wantAfterTick(t, e, in.Agg("a = count(big)", "b = count(x + 1)", "c = countIf(x > 2)"), "a,b,c / 4,4,1")
	wantNotices(t, notices())
	for range 2 {
		wantAfterTick(t, e, in.Agg("n = count(x > 2)"), "n / 4")
	}
	wantNotices(t, notices(), "countIf")
}
