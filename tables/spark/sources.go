package spark

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/weir/weir/tables/spark/internal/connect"
	"github.com/weir/weir/tables/spark/internal/native"
	"github.com/weir/weir/tables/spark/internal/query"
)

// Read gives the Parquet file or directory at a path of the cluster's, or those
// that match a pattern with *, ? or [...]. Its rows have no order.
func (c *Cluster) Read(path string) *Table {
	return c.source("Read", func(ctx context.Context) (connect.View, error) {
		if err := onlyParquet(path, "SQL can read it, by Spark's rules"); err != nil {
			return connect.View{}, err
		}
		if strings.Contains(path, "**") {
			return connect.View{}, fmt.Errorf("%s: Spark would take ** as *; give the directory, or a */ for each level", path)
		}
		// Only to Hadoop do these characters mean something in a pattern.
		escaped := strings.NewReplacer(`\`, `\\`, "{", `\{`, "}", `\}`).Replace(path)
		return c.session.Parquet(ctx, escaped)
	})
}

// Table gives a table or view of the cluster's catalog, named as in its SQL. Its rows have no order.
func (c *Cluster) Table(name string) *Table {
	return c.source("Table", func(ctx context.Context) (connect.View, error) { return c.session.Table(ctx, name) })
}

// SQL gives the rows of a Spark SQL query, which have no order. A command, such as CREATE TABLE, runs at once.
func (c *Cluster) SQL(query string) *Table {
	return c.source("SQL", func(ctx context.Context) (connect.View, error) { return c.session.SQL(ctx, query) })
}

func (c *Cluster) source(call string, open func(context.Context) (connect.View, error)) *Table {
	return c.make(call, nil, func() (q query.Query, err error) {
		err = c.wait(func(ctx context.Context) error {
			view, err := open(ctx)
			if err != nil {
				return err
			}
			fields, expressions := native.Read(view.Columns, c.core.Zone)
			q = query.Source(view.Name, fields, expressions, "")
			return nil
		})
		return q, err
	})
}

// onlyParquet refuses a name whose extension is that of another format.
func onlyParquet(name, advice string) error {
	if name == "" {
		return errors.New("the path is empty")
	}
	others := []string{".csv", ".tsv", ".txt", ".log", ".json", ".jsonl", ".ndjson", ".md", ".xml", ".xlsx", ".orc", ".avro", ".arrow", ".arrows", ".feather", ".gz", ".zst", ".bz2"}
	extension := strings.ToLower(path.Ext(name))
	if slices.Contains(others, extension) {
		return fmt.Errorf("%s: on Spark the format must be Parquet, not %s; %s", name, extension, advice)
	}
	return nil
}
