package tables

import (
	"fmt"
	"reflect"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

// A Table is ordered rows of named, typed columns. A live one changes in its
// engine's cycles for as long as something refers to it.
type Table handle.Table

// Err gives the error of the operation that was to make t, or of the cycle in
// which t or a table behind it failed. A table over a large file is evaluated
// to find out, if it has not been.
func (t *Table) Err() error {
	_, err := t.node()
	return err
}

// Size gives the number of rows as of the last cycle.
func (t *Table) Size() int {
	if t.core() == nil {
		return 0
	}
	n, err := t.core().Node()
	if err != nil {
		t.engine().fail(err)
		return 0
	}
	t.engine().core().NoticeMissingPast(n)
	if n.Accumulated() {
		_ = t.engine().core().Wait(n.AwaitLoad) // it fails only if interrupted
	}
	return n.Status().Size
}

// IsLive reports whether t is still updating.
func (t *Table) IsLive() bool { return t.status().Live }

// Columns gives the names of the columns.
func (t *Table) Columns() []string {
	if t.core() == nil {
		return nil
	}
	if _, err := t.core().Plan(); err != nil {
		t.engine().fail(err)
		return nil
	}
	return column.Names(t.core().KnownFields())
}

// Explain gives the calls behind t as text, each with its inputs indented under it.
// For a large file it adds the columns, conditions and row groups that are read.
func (t *Table) Explain() string {
	t.mustExist("Explain")
	err := t.status().Err
	var p *plan.Node
	if err == nil {
		p, err = t.core().Plan()
	}
	if err != nil {
		t.engine().fail(err)
		return fmt.Sprintf("failed table (%v)", err)
	}
	return p.Explain()
}

// String gives t's size, not its cells.
func (t *Table) String() string {
	var err error
	if t.core() != nil {
		err = t.core().Peek() // fmt would swallow the panic that stops a script
	}
	if err == nil {
		err = t.Err()
	}
	if err != nil {
		return fmt.Sprintf("failed table (%v)", err)
	}
	return fmt.Sprintf("table (%s, %s)", plural.Count(t.Size(), "row"), plural.Count(len(t.Columns()), "column"))
}

// Get gives a cell as an int64, float64, bool, string, time.Time, time.Duration,
// Decimal of github.com/shopspring/decimal, other Go value, or nil. A date is the
// time.Time at which it starts in the engine's zone. Get panics with an error if
// there is no such cell, or if the table or the cell's formula has failed.
func (t *Table) Get(row int, col string) any {
	if t == nil {
		panic(named("Get", handle.ErrNilTable))
	}
	var value any
	err := t.Err()
	if err == nil {
		value, err = t.reader().Get(row, col)
		err = named("Get", err)
	}
	if err != nil {
		t.engine().fail(err)
		panic(err)
	}
	return value
}

// Scan sets the slice that dst points to, with an element for each row. The
// elements are structs, whose fields match columns by a `weir:"name"` tag or by
// name in any case, or the plain values of a table of one column. A null needs
// a pointer. A decimal fills a Decimal or a float64.
func (t *Table) Scan(dst any) error {
	if err := t.Err(); err != nil {
		return err
	}
	return named("Scan", t.reader().Scan(reflect.ValueOf(dst)))
}

// Trace gives a static table with a row for each operation behind t, phase and
// goroutine: Step, Operation, Phase, Goroutine, Rows, Time.
func (t *Table) Trace() *Table { return t.derive("Trace", (*build.Op).Trace) }

// Await waits until t has at least so many rows. The timeout is a time.Duration
// or text such as "5s", and is real time on either clock.
func (t *Table) Await(rows int, timeout any) error {
	return t.await("Await", timeout, func(s graph.Status) bool { return s.Size >= rows })
}

// AwaitUpdate waits until a cycle changes t.
func (t *Table) AwaitUpdate(timeout any) error {
	before := t.status().Version
	return t.await("AwaitUpdate", timeout, func(s graph.Status) bool { return s.Version > before })
}

func (t *Table) await(call string, timeout any, done func(graph.Status) bool) error {
	n, err := t.node()
	if err != nil {
		return err
	}
	d, err := toDuration(timeout)
	if err == nil {
		err = t.engine().core().Await(n, d, done)
	}
	return named(call, err)
}
