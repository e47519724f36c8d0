package join

import (
	"iter"

	"github.com/weir/weir/tables/internal/graph"
)

// members threads the rows of one input into lists, one for each key. The links
// are indexed by slot, so a row comes and goes in constant time.
type members struct {
	links []link
	keys  []string // order keys, if keyed
	keyed bool
}

// A link's neighbours are one more than their slots, or 0 for none.
type link struct {
	prev, next int32
	alias      int32 // of a right row that is paired
	used       bool
}

// A list is some rows of one members, in no order.
type list struct {
	head  int32 // one more than a slot, or 0
	count int32
}

// first gives the slot of some row, or Missing.
func (l list) first() int32 { return l.head - 1 }

// add puts row i of rows in a list.
func (m *members) add(to *list, rows graph.Batch, i int) {
	slot := rows.Slots.At(i)
	if slot >= len(m.links) {
		m.resize(slot + 1)
	}
	m.links[slot] = link{next: to.head, used: true}
	if m.keyed {
		m.keys[slot] = rows.Keys[i]
	}
	if to.head != 0 {
		m.links[to.head-1].prev = int32(slot + 1)
	}
	to.head = int32(slot + 1)
	to.count++
}

func (m *members) remove(from *list, slot int) {
	l := m.links[slot]
	if l.prev == 0 {
		from.head = l.next
	} else {
		m.links[l.prev-1].next = l.next
	}
	if l.next != 0 {
		m.links[l.next-1].prev = l.prev
	}
	m.links[slot] = link{}
	from.count--
	if m.keyed {
		m.keys[slot] = ""
	}
}

// slots gives the rows of a list, which must not change meanwhile.
func (m *members) slots(of list) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := of.head; at != 0; at = m.links[at-1].next {
			if !yield(at - 1) {
				return
			}
		}
	}
}

func (m *members) key(slot int32) string {
	if m.keyed {
		return m.keys[slot]
	}
	return graph.PositionKey(int(slot))
}

// trim gives back the memory above the highest slot in use.
func (m *members) trim() {
	n := len(m.links)
	for n > 0 && !m.links[n-1].used {
		n--
	}
	m.resize(n)
}

func (m *members) resize(n int) {
	m.links = graph.Resize(m.links, n)
	if m.keyed {
		m.keys = graph.Resize(m.keys, n)
	}
}
