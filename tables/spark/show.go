package spark

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
)

// Show fetches and prints the first n rows, or all if n < 0, as tables.Table.Show does.
func (t *Table) Show(n int) error {
	return t.act("Show", func(ctx context.Context) error { return t.cluster.core.Host.Show(ctx, display{t}, n) })
}

// A display is a Table as a host.Table.
type display struct{ table *Table }

func (display) AwaitInput(context.Context) error { return nil }

func (display) Changed(context.Context, int64) (host.State, error) {
	return host.State{Ended: true}, nil
}

// Page does not count the rows. It lets pick choose as if they were endless, and fetches
// one more than the last that is chosen, to know whether there are more.
func (d display) Page(ctx context.Context, pick func(size int) []host.Span) (*host.Page, error) {
	spans := pick(column.MaxRows)
	end := 0
	for _, span := range spans {
		end = max(end, span.To)
	}
	limit := end + 1
	if end >= column.MaxRows {
		limit = -1
	}
	rows, err := d.table.fetch(d.table.cluster.run(ctx), limit)
	if err != nil {
		return nil, err
	}
	page := &host.Page{Size: min(rows.Rows, end), More: rows.Rows > end, Place: "Spark"}
	for _, f := range rows.Fields {
		page.Columns = append(page.Columns, host.Column{Name: f.Name, Type: f.Type.String(), Numeric: f.Type.Numeric()})
	}
	zone := d.table.cluster.core.Zone
	chunk := vectors(rows)
	for _, span := range spans {
		for row := span.From; row < min(span.To, page.Size); row++ {
			cells := make([]host.Cell, len(chunk))
			for i := range chunk {
				text := chunk[i].AppendText(nil, row, zone)
				cells[i] = host.Cell{Text: string(text), Null: chunk[i].IsNull(row)}
			}
			page.Rows = append(page.Rows, cells)
		}
	}
	return page, nil
}

// Encode holds one batch at a time.
func (d display) Encode(ctx context.Context, w io.Writer, format string, n int) error {
	c := d.table.cluster
	r := result{cluster: c, run: c.run(ctx), fields: d.table.query.Fields()}
	writer, err := encode.NewWriter(w, format, r.fields, c.core.Zone)
	if err != nil {
		return err
	}
	err = c.session.Query(ctx, d.table.sql(n), func(batch arrow.RecordBatch) error {
		if err := r.add(batch); err != nil {
			return err
		}
		rows, err := r.take()
		if err != nil {
			return err
		}
		return writer.Write(vectors(rows), rows.Rows)
	})
	if err != nil {
		return err
	}
	return writer.Close()
}

func vectors(t codec.Table) []column.Vector {
	chunk := make([]column.Vector, len(t.Fields))
	for i, f := range t.Fields {
		chunk[i] = *f.Data.(*column.Vector)
	}
	return chunk
}
