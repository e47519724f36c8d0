// Package infer turns cells of text into typed columns.
//
// A column takes the first of a list of readings that fits all its values, and
// is text if none does. A sample rules out most readings; the pieces of the
// input are then parsed in parallel, straight into the columns. If a late cell
// rules out a column's reading, that column alone is parsed again. The result
// thus never depends on the sample or on how the input was cut.
//
// A Survey comes to the same result for a text that is too large to hold.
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

// A loader is the state of one call of Columns.
type loader struct {
	run     *work.Run
	source  Source
	options *Options
	columns []*builder
	batches []cells.Batch // by worker
	guesses []reading     // for any column of the class Guessed
	// discarded takes the values of the columns that are only checked, which have one worker.
	discarded []int64

	// Until the end, each piece's rows start at its offset, with gaps between.
	offsets, counts []int
	room, rows      int
	records         []cells.Extents // by piece, unless they are not wanted
	continues       bool            // the rows come after those in the options' History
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
		t.Fields = append(t.Fields, nullField(d.Name, d.Type, t.Rows))
		t.Notices = append(t.Notices, AbsenceNotice(d.Name, names))
	}
	return t, nil
}

// AbsenceNotice speaks of a declared column that is not among a file's.
func AbsenceNotice(name string, names []string) string {
	hint := (&column.UnknownError{Name: name, Columns: names}).Hint()
	return fmt.Sprintf("Types declares %q, which is not in the file, so it is all null; %s", name, hint)
}

func (l *loader) load() (t Table, err error) {
	l.noteRecords()
	l.sample()
	for pending, first := l.columns, true; len(pending) > 0; first = false {
		if err := l.parse(pending, first); err != nil {
			return Table{}, err
		}
		pending, err = l.settle(pending)
		if err != nil {
			return Table{}, err
		}
	}
	t, err = l.finish()
	if err != nil {
		return Table{}, err
	}
	spelled := func(i int) spellings { return spellingsIn(t.Fields[i].Data.(*column.Vector).Dict) }
	t.Notices = append(t.Notices, nullNotices(l.columns, spelled)...)
	return t, nil
}

// noteRecords has the first parse keep the records of the rows.
func (l *loader) noteRecords() { l.records = make([]cells.Extents, len(l.offsets)) }

// plan makes a builder for each column, and gives the declarations left over.
func (l *loader) plan(names []string) (absent []Declaration, err error) {
	if err := l.measure(len(names)); err != nil {
		return nil, err
	}
	known, absent, err := l.options.Plan(names)
	for i, k := range known {
		l.columns = append(l.columns, k.builder(l, i))
	}
	return absent, err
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
		var unknown *column.UnknownError
		i, err := column.Find(fields, d.Name)
		switch {
		case errors.As(err, &unknown) && !slices.ContainsFunc(absent, func(a Declaration) bool { return a.Name == d.Name }):
			absent = append(absent, d)
		case unknown != nil || err == nil && known[i].Declared != nil:
			return nil, nil, fmt.Errorf("column %q is in Types twice", d.Name)
		case err != nil:
			return nil, nil, err
		default:
			known[i].Declared = &o.Types[at]
			known[i].Class = Guessed
		}
	}
	return known, absent, nil
}

const fewCells, cellsPerByte = 1 << 26, 16

// TooSparse reports whether a table is too large for the bytes that it comes from.
func TooSparse(rows, width, size int) bool { return rows*width > max(fewCells, cellsPerByte*size) }

// measure places the pieces. It refuses, among others, a small file whose short
// rows under a wide header would fill the memory with nulls.
func (l *loader) measure(width int) error {
	for _, room := range l.source.Room() {
		l.offsets = append(l.offsets, l.room)
		l.room = l.room + room
	}
	l.counts = make([]int, len(l.offsets))
	if l.room > column.MaxRows {
		return fmt.Errorf("there are more lines than the limit of %d rows", column.MaxRows)
	}
	return CheckDensity(l.room, width, l.source.Size())
}

// CheckDensity refuses a table that is TooSparse.
func CheckDensity(rows, width, size int) error {
	if TooSparse(rows, width, size) {
		return fmt.Errorf("%d rows, nearly all far short of %d columns, pass the limit of %d cells for each byte of input", rows, width, cellsPerByte)
	}
	return nil
}

// sample rules out readings by the first batch of a few pieces. It leaves
// errors for parse to find, which gives the earliest.
func (l *loader) sample() {
	n := len(l.offsets)
	pieces := slices.Compact([]int{0, n / 2, max(n-1, 0)})[:min(n, 3)]
	_ = l.run.Tasks(len(pieces), func(w *work.Worker, i int) error {
		b := &l.batches[w.ID]
		return l.source.Scan(pieces[i], b, func() bool {
			for _, c := range l.columns {
				c.applyNulls(b)
				c.ruleOut(b)
			}
			return false
		})
	})
}

// parse fills columns by their best remaining readings. The first pass also
// counts rows, so it cannot stop when all of those have been ruled out.
func (l *loader) parse(columns []*builder, first bool) error {
	for _, c := range columns {
		c.begin()
	}
	return l.run.Tasks(len(l.offsets), func(w *work.Worker, piece int) error {
		b := &l.batches[w.ID]
		rows := 0
		err := l.source.Scan(piece, b, func() bool {
			wanted := first
			for _, c := range columns {
				if !c.failed() {
					c.fill(w.ID, b, l.offsets[piece]+rows)
					wanted = true
				}
			}
			if first && l.records != nil {
				l.records[piece].Add(b.Records...)
			}
			rows += len(b.Records)
			return wanted && l.run.Ctx.Err() == nil
		})
		if first {
			l.counts[piece] = rows
			w.Rows += rows
		}
		return err
	})
}

func (l *loader) finish() (Table, error) {
	for _, count := range l.counts {
		l.rows += count
	}
	t := Table{Rows: l.rows, Fields: make([]column.Field, len(l.columns))}
	for i := range l.records {
		t.Records.AddBlocks(l.records[i].Blocks()...)
	}
	vectors := make([]column.Vector, len(l.columns))
	notices := make([]string, len(l.columns))
	err := l.run.Tasks(len(l.columns), func(_ *work.Worker, i int) (err error) {
		c := l.columns[i]
		vectors[i], err = c.vector()
		if err != nil {
			return err
		}
		c.review(&vectors[i])
		t.Fields[i] = column.Field{Name: c.name, Type: vectors[i].Type, Data: &vectors[i]}
		notices[i] = c.notice()
		return nil
	})
	if err != nil {
		return Table{}, err
	}
	t.Notices = fewNotices(notices)
	for _, c := range l.columns {
		start := len(t.Misfits)
		for _, share := range c.shares {
			t.Misfits = append(t.Misfits, share.misfits...)
		}
		slices.SortFunc(t.Misfits[start:], func(a, b cells.Reject) int { return cmp.Compare(a.Start, b.Start) })
	}
	return t, nil
}
