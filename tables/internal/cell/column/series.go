package column

import (
	"errors"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/compute/kernel"
)

// A series is the segments of one store or index. The methods that do not lock mu need it held.
type series[T any] struct {
	holding *Holding // nil in a snapshot
	shift   int

	mu       sync.RWMutex
	segments []segment[T]
}

// A segment is a fixed number of adjacent slots. The zero value is freed, or not yet written.
type segment[T any] struct {
	values  *block[T]    // nil if every cell is null
	nulls   *block[bool] // nil if none is, or all are
	text    *lexicon     // for values that are codes
	kept    []uint16     // if it is thinned, the offsets of the cells that its blocks still have
	end     int32        // one more than the highest cell written
	written int32
	sealed  bool // it is full, and its blocks are in the History
}

func newSeries[T any](h *Holding) *series[T] {
	c := &series[T]{holding: h, shift: h.history.shift}
	h.add(c)
	return c
}

func (c *series[T]) size() int { return 1 << c.shift }

// run gives the segment of the slot at position from, and where the slots leave that segment.
func (c *series[T]) run(rows Rows, from int) (k, to int) {
	shift := uint(c.shift) & 31
	if rows.List == nil {
		k = (rows.Start + from) >> shift
		return k, min(rows.N, (k+1)<<shift-rows.Start)
	}
	first := rows.List[from] >> shift
	for to = from + 1; to < len(rows.List) && rows.List[to]>>shift == first; {
		to++
	}
	return int(first), to
}

// holds reports whether segment k has been written, and not freed.
func (c *series[T]) holds(k int) bool { return k < len(c.segments) && c.segments[k].end > 0 }

// read gives the cells at rows, of which there must be some. A range of one resident
// segment is shared, and other values are put in what room gives.
func (c *series[T]) read(s *Scratch, rows Rows, room func(*Scratch, int) []T) (values []T, nulls []bool, err error) {
	values, nulls = c.share(rows)
	if values != nil {
		return values, nulls, nil
	}
	values = room(s, rows.N)
	for from := 0; from < rows.N; {
		k, to := c.run(rows, from)
		if !c.holds(k) {
			return nil, nil, ErrFreed
		}
		seg := &c.segments[k]
		some := rows.Slice(from, to)
		base := k << c.shift
		if seg.kept != nil {
			some, err = places(s, seg.kept, some, base)
			if err != nil {
				return nil, nil, err
			}
			base = 0
		}
		hasNulls := seg.values == nil || seg.nulls != nil
		if hasNulls && nulls == nil {
			nulls = s.Bools(rows.N)
			clear(nulls)
		}
		if seg.values == nil {
			clear(values[from:to])
			kernel.Fill(nulls[from:to], true)
		} else {
			err = seg.values.read(values[from:to], some, base)
		}
		if seg.nulls != nil && err == nil {
			err = seg.nulls.read(nulls[from:to], some, base)
		}
		if err != nil {
			return nil, nil, err
		}
		from = to
	}
	return values, nulls, nil
}

// lockAndRead is read for a caller that does not hold the lock.
func (c *series[T]) lockAndRead(s *Scratch, rows Rows, room func(*Scratch, int) []T) (values []T, nulls []bool, err error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.read(s, rows, room)
}

// share gives nil unless rows are a range of one resident segment.
func (c *series[T]) share(rows Rows) (values []T, nulls []bool) {
	k := rows.Start >> c.shift
	from := rows.Start - k<<c.shift
	if rows.List != nil || from+rows.N > c.size() || !c.holds(k) {
		return nil, nil
	}
	seg := &c.segments[k]
	if seg.values == nil || seg.kept != nil {
		return nil, nil
	}
	if seg.nulls != nil {
		nulls = seg.nulls.shared(from, from+rows.N)
		if nulls == nil {
			return nil, nil
		}
	}
	return seg.values.shared(from, from+rows.N), nulls
}

// A stretch is the part of a write that falls in one segment.
type stretch[T any] struct {
	segment  *segment[T]
	cells    []T  // the segment's
	base     int  // the slot of cells[0]
	slots    Rows // that are to be written
	from, to int  // their positions in the write
}

// write calls put for each stretch of slots, and then moves old segments if it has filled one.
func (c *series[T]) write(slots Rows, nulls []bool, put func(stretch[T]) error) error {
	filled, err := c.lockAndWrite(slots, nulls, put)
	if err != nil {
		return c.holding.fail(err)
	}
	if filled {
		return c.holding.makeRoom()
	}
	return nil
}

// writeValues is write for values that are stored as they are.
func (c *series[T]) writeValues(slots Rows, values []T, nulls []bool) error {
	return c.write(slots, nulls, func(at stretch[T]) error {
		copyTo(at.cells, at.slots, at.base, values[at.from:at.to])
		return nil
	})
}

