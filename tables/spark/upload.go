package spark

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/spark/internal/connect"
	"github.com/weir/weir/tables/spark/internal/native"
	"github.com/weir/weir/tables/spark/internal/query"
)

const (
	maxUpload  = 128 << 20 // Spark's driver holds it all, at several times this size
	pieceBytes = 4 << 20
)

// Upload sends a static table of at most 128 MiB, which keeps its order.
func (c *Cluster) Upload(t *tables.Table) *Table {
	return c.make("Upload", nil, func() (q query.Query, err error) {
		if err := t.Err(); err != nil {
			return q, err
		}
		if t.IsLive() {
			return q, errors.New("a live table cannot be sent to Spark; send its Snapshot()")
		}
		err = c.wait(func(ctx context.Context) error {
			rows, err := (*handle.Table)(t).Reader().Snapshot(ctx)
			if err == nil {
				q, err = c.upload(ctx, rows)
			}
			return err
		})
		return q, err
	})
}

// upload sends rows with one more column, their positions, by which the query is ordered.
func (c *Cluster) upload(ctx context.Context, rows codec.Rows) (query.Query, error) {
	fields := slices.Clone(rows.Fields)
	ids := make([]string, len(fields))
	rows.Fields = append(slices.Clone(fields), column.Field{Type: column.Int, Data: column.Positions{}})
	for i, f := range fields {
		element := native.ElementType(f)
		switch {
		case f.Type.Temporal() || f.Type == column.Duration:
			rows.Fields[i].Type = column.Int
		case element.Temporal() || element == column.Duration:
			return query.Query{}, fmt.Errorf("column %q holds lists of %ss, which cannot be sent to Spark; Ungroup it first", f.Name, element)
		case f.Type == column.Any && element == column.Any:
			return query.Query{}, fmt.Errorf("column %q holds Go values, which cannot be sent to Spark; Drop it or convert it first", f.Name)
		}
		fields[i].Data = nil
		fields[i].Lazy = false
		ids[i] = connect.ColumnID(i)
	}
	pieces, err := c.encode(ctx, rows)
	if err != nil {
		return query.Query{}, err
	}
	views := make([]string, len(pieces))
	for i, piece := range pieces {
		views[i], err = c.session.Upload(ctx, piece)
		if err != nil {
			return query.Query{}, err
		}
	}
	relation := views[0]
	if len(views) > 1 {
		relation = "(TABLE " + strings.Join(views, " UNION ALL TABLE ") + ")"
	}
	return query.Source(relation, fields, ids, connect.ColumnID(len(fields))), nil
}

// encode gives at least one Arrow IPC stream. It makes them all before any is
// sent, so that a table that is refused leaves nothing on the cluster.
func (c *Cluster) encode(ctx context.Context, rows codec.Rows) ([][]byte, error) {
	encoder := arrowcols.NewEncoder(rows.Fields, c.core.Zone)
	columns := encoder.Schema().Fields()
	for i := range columns {
		columns[i].Name = connect.ColumnID(i)
	}
	p := &pieces{schema: arrow.NewSchema(columns, nil)}
	p.begin()
	run := work.Run{Ctx: ctx, ChunkRows: c.core.ChunkRows}
	err := run.Here(rows.N, func(w *work.Worker, lo, hi int) error {
		chunk, err := rows.Read(w, lo, hi)
		if err != nil {
			return err
		}
		batches, err := encoder.Batches(w.Scratch, chunk, hi-lo, pieceBytes)
		if err != nil {
			return err
		}
		for _, batch := range batches {
			if err := p.add(batch); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = p.end()
	}
	return p.done, err
}

// pieces cuts batches into streams of about pieceBytes.
type pieces struct {
	schema *arrow.Schema
	done   [][]byte
	size   int // of done
	open   *bytes.Buffer
	writer *ipc.Writer
}

func (p *pieces) begin() {
	p.open = &bytes.Buffer{}
	p.writer = ipc.NewWriter(p.open, ipc.WithSchema(p.schema))
}

func (p *pieces) add(batch arrow.RecordBatch) error {
	if p.open.Len() >= pieceBytes {
		if err := p.end(); err != nil {
			return err
		}
		p.begin()
	}
	return p.writer.Write(array.NewRecordBatch(p.schema, batch.Columns(), batch.NumRows()))
}

func (p *pieces) end() error {
	err := p.writer.Close()
	p.done = append(p.done, p.open.Bytes())
	p.size += p.open.Len()
	if p.size > maxUpload {
		return fmt.Errorf("the table passes the limit of %d MiB; Write it where the cluster can Read it", maxUpload>>20)
	}
	return err
}
