package query

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/plan"
)

// where keeps the rows for which every condition is true.
func (b *builder) where(op plan.Where) (Query, error) {
	all := ""
	for _, f := range op.Conditions {
		e, err := formula.Parse(f.Text)
		if err != nil {
			return Query{}, err
		}
		test, _, err := b.translate(e, b.Columns, b.names.Formulas)
		if err != nil {
			return Query{}, err
		}
		switch {
		case all == "":
			all = test.SQL
		case test.Fails: // Spark may take the two sides of an AND in any order
			all = fmt.Sprintf("CASE WHEN %s THEN %s END", all, test.SQL)
		default:
			all = fmt.Sprintf("(%s) AND (%s)", all, test.SQL)
		}
	}
	if all != "" {
		b.wrap("WHERE " + all)
	}
	return b.finish(idsOf(b.Columns))
}

// sort only notes the order. In a table that had none, ties go by the other
// columns, so that every run of the query agrees.
func (b *builder) sort(op plan.Sort) (Query, error) {
	var by order
	for _, name := range op.Keys {
		i, descending, err := plan.SortKey(b.Fields(), name)
		if err != nil {
			return Query{}, err
		}
		by = by.then(order{{id: b.Columns[i].ID, descending: descending}})
	}
	b.order = by.then(b.order)
	if !b.Ordered {
		b.order = b.order.then(ascending(idsOf(b.Columns)...))
	}
	b.Ordered = true
	return b.finish(idsOf(b.Columns))
}

// reverse puts the last row first.
func (b *builder) reverse() (Query, error) {
	b.order = b.order.reversed()
	return b.Query, b.needOrder("it")
}

// end is Head and Tail.
func (b *builder) end(op plan.End) (Query, error) {
	if err := b.needOrder("it"); err != nil {
		return Query{}, err
	}
	b.limit(op.Rows, b.order.reversedIf(op.Last))
	return b.finish(idsOf(b.Columns))
}

// limit keeps the n rows that come first in an order.
func (b *builder) limit(n int, by order) {
	if n < column.MaxRows {
		b.wrap(fmt.Sprint(by.clause(), " LIMIT ", n))
	} else { // LIMIT takes only 32 bits
		position := b.add("i", rowNumber(nil, by))
		b.wrap(fmt.Sprint("WHERE ", position, " < ", n))
	}
}

func (b *builder) slice(op plan.Slice) (Query, error) {
	if err := b.needOrder("it"); err != nil {
		return Query{}, err
	}
	if op.From >= 0 && op.To >= 0 { // so that no one executor need number every row
		b.limit(op.To, b.order)
	}
	at := b.add("i", rowNumber(nil, b.order))
	size := b.add("size", "count(*) OVER ()")
	bound := func(n int) string { return fmt.Sprint(choose(n < 0, size+" + ", ""), n) }
	b.wrap(fmt.Sprintf("WHERE %s >= %s AND %[1]s < %[3]s", at, bound(op.From), bound(op.To)))
	return b.finish(idsOf(b.Columns))
}

// pick keeps the first rows of each group, or the last.
func (b *builder) pick(op plan.Pick) (Query, error) {
	if err := b.needOrder("it"); err != nil {
		return Query{}, err
	}
	keys, _, err := b.keys(op.By, b.names.Formulas)
	if err != nil {
		return Query{}, err
	}
	// Spark drops rows before the shuffle only for a bare row_number.
	rank := b.add("rank", "row_number()"+over(idsOf(keys), b.order.reversedIf(op.Last).clause()))
	b.wrap(fmt.Sprint("WHERE ", rank, " <= ", op.Rows))
	b.order = ascending(slices.Compact(idsOf(keys))...).then(b.order)
	return b.finish(idsOf(b.Columns))
}
