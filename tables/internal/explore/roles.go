package explore

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/logkeys"
)

// The names that give a column a role, in any case, from the likeliest.
var (
	timeNames    = logkeys.Time.Usual()
	levelNames   = logkeys.Level.Usual()
	messageNames = logkeys.Message.Usual()
	statusNames  = []string{"status", "status_code", "statusCode", "sc-status", "http.status", "http.status_code", "http.response.status_code"}
)

// named gives the field of one of these kinds that has the earliest of the names, or nil.
// It may be the hidden alias that a log's reader adds.
func named(fields []column.Field, names []string, types ...column.Type) *column.Field {
	for _, name := range names {
		for i, f := range fields {
			if strings.EqualFold(f.Name, name) && slices.Contains(types, f.Type.Kind()) {
				return &fields[i]
			}
		}
	}
	return nil
}

// shownAs gives the name of the shown column that has a role, or "".
func shownAs(fields []column.Field, names []string, types ...column.Type) string {
	shown := column.Shown(fields)
	f := named(fields, names, types...)
	if f != nil && f.Hidden {
		f = aliased(shown, *f)
	}
	if f == nil {
		f = named(shown, names, types...)
	}
	if f == nil {
		return ""
	}
	return f.Name
}

// aliased gives the field that has the cells of an alias, or nil.
func aliased(shown []column.Field, alias column.Field) *column.Field {
	origin, ok := originOf(alias)
	for i, f := range shown {
		if ok && column.Origin(f.Data) == origin {
			return &shown[i]
		}
	}
	return nil
}

// rolesOf needs a table's own fields, and not a snapshot of them.
func rolesOf(fields []column.Field) host.Roles {
	roles := host.Roles{
		Time:    shownAs(fields, timeNames, timeKind(fields)),
		Level:   shownAs(fields, levelNames, levelTypes(fields)...),
		Message: shownAs(fields, messageNames, column.String),
		Status:  shownAs(fields, statusNames, column.Int, column.Float, column.Decimal),
	}
	if f := firstTime(fields); roles.Time == "" && f != nil {
		roles.Time = f.Name
	}
	return roles
}

// levelTypes gives the types that a level may have. Follow makes floats of JSON's numbers,
// but with no message beside it a float called level is more likely a measurement.
func levelTypes(fields []column.Field) []column.Type {
	if named(fields, messageNames, column.String) == nil {
		return []column.Type{column.String, column.Int}
	}
	return []column.Type{column.String, column.Int, column.Float, column.Decimal}
}

// timeKind gives the type that says when rows happened: dates serve only where there are no times.
func timeKind(fields []column.Field) column.Type {
	if slices.ContainsFunc(fields, func(f column.Field) bool { return f.Type == column.Time }) {
		return column.Time
	}
	return column.Date
}

func firstTime(fields []column.Field) *column.Field {
	kind := timeKind(fields)
	for i, f := range fields {
		if f.Type == kind && !f.Hidden {
			return &fields[i]
		}
	}
	return nil
}

// timeOf gives the field that says when each row happened, or nil.
func timeOf(fields []column.Field) *column.Field {
	if f := named(fields, timeNames, timeKind(fields)); f != nil {
		return f
	}
	return firstTime(fields)
}
