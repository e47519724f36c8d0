package graph

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
)

// places says where an append-only table's rows are. A row's slot is its position
// until the slots run out. From then on, each further segment of positions takes
// the slots of a segment that holds no needed row.
//
// It is written in the table's own step and by a sweep. A nil one is that of a static table.
type places struct {
	segmentRows int
	limit       int // on slots
	segments    int // the whole ones below limit

	vacant []int       // the segments that can be taken, as of the last sweep, ascending
	taken  map[int]int // by a segment of positions, the segment of slots that it has taken
	owner  map[int]int // the inverse of taken
}

func newPlaces(segmentRows, limit int) *places {
	return &places{segmentRows: segmentRows, limit: limit, segments: limit / segmentRows}
}

// moved reports whether any slot is not its row's position.
func (p *places) moved() bool { return p != nil && p.taken != nil }

// nearsLimit reports whether a table of n rows should look for vacant segments.
func (p *places) nearsLimit(n int) bool {
	if p == nil { // a live table may have the rows of a static one
		return false
	}
	return p.moved() || n >= p.limit/4 && n <= p.segments*p.segmentRows
}

// slot gives that of a position whose row has not been freed.
func (p *places) slot(position int) int {
	if !p.moved() || position < p.segments*p.segmentRows {
		return position
	}
	return p.taken[position/p.segmentRows]*p.segmentRows + position%p.segmentRows
}

func (p *places) position(slot int) int {
	if !p.moved() {
		return slot
	}
	if owner, ok := p.owner[slot/p.segmentRows]; ok {
		return owner*p.segmentRows + slot%p.segmentRows
	}
	return slot
}

// slots gives those of positions [from, to).
func (p *places) slots(from, to int) (slots column.Rows) {
	if !p.moved() {
		return column.Range(from, to)
	}
	for from < to {
		first := p.slot(from)
		n := min(to-from, p.segmentRows-from%p.segmentRows)
		slots = joined(slots, column.Range(first, first+n))
		from += n
	}
	return slots
}

// room gives the most rows that a table of n may have before the next sweep.
func (p *places) room(n int) int {
	if !p.moved() && len(p.vacant) == 0 {
		return p.limit
	}
	return (max(p.segments, p.segmentsFor(n)) + len(p.vacant)) * p.segmentRows
}

func (p *places) segmentsFor(rows int) int { return (rows + p.segmentRows - 1) / p.segmentRows }

// check refuses to let a table of n rows grow to more if there are too few slots.
func (p *places) check(n, more int) error {
	switch {
	case more <= p.room(n):
		return nil
	case p.moved() || len(p.vacant) > 0:
		return fmt.Errorf("the table's rows that are still needed have used up its %d places; keep fewer, as KeepLast does", p.limit)
	}
	return fmt.Errorf("the table would have %d rows; the limit is %d", more, p.limit)
}

// grow finds slots for positions [from, to), which check has allowed.
func (p *places) grow(from, to int) {
	for next := max(p.segments, p.segmentsFor(from)); next < p.segmentsFor(to) && len(p.vacant) > 0; next++ {
		if p.taken == nil {
			p.taken = map[int]int{}
			p.owner = map[int]int{}
		}
		segment := p.vacant[0]
		p.vacant = p.vacant[1:]
		if earlier, ok := p.owner[segment]; ok {
			delete(p.taken, earlier)
		}
		p.taken[next] = segment
		p.owner[segment] = next
	}
}

// findVacant notes the full segments of a table of n rows that have no marked slot.
func (p *places) findVacant(n int, used *marks) {
	p.vacant = nil
	for segment := range min(p.segments, n/p.segmentRows) {
		first := segment * p.segmentRows
		isFull := p.position(first)+p.segmentRows <= n
		if isFull && !used.intersects(first, first+p.segmentRows) {
			p.vacant = append(p.vacant, segment)
		}
	}
}

// Positions gives the Int column of each row's position, or nil if the table is General.
func (t *Table) Positions() column.Column {
	if t.Shape == General {
		return nil
	}
	if t.rows.places == nil {
		return column.Positions{}
	}
	return positions{t.rows.places}
}

type positions struct{ places *places }

func (c positions) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	cells, err := column.Positions{}.Read(s, rows)
	if c.places.moved() {
		for i, slot := range cells.Ints {
			cells.Ints[i] = int64(c.places.position(int(slot)))
		}
	}
	return cells, err
}

func (c positions) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	if !c.places.moved() {
		return column.Positions{}.Snapshot(taken, rows)
	}
	cells, _ := c.Read(nil, rows) // it cannot fail
	return &cells
}
