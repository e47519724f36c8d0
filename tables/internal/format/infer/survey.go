package infer

// Invariants of a Survey:
//   - mu guards the Survey and its Columns. Cells are parsed outside it, by trials.
//   - All that a Column knows was found with its present reading. When that changes, its
//     generation goes up, it forgets what it found, and the trials under way are ignored.
//   - A diagnosis takes a segment's cells outside the lock, once the earlier segments are
//     done. So only one goroutine uses it at a time.

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/work"
)

// A Survey types the columns of a large text as Columns and Classed would, but holds
// only a segment for each worker. It is safe for concurrent use.
type Survey struct {
	text    *window.Text
	options Options
	keep    segment.Keep

	mu       sync.Mutex
	columns  []*Column
	segments []segmentState
	leftOut  *rejectLog
	kept     int64 // the bytes of pages, with those set aside for trials
	takes    int   // counts the rounds of Take that had something to learn
	// lastUnwanted is set if the segment that was last read is unwanted.
	lastUnwanted bool
}

// segmentState is what is known of a segment apart from its columns.
type segmentState struct {
	visited  bool
	counted  bool // rows is known
	unwanted bool // there is a demand that none of its rows meets
	rows     int
}

// NewSurvey gives a survey with no columns. It does not heed the options' Types: see Plan.
func NewSurvey(text *window.Text, o Options, keep segment.Keep) *Survey {
	return &Survey{text: text, options: o, keep: keep, segments: make([]segmentState, text.Len()), leftOut: newRejectLog(false)}
}

// Add gives a new column, which is null in each segment whose Take does not name it.
func (s *Survey) Add(k Known) *Column {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &Column{survey: s, progress: make([]progress, len(s.segments))}
	c.reset(k)
	s.columns = append(s.columns, c)
	return c
}

// Run calls visit, in parallel, for each window that is new or that some column needs
// again, until the types are settled. Visit is given a Run for its worker alone, and must
// Take each column that it has taken from that window before.
func (s *Survey) Run(run *work.Run, visit func(*work.Run, *window.Window) error) error {
	for {
		for _, c := range s.columns {
			c.stalled = false
		}
		if s.hasWork() {
			if err := s.pass(run, visit); err != nil {
				return err
			}
			continue
		}
		again, err := s.settle()
		if err != nil || !again {
			return err
		}
	}
}

func (s *Survey) hasWork() bool {
	for i := range s.segments {
		if s.wants(i) {
			return true
		}
	}
	return false
}

// wants reports whether a segment is new, or some column needs it again.
func (s *Survey) wants(segment int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.segments[segment].visited || slices.ContainsFunc(s.columns, func(c *Column) bool { return c.wants(segment) })
}

// pass visits the segments that are wanted.
func (s *Survey) pass(run *work.Run, visit func(*work.Run, *window.Window) error) error {
	takes := s.takes
	isFirst := !s.segments[0].visited
	alone := run.Alone(nil)
	err := s.text.Each(run, s.wants, func(worker *work.Worker, w *window.Window) error {
		err := visit(alone, w)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.segments[w.Segment].visited = true
		worker.Rows += s.segments[w.Segment].rows
		return err
	})
	switch {
	case err != nil:
		return err
	case !isFirst && s.takes == takes:
		return errors.New("internal error: a column is never taken")
	case s.Rows() > column.MaxRows:
		return fmt.Errorf("there are more lines than the limit of %d rows", column.MaxRows)
	}
	return nil
}

// settle weighs the doubts, and reports whether some column must be read again.
func (s *Survey) settle() (again bool, err error) {
	var builders []*builder
	for _, c := range s.columns {
		builders = append(builders, c.builder)
	}
	changed, err := settle(builders, builders, &s.options)
	for _, c := range s.columns {
		if slices.Contains(changed, c.builder) {
			c.restart()
		}
	}
	if err != nil || len(changed) > 0 {
		return true, err
	}
	for _, c := range s.columns {
		c.review()
	}
	return false, nil
}

// Take learns what it lacks from the rows of a window. Each row of source has a cell for
// each of columns, of which any may be nil, and its records are ranges of the window's Text.
func (s *Survey) Take(run *work.Run, w *window.Window, source Source, columns []*Column) error {
	served := make([]bool, len(columns)) // by column: a trial of this call has given it all that it can
	for {
		l := newLoader(run, source, &s.options)
		l.measureRoom()
		trials, needed := s.beginTrials(l, w.Segment, columns, served)
		if !needed {
			return nil
		}
		complete, err := l.parseInOrder()
		for _, t := range trials {
			if complete && err == nil && !t.failed() {
				served[t.index] = !t.needsCells()
				err = t.finish(w)
			}
		}
		s.endTrials(l, w.Segment, trials, complete && err == nil)
		if err != nil {
			return err
		}
	}
}

// beginTrials gives l a builder for each column that needs the segment.
func (s *Survey) beginTrials(l *loader, segment int, columns []*Column, served []bool) (trials []*trial, needed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, c := range columns {
		if c == nil || c.dropped {
			continue
		}
		c.need(segment)
		isWantedAgain := !served[i] && c.wants(segment)
		if c.progress[segment] == pending || isWantedAgain {
			t := c.newTrial(l, segment, i)
			trials = append(trials, t)
			l.columns = append(l.columns, t.builder)
		}
	}
	needed = len(trials) > 0 || !s.segments[segment].counted
	if needed {
		s.takes++
	}
	return trials, needed
}

func (s *Survey) endTrials(l *loader, segment int, trials []*trial, complete bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if complete {
		s.segments[segment].counted = true
		s.segments[segment].rows = l.rows
		s.noteDemands(segment, trials)
	}
	for _, t := range trials {
		t.end(segment, complete)
	}
}

// Rows gives the number of rows that have been taken.
func (s *Survey) Rows() (rows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.segments {
		rows += s.segments[i].rows
	}
	return rows
}

// Notices gives, after Run, what Columns would say of columns.
func (s *Survey) Notices(columns []*Column) []string {
	var notices []string
	var builders []*builder
	for _, c := range columns {
		notices = append(notices, c.Notice())
		builders = append(builders, c.builder)
	}
	spelled := func(i int) spellings { return columns[i].partials[0].spelled }
	return append(FewNotices(notices), nullNotices(builders, spelled)...)
}
