// Package sql reads the result of a query in PostgreSQL or SQLite as a table. Start with Read.
//
// Under internal, argument reduces the query's arguments to a few types, postgres or sqlite
// runs it, and gather turns the rows into columns.
package sql

import (
	"errors"
	"strconv"
	"strings"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/secret"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/sql/internal/argument"
	"github.com/weir/weir/tables/sql/internal/gather"
	"github.com/weir/weir/tables/sql/internal/postgres"
	"github.com/weir/weir/tables/sql/internal/sqlite"
)

// Read gives a static table of the rows of one statement, which may only read.
// The url starts with postgres://, postgresql:// or sqlite:. The args are bound
// to the statement's parameters, and never become part of its text.
func Read(engine *tables.Engine, url, query string, args ...any) *tables.Table {
	e := (*handle.Engine)(engine)
	t := e.Make("ReadSQL", func(op *build.Op) (*graph.Table, error) {
		fetch, err := client(url)
		if err != nil {
			return nil, err
		}
		if strings.ContainsRune(query, 0) {
			return nil, errors.New("the query has a zero byte")
		}
		values, err := argument.Values(args)
		if err != nil {
			return nil, err
		}
		core := e.Core()
		return op.Load(func(compute *work.Run) (codec.Table, error) {
			oneLine := strings.Join(strings.Fields(query), " ")
			compute.Log.Arguments = strconv.Quote(secret.Redact(oneLine))
			io := &work.Run{Ctx: compute.Ctx, Pool: core.IO, Workers: 1, Log: compute.Log, Meter: compute.Meter}
			result := &gather.Result{Zone: core.Zone, Meter: compute.Meter}
			err := io.Tasks(1, func(w *work.Worker, _ int) error {
				defer func() { w.Rows = result.Rows() }()
				return fetch(io.Ctx, url, query, values, result)
			})
			if err != nil {
				return codec.Table{}, err
			}
			return result.Finish(compute)
		})
	})
	return (*tables.Table)(t)
}

// client gives the function that runs a query at a URL.
func client(url string) (gather.Fetch, error) {
	switch {
	case strings.HasPrefix(url, "postgres://"), strings.HasPrefix(url, "postgresql://"):
		return postgres.Fetch, nil
	case strings.HasPrefix(url, "sqlite:"):
		return sqlite.Fetch, nil
	}
	return nil, errors.New("the address must be postgres://USER@HOST:PORT/DATABASE or sqlite:PATH")
}
