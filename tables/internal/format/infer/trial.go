package infer

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/window"
)

// A trial parses one segment of a Column with the reading that it had at the start.
type trial struct {
	*builder
	owner      *Column
	generation int

	// The cells are made only if one of these asks for them. Otherwise they are only checked.
	reservedBytes int64 // for a page, if one is to be kept
	diagnoses     bool  // the column's diagnosis waits for the segment
	mayExcerpt    bool  // they are times whose order may matter

	// countedFor is the diagnosis, if a count of the cells that are digits may be enough for it.
	countedFor *diagnosis
	// mustExcerpt is set if the column needs an excerpt even of a segment with no wall times.
	mustExcerpt bool

	// These are the results.
	cells   *column.Vector
	excerpt *when.Excerpt
}

// newTrial needs the Survey's lock.
func (c *Column) newTrial(l *loader, segment, index int) *trial {
	s := c.survey
	t := &trial{builder: c.copyFor(l, index), owner: c, generation: c.generation}
	likely := int64(8*l.room + 1)
	if c.typ().IsDecimal() {
		likely *= 2
	}
	isWanted := s.keep.Wants != nil && s.keep.Wants(c.name) && c.pages[segment] == nil
	if isWanted && !s.lastUnwanted && s.kept+likely <= s.keep.Bytes {
		t.reservedBytes = likely
		s.kept += likely
	}
	t.unmetDemands = s.demandsOf(c)
	t.diagnoses = c.diagnosisNeeds(segment)
	t.mayExcerpt = c.typ() == column.Time && when.HasJumps(s.options.zone())
	t.mustExcerpt = c.hasOddTimes
	t.countsDigitCells = t.diagnoses && t.reservedBytes == 0 && c.onlyCounts && !c.hasNonDigits
	if t.countsDigitCells {
		t.countedFor = c.diagnosis
	}
	diagnosisNeedsCells := t.diagnoses && !t.countsDigitCells
	t.checksOnly = t.reservedBytes == 0 && !diagnosisNeedsCells && !t.mayExcerpt
	return t
}

// copyFor gives a builder that will take the same reading.
func (c *builder) copyFor(l *loader, index int) *builder {
	b := &builder{loader: l, index: index, name: c.name, class: c.class, declared: c.declared, readings: c.readings, doubted: c.doubted}
	b.earlier = c.extent()
	b.ruledOut.Store(c.ruledOut.Load())
	b.symbol.Store(c.symbol.Load())
	return b
}

// finish does what needs the segment's cells, which have all fitted.
func (t *trial) finish(w *window.Window) error {
	if t.countsDigitCells && !t.needsCells() {
		w.AwaitEarlier()
		t.diagnose(w.Segment)
	}
	if t.checksOnly {
		return nil
	}
	v, err := t.vector()
	if err != nil {
		return err
	}
	t.cells = &v
	own := &t.partials[0]
	if t.reading == nil {
		own.spelled = spellingsIn(v.Dict)
		own.hasText = v.Dict.Len() > 1
	}
	if t.mayExcerpt && (t.mustExcerpt || own.verdict&wallTime != 0) {
		t.excerpt = when.Column{Times: v.Ints, Nulls: v.Nulls, Odd: own.clock.Odd, Zone: own.clock.Zone}.Excerpt()
	}
	if t.diagnoses {
		w.AwaitEarlier()
		t.diagnose(w.Segment)
	}
	return nil
}

// needsCells reports whether the diagnosis needs the cells after all.
func (t *trial) needsCells() bool { return t.countsDigitCells && t.partials[0].hasNonDigits }

// diagnose shows the cells to the column's diagnosis, if they are the next.
func (t *trial) diagnose(segment int) {
	c := t.owner
	mu := &t.owner.survey.mu
	mu.Lock()
	isCurrent := c.generation == t.generation && (!t.countsDigitCells || t.countedFor == c.diagnosis)
	if !isCurrent || !c.diagnosisNeeds(segment) {
		mu.Unlock()
		return
	}
	isNext := c.advanceTo(segment)
	c.stalled = !isNext
	q := c.diagnosis
	row := c.nextRow
	mu.Unlock()
	if !isNext {
		return
	}
	if t.countsDigitCells {
		q.addDigitCells(t.partials[0].digitCells)
	} else {
		q.read(t.cells, row)
	}
	mu.Lock()
	defer mu.Unlock()
	if c.diagnosis == q {
		c.isDiagnosing = !q.isOver()
		c.onlyCounts = q.onlyCounts()
		c.nextSegment++
		c.nextRow += t.rows
	}
}

// end tells the column what was found. It needs the Survey's lock.
func (t *trial) end(segment int, complete bool) {
	c := t.owner
	s := t.owner.survey
	s.kept -= t.reservedBytes
	switch {
	case c.generation != t.generation:
		return
	case t.failed():
		c.ruledOut.Store(t.ruledOut.Load())
		c.symbol.Store(t.symbol.Load())
		c.restart()
		return
	case !complete:
		return
	}
	own := &t.partials[0]
	c.progress[segment] = parsed
	c.hasNonDigits = c.hasNonDigits || t.needsCells()
	c.partials[0].add(own, segment<<32)
	c.hasOddTimes = c.hasOddTimes || len(own.clock.Odd) > 0
	c.misfits.put(segment, own.misfits)
	if t.excerpt != nil {
		c.excerpts[segment] = t.excerpt
	}
	isPageWanted := t.reservedBytes > 0 && !s.segments[segment].unwanted
	if isPageWanted && s.kept+bytesOf(t.cells) <= s.keep.Bytes {
		c.pages[segment] = t.cells
		s.kept += bytesOf(t.cells)
	}
}

// add takes what a segment's partial says of the whole column. Adding offset to its
// rows and records puts them in order among those of other segments.
func (s *partial) add(part *partial, offset int) {
	s.verdict |= part.verdict
	s.extent.Join(part.extent)
	s.nulled |= part.nulled
	s.spelled |= part.spelled
	s.hasText = s.hasText || part.hasText
	row := offset + part.doubtedRow
	isEarlier := s.doubted == "" || row < s.doubtedRow
	if part.doubted != "" && isEarlier {
		s.doubted = part.doubted
		s.doubtedRow = row
	}
	if start := offset + part.firstAmount.start; part.firstAmount.symbol != "" && s.firstAmount.isAfter(start) {
		s.firstAmount = amountCell{part.firstAmount.symbol, start}
	}
	s.versions.add(&part.versions, offset)
}

// measureRoom sets the most rows that the source can have, for parseInOrder.
func (l *loader) measureRoom() {
	for _, room := range l.source.Room() {
		l.room += room
	}
}

// parseInOrder fills the columns on this goroutine, and reports whether it came to the
// end. It gives up once that seems a waste, because readings have been ruled out.
func (l *loader) parseInOrder() (complete bool, err error) {
	for _, c := range l.columns {
		c.beginPass()
	}
	b := &l.batches[0]
	complete = true
	for piece := range l.source.Room() {
		err := l.source.Scan(piece, b, func() bool {
			failures := 0
			for _, c := range l.columns {
				if !c.failed() {
					c.fill(0, b, l.rows)
				}
				if c.failed() {
					failures++
				}
			}
			isWaste := failures > 0 && (l.rows == 0 || failures == len(l.columns))
			l.rows += len(b.Records)
			complete = !isWaste && l.run.Ctx.Err() == nil
			return complete
		})
		if err != nil {
			return false, err
		}
		if !complete {
			return false, l.run.Ctx.Err()
		}
	}
	l.offsets = []int{0}
	l.counts = []int{l.rows}
	return true, nil
}
