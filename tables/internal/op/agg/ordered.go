package agg

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// The aggregates here go by row order. They keep slots, not values, and read
// the argument again for the rows that a result shows.

// A holder is a state over a growing input that keeps slots.
type holder interface{ hold(h *graph.Hold) }

// bindEnd serves first and last.
func bindEnd(c Call) (aggregate, error) {
	arg := c.Args[0]
	last := c.Func == "last"
	return aggregate{
		typ: arg.Type, goType: arg.GoType, elem: arg.Elem, elemType: arg.ElemType,
		growing: func() merger { return &ends{arg: arg, last: last} },
		general: func() remover { return &movingEnds{arg: arg, last: last} },
	}, nil
}

// readSlots gives the cells of f at slots, which are column.Missing for null.
func readSlots(s *column.Scratch, f column.Field, slots []int32) (column.Vector, error) {
	index := column.Index{Outer: true}
	all := column.Range(0, len(slots))
	index.Write(all, column.List(slots))
	return index.Gather([]column.Field{f})[0].Data.Read(s, all)
}

// ends holds one more than the slot of each group's first or last row.
type ends struct {
	perGroup[int32]
	arg  column.Field
	last bool
}

func (a *ends) add(c *chunk) {
	cells := a.cells
	last := a.last
	for i, g := range c.groups {
		if last || cells[g] == 0 {
			cells[g] = int32(c.rows.Slots.At(i)) + 1
		}
	}
}

func (a *ends) merge(later merger, to []int32) {
	for i, from := range later.(*ends).cells[:len(to)] {
		if a.last || a.cells[to[i]] == 0 {
			a.cells[to[i]] = from
		}
	}
}

func (a *ends) hold(h *graph.Hold) {
	slots := make([]int32, len(a.cells))
	for i, cell := range a.cells {
		slots[i] = cell - 1
	}
	h.Rows(0, column.List(slots))
}

func (a *ends) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	slots := s.Slots(groups.N)
	for i := range slots {
		slots[i] = a.cells[groups.At(i)] - 1
	}
	return readSlots(s, a.arg, slots)
}

// members holds the slots of each group's rows by order key.
type members struct {
	perGroup[btree.Map[string, int32]]
}

func (a *members) add(c *chunk) {
	for i, g := range c.groups {
		a.cells[g].Set(c.rows.Key(i), int32(c.rows.Slots.At(i)))
	}
}

func (a *members) remove(c *chunk) {
	for i, g := range c.groups {
		a.cells[g].Delete(c.rows.Key(i))
	}
}

// movingEnds is first or last where rows come and go anywhere.
type movingEnds struct {
	members
	arg  column.Field
	last bool
}

func (a *movingEnds) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	slots := s.Slots(groups.N)
	for i := range slots {
		switch rows := &a.cells[groups.At(i)]; {
		case rows.Len() == 0:
			slots[i] = column.Missing
		case a.last:
			_, slots[i], _ = rows.Max()
		default:
			_, slots[i], _ = rows.Min()
		}
	}
	return readSlots(s, a.arg, slots)
}

func bindList(c Call) (aggregate, error) {
	l := lister{arg: c.Args[0], zone: cmp.Or(c.Zone, time.UTC)}
	elem := l.arg.GoType
	if l.arg.Type != column.Any {
		elem = l.arg.Type.GoType()
	}
	var elemType column.Type
	if l.arg.Type == column.Date || l.arg.Type.IsDecimal() {
		elemType = l.arg.Type
	}
	return aggregate{
		typ: column.Any, goType: reflect.TypeFor[[]any](), elem: elem, elemType: elemType, rowBytes: anyBytes,
		growing: func() merger { return &growingLists{lister: l} },
		general: func() remover { return &movingLists{lister: l} },
	}, nil
}

// anyBytes is what an element takes in a list, and about what its value takes besides.
const anyBytes = 16

// A lister makes lists of a column's cells.
type lister struct {
	arg  column.Field
	zone *time.Location
}

// lists gives a list for each of groups, or null for one with no rows.
func (l lister) lists(s *column.Scratch, groups column.Rows, slotsOf func(group int) []int32) (column.Vector, error) {
	v := nullable(s, column.Any, groups.N)
	own := s.Apart() // a group may be far longer than a chunk
	for i := range groups.N {
		slots := slotsOf(groups.At(i))
		v.Nulls[i] = len(slots) == 0
		if v.Nulls[i] {
			continue
		}
		var list []any
		if err := own.Allocate(anyBytes*int64(len(slots)), func() { list = make([]any, len(slots)) }); err != nil {
			return v, err
		}
		for lo := 0; lo < len(slots); lo += work.DefaultChunkRows {
			if err := l.fill(own, list[lo:], slots[lo:min(lo+work.DefaultChunkRows, len(slots))]); err != nil {
				return v, err
			}
		}
		v.Anys[i] = list
	}
	return v, nil
}

func (l lister) fill(s *column.Scratch, list []any, slots []int32) error {
	s.Reset()
	cells, err := l.arg.Data.Read(s, column.List(slots))
	if err != nil {
		return err
	}
	size := anyBytes * int64(len(slots))
	if cells.Type == column.String {
		size += cells.TextSize()
	}
	err = s.Allocate(size, func() {
		for i := range slots {
			if cells.Type == column.String && !cells.IsNull(i) {
				list[i] = strings.Clone(cells.Str(i))
			} else {
				list[i] = cells.Element(i, l.zone)
			}
		}
	})
	return cmp.Or(err, s.Context().Err())
}

type growingLists struct {
	perGroup[[]int32]
	lister
}

func (a *growingLists) add(c *chunk) {
	for i, g := range c.groups {
		a.cells[g] = append(a.cells[g], int32(c.rows.Slots.At(i)))
	}
}

func (a *growingLists) merge(later merger, to []int32) {
	for i, from := range later.(*growingLists).cells[:len(to)] {
		a.cells[to[i]] = append(a.cells[to[i]], from...)
	}
}

func (a *growingLists) hold(h *graph.Hold) { h.All(0) }

func (a *growingLists) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	return a.lists(s, groups, func(group int) []int32 { return a.cells[group] })
}

type movingLists struct {
	members
	lister
}

func (a *movingLists) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	return a.lists(s, groups, func(group int) []int32 { return a.cells[group].Values() })
}
