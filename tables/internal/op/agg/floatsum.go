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
	splitter gridSplitter
	mean     bool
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

func (a *floatSums) width() int { return sumWidth(2, a.mean) }

func (a *floatSums) split(p *piece) {
	a.splitter.split(p, 0, p.args[0].Floats[p.lo:p.hi], p.nulls(), a.sumOf)
	if a.mean {
		p.count(2)
	}
}

func (a *floatSums) sumOf(group int32) *exactSum {
	a.grow(int(group) + 1)
	return &a.cells[group].exactSum
}

func (a *floatSums) flush(sums subtotals, into merger, to []int32) {
	cells := into.(*floatSums).cells
	for i, group := range to {
		t := &cells[group]
		a.splitter.addTo(&t.exactSum, *sums.at(i, 0), *sums.at(i, 1))
		t.n += sums.valueCount(i, a.mean, 2)
	}
}
