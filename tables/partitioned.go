package tables

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/partition"
)

// A Partitioned is a table split into a part for each key. If it is live, parts
// come and go with their keys.
type Partitioned struct {
	table *Table
	parts *build.Parts // nil if the operation failed
}

var errNilPartitioned = errors.New("the partitioned table is nil")

// PartitionBy splits t by columns or formulas. Each part has just t's columns,
// and its rows in t's order.
func (t *Table) PartitionBy(keys ...any) *Partitioned {
	return t.partitioned("PartitionBy", func(op *build.Op, in *graph.Table) (*build.Parts, error) {
		e := t.engine()
		by, err := e.args(keys)
		if err != nil {
			return nil, err
		}
		return op.PartitionBy(in, by, partition.Cells{
			GoType: reflect.TypeFor[*Table](), Zone: e.core().Zone,
			Wrap: func(n *graph.Node) any { return e.partTable(n) },
			Unwrap: func(cell any) *graph.Node {
				n, _ := cell.(*Table).core().Node() // a part has been evaluated
				return n
			},
		})
	})
}

// partitioned is derive for an operation that gives parts.
func (t *Table) partitioned(call string, run func(*build.Op, *graph.Table) (*build.Parts, error)) *Partitioned {
	p := &Partitioned{}
	p.table = t.derive(call, func(op *build.Op, in *graph.Table) (_ *graph.Table, err error) {
		p.parts, err = run(op, in)
		if err != nil {
			return nil, err
		}
		return p.parts.Node.Table(), nil
	})
	return p
}

// Table gives a row for each part, in key order: its keys, then the part in a
// column named Table. When a row leaves, its part is empty and stops updating.
func (p *Partitioned) Table() *Table {
	if p == nil {
		panic(errNilPartitioned)
	}
	return p.table
}

// Get gives the part with these values as its keys, and fails if there is none
// now. The part stays live even when its rows have all gone, and has any that
// come later.
func (p *Partitioned) Get(key ...any) *Table {
	return p.Table().derive("Get", func(op *build.Op, _ *graph.Table) (*graph.Table, error) { return op.Part(p.parts, key) })
}

// Transform replaces each part with what f makes of it. It calls f once for each
// part, one call at a time, in the context current now: for a later part, during
// the cycle in which it appears. If there are no parts yet, it calls f with an
// empty one to learn the columns.
func (p *Partitioned) Transform(f func(*Table) *Table) *Partitioned {
	e := p.Table().engine()
	return p.table.partitioned("Transform", func(op *build.Op, _ *graph.Table) (*build.Parts, error) {
		if f == nil {
			return nil, errors.New("the function is nil")
		}
		return op.Transform(p.parts, func(part *graph.Node) (*graph.Node, error) {
			return e.transformed(f(e.partTable(part)))
		})
	})
}

func (e *Engine) partTable(part *graph.Node) *Table { return e.wrap(e.core().Wrap(part), nil) }

// transformed gives the node of what a transform's function returned.
func (e *Engine) transformed(result *Table) (*graph.Node, error) {
	switch {
	case result == nil:
		return nil, errors.New("the function returned nil, not a table")
	case result.engine() != e:
		return nil, errors.New("the function returned a table of another engine")
	}
	defer runtime.KeepAlive(result) // and so its rows
	n, err := result.node()
	if err != nil {
		return nil, err
	}
	return n.Name().HandOver(), nil
}

// Merge stacks the parts in key order, as Engine.Merge does, and follows them as
// they come and go.
func (p *Partitioned) Merge() *Table {
	return p.Table().derive("Merge", func(op *build.Op, _ *graph.Table) (*graph.Table, error) { return op.MergeParts(p.parts) })
}

// Err gives the error of the operation that was to make p, or of the cycle in
// which its source, its transform or one of its parts failed.
func (p *Partitioned) Err() error {
	if p == nil {
		return errNilPartitioned
	}
	return p.table.Err()
}

// IsLive reports whether p is still updating.
func (p *Partitioned) IsLive() bool { return p != nil && p.table.IsLive() }

// String gives the number of parts.
func (p *Partitioned) String() string {
	if err := p.Err(); err != nil {
		return fmt.Sprintf("failed partitioned table (%v)", err)
	}
	return fmt.Sprintf("partitioned table (%s)", plural.Count(p.table.Size(), "part"))
}
