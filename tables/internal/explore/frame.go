package explore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// Frame implements host.Explorer.
func (t *Table) Frame(ctx context.Context, anchor host.Row, pick func(size, anchor int) host.Span) (*host.Frame, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	frame := &host.Frame{}
	var taken *excerpt
	err := t.Node.Read(ctx, func(_ context.Context, now *graph.Table) error {
		frame.Size = now.Len()
		frame.Live = now.Shape != graph.Static
		frame.AppendOnly = now.Shape == graph.AppendOnly
		frame.Roles = rolesOf(now.Settled())
		span := pick(frame.Size, t.positionOf(now, anchor))
		frame.From = min(max(span.From, 0), frame.Size)
		taken = t.take(now, frame.From, min(max(span.To, frame.From), frame.Size))
		return nil
	})
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if err := t.spell(ctx, taken, frame); err != nil {
		if cell, ok := errors.AsType[*column.CellError](err); ok {
			cell.Row += frame.From
		}
		return nil, err
	}
	t.FillFooter(&frame.Page, time.Since(start))
	return frame, nil
}

// spell fills a frame with the rows of an excerpt. It leaves the excerpt with the
// very cells that are shown, as a view's formula may give others at the next read.
func (t *Table) spell(ctx context.Context, e *excerpt, frame *host.Frame) error {
	s := t.scratch(ctx)
	all := column.Range(0, e.rows)
	frame.Rows = make([][]host.Cell, e.rows)
	e.fields = slices.Clone(e.fields)
	for k, f := range e.fields {
		if f.Hidden {
			continue
		}
		cells, err := f.Data.Read(s, all)
		if err != nil {
			return err
		}
		e.fields[k].Data = &cells
		frame.Columns = append(frame.Columns, columnOf(f))
		for i := range e.rows {
			frame.Rows[i] = append(frame.Rows[i], t.cellOf(&cells, i))
		}
	}
	for i := range e.rows {
		frame.Handles = append(frame.Handles, row{e, i})
	}
	frame.Severities = make([]string, e.rows)
	return graderOf(e.fields).grade(s, all, frame.Severities)
}

func (t *Table) scratch(ctx context.Context) *column.Scratch {
	return &column.Scratch{Ctx: ctx, Meter: t.Engine.Graph.Meter()}
}

func columnOf(f column.Field) host.Column {
	return host.Column{Name: f.Name, Type: f.Type.String(), Numeric: f.Type.Numeric()}
}

func (t *Table) cellOf(cells *column.Vector, i int) host.Cell {
	return host.Cell{Text: string(cells.AppendText(nil, i, t.Engine.Zone)), Null: cells.IsNull(i)}
}

// positionOf gives where a row that was read earlier is now, or -1.
func (t *Table) positionOf(now *graph.Table, anchor host.Row) int {
	r, ok := anchor.(row)
	if !ok || r.table.Node.Node != t.Node.Node {
		return -1
	}
	if r.keys == nil {
		return r.position()
	}
	if now.Shape != graph.General { // it has stopped, and has no keys
		return -1
	}
	if at := seek(now, r.keys[r.i]); at < now.Len() && now.KeyAt(at) == r.keys[r.i] {
		return at
	}
	return movedTo(now, r.identities[r.i])
}

// movedTo gives the position to which a sort has moved a row, or -1. It looks only
// among the first rows, so that a frame stays quick.
func movedTo(now *graph.Table, identity string) int {
	const mostRows = 1 << 15
	found := -1
	position := 0
	if now.Identity.Strip == nil {
		return found
	}
	now.Ascend("", func(key string, _ int32) bool {
		if now.Identity.Of(key) == identity {
			found = position
		}
		position++
		return found < 0 && position < mostRows
	})
	return found
}
