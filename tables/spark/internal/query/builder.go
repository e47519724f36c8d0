package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// A builder makes the Query of one operation. It starts as a copy of the input's.
type builder struct {
	Query
	outline *build.Outline // the engine's description of the result
	names   build.Names
	zone    *time.Location

	pending  []string // new columns, which flush puts in one SELECT around sql
	defining []string // their identifiers
	position string   // the identifier of the input's i, once needed
}

// finish gives the query whose columns are these, with the engine's names and types.
func (b *builder) finish(ids []string) (Query, error) {
	b.flush()
	b.Columns = make([]Column, len(ids))
	for i, f := range b.outline.Fields {
		b.Columns[i] = Column{f, ids[i]}
	}
	const maxSQL = 8 << 20 // joining a table with itself doubles its text
	if len(b.sql) > maxSQL {
		return Query{}, fmt.Errorf("the query would pass the limit of %d MiB; Write a part of it, and Read that", maxSQL>>20)
	}
	return b.Query, nil
}

// finishNamed is finish for a result whose columns are found by name.
func (b *builder) finishNamed(columns []Column) (Query, error) {
	ids := make([]string, len(b.outline.Fields))
	fields := fieldsOf(columns)
	for i, f := range b.outline.Fields {
		ids[i] = columns[column.IndexOf(fields, f.Name)].ID
	}
	return b.finish(ids)
}

// id gives a new identifier that resembles name.
func (b *builder) id(name string) string {
	b.ids++
	return fmt.Sprintf("%.20s_%d", cmp.Or(notInID.ReplaceAllString(name, ""), "c"), b.ids)
}

// add gives the identifier of a new column.
func (b *builder) add(name, expression string) string {
	usesPending := slices.ContainsFunc(b.defining, func(id string) bool { return strings.Contains(expression, id) })
	if usesPending {
		b.flush()
	}
	id := b.id(name)
	b.pending = append(b.pending, expression+" AS "+id)
	b.defining = append(b.defining, id)
	return id
}

// flush adds the pending columns to sql.
func (b *builder) flush() {
	if len(b.pending) > 0 {
		b.sql = "SELECT *, " + strings.Join(b.pending, ", ") + from(b.sql)
		b.pending = nil
		b.defining = nil
	}
}

// wrap puts a clause after a select of every column.
func (b *builder) wrap(clause string) {
	b.flush()
	b.sql = "SELECT *" + from(b.sql) + "\n" + clause
}

// require fails the job at a row where wrong holds. It is a filter, which Spark
// cannot leave out as it does a column that nobody reads.
func (b *builder) require(wrong, message string) {
	b.wrap("WHERE CASE WHEN " + wrong + " THEN raise_error(" + message + ") ELSE true END")
}

// rowNumber gives each row's position in its group, from 0.
func rowNumber(keys []string, by order) string {
	return "CAST(row_number()" + over(keys, by.clause()) + " AS BIGINT) - 1"
}

// positions gives the identifier of a column with each row's position, which it adds if need be.
func (b *builder) positions() (string, error) {
	if b.position == "" {
		if err := b.needOrder("the position i"); err != nil {
			return "", err
		}
		b.position = b.add("i", rowNumber(nil, b.order))
	}
	return b.position, nil
}

// translate gives a formula over the visible columns, and what the checker made of it.
func (b *builder) translate(e *formula.Expr, visible []Column, names host.Names) (scalar.Expr, *check.Node, error) {
	node, err := b.outline.Check(e, fieldsOf(visible), names)
	if err != nil {
		return scalar.Expr{}, nil, err
	}
	x, err := scalar.Translate(node, scalar.Scope{
		Formula:  e.String(),
		Zone:     b.zone,
		Position: b.positions,
		Column:   func(field int) string { return visible[field].ID },
	})
	return x, node, err
}

// A value is a column, with its one cell if that is the same in every row.
type value struct {
	Column
	constant *column.Vector
}

// compute gives a formula as a column.
func (b *builder) compute(name string, e *formula.Expr, visible []Column, names host.Names) (v value, err error) {
	x, node, err := b.translate(e, visible, names)
	switch {
	case err != nil:
		return v, err
	case node.Kind == check.Column:
		v.Column = visible[node.Field]
	default:
		v.Type = node.Type
		v.ID = b.add(name, x.SQL)
		if node.Type == column.Any {
			v.GoType = node.GoType
			v.Elem = node.Elem
		}
	}
	v.Name = name
	if node.Kind == check.Constant {
		v.constant = &node.Value
	}
	return v, nil
}

// A lowering rewrites an expression, and gives the hidden columns that the result refers to.
type lowering func(*formula.Expr) (_ *formula.Expr, hidden []Column, _ error)

// define gives the column for "Name = expression", or for a column's name. Lower may be nil.
func (b *builder) define(text string, visible []Column, names host.Names, lower lowering) (Column, error) {
	def, err := plan.ParseDef(text, fieldsOf(visible))
	if err != nil {
		return Column{}, err
	}
	if def.Bare {
		i, err := column.Find(fieldsOf(visible), def.Name)
		if err != nil {
			return Column{}, err
		}
		return visible[i], nil
	}
	var hidden []Column
	if lower != nil {
		def.Expr, hidden, err = lower(def.Expr)
		if err != nil {
			return Column{}, err
		}
	}
	v, err := b.compute(def.Name, def.Expr, put(visible, hidden...), names)
	return v.Column, err
}

// put gives columns with each of more in place of the one of its name, or else at the end.
func put(columns []Column, more ...Column) []Column {
	columns = slices.Clone(columns)
	for _, c := range more {
		if i := slices.IndexFunc(columns, func(old Column) bool { return old.Name == c.Name }); i >= 0 {
			columns[i] = c
		} else {
			columns = append(columns, c)
		}
	}
	return columns
}

// keys gives the columns to group by, and what the call's formulas then see.
func (b *builder) keys(by []plan.Formula, names host.Names) (keys, visible []Column, err error) {
	for _, f := range by {
		key, err := b.define(f.Text, put(b.Columns, keys...), names, nil)
		if err != nil {
			return nil, nil, err
		}
		keys = append(keys, b.canonical(key))
	}
	return keys, put(keys, b.Columns...), nil
}

// canonical gives c with one zero and one NaN, as Spark hashes some keys by their bits.
func (b *builder) canonical(c Column) Column {
	if c.Type == column.Float {
		c.ID = b.add(c.Name, fmt.Sprintf("IF(isnan(%s), CAST('NaN' AS DOUBLE), %[1]s + 0D)", c.ID))
	}
	return c
}
