package agg

import (
	"fmt"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// bindArgExtreme serves argMin and argMax, which give x in the first row that has the best y.
func bindArgExtreme(c Call) (aggregate, error) {
	switch typ := c.Args[1].Type; typ.Storage() {
	case column.InInts, column.InFloats, column.InBools:
		return argExtreme(c, ordinals(typ)), nil
	case column.InStrings:
		return argExtreme(c, texts()), nil
	case column.InDecimals:
		return argExtreme(c, decimals(typ)), nil
	case column.InAnys:
	}
	return aggregate{}, fmt.Errorf("%s needs a second argument that can be compared, not any", c.Func)
}

func argExtreme[T int64 | string](c Call, form form[T]) aggregate {
	arg := c.Args[0]
	highest := c.Func == "argMax"
	return aggregate{
		typ: arg.Type, goType: arg.GoType, elem: arg.Elem, elemType: arg.ElemType,
		growing: func() merger { return &winners[T]{form: form, highest: highest, typ: arg.Type} },
		general: func() remover {
			return &movingWinners[T]{movingTies[T]{lister: lister{arg: arg}, form: form, highest: highest}}
		},
	}
}

// A winner is the first row of a group that has its best y.
type winner[T any] struct {
	best  T
	value any
	row   int64 // from 1, among all that the state was given; 0 if the group has no y
}

// winners keeps a copy of one value for each group.
type winners[T int64 | string] struct {
	perGroup[winner[T]]
	form    form[T]
	highest bool
	typ     column.Type // of the result
	added   int64       // rows
}

// add copies a value once for each group, however often its lead changes in the chunk.
func (a *winners[T]) add(c *chunk) {
	ys := a.form.of(c.scratch, &c.args[1])
	changed := c.scratch.Slots(len(c.groups))[:0]
	for i, g := range c.groups {
		w := &a.cells[g]
		leads := !c.args[1].IsNull(i) && (w.row == 0 || beats(ys[i], w.best, a.highest))
		if !leads {
			continue
		}
		if w.row <= a.added {
			changed = append(changed, g)
		}
		w.best = ys[i]
		w.row = a.added + int64(i) + 1
	}
	for _, g := range changed {
		w := &a.cells[g]
		w.best = a.form.own(w.best)
		w.value = copyOf(&c.args[0], int(w.row-a.added-1), time.UTC)
	}
	a.added += int64(len(c.groups))
}

// take offers a group another's winner, whose row is numbered from offset.
func (a *winners[T]) take(group int32, from winner[T], offset int64) {
	if from.row == 0 {
		return
	}
	from.row += offset
	w := &a.cells[group]
	winsTie := from.best == w.best && from.row < w.row
	if w.row == 0 || winsTie || beats(from.best, w.best, a.highest) {
		*w = from
	}
}

func (a *winners[T]) merge(later merger, to []int32) {
	from := later.(*winners[T])
	for i, w := range from.cells[:len(to)] {
		a.take(to[i], w, a.added)
	}
	a.added += from.added
}

func (a *winners[T]) unite(from, into int32) {
	a.take(into, a.cells[from], 0)
	a.forget(from)
}

func (a *winners[T]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, a.typ, groups.N)
	for i := range groups.N {
		if err := v.Set(i, reflect.ValueOf(a.cells[groups.At(i)].value), time.UTC); err != nil {
			return v, err
		}
	}
	return v, nil
}

// movingWinners is argMin or argMax where rows can leave.
type movingWinners[T int64 | string] struct{ movingTies[T] }

func (a *movingWinners[T]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	slots := s.Slots(groups.N)
	for i := range slots {
		slots[i] = a.firstLeader(groups.At(i))
	}
	return readSlots(s, a.arg, slots)
}

// firstLeader gives the slot of the group's winner, or column.Missing. It visits no other row of a tie.
func (a *movingWinners[T]) firstLeader(group int) int32 {
	rows := a.cells[group]
	if rows == nil || rows.Len() == 0 {
		return column.Missing
	}
	if !a.highest {
		first, _ := rows.Min()
		return first.slot
	}
	leader, _ := rows.Max()
	rows.Ascend(rankedRow[T]{value: leader.value}, func(first rankedRow[T]) bool {
		leader = first
		return false
	})
	return leader.slot
}
