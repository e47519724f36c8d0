// Package watermark says when a window of time is closed, and keeps the rows that came too late.
//
// The watermark is the latest time seen, less the lateness allowed. It never goes back, and
// a window is closed once the watermark has reached its end. Whether a row is late depends
// on the rows before it, and never on which of those shared its cycle.
//
// The times seen, and the rows counted, are those before any filters that do not test the time.
// So a filter for rare rows holds no window open.
//
// Start at Watermark. Two words are particular to it:
//   - A leap is a time far ahead of both the stream and the clock. It is in doubt, and
//     moves nothing, until later rows confirm it.
//   - A raise is a move of the watermark that the clock made. It is saved for a
//     restart, which could not work it out from the rows.
package watermark

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/state"
)

const (
	// None is the watermark that closes nothing, and Ended the one that closes all.
	None  = math.MinInt64
	Ended = math.MaxInt64

	// silence is how long no row must come before time goes on with the clock.
	silence = int64(time.Second)
	// mostLag is how far from the clock a current stream may be, beyond its lateness and a window.
	// It is also how far one row may be ahead of both the stream and the clock, beyond the lateness.
	mostLag = int64(5 * time.Minute)
	// mostLeap is how far one row may take a stream that is itself ahead, or has just begun, if windows are short.
	mostLeap = int64(30 * 24 * time.Hour)
)

// Config is what a Watermark needs.
type Config struct {
	// Lateness has a Zone if the times are dates, whose days start there.
	Lateness clock.Span
	// Width is about how long a window is, or the gap that ends one.
	Width time.Duration
	// Clock is nil unless the rows are replayed.
	Clock   *clock.Replay
	Rejects *Rejects
	// Resume is nil unless the operator goes on from where another stopped.
	Resume *Saved
	// LoadEnd, unless it is nil, is how many of the rows to come an earlier run had in its first load.
	LoadEnd *int64
	// Resumable is set if a later run may take the rows again. Raises are those of an earlier run, in order.
	Resumable bool
	Raises    []state.Raise
	// Trim is set with Resumable. It is called after each cycle that adds to Raises, and may call Release.
	Trim func()
}

// A Watermark belongs to the steps of one operator, whose first input has the rows.
// Each step calls Begin, Observe for each chunk, Advance and Sleep, in that order.
type Watermark struct {
	Config
	passing *graph.Passing
	// unfiltered is nil unless the input's times come through filters.
	unfiltered *graph.Unfiltered
	revises    bool
	// ordered is set if the rows of a change are in the order in which they came.
	ordered bool

	mark, latest, leap int64        // as in Saved
	rows               int64        // observed so far
	seenBefore         int64        // the rows that an earlier run has judged
	arrived            uint64       // as passing last counted
	loadEnd            *int64       // the rows of the first load; nil until that is known
	raised             int          // how many of Raises have taken effect
	released           atomic.Int64 // the row before which no raise is needed
	// lastRowAt is the engine's time when a row that is not in doubt last came.
	lastRowAt int64
	// current is set if the latest time was near the clock then.
	current bool

	lastAsked, lastAnswer int64 // of markFor

	// These are of the step in hand.
	progress graph.Progress
	loading  bool
	hasRaise bool    // it has added to Raises
	hasRows  bool    // it has had a row that is not in doubt
	now      int64   // on the rows' clock
	cursor   *cursor // nil unless there are unfiltered rows

	// These number the rows of the chunk in hand: by a list if there is a cursor.
	first   int64
	numbers []int64
}

// New gives the watermark of a live table, whose times or dates are in a stored column.
func New(in *graph.Table, times column.Column, config Config) *Watermark {
	w := &Watermark{
		Config: config, passing: in.Passing, loadEnd: config.LoadEnd,
		mark: None, latest: None, leap: None, lastAsked: None, lastAnswer: None,
	}
	w.revises = in.Shape == graph.General && in.Passing == nil
	w.ordered = in.Shape != graph.General || in.Passing != nil && len(in.Passing.Sources) == 1
	if !w.revises {
		w.unfiltered = in.Unfiltered(times)
	}
	if saved := config.Resume; saved != nil {
		w.mark = saved.Mark
		w.latest = saved.Latest
		w.leap = saved.Leap
		w.seenBefore = saved.Rows
		if w.loadEnd == nil && !saved.Loading {
			w.loadEnd = new(int64)
		}
	}
	return w
}

// Connect completes the Spec of the watermark's operator.
func (w *Watermark) Connect(spec *graph.Spec) {
	spec.WatchesProgress = true
	if w.unfiltered != nil {
		spec.Inputs = append(spec.Inputs, w.unfiltered.Table)
		spec.Unfiltered = true
	}
}

// Filtered reports whether rows that the operator is not given move the watermark.
func (w *Watermark) Filtered() bool { return w.unfiltered != nil }

// Revises reports whether rows can leave an open window. Those that a source merely drops stay in it.
func (w *Watermark) Revises() bool { return w.revises }

// Rows counts the rows that have been observed.
func (w *Watermark) Rows() int64 { return w.rows }

// LoadedRows counts the rows of the first load, or is nil until that has ended.
func (w *Watermark) LoadedRows() *int64 { return w.loadEnd }

