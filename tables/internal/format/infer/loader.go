package infer

import (
	"fmt"
	"slices"
	"sort"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// Invariants of a loader while it parses:
//   - Each worker writes only its own batch, its own partial of each builder, and the rows
//     of the piece that it has taken.
//   - Workers share a builder's ruledOut and symbol, which are atomic, and its nulls, which
//     the first to need them makes.
//   - All else changes only between passes.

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

func newLoader(run *work.Run, source Source, o *Options) *loader {
	return &loader{run: run, source: source, options: o, batches: make([]cells.Batch, run.Workers)}
}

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

// measure places the pieces. It refuses, among others, a small file whose short
// rows under a wide header would fill the memory with nulls.
func (l *loader) measure(width int) error {
	for _, room := range l.source.Room() {
		l.offsets = append(l.offsets, l.room)
		l.room += room
	}
	l.counts = make([]int, len(l.offsets))
	if l.room > column.MaxRows {
		return fmt.Errorf("there are more lines than the limit of %d rows", column.MaxRows)
	}
	return CheckDensity(l.room, width, l.source.Size())
}

// load types and parses all the columns.
func (l *loader) load() (Table, error) {
	l.noteRecords()
	l.sample()
	if len(l.columns) > 0 {
		if err := l.parseUntilSettled(l.columns); err != nil {
			return Table{}, err
		}
	}
	t, err := l.finish()
	if err != nil {
		return Table{}, err
	}
	spelled := func(i int) spellings { return spellingsIn(t.Fields[i].Data.(*column.Vector).Dict) }
	t.Notices = append(t.Notices, nullNotices(l.columns, spelled)...)
	return t, nil
}

// parseUntilSettled parses all the columns. It then parses again those of open whose
// reading has changed, until none has. The others must have only one reading.
func (l *loader) parseUntilSettled(open []*builder) error {
	if err := l.parse(l.columns, true); err != nil {
		return err
	}
	pending := open
	for {
		var err error
		pending, err = settle(pending, open, l.options)
		if err != nil || len(pending) == 0 {
			return err
		}
		if err := l.parse(pending, false); err != nil {
			return err
		}
	}
}

// noteRecords has the first parse keep the records of the rows.
func (l *loader) noteRecords() { l.records = make([]cells.Extents, len(l.offsets)) }

// sample rules out readings by the first batch of a few pieces. It leaves
// errors for parse to find, which gives the earliest.
func (l *loader) sample() {
	n := len(l.offsets)
	if n == 0 {
		return
	}
	pieces := slices.Compact([]int{0, n / 2, n - 1})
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
		c.beginPass()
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

// countRows sets rows, once the first pass has counted those of each piece.
func (l *loader) countRows() {
	for _, count := range l.counts {
		l.rows += count
	}
}

// finish makes the table of the parsed columns.
func (l *loader) finish() (Table, error) {
	l.countRows()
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
	t.Notices = FewNotices(notices)
	for _, c := range l.columns {
		t.Misfits = append(t.Misfits, c.misfitsInOrder()...)
	}
	return t, nil
}

// closeGaps moves the pieces' rows together, in place unless that would leave
// much of the memory unused.
func closeGaps[T bool | uint32 | int64 | decimal.Value](l *loader, spread []T) []T {
	packed := spread[:l.rows:l.rows]
	isMoved := l.rows < l.room-l.room/8
	if isMoved {
		packed = pages.Make[T](l.rows)
	}
	at := 0
	for piece, offset := range l.offsets {
		if isMoved || at != offset {
			copy(packed[at:], spread[offset:offset+l.counts[piece]])
		}
		at += l.counts[piece]
	}
	return packed
}

// renumber gives rows the numbers that they have after closeGaps.
func (l *loader) renumber(rows []when.Odd) {
	starts := make([]int, len(l.counts))
	for piece := 1; piece < len(starts); piece++ {
		starts[piece] = starts[piece-1] + l.counts[piece-1]
	}
	for i := range rows {
		piece := sort.SearchInts(l.offsets, rows[i].Row+1) - 1
		rows[i].Row += starts[piece] - l.offsets[piece]
	}
}
