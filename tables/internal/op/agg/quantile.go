package agg

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/percentile"
	"github.com/weir/weir/tables/internal/work"
)

// A quantile says which of a group's sorted values are wanted.
type quantile struct{ percentile.Rule }

func newQuantile(c Call) (quantile, error) {
	q := quantile{percentile.Rule{P: 0.5, Of: c.Args[0].Type}}
	if !q.Of.Temporal() && !measurable(q.Of) {
		return q, wrongType(c, "a number, a duration or a time", q.Of)
	}
	err := q.configure(c)
	return q, err
}

// bindQuantile serves median and quantile.
func bindQuantile(c Call) (aggregate, error) {
	q, err := newQuantile(c)
	switch {
	case err != nil:
		return aggregate{}, err
	case !q.Rank && (q.Of == column.Date || q.Of.IsDecimal()):
		return continuous(bindQuantile)(c)
	case q.Of.IsDecimal():
		return aggregate{
			typ:     q.Of,
			growing: func() merger { return &sortedDecimals{quantile: q} },
			general: func() remover { return &sortedDecimals{quantile: q} },
		}, nil
	}
	return aggregate{
		typ:      q.ResultType(),
		whole:    func(g *grouping) (column.Vector, error) { return q.ofAll(g, c.Args[0]) },
		growing:  func() merger { return &splits{quantile: q} },
		streamed: func() merger { return &unsorted{quantile: q} },
		general:  func() remover { return &sortedValues{quantile: q} },
	}, nil
}

func (q *quantile) configure(c Call) error {
	if len(c.Args) > 1 {
		p := c.constant(1)
		if p == nil || !p.Type.Numeric() {
			return fmt.Errorf("%s needs a constant from 0 to 1 as p, as in %[1]s(x, 0.95)", c.Func)
		}
		q.P = p.AsFloats(nil)[0]
		inRange := q.P >= 0 && q.P <= 1
		if !inRange {
			return fmt.Errorf("%s needs a p from 0 to 1, not %v; the 95th percentile is 0.95", c.Func, q.P)
		}
	}
	if len(c.Args) > 2 {
		method := c.constant(2)
		isText := method != nil && method.Type == column.String
		if !isText || !slices.Contains([]string{"rank", "linear"}, method.Str(0)) {
			return errors.New("the method of quantile must be 'linear', the default, or 'rank'")
		}
		q.Rank = method.Str(0) == "rank"
	}
	return nil
}

// ofAll selects within each group of a static table.
func (q quantile) ofAll(g *grouping, arg column.Field) (column.Vector, error) {
	v := (*column.Scratch)(nil).AllNull(q.ResultType(), g.count)
	return v, g.eachBucket(arg, func(_ *work.Worker, group int, values []int64) { q.selectFrom(values, &v, group) })
}

// selectFrom writes cell i as the quantile of some ordinals, which it reorders.
func (q quantile) selectFrom(values []int64, v *column.Vector, i int) {
	k, fraction := q.Locate(len(values))
	placeNth(values, k)
	var next int64
	if fraction > 0 {
		next = slices.Min(values[k+1:])
	}
	q.Set(v, i, values[k], next, fraction)
}

// presentOrdinals gives the groups and ordinals of the rows that are not null.
func presentOrdinals(c *chunk) ([]int32, []int64) {
	return present(c, keys.Ordinals(c.scratch, &c.args[0]), c.scratch.Ints)
}
