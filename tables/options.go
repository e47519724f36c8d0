package tables

import (
	"fmt"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
)

// An Option changes how a file is read, followed or written.
type Option struct {
	name  string
	uses  use
	apply func(*codec.Options)
	err   error
}

// A use is a set of the calls that take options.
type use uint8

const (
	reading use = 1 << iota
	following
	writing
	loading = reading | following
)

func option(name string, uses use, apply func(*codec.Options)) Option {
	return Option{name: name, uses: uses, apply: apply}
}

// gather applies the options of a call, and refuses any that is not for such calls.
func gather(options []Option, by use) (all codec.Options, err error) {
	takers := map[use]string{loading: "Read and Follow", following: "Follow", writing: "Write and AppendTo", reading | writing: "Read and Write"}
	for _, o := range options {
		switch {
		case o.err != nil:
			return all, named(o.name, o.err)
		case o.apply == nil:
		case o.uses&by == 0:
			return all, fmt.Errorf("%s is an option of %s", o.name, takers[o.uses])
		default:
			o.apply(&all)
		}
	}
	return all, nil
}

// Format names the file's format, in place of what its extension says.
func Format(name string) Option {
	return option("Format", loading|writing, func(o *codec.Options) { o.Format = name })
}

// Types declares columns' types, as in "zip string" or "day time 02/01/2006".
// It also declares a column that a followed source has not shown yet.
func Types(declarations ...string) Option {
	return option("Types", loading, func(o *codec.Options) { o.Types = append(o.Types, declarations...) })
}

// Also adds files, folders or globs to the path. Together they are one table, as the files of a folder are.
func Also(paths ...string) Option {
	return option("Also", loading, func(o *codec.Options) { o.Also = append(o.Also, paths...) })
}

// Delimiter sets the separator between fields.
func Delimiter(separator string) Option {
	return option("Delimiter", loading|writing, func(o *codec.Options) { o.Delimiter = separator })
}

// DecimalComma is for numbers written as 1.234,50.
func DecimalComma() Option {
	return option("DecimalComma", loading|writing, func(o *codec.Options) { o.DecimalComma = true })
}

// Nulls gives the spellings of null in every column, in place of the defaults.
func Nulls(spellings ...string) Option {
	return option("Nulls", loading, func(o *codec.Options) {
		o.Nulls = spellings
		o.NullsSet = true
	})
}

// SkipRows ignores the first n lines.
func SkipRows(n int) Option {
	return option("SkipRows", loading, func(o *codec.Options) { o.SkipRows = n })
}

// NoHeader is for a file whose first line is data.
func NoHeader() Option {
	return option("NoHeader", loading|writing, func(o *codec.Options) { o.NoHeader = true })
}

// Encoding names the file's text encoding, such as "windows-1252".
func Encoding(name string) Option {
	return option("Encoding", loading|writing, func(o *codec.Options) { o.Encoding = name })
}

// Sheet names the sheet of a workbook, in place of its first.
func Sheet(name string) Option {
	return option("Sheet", reading|writing, func(o *codec.Options) { o.Sheet = name })
}

// Pattern reads lines by a regular expression, whose named groups become
// columns. It may match anywhere in a line, and other lines are rejects.
func Pattern(re string) Option {
	return option("Pattern", loading, func(o *codec.Options) { o.Pattern = re })
}

// Strict makes a line that cannot be read an error, and not a reject.
func Strict() Option { return option("Strict", loading, func(o *codec.Options) { o.Strict = true }) }

// ForSpreadsheet keeps text that starts like a formula as text, when a
// spreadsheet opens the CSV.
func ForSpreadsheet() Option {
	return option("ForSpreadsheet", writing, func(o *codec.Options) { o.ForSpreadsheet = true })
}

// Verbatim writes text to a CSV or TSV file as it is. By default, text that a
// spreadsheet would run as a formula gets a ' before it.
func Verbatim() Option {
	return option("Verbatim", writing, func(o *codec.Options) { o.Verbatim = true })
}

// FromEnd leaves out the rows that are there when following begins.
func FromEnd() Option {
	return option("FromEnd", following, func(o *codec.Options) { o.FromEnd = true })
}

// KeepLast holds only the latest rows to arrive: a number of them, or those
// that came within a time.Duration or text such as "1h".
func KeepLast(limit any) Option {
	if f, isFloat := limit.(float64); isFloat {
		n, whole := column.WholeInt(f)
		if !whole {
			return Option{name: "KeepLast", err: fmt.Errorf("the number of rows must be whole, and is %v", f)}
		}
		limit = n
	}
	if v := reflect.ValueOf(limit); v.CanInt() && v.Type() != reflect.TypeFor[time.Duration]() {
		return keepLast(v.Int(), limit, func(o *codec.Options) { o.KeepRows = int(v.Int()) })
	}
	span, err := toDuration(limit)
	if err != nil {
		return Option{name: "KeepLast", err: err}
	}
	return keepLast(int64(span), limit, func(o *codec.Options) { o.KeepFor = span })
}

// keepLast gives the option for a limit that was given as n rows or nanoseconds.
func keepLast(n int64, given any, apply func(*codec.Options)) Option {
	if n <= 0 {
		return Option{name: "KeepLast", err: fmt.Errorf("the limit must be positive, and is %v", given)}
	}
	return option("KeepLast", following, apply)
}

// Blink holds rows for one cycle. Agg, CountBy and LastBy downstream accumulate
// all that has passed, so an endless stream is summed up in constant memory.
func Blink() Option { return option("Blink", following, func(o *codec.Options) { o.Blink = true }) }
