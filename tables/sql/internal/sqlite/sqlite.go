// Package sqlite runs a query on a SQLite file. It calls SQLite's own interface,
// because the database/sql driver rewrites text that looks like a time, runs
// every statement that it is given, and boxes each cell.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/sql/internal/argument"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// Fetch is a gather.Fetch.
func Fetch(ctx context.Context, url, query string, args []any, result *gather.Result) error {
	name := strings.TrimPrefix(strings.TrimPrefix(url, "sqlite:"), "//")
	if name == "" {
		return errors.New("the address needs a path, as in sqlite:app.db")
	}
	if err := fetch(ctx, name, query, args, result); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// locate gives an absolute path, which SQLite cannot take for a URI or ":memory:".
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
	defer c.interruptOn(ctx)()
	if err := c.prepare(ctx, query); err != nil {
		return err
	}
	if err := argument.CheckCount(int(lib.Xsqlite3_bind_parameter_count(c.tls, c.statement)), args); err != nil {
		return err
	}
	for i, at := range c.parameters(len(args)) {
		if err := c.bind(at, args[i]); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return c.read(ctx, result)
}

// parameters gives the index of each of n arguments. SQLite numbers "$2" by where
// it first appears, as it does any name, which would swap the arguments of "$2 - $1".
func (c *conn) parameters(n int) []int32 {
	named := make([]int32, n)
	plain := make([]int32, n)
	for i := range n {
		named[i] = lib.Xsqlite3_bind_parameter_index(c.tls, c.statement, c.copy(fmt.Sprint("$", i+1)))
		plain[i] = int32(i + 1)
	}
	if slices.Contains(named, 0) {
		return plain
	}
	return named
}

func (c *conn) bind(at int32, arg any) error {
	const static = 0 // the memory outlives the statement
	switch x := arg.(type) {
	case nil:
		return nil
	case bool:
		return c.bind(at, libc.BoolInt64(x))
	case time.Duration:
		return c.bind(at, int64(x))
	case time.Time:
		return c.bind(at, x.UTC().Format(timeLayout))
	case decimal.Boxed:
		return c.bind(at, asStored(x))
	case int64:
		return c.check(lib.Xsqlite3_bind_int64(c.tls, c.statement, at, x))
	case float64:
		if math.IsNaN(x) {
			return errors.New("SQLite has no NaN, and would make it a null")
		}
		return c.check(lib.Xsqlite3_bind_double(c.tls, c.statement, at, x))
	case string:
		return c.check(lib.Xsqlite3_bind_text64(c.tls, c.statement, at, c.copy(x), uint64(len(x)), static, lib.SQLITE_UTF8))
	case []byte:
		return c.check(lib.Xsqlite3_bind_blob64(c.tls, c.statement, at, c.copy(gather.View(x)), uint64(len(x)), static))
	case []any:
		arg = gather.Map(x, asElement)
	}
	return c.bind(at, string(column.AppendJSON(nil, arg, time.UTC)))
}

// timeLayout is what SQLite's datetime function gives.
const timeLayout = "2006-01-02 15:04:05.999999999"

// asElement makes an element of a JSON array equal to the same value bound alone.
func asElement(value any) any {
	switch x := value.(type) {
	case time.Time:
		return x.UTC().Format(timeLayout)
	case time.Duration:
		return int64(x)
	case decimal.Boxed:
		return asStored(x)
	}
	return value
}

// asStored gives an int or a float that has the digits of d, or else text. SQLite has no decimals.
func asStored(d decimal.Boxed) any {
	if whole := d.BigInt(); d.IsInteger() && whole.IsInt64() {
		return whole.Int64()
	}
	f := d.InexactFloat64()
	if text := d.String(); strconv.FormatFloat(f, 'f', -1, 64) != text {
		return text
	}
	return f
}

func (c *conn) read(ctx context.Context, result *gather.Result) error {
	step := func() int32 { return lib.Xsqlite3_step(c.tls, c.statement) }
	code := patiently(ctx, step)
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