func (c *series[T]) lockAndWrite(slots Rows, nulls []bool, put func(stretch[T]) error) (filled bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for from := 0; from < slots.N; {
		k, to := c.run(slots, from)
		at := stretch[T]{base: k << c.shift, slots: slots.Slice(from, to), from: from, to: to}
		at.segment, err = c.open(k)
		if err != nil {
			return false, err
		}
		seg := at.segment
		seg.end = max(seg.end, int32(at.slots.End()-at.base))
		at.cells = seg.values.room(int(seg.end), c.size())
		if err := put(at); err != nil {
			return false, err
		}
		c.writeNulls(at, part(nulls, from, to))
		seg.written = min(seg.written+int32(at.slots.N), int32(c.size()))
		if int(seg.written) == c.size() && int(seg.end) == c.size() {
			c.seal(seg)
			filled = true
		}
		from = to
	}
	return filled, nil
}

func (c *series[T]) writeNulls(at stretch[T], nulls []bool) {
	seg := at.segment
	if seg.nulls == nil && !kernel.Any(nulls) {
		return
	}
	if seg.nulls == nil {
		seg.nulls = newBlock(make([]bool, len(at.cells)))
	}
	marks := seg.nulls.room(len(at.cells), c.size())
	if nulls != nil {
		copyTo(marks, at.slots, at.base, nulls)
		return
	}
	for i := range at.slots.N {
		marks[at.slots.At(i)-at.base] = false
	}
}

// reach makes the list long enough to have segment k, and gives that.
func (c *series[T]) reach(k int) *segment[T] {
	if k >= len(c.segments) {
		c.segments = append(c.segments, make([]segment[T], k+1-len(c.segments))...)
	}
	return &c.segments[k]
}

// open gives segment k, ready to be written. Only the first starts small, as most tables are.
func (c *series[T]) open(k int) (*segment[T], error) {
	seg := c.reach(k)
	switch {
	case seg.sealed:
		return seg, c.reopen(k)
	case seg.values == nil && k == 0:
		seg.values = newBlock[T](nil)
	case seg.values == nil:
		seg.values = newBlock(make([]T, c.size()))
	}
	return seg, nil
}

// reopen puts a copy in the place of a full segment, for a step that revises what it wrote.
func (c *series[T]) reopen(k int) error {
	seg := &c.segments[k]
	if seg.text != nil {
		return errors.New("internal error: text was written twice to one slot")
	}
	values, nulls, err := c.read(nil, Range(k<<c.shift, (k+1)<<c.shift), newCells[T])
	if err != nil {
		return err
	}
	copied := segment[T]{values: newBlock(slices.Clone(values)), end: seg.end, written: seg.written}
	if nulls != nil {
		copied.nulls = newBlock(slices.Clone(nulls))
	}
	c.drop(seg)
	*seg = copied
	return nil
}

func newCells[T any](_ *Scratch, n int) []T { return make([]T, n) }

func (c *series[T]) nullSegment() segment[T] {
	return segment[T]{end: int32(c.size()), written: int32(c.size()), sealed: true}
}

// seal hands a full segment to the History. One of only nulls gives up its memory instead.
func (c *series[T]) seal(seg *segment[T]) {
	if seg.nulls != nil && !slices.Contains(*seg.nulls.cells.Load(), false) {
		empty := c.nullSegment()
		empty.kept = seg.kept
		c.drop(seg)
		*seg = empty
		return
	}
	history := c.holding.history
	seg.sealed = true
	seg.values.seal(history)
	if seg.nulls != nil {
		seg.nulls.seal(history)
	}
	if seg.text != nil {
		seg.text.finishWriter(history)
	}
}

// setNull makes every cell of segment k null, in no memory.
func (c *series[T]) setNull(k int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	seg := c.reach(k)
	c.drop(seg)
	*seg = c.nullSegment()
}

// drop empties a segment. The collector frees its memory and its space on disk.
func (c *series[T]) drop(seg *segment[T]) {
	history := c.holding.history
	if seg.values != nil {
		history.dismiss(seg.values.ticket)
	}
	if seg.nulls != nil {
		history.dismiss(seg.nulls.ticket)
	}
	if seg.text != nil && !seg.sealed {
		seg.text.finishWriter(history)
	}
	if seg.text != nil {
		seg.text.finishUser(history)
	}
	*seg = segment[T]{}
}

func (c *series[T]) free(dead func(segment int) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for k := range c.segments {
		if seg := &c.segments[k]; seg.sealed && dead(k) {
			c.drop(seg)
		}
	}
}

func (c *series[T]) portions(visit func(*portion)) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	seen := map[*lexicon]bool{nil: true}
	for i := range c.segments {
		seg := &c.segments[i]
		if seg.values != nil {
			visit(&seg.values.portion)
		}
		if seg.nulls != nil {
			visit(&seg.nulls.portion)
		}
		if !seen[seg.text] {
			seen[seg.text] = true
			visit(&seg.text.portion)
		}
	}
}

// snapshot gives a series, not to be written, that shares the segments in which rows lie.
func (c *series[T]) snapshot(rows Rows) *series[T] {
	if c == nil {
		return nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	taken := &series[T]{shift: c.shift}
	for from := 0; from < rows.N; {
		k, to := c.run(rows, from)
		if c.holds(k) {
			*taken.reach(k) = c.segments[k]
		}
		from = to
	}
	return taken
}
