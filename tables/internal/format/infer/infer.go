// Package infer turns cells of text into typed columns. Start at Columns.
//
// A reading is one way to take a column's text, such as "floats with a decimal comma".
// It gives a verdict on each cell: the cell fits, does not fit, leaves a doubt, or proves
// the reading. A column takes the first reading that fits all its values, and is text if
// none does. A sample rules out most readings; the pieces of the input are then parsed in
// parallel, straight into the columns. If a late cell rules out a column's reading, that
// column alone is parsed again. The result thus never depends on the sample or on how the
// input was cut.
//
// There are four ways in, and they share the loader (loader.go) and the builder (builder.go):
//   - Columns types a text that is in memory.
//   - Classed does so for a format that knows something of its values, as JSON does.
//   - A Schema reads the later rows of a growing source as its first rows were read.
//   - A Survey comes to the result of Columns for a text that is too large to hold.
package infer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/work"
)

// A Source is rows in pieces, which may be scanned at once and more than once.
type Source interface {
	// Size gives the number of bytes that the rows come from.
	Size() int
	// Room gives, for each piece, a number of rows that it does not exceed.
	Room() []int
	// Scan fills b with the rows of a piece, a batch at a time, for as long as
	// yield returns true.
	Scan(piece int, b *cells.Batch, yield func() bool) error
}

// Options say how to read cells.
type Options struct {
	Types []Declaration
	// Nulls, if NullsSet, are null in every column, in place of the spellings
	// that are null where a column is not text.
	Nulls        []string
	NullsSet     bool
	DecimalComma bool
	// CommaLikely is set if the file hints at decimal commas, so that 2,5 is
	// a number and 1.200 is in doubt.
	CommaLikely bool
	Zone        *time.Location // of times that state none
	// History, if set, carries what earlier rows of a growing source showed.
	History *History
	// Excerpt is set if rows have been left out of the source, so that a notice should number none.
	Excerpt bool
	// Classes, if set, gives what the format knows of a column that Types does not declare.
	Classes func(name string) Class

	verbatim bool // accents are not composed
	growing  bool // more rows will come, so a guess must leave room for them
}

func (o *Options) zone() *time.Location { return cmp.Or(o.Zone, time.UTC) }

// Declares reports whether Types has a column of this name, in any case.
func (o Options) Declares(name string) bool {
	return slices.ContainsFunc(o.Types, func(d Declaration) bool { return strings.EqualFold(d.Name, name) })
}

// Implying gives the options with those of a format's own declarations that Types does not overrule.
func (o Options) Implying(implied []Declaration) Options {
	for _, d := range implied {
		if !o.Declares(d.Name) {
			o.Types = append(slices.Clip(o.Types), d)
		}
	}
	return o
}

// A Table is the typed columns of a Source. Each Data is a *column.Vector.
type Table struct {
	Fields []column.Field
	Rows   int
	// Records are those of the rows.
	Records cells.Extents
	// Misfits are the cells that are null because they do not fit a declared type.
	Misfits []cells.Reject
	Notices []string
}

// Columns reads the source's cells as columns with these names. Declared
// columns that it lacks come after them, all null.
func Columns(run *work.Run, source Source, names []string, o Options) (Table, error) {
	l := newLoader(run, source, &o)
	absent, err := l.plan(names)
	if err != nil {
		return Table{}, err
	}
	t, err := l.load()
	if err != nil {
		return Table{}, err
	}
	for _, d := range absent {
		t.Fields = append(t.Fields, NullField(d.Name, d.Type, t.Rows))
		t.Notices = append(t.Notices, AbsenceNotice(d.Name, names))
	}
	return t, nil
}

// AbsenceNotice speaks of a declared column that is not among a file's.
func AbsenceNotice(name string, names []string) string {
	hint := (&column.UnknownError{Name: name, Columns: names}).Hint()
	return fmt.Sprintf("Types declares %q, which is not in the file, so it is all null; %s", name, hint)
}

// Plan matches Types with the names of a file's columns, and gives the declarations left over.
func (o Options) Plan(names []string) (known []Known, absent []Declaration, err error) {
	fields := make([]column.Field, len(names))
	for i, name := range names {
		fields[i].Name = name
		known = append(known, Known{Name: name, Class: Guessed})
		if o.Classes != nil {
			known[i].Class = o.Classes(name)
		}
	}
	for at, d := range o.Types {
		i, err := column.Find(fields, d.Name)
		_, isAbsent := errors.AsType[*column.UnknownError](err)
		isRepeat := err == nil && known[i].Declared != nil
		if isAbsent {
			isRepeat = slices.ContainsFunc(absent, func(a Declaration) bool { return a.Name == d.Name })
		}
		switch {
		case isRepeat:
			return nil, nil, fmt.Errorf("column %q is in Types twice", d.Name)
		case isAbsent:
			absent = append(absent, d)
		case err != nil:
			return nil, nil, err
		default:
			known[i].Declared = &o.Types[at]
			known[i].Class = Guessed
		}
	}
	return known, absent, nil
}

// A table of more than fewCells may have cellsPerByte for each byte of its input.
const fewCells, cellsPerByte = 1 << 26, 16

// TooSparse reports whether a table is too large for the bytes that it comes from.
func TooSparse(rows, width, size int) bool { return rows*width > max(fewCells, cellsPerByte*size) }

// CheckDensity refuses a table that is TooSparse.
func CheckDensity(rows, width, size int) error {
	if TooSparse(rows, width, size) {
		return fmt.Errorf("%d rows, nearly all far short of %d columns, pass the limit of %d cells for each byte of input", rows, width, cellsPerByte)
	}
	return nil
}

// NullField gives a column of nulls.
func NullField(name string, typ column.Type, rows int) column.Field {
	nulls := (*column.Scratch)(nil).AllNull(typ, rows)
	return column.Field{Name: name, Type: typ, Data: &nulls}
}
