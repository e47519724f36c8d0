package column

import "slices"

// Keep frees all but some slots of a full segment, in every column. The slots must ascend,
// and be among those of any earlier call. They should be few, as their cells are copied.
func (h *Holding) Keep(segment int, slots []int32) {
	if len(slots) == 0 {
		h.Free(func(k int) bool { return k == segment })
		return
	}
	if h == nil {
		return
	}
	kept := make([]uint16, len(slots))
	for i, slot := range slots {
		kept[i] = uint16(int(slot) - segment<<h.history.shift)
	}
	for _, c := range h.all() {
		if err := c.thin(segment, slots, kept); err != nil {
			_ = h.fail(err) // the table's next step reports it
		}
	}
}

// thin replaces segment k with one that has only these slots. Kept has their offsets in it.
func (c *series[T]) thin(k int, slots []int32, kept []uint16) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.holds(k) {
		return nil
	}
	seg := &c.segments[k]
	if !seg.sealed || seg.values == nil || slices.Equal(seg.kept, kept) {
		return nil
	}
	values, nulls, err := c.read(nil, List(slots), newCells[T])
	if err != nil {
		return err
	}
	thinned := segment[T]{values: newBlock(values), kept: kept, end: seg.end, written: seg.written}
	if slices.Contains(nulls, true) {
		thinned.nulls = newBlock(nulls)
	}
	if seg.text != nil {
		thinned.text, err = seg.text.excerpt(any(values).([]uint32))
		if err != nil {
			return err
		}
	}
	c.drop(seg)
	*seg = thinned
	c.seal(seg)
	return nil
}

// excerpt gives a lexicon, for one segment, of only the strings of codes, which it changes to suit.
func (l *lexicon) excerpt(codes []uint32) (*lexicon, error) {
	strs := make([]string, len(codes))
	if err := l.read(strs, codes); err != nil {
		return nil, err
	}
	builder := NewDictBuilder()
	builder.Codes(strs, codes)
	return newLexicon(builder), nil
}

// places gives where a thinned segment has the cells of rows, less base.
func places(s *Scratch, kept []uint16, rows Rows, base int) (Rows, error) {
	found := s.Slots(rows.N)
	next := 0
	for i := range found {
		offset := uint16(rows.At(i) - base)
		if next == len(kept) || kept[next] != offset {
			var isKept bool
			next, isKept = slices.BinarySearch(kept, offset)
			if !isKept {
				return Rows{}, ErrFreed
			}
		}
		found[i] = int32(next)
		next++
	}
	return List(found), nil
}
