package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"weak"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/memory/budget"
	"github.com/weir/weir/tables/internal/work"
)

// keyBytes is about what a row takes in a tree.
const keyBytes = 56

// treeBytes gives what the tree of n's rows takes, if it has one of its own.
func (n *Node) treeBytes() int64 {
	t := n.Table()
	if n.sameRows || t.rows.tree.Load() == nil {
		return 0
	}
	return keyBytes * int64(t.Len())
}

// noteStatic remembers a static table that is large enough to be named.
func (g *Graph) noteStatic(n *Node) {
	const fewestRows = 1 << 12
	if g.budget == nil || n.size < fewestRows {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.large) == cap(g.large) {
		room := len(g.large) / 2
		g.large = slices.DeleteFunc(g.large, func(p weak.Pointer[Node]) bool { return p.Value() == nil })
		g.large = slices.Grow(g.large, room)
	}
	g.large = append(g.large, weak.Make(n))
}

// largest gives the end of a memory error, which names the operations whose tables hold the most.
func (g *Graph) largest() string {
	const most, smallest = 3, 1 << 20
	tables := g.tableSizes()
	slices.SortStableFunc(tables, func(a, b tableSize) int { return cmp.Compare(b.bytes, a.bytes) })
	var names []string
	named := map[*work.Log]bool{}
	for _, t := range tables {
		if len(names) == most || t.bytes < smallest {
			break
		}
		if !named[t.log] {
			named[t.log] = true
			names = append(names, fmt.Sprintf("%s(%.60s), about %s", t.log.Name, t.log.Arguments, host.ByteSize(t.bytes)))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "; the largest tables are from\n    " + strings.Join(names, "\n    ")
}

type tableSize struct {
	log   *work.Log
	bytes int64
}

// tableSizes measures the large static tables. A cycle may be writing the live
// ones, so those are estimated from their number of cells.
func (g *Graph) tableSizes() []tableSize {
	const cellBytes = 8
	var sizes []tableSize
	g.mu.Lock()
	for _, n := range g.live.all() {
		columns := len(n.recyclers) // its own, and not those that it shares
		if n.source != nil {
			columns = len(n.Table().Fields)
		}
		sizes = append(sizes, tableSize{n.Log, cellBytes * int64(n.size) * int64(columns)})
	}
	static := slices.Clone(g.large)
	g.mu.Unlock()
	var ledger column.Ledger // what two tables share counts for the older
	for _, p := range static {
		if n := p.Value(); n != nil {
			sizes = append(sizes, tableSize{n.Log, ledger.Add(n.Table().Fields)})
		}
	}
	return sizes
}

// noteGrowth reports whether a step may have left n larger. It needs graph.mu.
func (n *Node) noteGrowth(inputs []*Table, made Change) bool {
	if n.accumulates {
		n.taken += int64(inputs[0].Len())
		return true
	}
	return made.Added.Len() > made.Removed.Len()
}

// enforceMemoryLimit fails the live table that is most to blame for a full heap, and frees
// its cells and its dependants'. The cycle is published, and still has the gate.
func (g *Graph) enforceMemoryLimit(c *cycle) {
	if len(c.grown) == 0 || !g.budget.Overdrawn() {
		return
	}
	var worst *Node
	most := g.budget.Limit / 64 // less would not help
	for _, n := range c.grown {
		if bytes := n.ownBytes(); bytes > most {
			worst = n
			most = bytes
		}
	}
	if worst == nil {
		return
	}
	err := fmt.Errorf("%s: %w", worst.Log, g.budget.Refusal(0))
	g.mu.Lock()
	defer g.mu.Unlock()
	affected := []*Node{worst}
	for i := 0; i < len(affected); i++ {
		for _, next := range affected[i].dependants() {
			if !slices.Contains(affected, next) {
				affected = append(affected, next)
			}
		}
	}
	g.fail(c, worst, err)
	for _, n := range affected {
		if n.err != nil {
			n.dropCells()
		}
	}
}

// ownBytes gives what n's columns hold besides those of its inputs, and its tree.
// What an accumulating operator holds cannot be seen, so a byte a row is supposed.
func (n *Node) ownBytes() int64 {
	n.graph.mu.Lock()
	inputs := n.inputs
	taken := n.taken
	n.graph.mu.Unlock()
	var ledger column.Ledger
	for _, in := range inputs {
		ledger.Add(in.Fields)
	}
	own := ledger.Add(n.Table().Fields) + n.treeBytes()
	if n.accumulates {
		own = max(own, taken)
	}
	return own
}

// dropCells drops the cells of a failed node, which nobody can read.
func (n *Node) dropCells() {
	t := n.Table()
	fields := late.Settle(t.Fields)
	for i, f := range fields {
		fields[i].Data = &column.Vector{Type: f.Type}
	}
	n.table.Store(&Table{Fields: fields, Shape: AppendOnly, node: n, rows: &rowSet{}})
	n.size = 0
}

// Meter gives the limit on memory for work outside any step, such as reading a view.
func (g *Graph) Meter() *budget.Meter { return g.budget.Meter(false) }

// Spare gives how many bytes a cache may take.
func (g *Graph) Spare() int64 { return g.budget.Spare() }
