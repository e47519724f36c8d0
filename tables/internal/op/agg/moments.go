package agg

import (
	"errors"
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A statistic is a function of sums of values, squares and products.
type statistic uint8

const (
	variance statistic = iota
	deviation
	correlation
	covariance
	weightedMean
)

// bindMoments gives the bind function of a statistic.
func bindMoments(stat statistic) binder {
	return func(c Call) (aggregate, error) {
		needsNumbers := stat == variance || stat == covariance
		for _, arg := range c.Args {
			if needsNumbers && !arg.Type.Numeric() {
				return aggregate{}, wrongType(c, "a number", arg.Type)
			}
			if !measurable(arg.Type) {
				return aggregate{}, wrongType(c, "a number or a duration", arg.Type)
			}
		}
		m := measure{stat: stat, typ: column.Float}
		if c.Args[0].Type == column.Duration && stat != correlation {
			m.typ = column.Duration
		}
		return aggregate{typ: m.typ, growing: m.growing, general: func() remover { return &exactStates{measure: m} }}, nil
	}
}

// A measure is a statistic and the type of its result.
type measure struct {
	stat statistic
	typ  column.Type
}

func (m measure) growing() merger {
	switch m.stat {
	case correlation, covariance:
		return &roundedStates[jointSpread, *jointSpread]{measure: m, addAll: addJointSpreads}
	case weightedMean:
		return &weightedMeans{roundedStates: roundedStates[weighted, *weighted]{measure: m, addAll: addWeighted}}
	}
	return &roundedStates[spread, *spread]{measure: m, addAll: addSpreads}
}

// vector gives the value of each of groups, or null where it has none.
func (m measure) vector(s *column.Scratch, groups column.Rows, value func(group int32) (float64, bool)) (column.Vector, error) {
	v := nullable(s, m.typ, groups.N)
	for i := range groups.N {
		x, ok := value(int32(groups.At(i)))
		v.Nulls[i] = !ok
		switch {
		case !ok:
		case m.typ == column.Float:
			v.Floats[i] = x
		case math.IsNaN(x):
			v.Nulls[i] = true
		default:
			v.Ints[i], ok = column.WholeInt(math.Round(x))
			if !ok {
				return v, errors.New("overflows: a duration holds about 292 years; try it on seconds(...)")
			}
		}
	}
	return v, nil
}

// A summary is what plain floats can say of one group's ordinary rows.
type summary[T any] interface {
	*T
	Merge(later *T)
	Value(stat statistic) (float64, bool)
	// AddTo counts the rows in exact sums too.
	AddTo(sums *exactMoments, terms *terms)
}

// roundedStates serves rows that never leave. Floats do for nearly all of them.
// The rest, whose squares might overflow or vanish, are summed exactly.
type roundedStates[T any, P summary[T]] struct {
	perGroup[T]
	measure
	addAll func(cells []T, groups []int32, xs, ys []float64)
	rare   map[int32]*exactMoments // by group
	terms  terms
}

func (a *roundedStates[T, P]) add(c *chunk) {
	groups, xs, ys := a.ordinaryRows(c)
	a.addAll(a.cells, groups, xs, ys)
}

// ordinaryRows adds the rare rows of a chunk, and gives the others that have no null.
func (a *roundedStates[T, P]) ordinaryRows(c *chunk) (groups []int32, xs, ys []float64) {
	x := &c.args[0]
	y := &c.args[len(c.args)-1]
	xs = x.AsFloats(c.scratch)
	ys = xs
	if y != x {
		ys = y.AsFloats(c.scratch)
	}
	limitX := ordinaryLimit(x.Type)
	limitY := ordinaryLimit(y.Type)
	hasNulls := x.Nulls != nil || y.Nulls != nil
	keepsAll := !hasNulls && allOrdinary(xs, limitX)
	if keepsAll && y != x {
		keepsAll = allOrdinary(ys, limitY)
	}
	if keepsAll {
		return c.groups, xs, ys
	}
	n := len(c.groups)
	groups = c.scratch.Slots(n)[:0]
	keptX := c.scratch.Floats(n)[:0]
	keptY := c.scratch.Floats(n)[:0]
	for i, g := range c.groups {
		switch {
		case x.IsNull(i) || y.IsNull(i):
		case ordinary(xs[i], limitX) && ordinary(ys[i], limitY):
			groups = append(groups, g)
			keptX = append(keptX, xs[i])
			keptY = append(keptY, ys[i])
		default:
			a.rareOf(g).change(a.stat, &a.terms, x, y, i, 1)
		}
	}
	return groups, keptX, keptY
}

func (a *roundedStates[T, P]) rareOf(group int32) *exactMoments {
	if a.rare == nil {
		a.rare = map[int32]*exactMoments{}
	}
	if a.rare[group] == nil {
		a.rare[group] = new(exactMoments)
	}
	return a.rare[group]
}

func (a *roundedStates[T, P]) forget(group int32) {
	a.perGroup.forget(group)
	delete(a.rare, group)
}

func (a *roundedStates[T, P]) renumber(kept []int32) { a.copyOf(a, kept) }

func (a *roundedStates[T, P]) copyOf(from state, groups []int32) {
	a.perGroup.copyOf(from, groups)
	rare := from.(*roundedStates[T, P]).rare
	a.rare = nil
	if len(rare) == 0 {
		return
	}
	a.rare = map[int32]*exactMoments{}
	for i, group := range groups {
		if sums := rare[group]; sums != nil {
			a.rare[int32(i)] = sums
		}
	}
}

func (a *roundedStates[T, P]) merge(later merger, to []int32) {
	from := later.(*roundedStates[T, P])
	for i, group := range to {
		P(&a.cells[group]).Merge(&from.cells[i])
	}
	for i, sums := range from.rare {
		a.rareOf(to[i]).merge(sums, &a.terms)
	}
}

func (a *roundedStates[T, P]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	var t terms
	return a.vector(s, groups, func(group int32) (float64, bool) {
		cell := P(&a.cells[group])
		rare := a.rare[group]
		if rare == nil {
			return cell.Value(a.stat)
		}
		var all exactMoments
		all.merge(rare, &t)
		cell.AddTo(&all, &t)
		return all.value(a.stat)
	})
}

// ordinaryLimit bounds the ints that a float holds exactly, and the floats whose
// fourth powers, which a correlation needs, are in range.
func ordinaryLimit(t column.Type) float64 {
	if t == column.Float {
		return 0x1p200
	}
	return 0x1p53
}

func ordinary(x, limit float64) bool {
	size := math.Abs(x)
	return size < limit && (size > 0x1p-200 || size == 0)
}

func allOrdinary(values []float64, limit float64) bool {
	for _, x := range values {
		if !ordinary(x, limit) {
			return false
		}
	}
	return true
}
