package spark

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/spark/internal/native"
	"github.com/weir/weir/tables/spark/internal/query"
)

// sql gives the query for the first n rows, or all if n < 0.
func (t *Table) sql(n int) string {
	return t.query.Rows(n, func(c query.Column) string { return c.ID })
}

// Explain gives the SQL that Collect sends, after a comment for each column.
func (t *Table) Explain() string {
	if err := t.Err(); err != nil {
		return t.String()
	}
	var text strings.Builder
	for _, c := range t.query.Columns {
		fmt.Fprintf(&text, "-- %s is %q, %s\n", c.ID, c.Name, c.Type)
	}
	return text.String() + t.sql(-1)
}

// String describes t without running it.
func (t *Table) String() string {
	if err := t.Err(); err != nil {
		return fmt.Sprintf("failed table (%v)", err)
	}
	return fmt.Sprintf("table on Spark (%s)", plural.Count(len(t.query.Columns), "column"))
}

// Meta gives a local table of the columns' names and types. It runs nothing.
func (t *Table) Meta() *tables.Table {
	return t.local("Meta", func(op *build.Op) (*graph.Table, error) {
		blank, err := op.Blank(t.query.Fields())
		if err != nil {
			return nil, err
		}
		return op.Meta(blank)
	})
}

// Collect runs the query, and gives its rows as a static table.
func (t *Table) Collect() *tables.Table {
	return t.local("Collect", func(op *build.Op) (*graph.Table, error) {
		return op.Load(func(run *work.Run) (codec.Table, error) {
			if err := t.checkRoom(run); err != nil {
				return codec.Table{}, err
			}
			return t.fetch(run, -1)
		})
	})
}

func (t *Table) local(call string, run func(*build.Op) (*graph.Table, error)) *tables.Table {
	t.mustExist(call)
	made := t.cluster.engine.Make(call, func(op *build.Op) (*graph.Table, error) {
		if t.err != nil {
			return nil, t.err
		}
		return run(op)
	})
	return (*tables.Table)(made)
}

// Size counts the rows on the cluster. It panics with an error if that job fails.
func (t *Table) Size() (rows int) {
	if t.Err() != nil {
		return 0
	}
	err := t.cluster.wait(func(ctx context.Context) (err error) {
		rows, err = t.count(t.cluster.run(ctx))
		return err
	})
	if err != nil {
		err = fmt.Errorf("Size: %w", err)
		t.cluster.core.Host.Fail(err)
		panic(err)
	}
	return rows
}

// Write runs the query into a new directory of Parquet files at a path of the
// cluster's. If t has an order, the files have it, in the order of their names.
func (t *Table) Write(path string) error {
	return t.act("Write", func(ctx context.Context) error {
		if err := onlyParquet(path, "Collect first to write that"); err != nil {
			return err
		}
		if len(t.query.Columns) == 0 {
			return errors.New("a Parquet file needs at least one column")
		}
		sql := t.query.Rows(-1, func(c query.Column) string { return native.Write(c.Field, c.ID) })
		err := t.cluster.session.Write(ctx, sql, t.Columns(), path)
		if err != nil && strings.Contains(err.Error(), `Set mode as "overwrite"`) {
			return fmt.Errorf("%s already exists, and nothing on Spark is overwritten", path)
		}
		return err
	})
}

// act runs a call that gives only an error.
func (t *Table) act(call string, f func(context.Context) error) error {
	if err := t.Err(); err != nil {
		return err
	}
	if err := t.cluster.wait(f); err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	return nil
}

// fetch gives the first n rows, or all if n < 0.
func (t *Table) fetch(run *work.Run, n int) (codec.Table, error) {
	return t.cluster.gather(run, t.sql(n), t.query.Fields())
}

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
	if len(built.Fields) != max(len(r.fields), 1) {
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
