package spark

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/arrowcols"
	"github.com/weir/weir/tables/internal/backstage"
	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/spark/internal/query"
)

// Upload sends a static table, which keeps its order.
func (c *Cluster) Upload(t *tables.Table) *Table {
	return c.make("Upload", nil, func(query.Op) (q query.Query, err error) {
		if t.IsLive() {
			return q, errors.New("a live table cannot be sent to Spark; send its Snapshot()")
		}
		err = c.core.Wait(func(ctx context.Context) error {
			rows, err := backstage.Reader(t).Snapshot(ctx)
			if err != nil {
				return err
			}
			fields := slices.Clone(rows.Fields)
			rows.Fields = append(slices.Clone(fields), column.Field{Type: column.Int, Data: column.Positions{}})
			var ids []string
			for i := range rows.Fields {
				f := &rows.Fields[i]
				if f.Name = fmt.Sprint("c", i); f.Type == column.Time || f.Type == column.Duration {
					f.Type = column.Int
				}
				ids = append(ids, f.Name)
			}
			encoder := arrowcols.NewEncoder(rows.Fields, c.core.Zone)
			chunk, err := rows.Read(&work.Worker{Scratch: &column.Scratch{Ctx: ctx}}, 0, rows.N)
			if err != nil {
				return err
			}
			batch, err := encoder.Batch(nil, chunk, rows.N)
			if err != nil {
				return err
			}
			var stream bytes.Buffer
			w := ipc.NewWriter(&stream, ipc.WithSchema(encoder.Schema()))
			if err := errors.Join(w.Write(batch), w.Close()); err != nil {
				return err
			}
			view, err := c.session.Upload(ctx, stream.Bytes())
			for i := range fields {
				fields[i].Data, fields[i].Lazy = nil, false
			}
			q = query.Source(view, fields, ids, ids[len(fields)])
			return err
		})
		return q, err
	})
}
