package when

import (
	"cmp"
	"slices"
	"time"
)

// HasOdd reports whether the clocks skipped, or showed twice, any wall time from
// least to most that is a multiple of unit.
func HasOdd(zone *time.Location, least, most int64, unit time.Duration) bool {
	first := least/1e9 - 1
	last := most/1e9 + 1
	step := max(int64(unit/time.Second), 1)
	for second := first - 2*daySeconds; ; {
		_, end := time.Unix(second, 0).In(zone).ZoneBounds()
		if end.IsZero() || end.Unix() > last+2*daySeconds {
			return false
		}
		if end.Unix() <= second { // as on the last day of a leap year that only a rule covers
			second += daySeconds
			continue
		}
		second = end.Unix()
		before := offsetAt(second-1, zone)
		after := offsetAt(second, zone)
		from := max(second+min(before, after), first)
		to := min(second+max(before, after), last+1)
		multiple := from + (step-from%step)%step
		if multiple < to {
			return true
		}
	}
}

// A Digest is Order.Settle for a column that is seen a part at a time. It keeps
// only the rows whose times the clocks showed twice, and the few around them.
type Digest struct {
	kept   Column
	places []Move // of each odd row that is kept
	// recent are the last ties that were not kept.
	recent []tie
	// tiesToKeep is how many more ties must be kept after the last odd row.
	tiesToKeep int
	hasSkipped bool
}

// digestTies is how many different times on each side of a run an Order looks at.
const digestTies = 3

// A Move gives a row of a part its later instant.
type Move struct {
	part, row int
	time      int64
}

// Moves are in the order of their rows.
type Moves []Move

// Apply corrects the times of a part.
func (m Moves) Apply(part int, times []int64) {
	first, _ := slices.BinarySearchFunc(m, part, func(m Move, part int) int { return cmp.Compare(m.part, part) })
	for _, move := range m[first:] {
		if move.part != part || move.row >= len(times) {
			return
		}
		times[move.row] = move.time
	}
}

// Add takes the next part of the column. Their numbers must ascend.
func (d *Digest) Add(part int, c Column) {
	odd := slices.DeleteFunc(c.Odd, func(odd Odd) bool { return c.isNull(odd.Row) })
	slices.SortFunc(odd, func(a, b Odd) int { return cmp.Compare(a.Row, b.Row) })
	for row, t := range c.Times {
		if c.isNull(row) {
			continue
		}
		if len(odd) == 0 || odd[0].Row != row {
			d.addPlain(t)
			continue
		}
		next := odd[0]
		odd = odd[1:]
		if next.Skipped() && d.hasSkipped { // only the first is spoken of
			d.addPlain(t)
			continue
		}
		d.hasSkipped = d.hasSkipped || next.Skipped()
		d.addOdd(next, Move{part: part, row: row, time: t})
	}
}

func (d *Digest) addPlain(t int64) {
	if d.tiesToKeep > 0 && d.kept.Times[len(d.kept.Times)-1] != t {
		d.tiesToKeep--
	}
	last := len(d.recent) - 1
	switch {
	case d.tiesToKeep > 0:
		d.kept.Times = append(d.kept.Times, t)
	case last >= 0 && d.recent[last].time == t:
		d.recent[last].rows++
	case len(d.recent) < digestTies:
		d.recent = append(d.recent, tie{t, 1})
	default:
		copy(d.recent, d.recent[1:])
		d.recent[last] = tie{t, 1}
	}
}

func (d *Digest) addOdd(odd Odd, place Move) {
	for _, t := range d.recent {
		d.kept.Times = append(d.kept.Times, slices.Repeat([]int64{t.time}, t.rows)...)
	}
	d.recent = d.recent[:0]
	d.tiesToKeep = digestTies + 1
	odd.Row = len(d.kept.Times)
	d.kept.Times = append(d.kept.Times, place.time)
	d.kept.Odd = append(d.kept.Odd, odd)
	d.places = append(d.places, place)
}

// Settle gives the rows that Order.Settle would change, and its remark.
func (d *Digest) Settle(zone *time.Location) (moves Moves, remark string) {
	d.kept.Zone = zone
	remark = new(Order).Settle(d.kept)
	for i, place := range d.places {
		if t := d.kept.Times[d.kept.Odd[i].Row]; t != place.time {
			place.time = t
			moves = append(moves, place)
		}
	}
	return moves, remark
}
