package when

import (
	"math"
	"time"
)

// A wall time is what a zone's clocks show, held as if it were in UTC. This file
// and order.go have the one rule that makes it an instant:
//
//   - One that the clocks skipped moves forward by the length of the gap.
//   - One that they showed twice follows the order of the rows, or else is the earlier.
//
// time.Date and time.ParseInLocation promise neither.

const daySeconds = 24 * 60 * 60

// offsetAt gives the seconds by which zone is ahead of UTC at a Unix second.
func offsetAt(second int64, zone *time.Location) int64 {
	_, offset := time.Unix(second, 0).In(zone).Zone()
	return int64(offset)
}

// offsetFor gives the offset of a wall second, and by how many seconds the
// clocks jumped there: forward if they skipped it, back if they showed it twice.
func offsetFor(wall int64, zone *time.Location) (offset, jump int64) {
	before := offsetAt(wall-daySeconds, zone)
	after := offsetAt(wall+daySeconds, zone)
	if before == after {
		return before, 0
	}
	shownBefore := offsetAt(wall-before, zone) == before
	shownAfter := offsetAt(wall-after, zone) == after
	switch {
	case shownBefore == shownAfter:
		return before, after - before
	case shownAfter:
		return after, 0
	}
	return before, 0
}

// Local gives the instant of a wall time that stands alone, and whether the
// clocks showed it just once.
func Local(wall time.Time, zone *time.Location) (t time.Time, once bool) {
	offset, jump := offsetFor(wall.Unix(), zone)
	return wall.Add(-time.Duration(offset) * time.Second).In(zone), jump == 0
}

// An Odd is a row whose wall time the clocks skipped or showed twice.
type Odd struct {
	Row  int
	wall int64
	jump int64 // in nanoseconds; positive if the time was skipped
}

// Skipped reports whether the clocks never showed the time.
func (odd Odd) Skipped() bool { return odd.jump > 0 }

// A Reader turns wall times of one column into instants, in any order of rows.
// It is for one goroutine.
type Reader struct {
	Zone *time.Location
	// Odd are the rows that an Order must still see.
	Odd []Odd

	// The wall seconds [from, to) are far from any jump, and have this offset.
	from, to, offset int64
}

// Instant gives the instant of a wall time in nanoseconds, the earlier if there
// are two, and whether it is in range.
func (r *Reader) Instant(row int, wall int64) (nanos int64, ok bool) {
	second := wall / 1e9
	if wall%1e9 < 0 {
		second--
	}
	if second < r.from || second >= r.to {
		r.move(row, wall, second)
	}
	nanos = wall - r.offset*1e9
	return nanos, (nanos < wall) == (r.offset > 0)
}

// move finds the offset of a wall time outside the span that r remembers.
func (r *Reader) move(row int, wall, second int64) {
	const margin = 2 * daySeconds
	t := time.Unix(second, 0).In(r.Zone)
	start, end := t.ZoneBounds()
	r.from = math.MinInt64
	r.to = math.MaxInt64
	if !start.IsZero() {
		r.from = start.Unix() + margin
	}
	if !end.IsZero() {
		r.to = end.Unix() - margin
	}
	if r.from <= second && second < r.to {
		r.offset = offsetAt(second, r.Zone)
		return
	}
	r.from = 0
	r.to = 0
	var jump int64
	r.offset, jump = offsetFor(second, r.Zone)
	if jump != 0 {
		r.Odd = append(r.Odd, Odd{Row: row, wall: wall, jump: jump * 1e9})
	}
}

// Read is Instant for what a Layout or ParseISO gave.
func (r *Reader) Read(row int, t Parsed) (int64, error) {
	nanos, err := Nanos(t.Time)
	if err != nil || !t.Wall {
		return nanos, err
	}
	nanos, ok := r.Instant(row, nanos)
	if !ok {
		return 0, outOfRange(t.Time)
	}
	return nanos, nil
}
