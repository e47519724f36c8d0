package build

import (
	"context"
	"slices"
	"time"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// Page implements host.Table.
func (r Reader) Page(ctx context.Context, pick func(size int) []host.Span) (*host.Page, error) {
	if r.Err != nil {
		return nil, r.Err
	}
	page := &host.Page{}
	var fields []column.Field
	var slots, positions []int32
	meter := r.Engine.Graph.Meter()
	err := r.Node.Read(ctx, func(_ context.Context, t *graph.Table) error {
		page.Size = t.Len()
		page.Live = isLive(t)
		fields = t.Shown()
		for _, span := range pick(page.Size) {
			from := min(max(span.From, 0), page.Size)
			to := min(max(span.To, from), page.Size)
			const rowBytes, cellBytes = 40, 40 // with no long text
			if err := meter.Afford(int64(to-from) * (rowBytes + cellBytes*int64(len(fields)))); err != nil {
				return err
			}
			slots = append(slots, t.Slots(from, to).Slots(nil)...)
			positions = append(positions, column.Range(from, to).Slots(nil)...)
		}
		fields = column.Snapshot(fields, column.List(slots))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		page.Columns = append(page.Columns, host.Column{Name: f.Name, Type: f.Type.String(), Numeric: f.Type.Numeric()})
	}
	start := time.Now()
	page.Rows = slices.Grow(page.Rows, len(slots))
	kept := column.Scratch{Meter: meter}
	err = r.Engine.eachChunk(ctx, fields, len(slots), func(chunk []column.Vector, rows int) error {
		for i := range rows {
			cells := cellsOf(chunk, i, r.Engine.Zone)
			page.Rows = append(page.Rows, cells)
			if err := kept.Allocated(textBytes(cells)); err != nil {
				return err
			}
		}
		return nil
	})
	r.FillFooter(page, time.Since(start))
	return page, atRow(err, func(slot int) int { return int(positions[slot]) })
}

// cellsOf gives one row of a chunk as it is shown.
func cellsOf(chunk []column.Vector, row int, zone *time.Location) []host.Cell {
	cells := make([]host.Cell, len(chunk))
	for i := range chunk {
		cells[i] = host.Cell{Text: string(chunk[i].AppendText(nil, row, zone)), Null: chunk[i].IsNull(row)}
	}
	return cells
}

func textBytes(cells []host.Cell) (size int64) {
	for _, c := range cells {
		size += int64(len(c.Text))
	}
	return size
}

// FillFooter credits a view's work to this read, which took so long.
func (r Reader) FillFooter(page *host.Page, took time.Duration) {
	log := r.Node.Log
	latest := log.Latest()
	if log.Lazy {
		latest = work.Summary{Goroutines: []string{exec.GoroutineName()}, Time: took}
	}
	page.Last = host.Operation{Name: log.Name, Goroutines: latest.Goroutines, Time: latest.Time}
	if r.Node.Loading() {
		page.Loading = &host.Progress{}
	}
	for _, step := range log.Lineage() {
		page.Rejected += step.Rejects.Count()
	}
}
