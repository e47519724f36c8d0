package infer

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/window"
)

// A trial parses one segment of a Column with the reading that it had at the start.
type trial struct {
	*builder
	of         *Column
	generation int

	// The cells are made only for one of these:
	setAside  int64 // the bytes for a page, if one is to be kept
	inquires  bool
	excerpted bool // they are times whose order may matter

	// skimmed is the inquiry, if it may do with a count of codes in place of the cells.
	skimmed *inquiry

	mustExcerpt bool
	cells       *column.Vector
	excerpt     *when.Excerpt
}

// newTrial needs the Survey's lock.
func (c *Column) newTrial(l *loader, segment, index int) *trial {
	s := c.survey
	t := &trial{builder: c.copyFor(l, index), of: c, generation: c.generation}
	likely := int64(8*l.room + 1)
	if c.typ().IsDecimal() {
		likely *= 2
	}
	isWanted := s.keep.Wants != nil && s.keep.Wants(c.name) && c.pages[segment] == nil
	if isWanted && !s.lastUnwanted && s.kept+likely <= s.keep.Bytes {
		t.setAside = likely
		s.kept += likely
	}
	t.sought = s.demandsOf(c)
	t.inquires = c.inquiresInto(segment)
	t.excerpted = c.typ() == column.Time && when.HasJumps(s.options.zone())
	t.mustExcerpt = c.hasOddTimes
	t.countsCodes = t.inquires && t.setAside == 0 && c.onlyCounts && !c.hasOtherThanCodes
	if t.countsCodes {
		t.skimmed = c.inquiry
	}
	t.checksOnly = t.setAside == 0 && (!t.inquires || t.countsCodes) && !t.excerpted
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
	if t.countsCodes && !t.miscounted() {
		w.AwaitEarlier()
		t.inquire(w.Segment)
	}
	if t.checksOnly {
		return nil
	}
	v, err := t.vector()
	if err != nil {
		return err
	}
	t.cells = &v
	own := &t.shares[0]
	if t.reading == nil {
		own.spelled = spellingsIn(v.Dict)
		own.hasText = v.Dict.Len() > 1
	}
	if t.excerpted && (t.mustExcerpt || own.verdict&wallTime != 0) {
		t.excerpt = when.Column{Times: v.Ints, Nulls: v.Nulls, Odd: own.clock.Odd, Zone: own.clock.Zone}.Excerpt()
	}
	if t.inquires {
		w.AwaitEarlier()
		t.inquire(w.Segment)
	}
	return nil
}

// miscounted reports whether the inquiry needs the cells after all.
func (t *trial) miscounted() bool { return t.countsCodes && t.shares[0].hasOtherThanCodes }

// inquire shows the cells to the column's inquiry, if they are the next.
func (t *trial) inquire(segment int) {
	c := t.of
	mu := &t.of.survey.mu
	mu.Lock()
	isOpen := c.generation == t.generation && c.inquiresInto(segment) && (!t.countsCodes || t.skimmed == c.inquiry)
	isNext := isOpen && c.advanceTo(segment)
	c.stalled = c.stalled || isOpen && !isNext
	q := c.inquiry
	row := c.nextRow
	mu.Unlock()
	if !isNext {
		return
	}
	if t.countsCodes {
		q.addCodes(t.shares[0].codeCount)
	} else {
		q.read(t.cells, row)
	}
	mu.Lock()
	defer mu.Unlock()
	if c.inquiry == q {
		c.inquiring = !q.isOver()
		c.onlyCounts = q.onlyCounts()
		c.nextSegment++
		c.nextRow += t.rows
	}
}

// end tells the column what was found. It needs the Survey's lock.
func (t *trial) end(segment int, complete bool) {
	c := t.of
	s := t.of.survey
	s.kept -= t.setAside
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
	own := &t.shares[0]
	c.progress[segment] = parsed
	c.hasOtherThanCodes = c.hasOtherThanCodes || t.miscounted()
	c.shares[0].add(own, segment<<32)
	c.hasOddTimes = c.hasOddTimes || len(own.clock.Odd) > 0
	c.misfits.put(segment, own.misfits)
	if t.excerpt != nil {
		c.excerpts[segment] = t.excerpt
	}
	if t.setAside > 0 && !s.segments[segment].unwanted && s.kept+bytesOf(t.cells) <= s.keep.Bytes {
		c.pages[segment] = t.cells
		s.kept += bytesOf(t.cells)
	}
}

// add takes what a segment's share says of the whole column. Adding offset to its
// rows and records puts them in order among those of other segments.
func (s *share) add(part *share, offset int) {
	s.verdict |= part.verdict
	s.extent.Join(part.extent)
	s.nulled |= part.nulled
	s.spelled |= part.spelled
	s.hasText = s.hasText || part.hasText
	if row := offset + part.doubtedRow; part.doubted != "" && (s.doubted == "" || row < s.doubtedRow) {
		s.doubted = part.doubted
		s.doubtedRow = row
	}
	if start := offset + part.symbolled.start; part.symbolled.symbol != "" && s.symbolled.isAfter(start) {
		s.symbolled = symbolledCell{part.symbolled.symbol, start}
	}
	s.versions.add(&part.versions, offset)
}

// makeRoom is measure for parseInOrder.
func (l *loader) makeRoom() {
	for _, room := range l.source.Room() {
		l.room += room
	}
}

// parseInOrder fills the columns on this goroutine, and reports whether it came to the
// end. It gives up once that seems a waste, because readings have been ruled out.
func (l *loader) parseInOrder() (complete bool, err error) {
	for _, c := range l.columns {
		c.begin()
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