// Number counts the rows that were observed before row i of the last chunk.
func (w *Watermark) Number(i int) int64 {
	if w.cursor != nil {
		return w.numbers[i]
	}
	return w.first + int64(i)
}

// Mark gives the watermark as it is now.
func (w *Watermark) Mark() int64 { return w.mark }

// SeenBefore reports whether the row after so many others was judged before the operator was resumed.
func (w *Watermark) SeenBefore(row int64) bool { return row < w.seenBefore }

// Begin gives the rows that a step is to take in. They have keys if w revises.
func (w *Watermark) Begin(s *graph.Step) graph.Change {
	w.progress = s.Progress()
	w.loading = s.First || w.progress == graph.Loading
	if w.Resume != nil && !w.Resume.Loading {
		w.loading = false
	}
	w.now = w.Clock.At(s.Now)
	w.hasRows = false
	if s.First {
		w.current = w.isCurrent()
	}
	if w.revises {
		return s.KeyedChange(0)
	}
	if w.passing != nil {
		// A join adds rows again if its right side changes while the source stands still.
		arrived, _ := w.passing.Counts()
		if arrived == w.arrived && !s.First {
			return graph.Change{}
		}
		w.arrived = arrived
	}
	if w.unfiltered != nil {
		w.cursor = newCursor(s, w.unfiltered)
	}
	return graph.Change{Added: s.BareChange(0).Added}
}

// Observe takes the next added rows and their times, and gives the watermark by which each is
// judged. Where the order of a cycle's rows means nothing, as after a Merge, none of them makes another late.
func (w *Watermark) Observe(s *column.Scratch, slots column.Rows, times *column.Vector) ([]int64, error) {
	marks := s.Ints(times.N)
	if w.cursor != nil {
		return marks, w.observeFiltered(s, slots, times, marks)
	}
	w.first = w.rows
	for i := range marks {
		w.observe(times, i)
		marks[i] = w.mark
	}
	return marks, nil
}

// observe takes one row, whose time is cell i.
func (w *Watermark) observe(times *column.Vector, i int) {
	row := w.rows
	w.rows++
	if times.IsNull(i) || w.SeenBefore(row) {
		w.hasRows = true
		return
	}
	w.see(times.Ints[i])
	if w.ordered && !w.isOfLoad(row) {
		w.raise(w.latest)
	}
	if w.Resumable {
		w.raiseAgain(row)
		w.noteRaise(row, times.Ints[i])
	}
}

// isOfLoad reports whether the row after so many others is in the first load.
func (w *Watermark) isOfLoad(row int64) bool {
	if w.loadEnd != nil {
		return row < *w.loadEnd
	}
	return w.loading
}

func (w *Watermark) raise(latest int64) {
	w.mark = max(w.mark, min(w.markFor(latest), Ended-1))
}

// markFor gives a time less the lateness. That is costly for dates, which come in long runs.
func (w *Watermark) markFor(latest int64) int64 {
	if latest != w.lastAsked {
		w.lastAsked = latest
		w.lastAnswer = w.Lateness.Before(latest)
	}
	return w.lastAnswer
}

// Advance gives the watermark once a step's rows have been observed. Reached is the same,
// unless the input has ended: it is then how far the rows themselves took the watermark.
func (w *Watermark) Advance(s *graph.Step) (mark, reached int64, err error) {
	if w.cursor != nil {
		err = w.observeRest()
		w.cursor = nil
		w.numbers = nil
	}
	if w.hasRaise && !s.First {
		w.hasRaise = false
		s.After(func(context.Context) error {
			w.Trim()
			return nil
		})
	}
	if w.hasRows || s.First {
		w.lastRowAt = s.Now
		w.current = w.isCurrent()
	}
	w.raiseAgain(w.rows)
	switch w.progress {
	case graph.Ended:
		w.raise(w.latest)
		reached = w.mark
		w.mark = Ended // a row that only the clock brings is late
		return Ended, reached, err
	case graph.Loading:
		return w.mark, w.mark, err
	}
	w.loading = false
	if w.loadEnd == nil {
		w.loadEnd = new(w.rows)
	}
	w.raise(w.latest)
	if w.followsClock() && s.Now-w.lastRowAt >= silence {
		w.raise(clock.Add(w.latest, w.now-w.Clock.At(w.lastRowAt)))
	}
	w.warnOfLeap()
	return w.mark, w.mark, err
}

func (w *Watermark) isCurrent() bool {
	lag := clock.Add(mostLag, clock.Add(int64(w.Width), int64(w.Lateness.Length)))
	nearClock := w.latest >= clock.Add(w.now, -lag) && w.latest <= clock.Add(w.now, lag)
	return w.latest != None && (nearClock || w.Clock != nil)
}

func (w *Watermark) followsClock() bool { return w.current && w.progress == graph.Current }

// Sleep ends a step. It asks for another when the clock would take the watermark to end,
// which is Ended if no window waits for that.
func (w *Watermark) Sleep(s *graph.Step, end int64) {
	wake := w.Rejects.report(s, w.progress == graph.Ended)
	if end != Ended && w.followsClock() {
		wait := clock.Add(w.Lateness.After(end), -w.latest)
		due := w.Clock.When(clock.Add(w.Clock.At(w.lastRowAt), wait))
		wake = min(wake, max(due, w.lastRowAt+silence, s.Now+1))
	}
	wakeAt(s, wake)
}
