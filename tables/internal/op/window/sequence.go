package window

import (
	"sort"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A sequence is the rows of one group, by order key and by position.
type sequence struct{ btree.Map[string, member] }

type member struct {
	slot int32 // in the input
	time int64 // if the sequence is for functions of time
}

// A stretch is the positions [from, to) of a sequence.
type stretch struct{ from, to int }

// rows gives the keys and slots of a stretch that is not empty.
func (q *sequence) rows(s *column.Scratch, part stretch) ([]string, column.Rows) {
	n := part.to - part.from
	keys := s.Strs(n)[:0]
	slots := s.Slots(n)[:0]
	first, _, _ := q.GetAt(part.from)
	q.Ascend(first, func(key string, m member) bool {
		keys = append(keys, key)
		slots = append(slots, m.slot)
		return len(keys) < n
	})
	return keys, column.List(slots)
}

// position gives the number of rows before key, which is known to be at least from.
func (q *sequence) position(key string, from int) int {
	return from + gallop(q.Len()-from, func(i int) bool {
		other, _, _ := q.GetAt(from + i)
		return other >= key
	})
}

func (q *sequence) timeAt(position int) int64 {
	_, m, _ := q.GetAt(position)
	return m.time
}

// gallop is sort.Search in time that depends on the answer, not on n.
func gallop(n int, found func(int) bool) int {
	low := 0
	high := 0
	for high < n && !found(high) {
		low = high + 1
		high = 2*high + 1
	}
	return low + sort.Search(min(high, n)-low, func(i int) bool { return found(low + i) })
}

// An edit is a row that left a sequence, joined it, or changed in place.
type edit struct {
	key      string
	group    int32
	was, now int32 // slots, or column.Missing
	time     int64
	at       int  // the row's position after the step, or that of the next if it left
	appended bool // it joined after all the rows that stay
}

func (e *edit) left() bool   { return e.now == column.Missing }
func (e *edit) joined() bool { return e.was == column.Missing }
func (e *edit) stayed() bool { return !e.left() && !e.joined() }

// apply makes the edits, which are in order, and notes their positions.
func (q *sequence) apply(edits []edit) {
	for _, e := range edits {
		if e.left() {
			q.Delete(e.key)
		}
	}
	last, _, _ := q.Max()
	for i := range edits {
		switch e := &edits[i]; {
		case e.left():
		case e.key > last:
			e.at = q.Len()
			e.appended = true
			q.Load(e.key, member{e.now, e.time})
		default:
			q.Set(e.key, member{e.now, e.time})
		}
	}
	from := 0
	for i := range edits {
		e := &edits[i]
		if !e.appended {
			e.at = q.position(e.key, from)
		}
		from = e.at
	}
}
