package when

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// jitter is how far a row may be behind the one before it and still be in
// order, as in a log that several threads write.
const jitter = int64(time.Minute)

// A Column is instants as a Reader gave them, in the order of their rows.
type Column struct {
	Times []int64
	Nulls []bool // may be nil
	Odd   []Odd  // in any order
	Zone  *time.Location
}

// An Order chooses between the two instants of each repeated time in a column.
// Its zero value is ready for the column's first rows.
type Order struct {
	trail trail
	// told has the last skipped wall time that a remark has spoken of, and the last repeated one.
	told [2]int64
}

// Settle takes the whole of a column, or all that there is so far, and corrects
// its times in place. Rows may run either way. The remark follows the column's
// name in a notice, and is "" if there is nothing to say.
func (o *Order) Settle(c Column) (remark string) {
	*o = Order{}
	return o.take(c, c.settle)
}

// Continue is Settle for rows that come after those that o has seen. As it
// cannot look ahead, it takes them to run forward.
func (o *Order) Continue(c Column) (remark string) {
	return o.take(c, func(r run) {
		times, _ := r.ascend(c.trailTo(r.cells[0].row, o.trail))
		c.set(r, times)
	})
}

// Ignore is Continue for rows that have no order, so it changes no time.
func (o *Order) Ignore(c Column) (remark string) { return o.take(c, func(run) {}) }

// take has choose set the times of each run of repeated ones, and gives the remark.
func (o *Order) take(c Column, choose func(run)) string {
	c.Odd = slices.DeleteFunc(c.Odd, func(odd Odd) bool { return c.isNull(odd.Row) })
	slices.SortFunc(c.Odd, func(a, b Odd) int { return cmp.Compare(a.Row, b.Row) })
	for rest := c.Odd; len(rest) > 0; {
		if rest[0].Skipped() {
			rest = rest[1:]
			continue
		}
		var r run
		r, rest = c.runFrom(rest)
		choose(r)
	}
	o.trail = c.trailTo(len(c.Times), o.trail)
	return o.remark(c)
}

func (c Column) isNull(row int) bool { return c.Nulls != nil && c.Nulls[row] }

// neighbour gives the nearest row with a time on one side of a row, or -1.
func (c Column) neighbour(row, side int) int {
	for row += side; row >= 0 && row < len(c.Times); row += side {
		if !c.isNull(row) {
			return row
		}
	}
	return -1
}

// A run is adjacent rows within the span that one jump back repeats.
type run struct {
	cells  []cell
	length int64 // of the jump
}

// A cell is one row of a run.
type cell struct {
	row      int
	earliest int64
	stated   bool // it had an offset, so it has no later instant
}

// runFrom gives the run that starts with odd[0], and the odd rows after it.
func (c Column) runFrom(odd []Odd) (run, []Odd) {
	first := odd[0]
	r := run{length: -first.jump}
	_, end := time.Unix(0, c.Times[first.Row]).In(c.Zone).ZoneBounds()
	from := end.UnixNano() - r.length
	to := end.UnixNano() + r.length
	for row := first.Row; row >= 0; row = c.neighbour(row, +1) {
		t := c.Times[row]
		isOdd := len(odd) > 0 && odd[0].Row == row
		if row != first.Row && (t < from || t >= to) {
			break
		}
		r.cells = append(r.cells, cell{row: row, earliest: t, stated: !isOdd})
		if isOdd {
			odd = odd[1:]
		}
	}
	return r, odd
}

// ascend gives each cell the earliest instant that keeps it in order after t,
// and reports whether every cell but the first has one.
func (r run) ascend(t trail) (times []int64, ordered bool) {
	ordered = true
	for i, c := range r.cells {
		instant := c.earliest
		later := instant + r.length
		passed := t.isPast(instant) || t.completesHour(instant, r.length)
		if passed && !c.stated && !t.isPast(later) {
			instant = later
		}
		if i > 0 && t.isPast(instant) {
			ordered = false
		}
		times = append(times, instant)
		t.add(instant, 1)
	}
	return times, ordered
}

