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
)

// keyBytes is about what a row takes in a tree.
const keyBytes = 56

// noteStatic remembers a static table that is large enough to be named.
func (g *Graph) noteStatic(n *Node) {
	const fewestRows = 1 << 12
	if g.budget == nil || n.size < fewestRows {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.large) == cap(g.large) {
		g.large = slices.Grow(slices.DeleteFunc(g.large, func(p weak.Pointer[Node]) bool { return p.Value() == nil }), len(g.large)/2)
	}
	g.large = append(g.large, weak.Make(n))
}

// largest ends a message with the tables that hold the most. A cycle may be
// writing the live ones, so they are reckoned by their number of cells.
func (g *Graph) largest() string {
	type entry struct {
		node  *Node
		bytes int64
	}
	var entries []entry
	g.mu.Lock()
	for _, n := range g.live.all() {
		columns := len(n.recyclers) // its own, and not those that it shares
		if n.source != nil {
			columns = len(n.Table().Fields)
		}
		entries = append(entries, entry{n, 8 * int64(n.size) * int64(columns)})
	}
	static := slices.Clone(g.large)
	g.mu.Unlock()
	var ledger column.Ledger // what two tables share counts for the older
	for _, p := range static {
		if n := p.Value(); n != nil {
			entries = append(entries, entry{n, ledger.Add(n.Table().Fields)})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.bytes, a.bytes) })
	var names []string
	for i, e := range entries {
		const most, smallest = 3, 1 << 20
		again := slices.ContainsFunc(entries[:i], func(other entry) bool { return other.node.Log == e.node.Log })
		if len(names) == most || e.bytes < smallest {
			break
		} else if !again {
			names = append(names, fmt.Sprintf("%s(%.60s), about %s", e.node.Log.Name, e.node.Log.Arguments, host.ByteSize(e.bytes)))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "; the largest tables are from\n    " + strings.Join(names, "\n    ")
}

// noteGrowth reports whether a step may have left n larger. It needs graph.mu.
func (n *Node) noteGrowth(inputs []*Table, made Change) bool {
	if n.accumulates {
		n.taken += int64(inputs[0].Len())
		return true
	}
	return made.Added.Len() > made.Removed.Len()
}

// relieve fails the live table that is most to blame for a full heap, and frees
// its cells and its dependants'. The cycle is published, and still has the gate.
func (g *Graph) relieve(c *cycle) {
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
	doomed := []*Node{worst}
	for i := 0; i < len(doomed); i++ {
		for _, next := range doomed[i].dependants() {
			if !slices.Contains(doomed, next) {
				doomed = append(doomed, next)
			}
		}
	}
	g.fail(c, worst, err)
	for _, n := range doomed {
		if n.err != nil {
			n.shed()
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
	t := n.Table()
	own := ledger.Add(t.Fields)
	if !n.sameRows && t.rows.tree.Load() != nil {
		own += keyBytes * int64(t.Len())
	}
	if n.accumulates {
		own = max(own, taken)
	}
	return own
}

// shed drops the cells of a failed node, which nobody can read.
func (n *Node) shed() {
	t := n.Table()
	fields := late.Settle(t.Fields)
	for i, f := range fields {
		fields[i].Data = &column.Vector{Type: f.Type}
	}
	n.table.Store(&Table{Fields: fields, Shape: AppendOnly, node: n, rows: &rowSet{}})
	n.size = 0
}
