package agg

import "github.com/weir/weir/tables/internal/cell/column"

type floatSum struct {
	exactSum
	n int64
}

// floatSums is the sum or mean of floats. A sum is rounded only when it is
// given, so it depends on neither the order of the rows nor how they were split.
type floatSums struct {
	perGroup[floatSum]
	quick  gridSums
	counts valueCounts
	mean   bool
}

func (a *floatSums) add(c *chunk)    { a.change(c, 1) }
func (a *floatSums) remove(c *chunk) { a.change(c, -1) }

func (a *floatSums) change(c *chunk, by int32) {
	groups, values := present(c, c.args[0].Floats, c.scratch.Floats)
	cells := a.cells
	values = values[:len(groups)]
	for i, g := range groups {
		t := &cells[g]
		t.change(values[i], by)
		t.n += int64(by)
	}
}

func (a *floatSums) merge(later merger, to []int32) {
	from := later.(*floatSums).cells
	for i, group := range to {
		t := &a.cells[group]
		t.include(&from[i].exactSum)
		t.n += from[i].n
	}
}

func (a *floatSums) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, column.Float, groups.N)
	for i := range groups.N {
		t := &a.cells[groups.At(i)]
		divisor := 1.0
		if a.mean {
			divisor = float64(t.n)
		}
		v.Floats[i] = t.over(divisor)
		v.Nulls[i] = t.n == 0
	}
	return v, nil
}
