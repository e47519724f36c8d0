package state

import "slices"

// A schedule says from which cut each step would go on after a restart. It knows a cut by its index.
type schedule struct {
	cuts []*cut
	// needed has the earliest cut from which each step's rows are wanted.
	needed map[string]int
	done   map[demand]bool // those that require has dealt with
}

// A demand is for the rows that a step gave after a cut. If held is set, it is also for those that the step held then.
type demand struct {
	key  string
	at   int
	held bool
}

func newSchedule(cuts []*cut) *schedule {
	return &schedule{cuts: cuts, needed: map[string]int{}, done: map[demand]bool{}}
}

// require records a demand on s, and passes to its inputs the demands that follow from that.
func (p *schedule) require(s *Step, at int, held bool) {
	d := demand{key: s.Key, at: at, held: held}
	if s.isStatic() || p.done[d] {
		return
	}
	p.done[d] = true
	switch {
	case held && s.Grows:
		at = 0
	case held && s.Source != nil:
		at = p.beforeOldest(s, at)
	}
	if earlier, known := p.needed[s.Key]; !known || at < earlier {
		p.needed[s.Key] = at
	}
	for i, in := range s.Inputs {
		switch s.Need {
		case Later:
			p.require(in, at, held || i > 0)
		case LaterOfEach:
			p.require(in, at, held)
		case Open:
			p.require(in, p.beforeOldest(s, at), false)
		case All:
			p.require(in, at, true)
		}
	}
}

// beforeOldest takes the oldest input row that s needed at a cut, and gives the last cut before that row came.
func (p *schedule) beforeOldest(s *Step, at int) int {
	oldest := p.cuts[at].steps[s.Key].Oldest
	for p.cuts[at].steps[s.Key].Taken > oldest {
		at--
	}
	return at
}

// latest gives how far s had got at the last cut that has it.
func (p *schedule) latest(s *Step) stepMark {
	for _, c := range slices.Backward(p.cuts) {
		if m, has := c.steps[s.Key]; has {
			return m
		}
	}
	return stepMark{}
}

// start gives the cut after which s would give its rows again. It is earlier than
// was needed if s shares an input with a step that needs more.
func (p *schedule) start(s *Step) int {
	switch {
	case s.Keeper != nil:
		return p.needed[s.Key]
	case s.isStatic() || s.Need == All:
		return 0
	}
	at := p.start(s.Inputs[0])
	if s.Need == LaterOfEach {
		for _, in := range s.Inputs[1:] {
			at = min(at, p.start(in))
		}
	}
	return at
}

// thinned gives the cuts that are worth keeping: the first, the last, those in use, and
// some of the rest. With fewer, a restart only reads a little more.
func (p *schedule) thinned(inUse map[*cut]bool) []*cut {
	const mostCuts = 256
	for _, at := range p.needed {
		inUse[p.cuts[at]] = true
	}
	earliest := len(p.cuts) - 1 // of those in use, apart from the first
	for i, c := range slices.Backward(p.cuts) {
		if inUse[c] && i > 0 {
			earliest = i
		}
	}
	startInUse := inUse[p.cuts[0]]
	kept := slices.Clone(p.cuts)
	if !startInUse && earliest > 1 {
		kept = slices.Delete(kept, 1, earliest)
	}
	if len(kept) <= mostCuts {
		return kept
	}
	return withoutOne(kept, inUse)
}

// withoutOne removes the cut that leaves the least gap for its age. It keeps the
// first, the last and those in use.
func withoutOne(cuts []*cut, inUse map[*cut]bool) []*cut {
	last := cuts[len(cuts)-1].number
	relativeGap := func(i int) float64 {
		gap := cuts[i+1].number - cuts[i-1].number
		age := last - cuts[i].number
		return float64(gap) / float64(age)
	}
	spare := -1
	for i := 1; i < len(cuts)-1; i++ {
		if inUse[cuts[i]] {
			continue
		}
		if spare < 0 || relativeGap(i) < relativeGap(spare) {
			spare = i
		}
	}
	if spare < 0 {
		return cuts
	}
	return slices.Delete(cuts, spare, spare+1)
}
