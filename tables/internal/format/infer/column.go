package infer

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

// A Column is what a Survey knows of one column.
type Column struct {
	survey *Survey
	// The builder parses nothing. It has the readings, and one partial for all the segments.
	*builder
	known      Known
	dropped    bool
	generation int
	progress   []progress // by segment

	// These are by segment, and most segments have none.
	misfits     *rejectLog
	pages       map[int]*column.Vector
	excerpts    map[int]*when.Excerpt
	lacks       map[int][]string // the demanded texts that it lacks
	corrections [][]when.Correction
	hasOddTimes bool // some wall time is one that the zone skips or has twice

	// While isDiagnosing is set, the diagnosis waits for the segments from nextSegment on.
	isDiagnosing         bool
	nextSegment, nextRow int
	stalled              bool // this pass has skipped the segment that it waits for
	onlyCounts           bool // it needs only the number of cells that are digits
	hasNonDigits         bool // some cell is not, so a count is not enough
}

// progress is how far a column has come with one segment.
type progress uint8

const (
	lacking progress = iota // the segment does not have the column
	pending                 // it must be parsed with the present reading
	parsed
)

// Change gives the column another name, class or declaration.
func (c *Column) Change(k Known) {
	c.survey.mu.Lock()
	defer c.survey.mu.Unlock()
	changesType := k.Class != c.known.Class || k.Declared != c.known.Declared
	changesReasons := k.Name != c.name && c.declared // those for misfits have the name
	if changesType || changesReasons {
		c.reset(k)
		return
	}
	c.known = k
	c.name = k.Name
}

// Drop takes the column out of its Survey.
func (c *Column) Drop() {
	s := c.survey
	s.mu.Lock()
	defer s.mu.Unlock()
	c.dropped = true
	c.restart()
	s.columns = slices.DeleteFunc(s.columns, func(other *Column) bool { return other == c })
}

// Need says that a segment may have cells of the column. Its next Take must name the column.
func (c *Column) Need(segment int) {
	c.survey.mu.Lock()
	defer c.survey.mu.Unlock()
	c.need(segment)
}

// Type gives the column's type, which is final after Run.
func (c *Column) Type() column.Type {
	c.survey.mu.Lock()
	defer c.survey.mu.Unlock()
	return c.typ()
}

// HasText reports, after Run, whether the column is text and not all null or empty.
func (c *Column) HasText() bool { return c.partials[0].hasText }

// Notice says, after Run, what the user may not expect of the column, or gives "".
func (c *Column) Notice() string { return c.notice() }

// reset starts the column afresh, as k describes it.
func (c *Column) reset(k Known) {
	c.known = k
	c.builder = k.builder(&loader{options: &c.survey.options}, 0)
	c.restart()
}

// restart takes the best reading that is left, and forgets what the last one found.
func (c *Column) restart() {
	c.generation++
	c.chooseReading()
	c.partials = make([]partial, 1)
	c.remark = ""
	for i, p := range c.progress {
		c.progress[i] = min(p, pending)
	}
	for _, page := range c.pages {
		c.survey.kept -= bytesOf(page)
	}
	c.misfits = newRejectLog(true)
	c.pages = map[int]*column.Vector{}
	c.excerpts = map[int]*when.Excerpt{}
	c.lacks = map[int][]string{}
	c.corrections = nil
	c.hasOddTimes = false
	c.restartDiagnosis()
}

func (c *Column) restartDiagnosis() {
	c.diagnosis = c.newDiagnosis()
	c.isDiagnosing = c.diagnosis != nil
	c.nextSegment = 0
	c.nextRow = 0
	c.onlyCounts = false
	c.stalled = false
}

func (c *Column) need(segment int) {
	if c.progress[segment] != lacking {
		return
	}
	c.progress[segment] = pending
	if segment < c.nextSegment {
		c.restartDiagnosis()
	}
}

// wants reports whether the column needs a trial of the segment.
func (c *Column) wants(segment int) bool {
	switch c.progress[segment] {
	case lacking:
		return false
	case pending:
		return true
	}
	needsExcerpt := c.hasOddTimes && c.excerpts[segment] == nil
	return c.diagnosisNeeds(segment) || needsExcerpt
}

func (c *Column) diagnosisNeeds(segment int) bool {
	return c.isDiagnosing && !c.stalled && segment >= c.nextSegment
}

// advanceTo moves the diagnosis past the segments that lack the column, and reports
// whether it has come to this one.
func (c *Column) advanceTo(segment int) bool {
	for c.nextSegment < segment && c.progress[c.nextSegment] == lacking {
		c.nextRow += c.survey.segments[c.nextSegment].rows
		c.nextSegment++
	}
	return c.nextSegment == segment
}

// review is the builder's, for a column whose segments are all parsed.
func (c *Column) review() {
	switch {
	case c.isRounded():
		c.remark = c.roundingNotice()
	case c.reading != nil && c.reading.mayBeVersions:
		c.suspectVersions()
	}
	if !c.hasOddTimes {
		return
	}
	excerpts := make([]*when.Excerpt, len(c.progress))
	for segment, e := range c.excerpts {
		excerpts[segment] = e
	}
	corrections, remark := when.SettleExcerpts(excerpts, c.options.zone())
	c.corrections = corrections
	c.remarkOnTimes(remark)
}

func bytesOf(v *column.Vector) int64 {
	size := 8*cap(v.Ints) + 8*cap(v.Floats) + 16*cap(v.Decimals) + 4*cap(v.Codes) + cap(v.Bools) + cap(v.Nulls)
	if v.Dict != nil {
		size += v.Dict.Size() + 8*v.Dict.Len()
	}
	return int64(size)
}