// settle orders a run in the direction that the rows around it show. If it is
// not in order, its times stay the earlier ones.
func (c Column) settle(r run) {
	first := r.cells[0]
	last := r.cells[len(r.cells)-1]
	before := c.neighbour(first.row, -1)
	after := c.neighbour(last.row, +1)
	rise := 0 // above 0 if the rows around it ascend, and below if they descend
	if before >= 0 {
		rise += cmp.Compare(first.earliest, c.Times[before])
	}
	if after >= 0 {
		rise += cmp.Compare(c.Times[after], last.earliest)
	}
	// A row with an offset may be in the second pass, and so seem to be out of order.
	beforeIsNear := before >= 0 && c.Times[before] >= first.earliest && c.Times[before] < first.earliest+r.length
	if beforeIsNear && rise < 0 {
		rise = 0
	}
	shuffled := rise == 0 && before >= 0 && !beforeIsNear && len(r.cells) < 3
	if shuffled {
		return
	}
	if rise >= 0 {
		times, ordered := r.ascend(c.trailTo(first.row, trail{}))
		if ordered {
			c.set(r, times)
			return
		}
	}
	if rise <= 0 {
		slices.Reverse(r.cells)
		times, ordered := r.ascend(c.trailOn(last.row, +1, trail{}))
		if ordered {
			c.set(r, times)
		}
	}
}

func (c Column) set(r run, times []int64) {
	for i, cell := range r.cells {
		c.Times[cell.row] = times[i]
	}
}

// A trail is the last two different times of some rows, and how many adjacent rows have each.
type trail struct{ previous, last tie }

// A tie is adjacent rows with the same time.
type tie struct {
	time int64
	rows int
}

func (t *trail) add(instant int64, rows int) {
	if t.last.rows == 0 || t.last.time != instant {
		t.previous = t.last
		t.last = tie{time: instant}
	}
	t.last.rows += rows
}

// isPast reports whether an instant is too far before the last to be in order.
func (t trail) isPast(instant int64) bool {
	return t.last.rows > 0 && instant <= t.last.time-jitter
}

// completesHour reports whether instant already has as many rows as the time one
// jump before it. In hourly figures, that is the only sign of the second pass.
func (t trail) completesHour(instant, jump int64) bool {
	return t.last == tie{instant, t.previous.rows} && t.previous.time == instant-jump
}

// trailTo gives the trail of the rows before row, which come after earlier.
func (c Column) trailTo(row int, earlier trail) trail { return c.trailOn(row, -1, earlier) }

// trailOn gives the trail that leads to row from one side.
func (c Column) trailOn(row, side int, earlier trail) trail {
	var ties []tie // nearest first
	for row = c.neighbour(row, side); row >= 0; row = c.neighbour(row, side) {
		if len(ties) == 0 || ties[len(ties)-1].time != c.Times[row] {
			if len(ties) == 2 {
				earlier = trail{}
				break
			}
			ties = append(ties, tie{time: c.Times[row]})
		}
		ties[len(ties)-1].rows++
	}
	for _, t := range slices.Backward(ties) {
		earlier.add(t.time, t.rows)
	}
	return earlier
}

// remark speaks of the first skipped time and the first repeated one, unless it
// has spoken of their jump.
func (o *Order) remark(c Column) string {
	var parts []string
	for i, skipped := range [...]bool{true, false} {
		at := slices.IndexFunc(c.Odd, func(odd Odd) bool {
			distance := max(odd.wall-o.told[i], o.told[i]-odd.wall)
			return odd.Skipped() == skipped && distance > daySeconds*1e9
		})
		if at < 0 {
			continue
		}
		o.told[i] = c.Odd[at].wall
		parts = append(parts, "has "+c.Odd[at].Describe(c.Zone, true))
	}
	return strings.Join(parts, "; it also ")
}

// Describe gives the time and says how it is read, among rows that have an order or alone.
func (odd Odd) Describe(zone *time.Location, inOrder bool) string {
	wall := time.Unix(0, odd.wall).UTC()
	t, _ := Local(wall, zone)
	shown := wall.Format("2006-01-02 15:04:05.999999999")
	switch {
	case odd.Skipped():
		return fmt.Sprintf("%s, which the clocks skipped in %s, so it moves forward to %s", shown, zone, AppendTime(nil, t))
	case inOrder:
		return fmt.Sprintf("%s, which the clocks showed twice in %s; such a time follows the order of the rows, or else is the earlier", shown, zone)
	}
	return fmt.Sprintf("%s, which the clocks showed twice in %s, so it is read as the earlier, %s", shown, zone, AppendTime(nil, t))
}

// FindRepeated sets Odd to the rows whose times the clocks showed twice, for a
// column whose Readers are gone.
func (c *Column) FindRepeated() {
	r := Reader{Zone: c.Zone}
	for row, t := range c.Times {
		_, offset := time.Unix(0, t).In(c.Zone).Zone()
		r.Instant(row, t+int64(offset)*1e9)
	}
	c.Odd = r.Odd
}
