package explore

import (
	"context"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// An excerpt is consecutive rows of a table, as they were between two cycles.
type excerpt struct {
	table      *Table
	from, rows int
	fields     []column.Field // hidden ones too; slot i is row from + i
	// keys and identities are nil unless the table was General.
	keys, identities []string
	// origins gives the rows' slots in each column that the table shares with others.
	origins map[column.Column]column.Rows
}

func (t *Table) take(now *graph.Table, from, to int) *excerpt {
	batch := now.Slice(from, to)
	slots := column.List(slices.Clone(batch.Slots.Slots(nil)))
	e := &excerpt{table: t, from: from, rows: to - from, fields: now.Snapshot(slots), origins: map[column.Column]column.Rows{}}
	if now.Shape == graph.General {
		e.keys = batch.Keys
		for _, key := range batch.Keys {
			e.identities = append(e.identities, now.Identity.Of(key))
		}
	}
	for _, f := range now.Fields {
		if origin, ok := originOf(f); ok && e.rows > 0 {
			e.origins[origin] = column.OriginRows(nil, f.Data, slots)
		}
	}
	return e
}

// originOf gives the column whose cells f shows, if that can be told from any other.
func originOf(f column.Field) (column.Column, bool) {
	origin := column.Origin(f.Data)
	return origin, reflect.TypeOf(origin).Kind() == reflect.Pointer
}

// found gives the row at a position.
func (t *Table) found(now *graph.Table, position int) *host.Found {
	return &host.Found{Row: row{t.take(now, position, position+1), 0}, Position: position}
}

// A row is one of an excerpt.
type row struct {
	*excerpt
	i int
}

func (r row) position() int { return r.from + r.i }

func (r row) cell(ctx context.Context, f column.Field) (column.Vector, error) {
	return f.Data.Read(r.table.scratch(ctx), column.Range(r.i, r.i+1))
}

// Is implements host.Row.
func (r row) Is(other host.Row) bool {
	o, ok := other.(row)
	if !ok || o.table.Node.Node != r.table.Node.Node {
		return false
	}
	if r.identities == nil || o.identities == nil {
		return r.position() == o.position()
	}
	return r.identities[r.i] == o.identities[o.i]
}

// Record implements host.Row.
func (r row) Record(ctx context.Context) ([]host.Field, error) {
	var shown, hidden []host.Field
	for _, f := range r.fields {
		cell, err := r.cell(ctx, f)
		field := host.Field{Column: columnOf(f), Hidden: f.Hidden}
		switch {
		case err == nil:
			field.Cell = r.table.cellOf(&cell, 0)
		case f.Hidden && ctx.Err() == nil: // as the line of a file that has changed since
			field.Text = "(cannot be read: " + err.Error() + ")"
		default:
			return nil, err
		}
		if !f.Hidden {
			shown = append(shown, field)
		} else if !field.Null { // as Line is in a format that does not keep it
			hidden = append(hidden, field)
		}
	}
	return slices.Concat(shown, r.table.rejectsOf(shown, hidden), hidden), nil
}

// Filter implements host.Row.
func (r row) Filter(ctx context.Context, name string, keep bool) (host.Step, error) {
	at, err := column.Find(r.fields, name)
	if err != nil {
		return host.Step{}, err
	}
	cell, err := r.cell(ctx, r.fields[at])
	if err != nil {
		return host.Step{}, err
	}
	condition, err := equality(r.fields[at], &cell, keep, r.table.Engine.Zone)
	return host.Where(condition), err
}
