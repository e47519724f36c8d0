// Package pick keeps the first or last few rows of each group, whole.
//
// A row's order key is its group's encoded keys and then its place in the
// input. Where one row is kept it is the group's keys alone, so that a new
// choice is a modified row.
//
// Start at New, which chooses static, growing or general by the input's shape.
package pick

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// A Rule says which rows to keep.
type Rule struct {
	// By is one or more columns over the input's slots, which must give a
	// removed row the values that it was added with.
	By []column.Field
	// Rows is how many to keep of each group, from 1 to column.MaxRows.
	Rows    int
	FromEnd bool
}

// New describes the rows that the rule keeps, in order of their keys and then
// as in the input, whose columns they share.
func New(in *graph.Table, rule Rule) graph.Spec {
	out := &shown{}
	spec := graph.Spec{
		Inputs:    []*graph.Table{in},
		Fields:    out.index.Gather(in.Fields),
		Shape:     graph.General,
		Recyclers: []column.Recycler{&out.index},
	}
	switch in.Shape {
	case graph.Static:
		spec.Op = &static{Rule: rule, index: &out.index}
		spec.Shape = graph.Static
	case graph.AppendOnly:
		spec.Op = newGrowing(rule, out)
		spec.Holds = graph.HoldsThrough(&out.index)
	default:
		spec.Op = &general{Rule: rule, out: out}
		spec.Identity = rule.identity(in.Identity)
	}
	return spec
}

func (r *Rule) identity(inner graph.Identity) graph.Identity {
	if r.Rows == 1 {
		return graph.Identity{}
	}
	group := make([]graph.SortColumn, len(r.By))
	for k, key := range r.By {
		group[k].Type = key.Type
	}
	return inner.Within(func(key string) string {
		size := graph.SizeOf(group, key)
		return key[:size] + inner.Of(key[size:])
	})
}

// Accumulate is New over every row that in has ever added, in order of arrival.
// It ignores removals, and keeps a copy of the rows that it shows. No field of
// in may be lazy.
func Accumulate(in *graph.Table, rule Rule) graph.Spec {
	out := &shown{}
	spec := graph.Spec{Op: newGrowing(rule, out), Inputs: []*graph.Table{in}, Fields: slices.Clone(in.Fields), Shape: graph.General}
	for i, f := range in.Fields {
		store := column.NewStore(f.Type, true)
		spec.Fields[i].Data = store
		out.copies = append(out.copies, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	return spec
}

func (r *Rule) newGrouper() *keys.Grouper { return keys.GrouperOf(r.By) }

func (r *Rule) readKeys(s *column.Scratch, in *graph.Table, slots column.Rows) (cells []column.Vector, err error) {
	cells = make([]column.Vector, len(r.By))
	for k, key := range r.By {
		cells[k], err = key.Data.Read(s, slots)
		if err != nil {
			return nil, in.Locate(err, key.Data)
		}
	}
	return cells, nil
}

// inward gives where rows [lo, hi) of n are, if counted from the end that is kept.
func (r *Rule) inward(lo, hi, n int) (from, to int) {
	if r.FromEnd {
		return n - hi, n - lo
	}
	return lo, hi
}

// walk gives the first index and the stride by which to go inward over n rows.
func (r *Rule) walk(n int) (first, stride int) {
	if r.FromEnd {
		return n - 1, -1
	}
	return 0, 1
}
