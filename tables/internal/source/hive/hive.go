// Package hive makes columns of folders that are named like year=2026, as Hive,
// Spark, DuckDB and Arrow write them. Columns finds and types the keys, and Keys adds
// them to the columns of the files.
package hive

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// null is the value of a folder whose rows have none.
const null = "__HIVE_DEFAULT_PARTITION__"

// IsPartition reports whether a folder's name gives a column a value.
func IsPartition(folder string) bool { return strings.Index(folder, "=") > 0 }

// A File is one of the files of a table.
type File struct {
	Path string
	// Folders are those in Path whose names count, outermost first.
	Folders []string
}

// Columns gives a column for each key, with a cell for each file. It is null where
// a file's folders lack the key. Declarations of other columns are ignored.
func Columns(run *work.Run, files []File, typing infer.Options) (keys Keys, notices []string, err error) {
	var g grid
	for _, file := range files {
		if err := g.add(file); err != nil {
			return nil, nil, err
		}
	}
	if len(g.keys) == 0 {
		return nil, nil, nil
	}
	typing.DecimalComma = false // that is about the files' text
	typing.Types = slices.DeleteFunc(slices.Clone(typing.Types), func(d infer.Declaration) bool {
		return !slices.ContainsFunc(g.keys, func(key string) bool { return strings.EqualFold(key, d.Name) })
	})
	t, err := infer.Columns(run, &g, g.keys, typing)
	if err != nil {
		return nil, nil, err
	}
	if len(t.Misfits) > 0 {
		first := slices.MinFunc(t.Misfits, func(a, b cells.Reject) int { return cmp.Compare(a.Start, b.Start) })
		return nil, nil, fmt.Errorf("in the path %s, %s", files[first.Start].Path, first.Reason)
	}
	return t.Fields, t.Notices, nil
}

// A grid is an infer.Source with a row for each file. A record's Start is its row.
type grid struct {
	keys []string
	rows []map[string]string
	size int
}

func (g *grid) add(file File) error {
	row := map[string]string{}
	for _, folder := range file.Folders {
		if !IsPartition(folder) {
			continue
		}
		key, value, _ := strings.Cut(folder, "=")
		key = unescape(key)
		value = unescape(value)
		if earlier, repeated := row[key]; repeated && earlier != value {
			return fmt.Errorf("the path %s gives the column %q two values", file.Path, key)
		}
		row[key] = value
		if !slices.Contains(g.keys, key) {
			g.keys = append(g.keys, key)
		}
	}
	g.rows = append(g.rows, row)
	g.size += len(file.Path)
	return nil
}

var escapes = lazyregexp.New(`(?:%[0-9A-Fa-f]{2})+`)

// unescape leaves a % as it is unless it spells text, as in 100%.
func unescape(text string) string {
	text = escapes.ReplaceAllStringFunc(text, func(escaped string) string {
		plain, err := url.PathUnescape(escaped)
		if err != nil || !utf8.ValidString(plain) {
			return escaped
		}
		return plain
	})
	return strings.ToValidUTF8(text, "\ufffd")
}

func (g *grid) Size() int { return g.size }

func (g *grid) Room() []int { return []int{len(g.rows)} }

func (g *grid) Scan(_ int, b *cells.Batch, yield func() bool) error {
	for row := 0; row < len(g.rows); {
		stop := min(row+b.Reset(nil, len(g.keys)), len(g.rows))
		for ; row < stop; row++ {
			for _, key := range g.keys {
				var cell cells.Span
				if value, found := g.rows[row][key]; found && value != null {
					cell = b.Add([]byte(value))
				}
				b.Spans = append(b.Spans, cell)
			}
			b.Records = append(b.Records, cells.Record{Start: row, End: row})
		}
		if !yield() {
			break
		}
	}
	return nil
}
