package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/op/join"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// A joining is a builder over the left table, and what it needs of the right.
type joining struct {
	*builder
	right               *builder
	pairs               []plan.Key // of equal keys
	leftKeys, rightKeys []string
	inequalities        []string // conditions on l and r
	added               []string // the right's identifiers
}

func (b *builder) beginJoin(right Query, equal []plan.Key) *joining {
	return &joining{builder: b, right: &builder{Query: right, zone: b.zone}, pairs: equal}
}

// compare prepares the inequalities.
func (j *joining) compare(items []plan.Key) error {
	for _, item := range items {
		l := j.Columns[item.Left]
		r := j.right.Columns[item.Right]
		if l.Type != r.Type {
			return errors.New("an inequality between different types cannot be sent to Spark; convert one column first")
		}
		j.inequalities = append(j.inequalities, fmt.Sprintf("l.%s %s r.%s", j.withoutNaN(l), item.Sign, j.right.withoutNaN(r)))
	}
	return nil
}

// match prepares the keys, and the right columns that add names.
func (j *joining) match(stamp *plan.Key, add []string) error {
	for _, pair := range j.pairs {
		l := j.Columns[pair.Left]
		r := j.right.Columns[pair.Right]
		j.leftKeys = append(j.leftKeys, j.key(l, r.Type))
		j.rightKeys = append(j.rightKeys, j.right.key(r, l.Type))
	}
	addsNothing := len(j.outline.Fields) == len(j.Columns)
	if addsNothing {
		return nil
	}
	added, err := plan.AddedColumns(j.Fields(), j.right.Fields(), j.pairs, stamp, add)
	for _, a := range added {
		j.added = append(j.added, j.right.Columns[a.Field].ID)
	}
	return err
}

// key gives c as it is matched with another type: a float equals an int only if it is whole.
func (b *builder) key(c Column, other column.Type) string {
	if c.Type == column.Float && other == column.Int {
		return b.add(c.Name, fmt.Sprintf("IF(%s < 9223372036854775808D AND %[1]s = CAST(CAST(%[1]s AS BIGINT) AS DOUBLE), CAST(%[1]s AS BIGINT), NULL)", c.ID))
	}
	isExact := func(t column.Type) bool { return t.IsDecimal() || t == column.Date }
	if c.Type != other && (isExact(c.Type) || isExact(other)) {
		return b.add(c.Name, b.exactKey(c, other))
	}
	return b.canonical(c).ID
}

// join matches the rows so far with those of right.
func (b *builder) join(op plan.Join, right Query) (Query, error) {
	left := b.Query
	kind := op.Kind
	on, err := plan.ParseOn(op.On, b.Fields(), right.Fields())
	if err != nil {
		return Query{}, err
	}
	equal, comparing := plan.Split(on)
	j := b.beginJoin(right, equal)
	if err := j.match(nil, op.Add); err != nil {
		return Query{}, err
	}
	if err := j.compare(comparing); err != nil {
		return Query{}, err
	}
	ids := idsOf(left.Columns)
	items := []string{"l.*"}
	take := func(name, rightID string) string {
		id := j.id(name)
		items = append(items, "r."+rightID+" AS "+id)
		return id
	}
	for k, id := range j.added {
		ids = append(ids, take(j.outline.Fields[len(left.Columns)+k].Name, id))
	}
	matches := ""
	switch kind {
	case join.Lookup, join.Exact:
		matches = take("matches", j.right.add("matches", "count(*)"+over(j.rightKeys)))
	case join.Inner, join.Outer:
		j.Ordered = left.Ordered && right.Ordered
		j.order = slices.Clone(left.order)
		for _, t := range choose(left.Ordered, right.order, nil) {
			t.id = take("order", t.id)
			j.order = append(j.order, t)
		}
	case join.In, join.NotIn:
	case join.Full:
		return Query{}, errors.New("FullJoin cannot be sent to Spark")
	}
	j.combine(kind, items)
	if matches != "" {
		j.requireOne(matches, kind == join.Exact)
	}
	return j.finish(ids)
}

// joinWords has the SQL for each kind of join that can be sent.
var joinWords = map[join.Kind]string{
	join.Inner:  "INNER",
	join.Outer:  "LEFT",
	join.Lookup: "LEFT",
	join.Exact:  "LEFT",
	join.In:     "LEFT SEMI",
	join.NotIn:  "LEFT ANTI",
}

// combine makes the join of the two tables, as l and r, and selects items from it.
func (j *joining) combine(kind join.Kind, items []string) {
	var tests []string
	for k := range j.leftKeys {
		tests = append(tests, fmt.Sprintf("l.%s = r.%s", j.leftKeys[k], j.rightKeys[k]))
	}
	tests = append(tests, j.inequalities...)
	on := cmp.Or(strings.Join(tests, " AND "), "true")
	j.flush()
	j.right.flush()
	j.sql = fmt.Sprintf("SELECT %s%s l\n%s JOIN (%s) r\nON %s", list(items), from(j.sql), joinWords[kind], j.right.sql, on)
}

// requireOne fails the job at a row with several matches, or if exact is set with none. The message shows its key.
func (j *joining) requireOne(matches string, exact bool) {
	key := []string{"''"}
	for k, pair := range j.pairs {
		c := j.Columns[pair.Left]
		key = append(key, scalar.Text(choose(k == 0, " for ", ", ")+c.Name+" = "), fmt.Sprintf("coalesce(CAST(%s AS STRING), 'null')", c.ID))
	}
	message := func(before, after string) string {
		return fmt.Sprintf("concat('the right table has ', %s, %s, '; %s')", before, strings.Join(key, ", "), after)
	}
	j.require(matches+" > 1", message(matches+", ' rows'", "keep one with LastBy, or use LeftJoin to get them all"))
	if exact {
		j.require(matches+" IS NULL", message("'no row'", "use LookupJoin to get nulls, or Join to drop the row"))
	}
}
