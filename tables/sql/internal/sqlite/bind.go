package sqlite

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"modernc.org/libc"
	_ "modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/sql/internal/gather"
)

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
	whole := d.BigInt()
	if d.IsInteger() && whole.IsInt64() {
		return whole.Int64()
	}
	f := d.InexactFloat64()
	digits := d.String()
	if strconv.FormatFloat(f, 'f', -1, 64) != digits {
		return digits
	}
	return f
}
