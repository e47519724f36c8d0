package graph

import (
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph/late"
)

// A growth is shared by the Tables of a node that may gain columns. Each Table's own
// fields never change, so an operator goes on with those that it was made with.
type growth struct {
	first  []column.Field // those of the node's Spec
	marks  []column.Late  // of those fields; the sum of their versions tells when to widen again
	latest atomic.Pointer[widened]
}

type widened struct {
	version int
	table   *Table
}

// noteLate gives t a growth if any of its fields may change.
func (t *Table) noteLate() {
	var marks []column.Late
	for _, f := range t.Fields {
		if f.Late != nil {
			marks = append(marks, f.Late)
		}
	}
	if marks != nil {
		t.growth = &growth{first: t.Fields, marks: marks}
		t.growth.latest.Store(&widened{table: t})
	}
}

// Current gives t with the columns that have come since it was made.
func (t *Table) Current() *Table {
	g := t.growth
	if g == nil {
		return t
	}
	version := 0 // taken first, so that it is never ahead of the fields
	for _, mark := range g.marks {
		version += mark.Version()
	}
	if latest := g.latest.Load(); latest.version == version {
		return latest.table
	}
	wider := *t
	wider.Fields = late.Widen(g.first)
	g.latest.Store(&widened{version: version, table: &wider})
	return &wider
}

// Settled gives the columns that t has now, hidden ones too, for a reader who takes no later rows.
func (t *Table) Settled() []column.Field {
	if t.growth == nil {
		return t.Fields
	}
	return late.Settle(t.Current().Fields)
}

// Shown is Settled without the hidden columns.
func (t *Table) Shown() []column.Field { return column.Shown(t.Settled()) }

// Snapshot gives the settled fields of these rows, as columns that no cycle changes.
func (t *Table) Snapshot(slots column.Rows) []column.Field {
	return column.Snapshot(t.Settled(), slots)
}
