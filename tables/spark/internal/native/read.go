// Package native converts, in SQL, between Spark's own types and those in which
// package scalar computes. A value that would change fails the job. Start with Read and Write.
package native

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/spark/internal/connect"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// Read gives weir's columns for a view's, and the SQL of each. Timestamps
// that have no zone are taken in zone. A column that weir cannot hold
// fails the job only if it is read.
func Read(columns []connect.Field, zone *time.Location) (fields []column.Field, expressions []string) {
	var all []leaf
	for i, c := range columns {
		all = append(all, flatten(leaf{c, connect.ColumnID(i)})...)
	}
	names := make([]string, len(all))
	for i, l := range all {
		names[i] = l.Name
	}
	sorted := slices.Sorted(slices.Values(names))
	hasRepeats := len(slices.Compact(sorted)) < len(names)
	if hasRepeats || slices.Contains(names, "") {
		names = header.Names(names)
	}
	for i, l := range all {
		r := reader{names[i], zone}
		f, sql, ok := r.convert(l.Type, l.sql)
		if !ok {
			f = column.Field{Type: column.Any, GoType: reflect.TypeFor[[]any]()}
			sql = "CAST(" + r.fail("has Spark's type "+describe(l.Type)+", which weir cannot hold; Drop it first, or convert it with SQL") + " AS ARRAY<STRING>)"
		}
		f.Name = names[i]
		fields = append(fields, f)
		expressions = append(expressions, sql)
	}
	return fields, expressions
}

// A leaf is a column or a member of a struct, with the SQL that selects it.
type leaf struct {
	connect.Field
	sql string
}

// flatten gives a leaf for each member of a struct, at any depth. It leaves a struct
// whole if Spark could not tell its members' names apart.
func flatten(l leaf) (leaves []leaf) {
	distinct := map[string]bool{}
	for _, m := range l.Members {
		distinct[strings.ToLower(m.Name)] = true
	}
	if l.Kind != "struct" || len(distinct) < len(l.Members) {
		return []leaf{l}
	}
	for _, m := range l.Members {
		sql := l.sql + ".`" + strings.ReplaceAll(m.Name, "`", "``") + "`"
		member := connect.Field{Name: l.Name + "." + m.Name, Type: m.Type}
		leaves = append(leaves, flatten(leaf{member, sql})...)
	}
	return leaves
}

func describe(t connect.Type) string {
	switch t.Kind {
	case "array":
		return "array of " + describe(t.Members[0].Type)
	case "":
		return "of a newer kind"
	}
	return strings.ReplaceAll(t.Kind, "_", " ")
}

// A reader converts one column.
type reader struct {
	name string
	zone *time.Location
}

func (r reader) fail(why string) string { return failure(r.name, why) }

func failure(name, why string) string {
	return "raise_error(" + scalar.Text(fmt.Sprintf("column %q %s", name, why)) + ")"
}

// unless gives SQL for a value, which fails the job where wrong holds.
func (r reader) unless(wrong, why, value string) string {
	return "IF(" + wrong + ", " + r.fail(why) + ", " + value + ")"
}

// convert gives weir's field for Spark's type t, and SQL that converts x to it. It reports false if there is none.
func (r reader) convert(t connect.Type, x string) (f column.Field, sql string, ok bool) {
	if t.Kind == "array" {
		return r.list(t.Members[0].Type, x)
	}
	f.Type, sql = r.scalar(t, x)
	return f, sql, sql != ""
}

// scalar is convert for any type but an array. Its SQL is empty if weir cannot hold the type.
func (r reader) scalar(t connect.Type, x string) (_ column.Type, sql string) {
	cast := func(to string) string { return "CAST(" + x + " AS " + to + ")" }
	switch t.Kind {
	case "boolean":
		return column.Bool, x
	case "byte", "short", "integer", "long":
		return column.Int, cast("BIGINT")
	case "float", "double":
		return column.Float, cast("DOUBLE")
	case "decimal":
		typ := column.DecimalOf(max(t.Scale, 0))
		return typ, Decimal(x, typ)
	case "string", "char", "var_char", "null":
		return column.String, cast("STRING") // which drops any collation
	case "binary":
		isInvalid := "NOT is_valid_utf8(" + cast("STRING") + ")"
		return column.String, r.unless(isInvalid, "has bytes that are not UTF-8; convert it with SQL's hex or base64", cast("STRING"))
	case "timestamp":
		return column.Time, r.nanos("unix_micros("+x+")", notATime)
	case "timestamp_ntz": // the session's zone is UTC
		return column.Time, r.wallClock("unix_micros(" + cast("TIMESTAMP") + ")")
	case "date":
		days := "CAST(unix_date(" + x + ") AS BIGINT)"
		isOutside := fmt.Sprintf("%s NOT BETWEEN %d AND %d", days, column.MinDate, column.MaxDate)
		return column.Date, r.unless(isOutside, notADate, days)
	case "day_time_interval":
		return column.Duration, r.nanos("("+x+" div "+microsecond+")", "has a duration over the limit of 292 years")
	}
	return 0, ""
}

func (r reader) list(of connect.Type, x string) (f column.Field, sql string, ok bool) {
	if of.Kind == "array" {
		return f, "", false
	}
	element, sql, ok := r.convert(of, "element")
	f = column.Field{Type: column.Any, GoType: reflect.TypeFor[[]any](), Elem: element.Type.GoType()}
	if element.Type == column.Date || element.Type.IsDecimal() {
		f.ElemType = element.Type
	}
	return f, "transform(" + x + ", element -> " + sql + ")", ok
}

// Decimal gives the SQL of a number as a decimal type, which is null if it is too large.
func Decimal(x string, t column.Type) string {
	return fmt.Sprintf("CAST(%s AS DECIMAL(%d, %d))", x, decimal.MaxDigits, t.Scale())
}

// DayStart gives the SQL of the time at which a date of the named column starts in zone.
func DayStart(name, days string, zone *time.Location) string {
	return reader{name, zone}.wallClock("(" + days + " * 86400000000L)")
}

const (
	microsecond = "INTERVAL '0.000001' SECOND"
	mostMicros  = math.MaxInt64 / 1000
	notADate    = "has a date outside the years 1 to 9999; leave it out or cast it to STRING with SQL"
	notATime    = "has a time outside the years 1678 to 2261; leave it out or cast it to STRING with SQL"
)

func (r reader) nanos(micros, why string) string {
	return r.unless(fmt.Sprintf("%s NOT BETWEEN -%d AND %[2]d", micros, mostMicros), why, micros+" * 1000L")
}

// wallClock gives SQL for the time at which the zone's clocks show so many microseconds since 1970.
func (r reader) wallClock(micros string) string {
	if offset := offsetAt(r.zone, micros); offset != "0" {
		micros = "(" + micros + " - " + offset + " * 1000000L)"
	}
	return r.nanos(micros, notATime)
}
