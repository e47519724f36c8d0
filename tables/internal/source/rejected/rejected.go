// Package rejected shows the ledgers of some sources as a table, which is the one that
// Rejects gives. It is apart from package reject so that formats need not import the graph.
package rejected

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/reject"
)

// The table's columns.
const (
	fileColumn = iota
	lineColumn
	textColumn
	reasonColumn
	columnCount
)

// New describes the table of the rejects, which grows for as long as of is live.
func New(of *graph.Table, ledgers []*reject.Ledger) graph.Spec {
	t := &table{ledgers: ledgers, shown: make([]int, len(ledgers))}
	fields := []column.Field{
		fileColumn:   {Name: "File", Type: column.String},
		lineColumn:   {Name: "Line", Type: column.Int},
		textColumn:   {Name: "Text", Type: column.String},
		reasonColumn: {Name: "Reason", Type: column.String},
	}
	for i, f := range fields {
		t.stores[i] = column.NewStore(f.Type, false)
		fields[i].Data = t.stores[i]
	}
	spec := graph.Spec{
		Op:     t,
		Inputs: []*graph.Table{of},
		Fields: fields,
		Shape:  min(of.Shape, graph.AppendOnly),
		Holds:  graph.HoldsNothing,
	}
	if spec.Shape != graph.Static {
		t.watches = new(watches)
		spec.Source = &graph.Source{Stop: t.watches.stop}
	}
	return spec
}

// watches are the functions that end a table's watching of its ledgers. They are apart
// from the table, since a source's Stop must not keep its node alive.
type watches []func()

func (w *watches) stop() {
	for _, stop := range *w {
		stop()
	}
}

type table struct {
	ledgers []*reject.Ledger
	shown   []int // how many of each ledger's rejects are rows
	stores  [columnCount]*column.Store
	watches *watches // nil if static
}

func (t *table) Step(s *graph.Step) error {
	for i, ledger := range t.ledgers {
		if s.First && t.watches != nil {
			*t.watches = append(*t.watches, ledger.Watch(s.Waker()))
		}
		fresh := ledger.From(t.shown[i])
		t.shown[i] += len(fresh)
		slots := s.Append(len(fresh))
		for k, v := range vectors(fresh) {
			t.stores[k].Write(slots, &v)
		}
	}
	s.End() // Wait is to wait for the sources, and not for this table
	return nil
}

func vectors(rejects []reject.Reject) [columnCount]column.Vector {
	n := len(rejects)
	files := make([]string, n)
	lines := make([]int64, n)
	unknown := make([]bool, n)
	texts := make([]string, n)
	reasons := make([]string, n)
	for i, r := range rejects {
		files[i] = r.File
		lines[i] = int64(r.Line)
		unknown[i] = r.Line == 0
		texts[i] = r.Text
		reasons[i] = r.Reason
	}
	return [columnCount]column.Vector{
		fileColumn:   {Type: column.String, N: n, Strs: files},
		lineColumn:   {Type: column.Int, N: n, Ints: lines, Nulls: unknown},
		textColumn:   {Type: column.String, N: n, Strs: texts},
		reasonColumn: {Type: column.String, N: n, Strs: reasons},
	}
}
