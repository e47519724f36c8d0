package column

// A coder gives codes to the text of a segmented store. It is guarded by the store's lock.
//
// Segments share a lexicon for as long as it is small and its strings repeat, so that
// what readers work out for a code stays good. Otherwise each has its own.
type coder struct {
	current *lexicon // for new segments
	// unshared counts the latest lexicons in a row whose strings hardly repeated.
	unshared int

	// recoded has, for each code of the lineage source, one more than its code in
	// the lexicon target, or 0 if it has not been met.
	source  *lineage
	target  *lexicon
	recoded []uint32
}

// lexiconFor gives the lexicon for a new segment.
func (c *coder) lexiconFor(h *History) *lexicon {
	if c.current == nil {
		c.current = newLexicon(NewDictBuilder())
	}
	const bytesPerRow = 64
	old := c.current
	dict := old.dict.Load()
	isLarge := dict.Size()+8*dict.Len() > bytesPerRow*h.SegmentRows()
	isUnique := old.rows >= h.SegmentRows()/2 && dict.Len() > old.rows-old.rows/8
	if isLarge || isUnique || !old.builder.Shares() {
		c.replace(h, isUnique)
	}
	c.current.writers++
	c.current.users++
	return c.current
}

// replace starts a new lexicon. After one of unique strings, only every few look for repeats.
func (c *coder) replace(h *History, wasUnique bool) {
	const retryEvery = 8
	old := c.current
	builder := NewDictBuilder()
	c.unshared++
	if !wasUnique {
		c.unshared = 0
	}
	if c.unshared%retryEvery != 0 {
		builder.expectUnique(h.SegmentRows(), old.dict.Load().Size())
	}
	c.current = newLexicon(builder)
	old.finishWriter(h)
	old.finishUser(h)
}

// put writes the codes of a stretch of src.
func (c *coder) put(s *Scratch, h *History, at stretch[uint32], src *Vector) error {
	if at.segment.text == nil {
		at.segment.text = c.lexiconFor(h)
	}
	l := at.segment.text
	defer l.publish()
	l.rows += at.slots.N
	recoded := c.recoding(src, l, h.SegmentRows())
	cell := func(i int) *uint32 { return &at.cells[at.slots.At(i-at.from)-at.base] }
	var rows [DictBatch]int
	var texts [DictBatch]string
	var codes [DictBatch]uint32
	for i := at.from; i < at.to; {
		batch := DictBatch
		if !l.builder.Shares() { // only recoded can then tell that a string repeats
			batch = 1
		}
		n := 0
		for ; i < at.to && n < batch; i++ {
			switch {
			case src.IsNull(i):
				*cell(i) = 0
			case recoded != nil && recoded[src.Codes[i]] > 0:
				*cell(i) = recoded[src.Codes[i]] - 1
			default:
				rows[n] = i
				texts[n] = src.Str(i)
				n++
			}
		}
		if err := l.builder.codesWithin(s, texts[:n], codes[:n]); err != nil {
			return err
		}
		for k, row := range rows[:n] {
			*cell(row) = codes[k]
			if recoded != nil {
				recoded[src.Codes[row]] = codes[k] + 1
			}
		}
	}
	return nil
}

// codesWithin is Codes, but refuses text that the memory limit of s has no room for.
func (b *DictBuilder) codesWithin(s *Scratch, texts []string, codes []uint32) error {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if len(texts) == DictBatch && !b.mayOutgrow(size) {
		b.Codes(texts, codes)
		return nil
	}
	for i, text := range texts {
		if b.mayOutgrow(len(text)) {
			if err := b.makeRoom(s, text); err != nil {
				return err
			}
		}
		codes[i] = b.Code(text)
	}
	return nil
}

// recoding gives the table from the codes of src to those of l, or nil if it would not
// pay: a large dictionary gets one only when it comes twice in a row.
func (c *coder) recoding(src *Vector, l *lexicon, segmentRows int) []uint32 {
	if src.Dict == nil || src.Dict.Len() > max(src.N/2, 4*segmentRows) {
		return nil
	}
	if src.Dict.lineage != c.source || l != c.target {
		c.source = src.Dict.lineage
		c.target = l
		c.recoded = c.recoded[:0]
		if src.Dict.Len() > src.N/2 {
			return nil
		}
	}
	if more := src.Dict.Len() - len(c.recoded); more > 0 {
		c.recoded = append(c.recoded, make([]uint32, more)...)
	}
	return c.recoded
}
