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
	j := b.beginJoin(right, on.Equal)
	if err := j.match(&on.Stamp, op.Add); err != nil {
		return Query{}, err
	}
	leftStamp, rightStamp, err := j.stamps(on.Stamp)
	if err != nil {
		return Query{}, err
	}
	found, isLeft := j.findNearest(leftStamp, on.Stamp.Sign, rightStamp)
	j.wrap("WHERE " + isLeft)
	if !right.Ordered {
		const why = "AsOfJoin: several right rows have the nearest stamp, and that table has no order to choose by; use Sort on it first"
		j.require(isLeft+" AND "+found+".ties > 1", scalar.Text(why))
	}
	ids := idsOf(left.Columns)
	for k := range j.added {
		name := j.outline.Fields[len(ids)].Name
		ids = append(ids, j.add(name, fmt.Sprintf("%s.c%d", found, k)))
	}
	return j.finish(ids)
}

// stamps gives the two columns that a key compares, in one type.
func (j *joining) stamps(key plan.Key) (left, right Column, err error) {
	left = j.Columns[key.Left]
	right = j.right.Columns[key.Right]
	if left.Type == right.Type {
		return left, right, nil
	}
	common, _ := column.Common(left.Type, right.Type)
	if common != column.Time && !common.IsDecimal() {
		return left, right, errors.New("stamps of different types cannot be sent to Spark; convert one with int or float")
	}
	left.ID = j.add(left.Name, j.widen(left, common))
	left.Type = common
	right.ID = j.right.add(right.Name, j.widen(right, common))
	right.Type = common
	return left, right, nil
}

// findNearest stacks the two tables, and gives the identifiers of two new columns. Found is a struct
// of the nearest right row, with the added columns as c0, c1 and so on, and its number of ties.
// IsLeft tells the left table's rows from the right's.
func (j *joining) findNearest(leftStamp Column, sign string, rightStamp Column) (found, isLeft string) {
	forward := strings.HasPrefix(sign, "<")
	strict := sign == "<" || sign == ">"
	rightAt := j.right.withoutNaN(rightStamp)
	rightKeys := append(slices.Clone(j.rightKeys), rightAt)
	j.right.wrap("WHERE " + strings.Join(rightKeys, " IS NOT NULL AND ") + " IS NOT NULL")
	ties := "1"
	if !j.right.Ordered {
		ties = j.right.add("ties", "count(*)"+over(rightKeys))
	}

	u := union{builder: j.builder}
	kept := j.order.then(ascending(idsOf(j.Columns)...))
	for _, id := range kept.ids() {
		u.left = append(u.left, id)
		u.right = append(u.right, "NULL")
	}
	keys := make([]string, len(j.leftKeys))
	for k := range keys {
		keys[k] = u.column("key", j.leftKeys[k], j.rightKeys[k])
	}
	at := u.column("stamp", j.withoutNaN(leftStamp), rightAt)
	isLeft = u.column("isLeft", "true", "false")
	by := order{{id: at, descending: forward, nullsFirst: true}, {id: isLeft, descending: strict}}
	for _, t := range j.right.order.reversedIf(forward) {
		t.id = u.column("order", "NULL", t.id)
		by = append(by, t)
	}
	cells := "'ties', " + ties
	for k, id := range j.added {
		cells += fmt.Sprintf(", 'c%d', %s", k, id)
	}
	rightRow := u.column("right", "NULL", "named_struct("+cells+")")
	u.stack(j.right)

	found = j.add("match", "last("+rightRow+", true)"+over(keys, by.clause(), "ROWS UNBOUNDED PRECEDING"))
	return found, isLeft
}

// withoutNaN gives the identifier of c with null for NaN, as neither matches anything.
func (b *builder) withoutNaN(c Column) string {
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

// column adds a column that has one expression in each table, and gives its identifier.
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
