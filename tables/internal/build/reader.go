package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Reader reads a table's cells on the calling goroutine. It holds cycles up
// only to take a snapshot, and evaluates and formats afterwards.
type Reader struct {
	Engine *Engine
	Node   *graph.Name
	Err    error // of a table that was never made
}

// snapshot gives the shown columns of the first n rows of a node, or of all if n < 0, and how many rows that is.
func snapshot(ctx context.Context, node *graph.Name, n int) (fields []column.Field, rows int, err error) {
	return snapshotOf(ctx, node, n, func(all []column.Field) ([]column.Field, error) { return column.Shown(all), nil })
}

// snapshotOf is snapshot for the columns that choose gives of all, which may be hidden ones.
func snapshotOf(ctx context.Context, node *graph.Name, n int, choose func(all []column.Field) ([]column.Field, error)) (fields []column.Field, rows int, err error) {
	if err := node.AwaitLoad(ctx); err != nil {
		return nil, 0, err
	}
	err = node.Read(ctx, func(_ context.Context, t *graph.Table) (err error) {
		rows = t.Len()
		if n >= 0 {
			rows = min(rows, n)
		}
		fields, err = choose(t.Settled())
		if err == nil && t.Shape != graph.Static {
			fields = column.Snapshot(fields, t.Slots(0, rows))
		}
		return err
	})
	return fields, rows, err
}

// Snapshot gives all the rows as they are now.
func (r Reader) Snapshot(ctx context.Context) (rows codec.Rows, err error) {
	if r.Err != nil {
		return rows, r.Err
	}
	rows.Fields, rows.N, err = snapshot(ctx, r.Node, -1)
	return rows, err
}

// eachChunk calls f with each chunk of the first rows of fields.
func (e *Engine) eachChunk(ctx context.Context, fields []column.Field, rows int, f func(chunk []column.Vector, rows int) error) error {
	chunk := make([]column.Vector, len(fields))
	run := work.Run{Ctx: ctx, ChunkRows: e.ChunkRows}
	meter := e.Graph.Meter() // for a view's formulas, and not for what f keeps
	return run.Here(rows, func(w *work.Worker, lo, hi int) (err error) {
		w.Meter = meter
		for i := range fields {
			chunk[i], err = fields[i].Data.Read(w.Scratch, column.Range(lo, hi))
			if err != nil {
				return err
			}
		}
		return f(chunk, hi-lo)
	})
}

// Get gives one cell as a Go value.
func (r Reader) Get(row int, name string) (value any, err error) {
	err = r.Engine.Wait(func(ctx context.Context) error {
		if err := r.Node.AwaitLoad(ctx); err != nil {
			return err
		}
		return r.Node.Read(ctx, func(ctx context.Context, t *graph.Table) error {
			i, err := column.Find(t.Fields, name)
			if err != nil {
				return err
			}
			if row < 0 || row >= t.Len() {
				return fmt.Errorf("row %d is out of range: the table has %s", row, plural.Count(t.Len(), "row"))
			}
			cell, err := t.Fields[i].Data.Read(&column.Scratch{Ctx: ctx, Meter: r.Engine.Graph.Meter()}, t.Slots(row, row+1))
			if err == nil {
				value = cell.Value(0, r.Engine.Zone)
			}
			return atRow(err, func(int) int { return row })
		})
	})
	return value, err
}

// atRow makes the failure of a lazy cell name the row that the reader asked for.
func atRow(err error, position func(slot int) int) error {
	if cell, ok := errors.AsType[*column.CellError](err); ok {
		cell.Row = position(cell.Row)
	}
	return err
}

// AwaitInput implements host.Table.
func (r Reader) AwaitInput(ctx context.Context) error {
	if r.Err != nil {
		return r.Err
	}
	if err := r.Node.AwaitLoad(ctx); err != nil {
		return err
	}
	if r.Engine.Host.Interactive() {
		return nil
	}
	mayWait := r.Engine.Graph.MayWait(ctx) == nil
	if mayWait && blinks(r.Node.Table()) && r.hasInputToCome() {
		return errBlinkShown
	}
	return r.Node.AwaitStdin(ctx)
}

func (r Reader) hasInputToCome() bool { return r.Node.FedByStdin() || r.Node.Loading() }

// Changed implements host.Changing.
func (r Reader) Changed(ctx context.Context, seen int64) (host.State, error) {
	if r.Err != nil {
		return host.State{}, r.Err
	}
	status, ended, err := r.Node.AwaitChange(ctx, seen)
	return host.State{Version: status.Version, Ended: ended}, cmp.Or(err, status.Err)
}

// Encode implements host.Table.
func (r Reader) Encode(ctx context.Context, w io.Writer, format string, n int) error {
	if r.Err != nil {
		return r.Err
	}
	fields, rows, err := snapshot(ctx, r.Node, n)
	if err != nil {
		return err
	}
	writer, err := encode.NewWriter(w, format, fields, r.Engine.Zone)
	if err != nil {
		return err
	}
	if err := r.Engine.eachChunk(ctx, fields, rows, writer.Write); err != nil {
		return err
	}
	return writer.Close()
}

// Memory gives the Footprint of the table, between two cycles.
func (r Reader) Memory(ctx context.Context) (resident, disk int64, err error) {
	if r.Err != nil {
		return 0, 0, r.Err
	}
	err = r.Node.Read(ctx, func(_ context.Context, _ *graph.Table) error {
		resident, disk = r.Node.Footprint()
		return nil
	})
	return resident, disk, err
}
