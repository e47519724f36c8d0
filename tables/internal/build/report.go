package build

import (
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// Trace gives a row for each operation behind a table, phase and goroutine.
func (o *Op) Trace(of *graph.Table) (*graph.Table, error) {
	type row struct {
		Step                        int
		Operation, Phase, Goroutine string
		Rows                        int
		Time                        time.Duration
	}
	var rows []row
	for i, log := range of.Node().Log.Lineage() {
		for _, e := range log.Entries() {
			rows = append(rows, row{i + 1, log.Title(), e.Phase.String(), e.Goroutine, e.Rows, e.Time})
		}
	}
	return o.FromStructs(reflect.ValueOf(rows))
}

// Pools gives a row for each pool.
func (o *Op) Pools() (*graph.Table, error) {
	type row struct {
		Pool                        string
		Workers, Busy, Queued, Done int
	}
	var rows []row
	for _, pool := range o.engine.Pools {
		s := pool.Stats()
		rows = append(rows, row{s.Name, s.Workers, s.Busy, s.Queued, s.Done})
	}
	return o.FromStructs(reflect.ValueOf(rows))
}

// LiveTables gives a row for each table that is still updating.
func (o *Op) LiveTables() (*graph.Table, error) {
	type row struct {
		Operation, Arguments string
		Rows, Columns        int
	}
	var rows []row
	places := map[*work.Log]int{}
	for _, n := range o.engine.Graph.Live() {
		// An operation's last node is its result.
		if _, seen := places[n.Log]; !seen {
			places[n.Log] = len(rows)
			rows = append(rows, row{})
		}
		rows[places[n.Log]] = row{n.Log.Name, n.Log.Arguments, n.Status().Size, len(n.Table().Shown())}
	}
	return o.FromStructs(reflect.ValueOf(rows))
}
