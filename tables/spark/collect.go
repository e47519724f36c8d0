package spark

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/build"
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

// local runs a call that gives a table of the engine.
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
