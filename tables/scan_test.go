package tables_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weir/weir/tables"
)

const largeRows = 4000

// largeFile gives an engine and a file that it scans, whose id ascends from 0.
func largeFile(t *testing.T, name string) (*tables.Engine, string) {
	e, _ := withChunks(t, 4)
	path := filepath.Join(t.TempDir(), name)
	rows := e.EmptyTable(largeRows).Update("id = i", "k = i % 7", "note = 'a note on the row that has the number ' + string(i)")
	must(t, rows.Write(path))
	return e, path
}

// decodedCells counts, of a columnar file, each row once for each column that was decoded.
func decodedCells(t *testing.T, table *tables.Table) int64 {
	sum := table.Trace().Where("Operation == 'Read'", "Phase == 'read'").Agg("n = coalesce(sum(Rows), 0)")
	must(t, sum.Err())
	return sum.Get(0, "n").(int64)
}

func TestAScanDecodesOnlyWhatItNeeds(t *testing.T) {
	type table = *tables.Table
	for _, c := range []struct {
		name  string
		query func(table) table
		want  string
		most  int64
	}{
		{"one column", func(t table) table { return t.Agg("s = sum(k)") }, "s / 11994", largeRows},
		{"no column", func(t table) table { return t.Agg("n = count()") }, "n / 4000", 0},
		{"some row groups", func(t table) table { return t.Where("id >= 3990").Agg("s = sum(k)") }, "s / 24", largeRows / 2},
		{"a renamed column", func(t table) table { return t.Rename("n = id").Where("n < 0").Agg("n = count()") }, "n / 0", 0},
		{"the first rows", func(t table) table { return t.Where("k == 3").Head(1).Select("id") }, "id / 3", largeRows / 2},
		{"a top one", func(t table) table { return t.Sort("-id").Head(1).Select("k") }, "k / 2", largeRows * 3 / 2},
	} {
		e, path := largeFile(t, "a.parquet")
		result := c.query(e.Read(path))
		if got := text(t, result); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		if cells := decodedCells(t, result); cells > c.most {
			t.Errorf("%s: %d cells were decoded, and at most %d should be", c.name, cells, c.most)
		}
	}
}

func TestAWrongCallOnALargeFileFailsAtOnce(t *testing.T) {
	for _, name := range []string{"a.parquet", "a.csv", "a.jsonl"} {
		e, path := largeFile(t, name)
		for formula, want := range map[string]string{"nowhere > 1": "nowhere", "note > 1": "string"} {
			if got := fmt.Sprint(e.Read(path).Where(formula)); !strings.Contains(got, "failed") || !strings.Contains(got, want) {
				t.Errorf("%s: %s gave %s", name, formula, got)
			}
		}
	}
}

func TestAFailureInAScanNamesItsRow(t *testing.T) {
	e, path := largeFile(t, "a.parquet")
	evens := e.Read(path).Where("id % 2 == 0")
	wantError(t, evens.Update("big = id * 4000000000000000").Agg("m = max(big)").Err(), "Update: row 1153: 2306 *")
}

func TestAScanNamesTheFirstRowThatFailsThoughALaterFilterSkipsIt(t *testing.T) {
	e, path := largeFile(t, "a.parquet")
	last := e.Read(path).Update("big = id * 4000000000000000").Where("id >= 3990")
	wantError(t, last.Err(), "Update: row 2306: 2306 *")
}

func TestAFunctionOverALargeFileRunsAtItsCallOnceForEachRow(t *testing.T) {
	e, path := largeFile(t, "a.parquet")
	var calls atomic.Int64
	var marked *tables.Table
	e.NewContext().WithFunc("mark", func(id int64) int64 { return calls.Add(1) }).Do(func() {
		marked = e.Read(path).Update("m = mark(id)")
	})
	atOnce := calls.Load()
	for range 3 {
		must(t, marked.Where("id < 10").Agg("m = max(m)").Err())
	}
	if atOnce != largeRows || calls.Load() != largeRows {
		t.Errorf("it was called %d times at once, and %d in all", atOnce, calls.Load())
	}
}

func TestADeferredFormulaKeepsTheValuesOfItsCall(t *testing.T) {
	e, path := largeFile(t, "a.csv")
	limits := map[int]int{0: 5}
	wanted := []int{1, 2, 3}
	var byMap, byList *tables.Table
	e.NewContext().WithVar("limits", limits).WithVar("wanted", wanted).Do(func() {
		byMap = e.Read(path).Where("id < limits[0]")
		byList = e.Read(path).Where("in(id, wanted)")
	})
	limits[0] = 100
	wanted[0] = -1
	if byMap.Size() != 5 || byList.Size() != 3 {
		t.Errorf("the filters keep %d and %d rows", byMap.Size(), byList.Size())
	}
}

func TestExactJoinChecksTheRowsThatAQuerySkips(t *testing.T) {
	e, path := largeFile(t, "a.parquet")
	allButLast := e.EmptyTable(largeRows - 1).Update("id = i")
	joined := func() *tables.Table { return e.Read(path).ExactJoin(allButLast, "id") }
	wantError(t, joined().Where("id < 5").Agg("n = count()").Err(), "no row for id = 3999")
	wantError(t, joined().Head(1).Err(), "no row for id = 3999")
}

func TestMetaAndRejectsDecodeNothing(t *testing.T) {
	e, path := largeFile(t, "a.parquet")
	file := e.Read(path)
	halves := file.Where("k > 0").Select("half = id / 2")
	if got := text(t, halves.Meta()); got != "Name,Type / half,float" {
		t.Errorf("Meta gave %s", got)
	}
	must(t, halves.Rejects().Err())
	if cells := decodedCells(t, file); cells != 0 {
		t.Errorf("%d cells were decoded", cells)
	}
}

func TestASnapshotOutlivesItsFile(t *testing.T) {
	type table = *tables.Table
	e, path := largeFile(t, "a.parquet")
	two := e.EmptyTable(2).Update("id = i * 5000")
	snapshots := map[string]table{}
	for name, query := range map[string]func(table) table{
		"Head":     func(t table) table { return t.Head(3) },
		"Merge":    func(t table) table { return e.Merge(t, t.Tail(1)) },
		"LeftJoin": func(t table) table { return two.LeftJoin(t, "id") },
	} {
		snapshots[name] = query(e.Read(path)).Snapshot()
	}
	must(t, os.Truncate(path, 0))
	for name, snapshot := range snapshots {
		first := snapshot.Head(1).Select("n = len(note)")
		must(t, first.Err())
		if got := text(t, first); got != "n / 39" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
