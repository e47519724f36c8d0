package agg

import (
	"fmt"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
)

func bindMode(c Call) (aggregate, error) {
	switch typ := c.Args[0].Type; typ.Storage() {
	case column.InInts, column.InFloats, column.InBools:
		return modeOf(typ, ordinals(typ)), nil
	case column.InStrings:
		return modeOf(typ, texts()), nil
	case column.InDecimals:
		return modeOf(typ, decimals(typ)), nil
	case column.InAnys:
	}
	return aggregate{}, fmt.Errorf("%s needs values that can be compared, not any; convert them with string(...)", c.Func)
}

func modeOf[T int64 | string](typ column.Type, form form[T]) aggregate {
	return aggregate{
		typ:     typ,
		growing: func() merger { return &modes[T]{form: form} },
		general: func() remover { return &movingModes[T]{form: form} },
	}
}

// A frequency is a value and the number of rows that have it.
type frequency[T int64 | string] struct {
	value T
	rows  int64
}

// before puts the commonest value first, and of those that tie, the least.
func (a frequency[T]) before(b frequency[T]) bool {
	return a.rows > b.rows || a.rows == b.rows && a.value < b.value
}

// modeVector gives the value of each group's mode, or null where that has no rows.
func modeVector[T int64 | string](s *column.Scratch, form form[T], groups column.Rows, mode func(group int) frequency[T]) column.Vector {
	values := form.room(s, groups.N)
	nulls := s.Bools(groups.N)
	for i := range values {
		f := mode(groups.At(i))
		values[i] = f.value
		nulls[i] = f.rows == 0
	}
	v := form.vector(s, values)
	v.Nulls = nulls
	return v
}

// risingCounts is the rows of each value. No count falls, so only a value that gains can become the mode.
type risingCounts[T int64 | string] struct {
	rows btree.Map[T, int64]
	mode frequency[T]
}

// gain keeps value.
func (r *risingCounts[T]) gain(value T, rows int64) {
	held, _ := r.rows.Get(value)
	f := frequency[T]{value: value, rows: held + rows}
	r.rows.Set(value, f.rows)
	if f.before(r.mode) {
		r.mode = f
	}
}

type modes[T int64 | string] struct {
	perGroup[risingCounts[T]]
	form form[T]
}

func (a *modes[T]) add(c *chunk) {
	groups, values := a.form.values(c)
	for i, g := range groups {
		a.cells[g].gain(a.form.own(values[i]), 1)
	}
}

func (a *modes[T]) merge(later merger, to []int32) {
	from := later.(*modes[T]).cells
	for i, group := range to {
		from[i].rows.Scan(func(value T, rows int64) bool {
			a.cells[group].gain(value, rows)
			return true
		})
	}
}

// unite adds the fewer values to the more.
func (a *modes[T]) unite(from, into int32) {
	if a.cells[from].rows.Len() > a.cells[into].rows.Len() {
		a.cells[from], a.cells[into] = a.cells[into], a.cells[from]
	}
	a.merge(&modes[T]{perGroup: perGroup[risingCounts[T]]{cells: a.cells[from : from+1]}}, []int32{into})
	a.forget(from)
}

func (a *modes[T]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	return modeVector(s, a.form, groups, func(group int) frequency[T] { return a.cells[group].mode }), nil
}

// rankedCounts also orders the values by their rows, so that when the mode loses one the next is at hand.
type rankedCounts[T int64 | string] struct {
	rows  btree.Map[T, int64]
	ranks *btree.BTreeG[frequency[T]]
}

// change keeps value.
func (r *rankedCounts[T]) change(value T, by int64) {
	if r.ranks == nil {
		r.ranks = btree.NewBTreeGOptions(frequency[T].before, btree.Options{NoLocks: true})
	}
	held, _ := r.rows.Get(value)
	r.ranks.Delete(frequency[T]{value: value, rows: held})
	if held+by == 0 {
		r.rows.Delete(value)
		return
	}
	r.rows.Set(value, held+by)
	r.ranks.Set(frequency[T]{value: value, rows: held + by})
}

type movingModes[T int64 | string] struct {
	perGroup[rankedCounts[T]]
	form form[T]
}

func (a *movingModes[T]) add(c *chunk)    { a.change(c, 1) }
func (a *movingModes[T]) remove(c *chunk) { a.change(c, -1) }

func (a *movingModes[T]) change(c *chunk, by int64) {
	groups, values := a.form.values(c)
	for i, g := range groups {
		a.cells[g].change(a.form.own(values[i]), by)
	}
}

func (a *movingModes[T]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	return modeVector(s, a.form, groups, func(group int) (mode frequency[T]) {
		if ranks := a.cells[group].ranks; ranks != nil {
			mode, _ = ranks.Min()
		}
		return mode
	}), nil
}
