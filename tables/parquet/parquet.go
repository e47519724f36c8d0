// Package parquet reads and writes Parquet files.
//
// It works a page at a time, with parquet-go's metadata types and encodings.
// It walks the pages itself, because that library's file reader allocates
// whatever a damaged page claims.
package parquet

import (
	"errors"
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

var errShortPage = errors.New("the file is damaged: a page ends before its values do")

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
