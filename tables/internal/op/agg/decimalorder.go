package agg

import (
	"math"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// decimalRecords keeps only the best decimal of each group.
type decimalRecords struct {
	perGroup[record[decimal.Value]]
	typ     column.Type
	highest bool
}

func (a *decimalRecords) offer(group int32, x decimal.Value) {
	r := &a.cells[group]
	if !r.set || decimal.Less(r.value, x) == a.highest {
		r.take(x)
	}
}

func (a *decimalRecords) add(c *chunk) {
	groups, values := present(c, c.args[0].Decimals, c.scratch.Decimals)
	for i, g := range groups {
		a.offer(g, values[i])
	}
}

func (a *decimalRecords) merge(later merger, to []int32) {
	for i, from := range later.(*decimalRecords).cells[:len(to)] {
		if from.set {
			a.offer(to[i], from.value)
		}
	}
}

func (a *decimalRecords) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, a.typ, groups.N)
	for i := range groups.N {
		r := &a.cells[groups.At(i)]
		v.Decimals[i] = r.value
		v.Nulls[i] = !r.set
	}
	return v, nil
}

// A repeat is a value, and how many equal ones come before it.
type repeat struct {
	value  decimal.Value
	number int
}

func (a repeat) less(b repeat) bool {
	return decimal.Less(a.value, b.value) || a.value == b.value && a.number < b.number
}

// sortedDecimals is the quantile by rank of decimals. It keeps each group's values in a counted tree.
type sortedDecimals struct {
	perGroup[*btree.BTreeG[repeat]]
	quantile
}

// count gives the number of a group's values that are equal to x.
func (a *sortedDecimals) count(group int32, x decimal.Value) (n int) {
	a.cells[group].Descend(repeat{x, math.MaxInt}, func(last repeat) bool {
		if last.value == x {
			n = last.number + 1
		}
		return false
	})
	return n
}

func (a *sortedDecimals) insert(group int32, x decimal.Value) {
	if a.cells[group] == nil {
		a.cells[group] = btree.NewBTreeGOptions(repeat.less, btree.Options{NoLocks: true})
	}
	a.cells[group].Set(repeat{x, a.count(group, x)})
}

func (a *sortedDecimals) add(c *chunk) {
	groups, values := present(c, c.args[0].Decimals, c.scratch.Decimals)
	for i, g := range groups {
		a.insert(g, values[i])
	}
}

func (a *sortedDecimals) remove(c *chunk) {
	groups, values := present(c, c.args[0].Decimals, c.scratch.Decimals)
	for i, g := range groups {
		a.cells[g].Delete(repeat{values[i], a.count(g, values[i]) - 1})
	}
}

func (a *sortedDecimals) merge(later merger, to []int32) {
	for i, from := range later.(*sortedDecimals).cells[:len(to)] {
		switch {
		case from == nil:
		case a.cells[to[i]] == nil:
			a.cells[to[i]] = from.Copy()
		default:
			from.Scan(func(r repeat) bool {
				a.insert(to[i], r.value)
				return true
			})
		}
	}
}

func (a *sortedDecimals) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := s.AllNull(a.Of, groups.N)
	for i := range groups.N {
		if tree := a.cells[groups.At(i)]; tree != nil && tree.Len() > 0 {
			k, _ := a.Locate(tree.Len())
			r, _ := tree.GetAt(k)
			v.Decimals[i] = r.value
			v.Nulls[i] = false
		}
	}
	return v, nil
}
