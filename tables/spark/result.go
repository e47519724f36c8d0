package spark

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/spark/internal/native"
)

// fetch gives the first n rows, or all if n < 0.
func (t *Table) fetch(run *work.Run, n int) (codec.Table, error) {
	return t.cluster.gather(run, t.sql(n), t.query.Fields())
}

// gather runs a query whose columns are fields, and gives all its rows.
func (c *Cluster) gather(run *work.Run, sql string, fields []column.Field) (codec.Table, error) {
	defer runtime.KeepAlive(c)
	r := result{run: run, fields: fields, cluster: c}
	if err := c.session.Query(run.Ctx, sql, r.add); err != nil {
		return codec.Table{}, err
	}
	return r.take()
}

// A result gathers batches into columns.
type result struct {
	cluster *Cluster
	run     *work.Run
	fields  []column.Field
	builder *arrowcols.Builder
}

func (r *result) add(batch arrow.RecordBatch) (err error) {
	if r.builder == nil {
		r.builder, err = arrowcols.NewBuilder(r.run, batch.Schema(), arrowcols.Options{})
		if err != nil {
			return err
		}
	}
	return r.builder.Add(batch)
}

// take gives the rows that were added since it was last called. Each Data is a *column.Vector.
func (r *result) take() (codec.Table, error) {
	if r.builder == nil { // Spark sends a batch even for no rows
		return codec.Table{}, errors.New("the cluster sent no result")
	}
	built, err := r.builder.Finish()
	r.builder = nil
	if err != nil {
		return codec.Table{}, err
	}
	sent := max(len(r.fields), 1) // SQL has no result without columns
	if len(built.Fields) != sent {
		return codec.Table{}, fmt.Errorf("the cluster sent %s, not %d", plural.Count(len(built.Fields), "column"), len(r.fields))
	}
	t := codec.Table{Rows: built.Rows}
	for i, f := range r.fields {
		f.Data = built.Fields[i].Data
		if err := native.Restore(f, f.Data.(*column.Vector), r.cluster.core.Zone); err != nil {
			return t, err
		}
		t.Fields = append(t.Fields, f)
	}
	return t, nil
}

// run gives workers, and the limit on memory, for rows that make no table.
func (c *Cluster) run(ctx context.Context) *work.Run {
	return c.core.Graph.Run(ctx, c.core.Graph.NewLog("Spark", ""))
}
