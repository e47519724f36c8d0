package graph

import (
	"cmp"

	"github.com/weir/weir/tables/internal/cell/column"
)

// LowerLimits lets a test reach the limits on history, and on an append-only table's
// slots, with few rows. A zero leaves the default. The graph must have no tables yet.
func (g *Graph) LowerLimits(history column.HistoryConfig, maxSlots int) {
	g.history = column.NewHistory(history)
	g.maxSlots = cmp.Or(maxSlots, column.MaxRows)
}

// Visits counts the rows that have been listed from the graph's tables, so that
// tests can hold a cycle's cost to what changed without timing it.
func (g *Graph) Visits() int64 { return g.visits.Load() }

func (t *Table) visited(rows int) { t.node.graph.visits.Add(int64(rows)) }
