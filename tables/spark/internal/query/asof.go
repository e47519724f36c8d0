package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// asOfJoin stacks both tables in order of their stamps, and gives each left row
// the latest right one before it: Spark's SQL has no such join.
func (b *builder) asOfJoin(op plan.AsOfJoin, right Query) (Query, error) {
	left := b.Query
	on, err := plan.ParseAsOf(op.On, b.Fields(), right.Fields())
	if err != nil {
		return Query{}, err
	}
	if on.Within != "" {
		return Query{}, errors.New("within cannot be sent to Spark; add the right's stamp, and compare it in a formula")
	}
	j, stamp := b.beginJoin(right, on.Equal), on.Stamp
	if err := j.match(&stamp, op.Add); err != nil {
		return Query{}, err
	}
	leftStamp := left.Columns[stamp.Left]
	rightStamp := right.Columns[stamp.Right]
	if common, _ := column.Common(leftStamp.Type, rightStamp.Type); leftStamp.Type != rightStamp.Type && (common == column.Time || common.IsDecimal()) {
		leftStamp.ID = j.add(leftStamp.Name, j.widen(leftStamp, common))
		leftStamp.Type = common
		rightStamp.ID = j.right.add(rightStamp.Name, j.widen(rightStamp, common))
		rightStamp.Type = common
	}
	if leftStamp.Type != rightStamp.Type {
		return Query{}, errors.New("stamps of different types cannot be sent to Spark; convert one with int or float")
	}
	forward, strict := strings.HasPrefix(stamp.Sign, "<"), stamp.Sign == "<" || stamp.Sign == ">"
	rightKeys := append(slices.Clone(j.rightKeys), j.right.stamp(rightStamp))
	j.right.wrap("WHERE " + strings.Join(rightKeys, " IS NOT NULL AND ") + " IS NOT NULL")
	ties := "1"
	if !right.Ordered {
		ties = j.right.add("ties", "count(*)"+over(rightKeys))
	}

	u := union{builder: j.builder}
	for _, id := range ascending(left.order.ids()...).then(ascending(idsOf(left.Columns)...)).ids() {
		u.left = append(u.left, id)
		u.right = append(u.right, "NULL")
	}
	keys := make([]string, len(j.leftKeys))
	for k := range keys {
		keys[k] = u.column("key", j.leftKeys[k], j.rightKeys[k])
	}
	at := u.column("stamp", j.stamp(leftStamp), rightKeys[len(keys)])
	isLeft := u.column("isLeft", "true", "false")
	by := order{{id: at, descending: forward, nullsFirst: true}, {id: isLeft, descending: strict}}
	for _, t := range choose(forward, right.order.reversed(), right.order) {
		t.id = u.column("order", "NULL", t.id)
		by = append(by, t)
	}
	cells := "'ties', " + ties
	for k, id := range j.added {
		cells += fmt.Sprintf(", 'c%d', %s", k, id)
	}
	offered := u.column("right", "NULL", "named_struct("+cells+")")
	u.stack(j.right)

	found := j.add("match", "last("+offered+", true)"+over(keys, by.clause(), "ROWS UNBOUNDED PRECEDING"))
	j.wrap("WHERE " + isLeft)
	if !right.Ordered {
		j.require(isLeft+" AND "+found+".ties > 1", scalar.Text("AsOfJoin: several right rows have the nearest stamp, and that table has no order to choose by; use Sort on it first"))
	}
	ids := idsOf(left.Columns)
	for k := range j.added {
		ids = append(ids, j.add(j.outline.Fields[len(ids)].Name, fmt.Sprintf("%s.c%d", found, k)))
	}
	return j.finish(ids)
}

// stamp gives c with null for NaN, as neither matches.
func (b *builder) stamp(c Column) string {
	if c.Type != column.Float {
		return c.ID
	}
	return b.add(c.Name, fmt.Sprintf("IF(isnan(%s), NULL, %[1]s + 0D)", c.ID))
}

// A union is the select lists of two tables that are to be stacked.
type union struct {
	*builder
	left, right []string
}

func (u *union) column(name, left, right string) string {
	id := u.id(name)
	u.left = append(u.left, left+" AS "+id)
	u.right = append(u.right, right)
	return id
}

func (u *union) stack(right *builder) {
	u.flush()
	right.flush()
	u.sql = "SELECT " + list(u.left) + from(u.sql) + "\nUNION ALL\nSELECT " + list(u.right) + from(right.sql)
}
