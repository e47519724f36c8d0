package window

import (
	"cmp"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A recomputation works out again those results of one call that edits can reach.
type recomputation struct {
	*bound
	draft   *draft
	call    int
	scratch *column.Scratch // reset for each piece

	group *sequence // in hand
}

// blank gives null to the added rows whose time is null.
func (r *recomputation) blank(added *side) error {
	for i, null := range added.times.Nulls {
		if null {
			r.scratch.Reset()
			none := r.scratch.AllNull(r.result.Type, 1)
			if _, err := r.draft.offer(r.scratch, r.call, []string{added.Key(i)}, added.Slots.Slice(i, i+1), &none); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *recomputation) all(edits []edit, clock int) error {
	edits, err := r.relevant(edits)
	if err != nil {
		return err
	}
	for own := range byGroup(edits) {
		g := r.draft.groups[own[0].group]
		r.group = &g.sequences[clock]
		switch r.reach {
		case running:
			err = r.running(r.asTaken(own))
		case timed:
			err = r.timed(own)
		case ranked:
			err = r.ranked(own, g.ranking(r.call))
		case rolling:
			err = r.rolling(own, &g.tails[r.call])
		case shifted:
			err = r.shifted(own)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// relevant leaves out the rows that changed in place but kept their arguments.
func (r *recomputation) relevant(edits []edit) ([]edit, error) {
	var was, now []int32
	for _, e := range edits {
		if e.stayed() {
			was = append(was, e.was)
			now = append(now, e.now)
		}
	}
	if len(was) == 0 {
		return edits, nil
	}
	s := r.scratch.Apart()
	differs := make([]bool, len(was))
	for _, argument := range []column.Column{r.values, r.others} {
		if argument == nil {
			continue
		}
		before, err := read(s, r.draft.step.In(0), argument, column.List(was))
		if err != nil {
			return nil, err
		}
		after, err := read(s, r.draft.step.In(0), argument, column.List(now))
		if err != nil {
			return nil, err
		}
		for i := range differs {
			differs[i] = differs[i] || !column.Same(&before, i, &after, i)
		}
	}
	kept := make([]edit, 0, len(edits))
	i := -1
	for _, e := range edits {
		if e.stayed() {
			i++
			if !differs[i] {
				continue
			}
		}
		kept = append(kept, e)
	}
	return kept, nil
}

// asTaken gives edits in the order in which the kernel takes rows, with their
// positions in that order: from the end, if the function looks ahead.
func (r *recomputation) asTaken(edits []edit) []edit {
	if !r.ahead {
		return edits
	}
	mirrored := make([]edit, 0, len(edits))
	for _, e := range slices.Backward(edits) {
		e.at = r.group.Len() - e.at
		if !e.left() {
			e.at--
		}
		mirrored = append(mirrored, e)
	}
	return mirrored
}

// taken gives the keys and slots of a piece, in the order in which the kernel takes rows.
func (r *recomputation) taken(piece stretch) ([]string, column.Rows) {
	if !r.ahead {
		return r.group.rows(r.scratch, piece)
	}
	n := r.group.Len()
	keys, slots := r.group.rows(r.scratch, stretch{n - piece.to, n - piece.from})
	slices.Reverse(keys)
	slices.Reverse(slots.List)
	return keys, slots
}

// running goes on from each edit, in ever longer pieces, until a row that was
// already in the group has the result that it had.
func (r *recomputation) running(edits []edit) error {
	for len(edits) > 0 && edits[0].at < r.group.Len() {
		k := r.kernel()
		at := edits[0].at
		if at > 0 {
			r.scratch.Reset()
			before, _ := r.taken(stretch{at - 1, at})
			seed := chunk{scratch: r.scratch, groups: []int32{0}, limit: 1, values: r.draft.shown(r.call, before[0]), warming: true}
			if _, err := k.run(&seed); err != nil {
				return err
			}
		}
		for size, settled := 2, false; !settled; size = min(2*size, r.draft.step.ChunkRows) {
			piece := stretch{at, min(at+size, r.group.Len())}
			unchanged, err := r.run(k, piece, false)
			if err != nil {
				return err
			}
			for at = piece.to; len(edits) > 0 && edits[0].at < at; edits = edits[1:] {
				lastIsNew := edits[0].at == at-1 && edits[0].joined()
				unchanged = unchanged && !lastIsNew
			}
			settled = unchanged || at == r.group.Len()
		}
	}
	return nil
}

// rolling revises the windows that hold an edit, or held it. The kernel that
// reaches the end is kept, so that appends need not go over a window again.
func (r *recomputation) rolling(edits []edit, tail *kernel) error {
	for len(edits) > 0 {
		part := stretch{edits[0].at, edits[0].at}
		appends := true
		for ; len(edits) > 0 && edits[0].at <= part.to; edits = edits[1:] {
			part.to = r.reached(&edits[0], part.to)
			appends = appends && edits[0].appended
		}
		k := *tail
		atEnd := part.to == r.group.Len()
		if atEnd {
			*tail = nil
		}
		if part.from == part.to {
			continue
		}
		if !appends || k == nil {
			k = r.kernel()
			if err := r.runAll(k, stretch{r.windowStart(part.from), part.from}, true); err != nil {
				return err
			}
		}
		if err := r.runAll(k, part, false); err != nil {
			return err
		}
		if atEnd {
			*tail = k
		}
	}
	return nil
}

// reached gives the end of the rows whose windows e is in, or least if that is
// more. A new row's successor always counts, so that its time is checked.
func (r *recomputation) reached(e *edit, least int) int {
	n := r.group.Len()
	switch {
	case r.times == nil && e.left():
		return max(least, min(n, e.at+r.rows-1))
	case r.times == nil:
		return max(least, min(n, e.at+r.rows))
	case e.appended:
		return n
	case e.joined():
		least = max(least, min(n, e.at+2))
	}
	return least + gallop(n-least, func(i int) bool { return !within(e.time, r.group.timeAt(least+i), r.span) })
}

// windowStart gives the start of the window that ends at a position. By time it
// takes in the row before at least, so that the order is checked.
func (r *recomputation) windowStart(at int) int {
	if r.times == nil || at == 0 {
		return max(0, at-max(0, r.rows-1))
	}
	now := r.group.timeAt(at)
	return at - max(1, gallop(at, func(i int) bool { return !within(r.group.timeAt(at-1-i), now, r.span) }))
}

func (r *recomputation) runAll(k kernel, part stretch, warming bool) error {
	for from := part.from; from < part.to; from += r.draft.step.ChunkRows {
		if _, err := r.run(k, stretch{from, min(from+r.draft.step.ChunkRows, part.to)}, warming); err != nil {
			return err
		}
	}
	return nil
}

// run gives a piece to a kernel. Unless warming, it offers the results, and
// reports whether the last is unchanged.
func (r *recomputation) run(k kernel, piece stretch, warming bool) (bool, error) {
	r.scratch.Reset()
	keys, slots := r.taken(piece)
	c, err := r.load(r.scratch, r.draft.step.In(0), slots)
	if err != nil {
		return false, err
	}
	c.groups = r.scratch.Slots(slots.N)
	c.limit = 1
	c.warming = warming
	clear(c.groups)
	results, err := k.run(&c)
	if err != nil {
		return false, r.draft.explain(err, r.draft.step.In(0), r.bound, slots)
	}
	if warming {
		return false, r.scratch.Ctx.Err()
	}
	unchanged, err := r.draft.offer(r.scratch, r.call, keys, slots, &results)
	return unchanged, cmp.Or(err, r.scratch.Ctx.Err())
}
