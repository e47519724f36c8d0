package tables

import (
	"slices"

	"github.com/weir/weir/tables/internal/op/join"
	"github.com/weir/weir/tables/internal/plan"
)

// Join gives a row for each pair of rows with equal keys, in t's order and then
// right's. On is "Sym" or "Sym, Day = Date", with t's name first, or "" for every
// pair. It may also compare with <, <=, >, >= and !=, as in "Sym, T >= From, T < To".
// Add lists right's columns, as "Bid" or "QBid = Bid"; by default all but its
// equality keys are added. A null key matches nothing, nor does NaN in a comparison.
func (t *Table) Join(right *Table, on string, add ...string) *Table {
	return t.join(join.Inner, right, on, add)
}

// LeftJoin is Join, but keeps a row that has no match, with nulls.
func (t *Table) LeftJoin(right *Table, on string, add ...string) *Table {
	return t.join(join.Outer, right, on, add)
}

// FullJoin is LeftJoin, and then the rows of right that have no match. Those have
// their own equality keys in t's columns, and nulls in t's others.
func (t *Table) FullJoin(right *Table, on string, add ...string) *Table {
	return t.join(join.Full, right, on, add)
}

// LookupJoin is LeftJoin, but fails if a row of t has several matches, so the
// result has just t's rows. On has only equal keys.
func (t *Table) LookupJoin(right *Table, on string, add ...string) *Table {
	return t.join(join.Lookup, right, on, add)
}

// ExactJoin is LookupJoin, but also fails if a row of t has no match.
func (t *Table) ExactJoin(right *Table, on string, add ...string) *Table {
	return t.join(join.Exact, right, on, add)
}

// WhereIn keeps the rows that have a match in set. On is as in Join.
func (t *Table) WhereIn(set *Table, on string) *Table {
	return t.join(join.In, set, on, nil)
}

// WhereNotIn keeps the rows that have no match in set, as one with a null key has not.
func (t *Table) WhereNotIn(set *Table, on string) *Table {
	return t.join(join.NotIn, set, on, nil)
}

func (t *Table) join(kind join.Kind, right *Table, on string, add []string) *Table {
	return t.applyWith(plan.Join{Kind: kind, On: on, Add: slices.Clone(add)}, right)
}
