package when

import (
	"math"
	"slices"
	"time"
)

// An Excerpt is the few rows of part of a column that Settle would look at: those
// near a jump back, and the first and last of each stretch of others.
type Excerpt struct {
	rows  []int
	times []int64
	odd   []Odd // their Rows are indexes of times
}

// A Correction is the instant that a row has once its column is settled.
type Correction struct {
	Row  int
	Time int64
}

// HasJumps reports whether a zone's clocks were ever changed.
func HasJumps(zone *time.Location) bool {
	start, end := time.Unix(0, 0).In(zone).ZoneBounds()
	return !start.IsZero() || !end.IsZero()
}

// Excerpt gives the excerpt of c, whose Odd must be in the order of their rows.
func (c Column) Excerpt() *Excerpt {
	e := new(Excerpt)
	spans := calmSpans{zone: c.Zone}
	odd := c.Odd
	stretch := 0 // adjacent rows that are far from a jump back
	for row, t := range c.Times {
		if c.isNull(row) {
			continue
		}
		isOdd := len(odd) > 0 && odd[0].Row == row
		if isOdd {
			e.odd = append(e.odd, Odd{Row: len(e.times), wall: odd[0].wall, jump: odd[0].jump})
			odd = odd[1:]
		}
		stretch++
		if isOdd || !spans.has(t/1e9) {
			stretch = 0
		}
		if stretch > 2 {
			e.rows = e.rows[:len(e.rows)-1]
			e.times = e.times[:len(e.times)-1]
		}
		e.rows = append(e.rows, row)
		e.times = append(e.times, t)
	}
	return e
}

// SettleExcerpts is Order.Settle for the column whose parts have these excerpts. That
// of a part with no times may be nil. It gives the corrections to each part.
func SettleExcerpts(parts []*Excerpt, zone *time.Location) (corrections [][]Correction, remark string) {
	c := Column{Zone: zone}
	for _, e := range parts {
		if e == nil {
			continue
		}
		for _, odd := range e.odd {
			odd.Row += len(c.Times)
			c.Odd = append(c.Odd, odd)
		}
		c.Times = append(c.Times, e.times...)
	}
	remark = new(Order).Settle(c)
	corrections = make([][]Correction, len(parts))
	settled := c.Times
	for part, e := range parts {
		if e == nil {
			continue
		}
		for i, t := range e.times {
			if settled[i] != t {
				corrections[part] = append(corrections[part], Correction{e.rows[i], settled[i]})
			}
		}
		settled = settled[len(e.times):]
	}
	return corrections, remark
}

// calmSpans remembers the spans of Unix seconds that are more than two jumps' lengths
// from a jump back.
type calmSpans struct {
	zone  *time.Location
	known []span
	last  span
}

type span struct{ from, to int64 }

func (s span) has(second int64) bool { return s.from <= second && second < s.to }

func (c *calmSpans) has(second int64) bool {
	if c.last.has(second) {
		return true
	}
	if i := slices.IndexFunc(c.known, func(s span) bool { return s.has(second) }); i >= 0 {
		c.last = c.known[i]
		return true
	}
	calm := span{math.MinInt64, math.MaxInt64}
	start, end := time.Unix(second, 0).In(c.zone).ZoneBounds()
	if !start.IsZero() {
		calm.from = start.Unix() + c.margin(start.Unix())
	}
	if !end.IsZero() {
		calm.to = end.Unix() - c.margin(end.Unix())
	}
	if !calm.has(second) {
		return false
	}
	c.known = append(c.known, calm)
	c.last = calm
	return true
}

func (c *calmSpans) margin(change int64) int64 {
	back := offsetAt(change-1, c.zone) - offsetAt(change, c.zone)
	if back <= 0 {
		return 0
	}
	return 2*back + 2 // with room for the rounding of nanoseconds
}
