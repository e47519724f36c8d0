// Package query turns a chain of plan operations into one Spark SQL query. Start at Apply.
//
// The engine gives each operation's errors, names and types, so the translation
// refuses only what Spark cannot do.
// Columns go by identifiers of our own, never by users' names.
package query

import (
	"errors"
	"fmt"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
)

// A Query is a table that Spark can work out. It never changes.
type Query struct {
	Columns []Column
	// Ordered is set if order leaves no ties, so that each row has a position.
	Ordered bool

	sql   string // has every identifier in Columns and order, and maybe others
	order order
	ids   int // identifiers made so far
}

// A Column is a field, without Data, and its identifier.
type Column struct {
	column.Field
	ID string
}

// Source gives the table whose columns are these expressions over a relation,
// each in the type that package scalar has for its field. If position is not
// empty, it is an expression by which the rows are ordered.
func Source(relation string, fields []column.Field, expressions []string, position string) Query {
	var b builder
	var items []string
	for i, f := range fields {
		c := Column{f, b.id(f.Name)}
		b.Columns = append(b.Columns, c)
		items = append(items, expressions[i]+" AS "+c.ID)
	}
	b.Ordered = position != ""
	if b.Ordered {
		b.order = order{{id: b.id("position")}}
		items = append(items, position+" AS "+b.order[0].id)
	}
	b.sql = "SELECT " + list(items) + "\nFROM " + relation
	return b.Query
}

// Fields gives the columns' names and types.
func (q Query) Fields() []column.Field { return fieldsOf(q.Columns) }

func fieldsOf(columns []Column) []column.Field {
	fields := make([]column.Field, len(columns))
	for i, c := range columns {
		fields[i] = c.Field
	}
	return fields
}

func idsOf(columns []Column) []string {
	ids := make([]string, len(columns))
	for i, c := range columns {
		ids[i] = c.ID
	}
	return ids
}

// Rows gives the SQL for the first n rows, or all if n < 0, in whatever order they
// have. It selects the expression that convert gives for each column.
func (q Query) Rows(n int, convert func(Column) string) string {
	items := make([]string, len(q.Columns))
	for i, c := range q.Columns {
		items[i] = fmt.Sprintf("%s AS result%d", convert(c), i+1)
	}
	sql := "SELECT " + list(items) + from(q.sql)
	if len(q.order) > 0 {
		sql += "\n" + q.order.clause()
	}
	if n >= 0 {
		sql += fmt.Sprint("\nLIMIT ", min(n, column.MaxRows))
	}
	return sql
}

// Count gives the SQL for the number of rows.
func (q Query) Count() string { return "SELECT count(*)" + from(q.sql) }

func from(sql string) string { return "\nFROM (" + sql + ")" }

// list gives a select list, which SQL does not allow to be empty.
func list(items []string) string {
	if len(items) == 0 {
		return "0 AS nothing"
	}
	return strings.Join(items, ", ")
}

func choose[T any](c bool, a, b T) T {
	if c {
		return a
	}
	return b
}

// over gives a window clause, which partitions by the keys if there are any.
func over(keys []string, parts ...string) string {
	if len(keys) > 0 {
		parts = append([]string{"PARTITION BY " + strings.Join(keys, ", ")}, parts...)
	}
	return " OVER (" + strings.Join(parts, " ") + ")"
}

var notInID = lazyregexp.New("^[^A-Za-z]+|[^A-Za-z0-9]+")

// needOrder fails unless the rows are in order. What is the subject of its message.
func (q Query) needOrder(what string) error {
	if q.Ordered {
		return nil
	}
	return errors.New(what + " needs the rows in order, and a table on Spark has none until it is sorted; use Sort first")
}
