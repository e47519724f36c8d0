// Package parquet reads and writes Parquet files.
//
// It works a page at a time, with parquet-go's metadata types and encodings.
// It walks the pages itself, because that library's file reader allocates
// whatever a damaged page claims.
//
// There are two ways to read. A loader (read.go) decodes a whole file, and a source
// (open.go) decodes one segment when asked. Both check the footer (contents.go), list
// the pages of each leaf (page.go), decode them into a piece (chunk.go), and convert
// the stored values to cells (convert.go). A source must know each column's type
// before it has seen the values; settle.go finds it.
//
// Writing starts in write.go. For each column chunk an encoder gathers the values
// (gather.go) and makes pages of them (encode.go).
package parquet

import (
	"fmt"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/memory/pages"
)

const magic = "PAR1"

// Format gives the Parquet format, for tables.Config.Formats.
func Format() tables.FileFormat {
	return tables.FileFormat(codec.Wrap(codec.Format{
		Name: "parquet", Extensions: []string{"parquet", "parq", "pq"}, Magic: []string{magic},
		Read: read, Load: load, Open: open, Write: write,
	}))
}

var errShortPage = damaged("a page ends before its values do")

var errListsAndRows = damaged("its lists do not add up to its rows")

var errTooDeep = damaged("a value is nested deeper than its column")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}

func inColumn(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("column %q: %w", name, err)
}

// slack is the room after a buffer's end, where unpackers read or write in whole words.
const slack = 64

// sized gives n elements, in buffer's memory if it has room. They hold leftovers.
func sized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n+slack {
		*buffer = pages.Make[T](n + n/8 + slack)
	}
	return (*buffer)[:n]
}
