package agg

import (
	"fmt"
	"strings"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
)

// bindExtreme serves min and max.
func bindExtreme(c Call) (aggregate, error) {
	typ := c.Args[0].Type
	highest := c.Func == "max"
	switch typ.Storage() {
	case column.InInts, column.InFloats, column.InBools:
		return aggregate{
			typ:     typ,
			growing: func() merger { return newOrdinalRecords(typ, highest) },
			general: func() remover { return &ranked[int64]{form: ordinals(typ), highest: highest} },
		}, nil
	case column.InStrings:
		return aggregate{
			typ:     typ,
			growing: func() merger { return &textRecords{highest: highest} },
			general: func() remover { return &ranked[string]{form: texts(), highest: highest} },
		}, nil
	case column.InDecimals:
		return aggregate{
			typ:     typ,
			growing: func() merger { return &decimalRecords{typ: typ, highest: highest} },
			general: func() remover { return &ranked[string]{form: decimals(typ), highest: highest} },
		}, nil
	case column.InAnys:
	}
	return aggregate{}, fmt.Errorf("%s needs values that can be compared, not any", c.Func)
}

// A form shows cells as values that Go orders as keys are ordered.
type form[T int64 | string] struct {
	of     func(s *column.Scratch, v *column.Vector) []T
	vector func(s *column.Scratch, values []T) column.Vector
	room   func(s *column.Scratch, n int) []T
	own    func(x T) T // gives a value that may be kept
}

func ordinals(typ column.Type) form[int64] {
	return form[int64]{
		of:     keys.Ordinals,
		vector: func(s *column.Scratch, values []int64) column.Vector { return keys.FromOrdinals(s, typ, values) },
		room:   (*column.Scratch).Ints,
		own:    func(x int64) int64 { return x },
	}
}

func texts() form[string] {
	return form[string]{
		of: func(s *column.Scratch, v *column.Vector) []string { return v.Strings(s) },
		vector: func(_ *column.Scratch, values []string) column.Vector {
			return column.Vector{Type: column.String, N: len(values), Strs: values}
		},
		room: (*column.Scratch).Strs,
		own:  strings.Clone,
	}
}

func decimals(typ column.Type) form[string] {
	return form[string]{
		of:     keys.DecimalTexts,
		vector: func(s *column.Scratch, values []string) column.Vector { return keys.FromDecimalTexts(s, typ, values) },
		room:   (*column.Scratch).Strs,
		own:    strings.Clone,
	}
}

// values gives the groups and values of the rows that are not null.
func (f *form[T]) values(c *chunk) ([]int32, []T) {
	return present(c, f.of(c.scratch, &c.args[0]), func(n int) []T { return f.room(c.scratch, n) })
}

// A record is a group's best value so far.
type record[T any] struct {
	value    T
	set      bool
	borrowed bool // value belongs to the chunk in hand
}

// textRecords keeps only the best string of each group.
type textRecords struct {
	perGroup[record[string]]
	highest bool
}

func (r *record[T]) take(x T) {
	r.value = x
	r.set = true
}

func beats[T int64 | string](x, best T, highest bool) bool {
	if highest {
		return x > best
	}
	return x < best
}

func (a *textRecords) add(c *chunk) {
	groups, values := present(c, c.args[0].Strings(c.scratch), c.scratch.Strs)
	cells := a.cells
	highest := a.highest
	improved := c.scratch.Slots(len(groups))[:0] // the groups whose values must be cloned
	for i, g := range groups {
		r := &cells[g]
		x := values[i]
		if beats(x, r.value, highest) || !r.set {
			r.take(x)
			if !r.borrowed {
				r.borrowed = true
				improved = append(improved, g)
			}
		}
	}
	for _, g := range improved {
		cells[g].value = strings.Clone(cells[g].value)
		cells[g].borrowed = false
	}
}

func (a *textRecords) merge(later merger, to []int32) {
	for i, from := range later.(*textRecords).cells[:len(to)] {
		r := &a.cells[to[i]]
		isBetter := !r.set || beats(from.value, r.value, a.highest)
		if from.set && isBetter {
			r.take(from.value)
		}
	}
}

func (a *textRecords) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, column.String, groups.N)
	for i := range groups.N {
		r := &a.cells[groups.At(i)]
		v.Strs[i] = r.value
		v.Nulls[i] = !r.set
	}
	return v, nil
}

// ranked counts each group's distinct values in a tree, so that when the best
// leaves the next is at hand.
type ranked[T int64 | string] struct {
	perGroup[btree.Map[T, int32]]
	form    form[T]
	highest bool
}

func (a *ranked[T]) add(c *chunk)    { a.change(c, 1) }
func (a *ranked[T]) remove(c *chunk) { a.change(c, -1) }

func (a *ranked[T]) change(c *chunk, by int32) {
	groups, values := a.form.values(c)
	for i, g := range groups {
		tree := &a.cells[g]
		if n, _ := tree.Get(values[i]); n+by == 0 {
			tree.Delete(values[i])
		} else {
			tree.Set(a.form.own(values[i]), n+by)
		}
	}
}

func (a *ranked[T]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	values := a.form.room(s, groups.N)
	nulls := s.Bools(groups.N)
	for i := range values {
		tree := &a.cells[groups.At(i)]
		if a.highest {
			values[i], _, _ = tree.Max()
		} else {
			values[i], _, _ = tree.Min()
		}
		nulls[i] = tree.Len() == 0
	}
	v := a.form.vector(s, values)
	v.Nulls = nulls
	return v, nil
}
