// Package sqlite runs a query on a SQLite file. It calls SQLite's own interface,
// because the database/sql driver rewrites text that looks like a time, runs
// every statement that it is given, and boxes each cell. Start with Fetch.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/libc"
	_ "modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"github.com/weir/weir/tables/sql/internal/argument"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// Fetch is a gather.Fetch.
func Fetch(ctx context.Context, url, query string, args []any, result *gather.Result) error {
	name := strings.TrimPrefix(url, "sqlite:")
	name = strings.TrimPrefix(name, "//")
	if name == "" {
		return errors.New("the address needs a path, as in sqlite:app.db")
	}
	if err := fetch(ctx, name, query, args, result); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// locate gives an absolute path, which SQLite cannot mistake for a URI or ":memory:".
func locate(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = home + "/" + rest
	}
	info, err := os.Stat(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", failure.Err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func fetch(ctx context.Context, name, query string, args []any, result *gather.Result) error {
	path, err := locate(name)
	if err != nil {
		return err
	}
	c := &conn{tls: libc.NewTLS()}
	defer c.close()
	if err := c.open(path); err != nil {
		return err
	}
	stop := c.interruptOn(ctx)
	defer stop()
	if err := c.prepare(ctx, query); err != nil {
		return err
	}
	parameters := int(lib.Xsqlite3_bind_parameter_count(c.tls, c.statement))
	if err := argument.CheckCount(parameters, args); err != nil {
		return err
	}
	for i, at := range c.parameters(len(args)) {
		if err := c.bind(at, args[i]); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return c.read(ctx, result)
}

// read runs the statement, and adds its rows to result.
func (c *conn) read(ctx context.Context, result *gather.Result) error {
	step := func() int32 { return lib.Xsqlite3_step(c.tls, c.statement) }
	code := retryWhileBusy(ctx, step)
	// The first step compiles the statement again if the schema has changed.
	columns := make([]*cells, lib.Xsqlite3_column_count(c.tls, c.statement))
	for i := range columns {
		columns[i] = newCells(libc.GoString(lib.Xsqlite3_column_decltype(c.tls, c.statement, int32(i))))
		result.Add(libc.GoString(lib.Xsqlite3_column_name(c.tls, c.statement, int32(i))), columns[i])
	}
	for ; code == lib.SQLITE_ROW; code = step() {
		for i, to := range columns {
			if err := c.readCell(int32(i), to, result); err != nil {
				return err
			}
		}
		if err := result.EndRow(); err != nil {
			return err
		}
	}
	if code == lib.SQLITE_DONE {
		return nil
	}
	return c.check(code)
}

func (c *conn) readCell(i int32, to *cells, result *gather.Result) error {
	addBytes := func(of class, p uintptr) error {
		size := int(lib.Xsqlite3_column_bytes(c.tls, c.statement, i))
		if err := result.Admit(size); err != nil {
			return err
		}
		to.addBytes(of, libc.GoBytes(p, size))
		return nil
	}
	switch lib.Xsqlite3_column_type(c.tls, c.statement, i) {
	case lib.SQLITE_INTEGER:
		to.add(integer, lib.Xsqlite3_column_int64(c.tls, c.statement, i))
	case lib.SQLITE_FLOAT:
		to.add(float, int64(math.Float64bits(lib.Xsqlite3_column_double(c.tls, c.statement, i))))
	case lib.SQLITE_TEXT:
		return addBytes(text, lib.Xsqlite3_column_text(c.tls, c.statement, i))
	case lib.SQLITE_BLOB:
		return addBytes(blob, lib.Xsqlite3_column_blob(c.tls, c.statement, i))
	default:
		to.add(null, 0)
	}
	return nil
}
