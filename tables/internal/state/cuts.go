package state

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
)

// A cut is how far the steps and sinks had got between two cycles. Its counts are of this run.
// The first cut is the start of the run, and is empty.
type cut struct {
	number int                 // counts the cuts taken
	steps  map[string]stepMark // by key
	sinks  map[*Sink]int64     // rows seen
}

// A stepMark is how far one step had got at a cut.
type stepMark struct {
	Progress       // zero unless the step has a Keeper
	rows     int64 // that it had given
}

// raisesFrom gives the raises from an input row on, and then the latest watermark. It numbers
// their rows for a restart, which leaves out the first so many.
func (m stepMark) raisesFrom(row, leftOut int64) (raises []Raise) {
	byRow := func(r Raise, row int64) int { return cmp.Compare(r.Row, row) }
	first, _ := slices.BinarySearchFunc(m.Raises, row, byRow)
	for _, r := range m.Raises[first:] {
		raises = append(raises, Raise{Row: r.Row - leftOut, Mark: r.Mark})
	}
	if n := len(raises); n > 0 && raises[n-1].Mark >= m.Mark {
		return raises
	}
	return append(raises, Raise{Row: m.Taken - leftOut, Mark: m.Mark})
}

// takeCut notes how far the sinks that are still live have got, and the steps behind them.
func takeCut(sinks []*Sink) *cut {
	c := &cut{steps: map[string]stepMark{}, sinks: map[*Sink]int64{}}
	for _, sink := range sinks {
		if !sink.live() {
			continue
		}
		c.sinks[sink] = sink.seen
		for _, s := range sink.steps {
			var m stepMark
			if s.Keeper != nil {
				m.Progress = s.Keeper.Progress()
			}
			if s.Rows != nil {
				m.rows = s.Rows()
			}
			c.steps[s.Key] = m
		}
	}
	return c
}

// equal reports whether nothing moved between two cuts.
func (c *cut) equal(other *cut) bool {
	return maps.Equal(c.sinks, other.sinks) && maps.EqualFunc(c.steps, other.steps, stepMark.equal)
}

func (m stepMark) equal(other stepMark) bool {
	sameInput := m.Taken == other.Taken && m.Oldest == other.Oldest
	return sameInput && m.rows == other.rows && bytes.Equal(m.State, other.State)
}
