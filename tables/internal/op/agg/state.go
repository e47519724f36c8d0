package agg

import (
	"reflect"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// An aggregate is a call that has been checked.
type aggregate struct {
	Call
	typ    column.Type  // of the result
	goType reflect.Type // of the result, if typ is Any
	elem   reflect.Type // of the result, if it is a list
	// elemType is the result's column.Field.ElemType.
	elemType column.Type
	// rowBytes is the least that it keeps of each row.
	rowBytes int64
	// growing makes the state for a static or append-only input, and general
	// that for one whose rows can leave.
	growing func() merger
	general func() remover
	// streamed, if set, takes the place of growing in a Stream.
	streamed func() merger
	// whole, if set, takes the place of growing for a static input, and gives a
	// cell for every group.
	whole func(g *grouping) (column.Vector, error)
}

// A chunk is some input rows as one aggregate sees them. Nothing in it may be
// kept, strings included.
type chunk struct {
	scratch *column.Scratch
	rows    graph.Batch // for the order keys
	groups  []int32
	args    []column.Vector
}

// A state is what one aggregate knows of every group. Embedding perGroup gives
// the first three methods.
type state interface {
	// grow makes room for the groups below limit. New ones are empty.
	grow(limit int)
	// forget makes a group empty.
	forget(group int32)
	// renumber keeps only these groups, and numbers them by position.
	renumber(kept []int32)

	add(c *chunk)
	// results gives a cell for each of groups. Goroutines may call it at once
	// for different groups.
	results(s *column.Scratch, groups column.Rows) (column.Vector, error)
}

// A merger is given rows in the input's order, and none leaves.
type merger interface {
	state
	// merge takes in a state of the same kind, whose rows all come later. Its
	// group i, below len(to), joins to[i]; where several join one, they are in row order.
	merge(later merger, to []int32)
}

// A remover is given rows in any order, and takes back any that it was given.
// In a step, removals come first.
type remover interface {
	state
	remove(c *chunk)
}

// perGroup holds a T for each group. The zero T is an empty group.
type perGroup[T any] struct{ cells []T }

func (p *perGroup[T]) grow(limit int) {
	if limit > cap(p.cells) {
		grown := pages.Make[T](max(limit, 2*len(p.cells)))
		p.cells = grown[:copy(grown, p.cells)]
	}
	p.cells = p.cells[:max(limit, len(p.cells))]
}

func (p *perGroup[T]) size() int { return len(p.cells) }

// fetch starts to bring the cells of these groups into the cache.
func (p *perGroup[T]) fetch(groups []int32) {
	fetchCells(unsafe.Pointer(unsafe.SliceData(p.cells)), unsafe.Sizeof(p.cells[0]), groups)
}

func (p *perGroup[T]) forget(group int32) { clear(p.cells[group : group+1]) }

func (p *perGroup[T]) renumber(kept []int32) {
	cells := make([]T, len(kept))
	for i, group := range kept {
		cells[i] = p.cells[group]
	}
	p.cells = cells
}

// present drops the rows where the first argument is null, and gives the groups
// and values of the rest. Values has an element for each row of the chunk.
func present[T any](c *chunk, values []T, room func(n int) []T) ([]int32, []T) {
	nulls := c.args[0].Nulls
	if nulls == nil {
		return c.groups, values[:len(c.groups)]
	}
	groups := c.scratch.Slots(len(nulls))
	kept := room(len(nulls))
	n := 0
	for i, null := range nulls {
		groups[n] = c.groups[i]
		kept[n] = values[i]
		if !null {
			n++
		}
	}
	return groups[:n], kept[:n]
}

// nullable gives room for n results, each of whose Nulls must be written.
func nullable(s *column.Scratch, t column.Type, n int) column.Vector {
	v := s.Vector(t, n)
	v.Nulls = s.Bools(n)
	return v
}
