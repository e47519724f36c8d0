// Package rejected shows the ledgers of some sources as a table.
package rejected

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/reject"
)

// New describes the table of the rejects, which grows for as long as of is live.
func New(of *graph.Table, ledgers []*reject.Ledger) graph.Spec {
	t := &table{ledgers: ledgers, shown: make([]int, len(ledgers))}
	spec := graph.Spec{Op: t, Inputs: []*graph.Table{of}, Shape: min(of.Shape, graph.AppendOnly), Fields: []column.Field{
		{Name: "File", Type: column.String}, {Name: "Line", Type: column.Int}, {Name: "Text", Type: column.String}, {Name: "Reason", Type: column.String},
	}}
	spec.Holds = graph.HoldsNothing
	for i, f := range spec.Fields {
		t.stores[i] = column.NewStore(f.Type, false)
		spec.Fields[i].Data = t.stores[i]
	}
	if spec.Shape != graph.Static {
		watches := new([]func())
		t.watches, spec.Source = watches, &graph.Source{Stop: func() {
			for _, stop := range *watches {
				stop()
			}
		}}
	}
	return spec
}

type table struct {
	ledgers []*reject.Ledger
	shown   []int
	stores  [4]*column.Store
	watches *[]func() // nil if static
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
	s.End() // waiting is for the sources themselves
	return nil
}

func vectors(rejects []reject.Reject) (v [4]column.Vector) {
	n := len(rejects)
	for k := range v {
		v[k] = column.Vector{Type: column.String, N: n, Strs: make([]string, n)}
	}
	v[1] = column.Vector{Type: column.Int, N: n, Ints: make([]int64, n), Nulls: make([]bool, n)}
	for i, r := range rejects {
		v[0].Strs[i] = r.File
		v[2].Strs[i] = r.Text
		v[3].Strs[i] = r.Reason
		v[1].Ints[i] = int64(r.Line)
		v[1].Nulls[i] = r.Line == 0
	}
	return v
}
