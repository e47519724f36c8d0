package tables_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/weir/weir/tables"
)

// sortable gives enough rows that a Sort waits to see whether a Head follows.
func sortable(t *testing.T, notice func(string)) *tables.Table {
	e := tables.New(tables.Config{ComputeWorkers: 3, ChunkRows: 32, Notice: notice})
	t.Cleanup(func() { e.Close() })
	return e.EmptyTable(4000).Update(
		"row = i", "mixed = i * 7919 % 1009", "few = i % 3", "flag = i % 5 == 0",
		"holed = ifelse(i % 7 == 0, nil, mixed)", "rare = ifelse(i % 400 == 1, mixed, nil)",
		"real = ifelse(i % 500 == 3, 0.0 / 0, float(holed - 500))", "nans = ifelse(few == 0, real, 0.0 / 0)",
		"text = 'x' + string(holed)", "money = decimal(holed - 500, 2)", "digits = string(mixed)",
	)
}

func TestTheEndsOfASortAreThoseOfTheWholeSort(t *testing.T) {
	all := sortable(t, func(string) {})
	rowsOf := func(table *tables.Table) (rows []any) {
		if err := table.Err(); err != nil {
			t.Fatal(err)
		}
		for i := range table.Size() {
			rows = append(rows, table.Get(i, "row"))
		}
		return rows
	}
	for _, name := range strings.Fields("row mixed few flag holed rare real nans text money") {
		for _, keys := range [][]string{{name}, {"-" + name}, {name, "-mixed"}} {
			whole := rowsOf(all.Sort(keys...))
			for _, n := range []int{1, 9, 62} {
				if got := rowsOf(all.Sort(keys...).Head(n)); !reflect.DeepEqual(got, whole[:n]) {
					t.Errorf("Sort(%q).Head(%d) has rows %v, not %v", keys, n, got, whole[:n])
				}
				if got := rowsOf(all.Sort(keys...).Tail(n)); !reflect.DeepEqual(got, whole[len(whole)-n:]) {
					t.Errorf("Sort(%q).Tail(%d) has rows %v, not %v", keys, n, got, whole[len(whole)-n:])
				}
			}
		}
	}
}

func TestASortThatWaitsIsCheckedReportedAndWhole(t *testing.T) {
	var notices []string
	all := sortable(t, func(notice string) { notices = append(notices, notice) })
	if err := all.Sort("missing").Head(1).Err(); err == nil || !strings.HasPrefix(err.Error(), "Sort: ") {
		t.Errorf("a sort by no column gives %v", err)
	}
	sorted := all.Sort("digits")
	trace := sorted.Head(3).Trace().Where("hasPrefix(Operation, 'Sort') && hasPrefix(Goroutine, 'compute-')")
	if rows := fmt.Sprint(trace.Agg("n = sum(Rows)").Get(0, "n")); rows != "4000" {
		t.Errorf("the trace has %s rows for the sort", rows)
	}
	if len(notices) != 1 || !strings.Contains(notices[0], "holds only numbers") {
		t.Errorf("the notices are %q", notices)
	}
	if sorted.Size() != 4000 || sorted.Get(3999, "digits") != "999" {
		t.Errorf("after a Head, the sort has %d rows, and ends with %v", sorted.Size(), sorted.Get(3999, "digits"))
	}
}
