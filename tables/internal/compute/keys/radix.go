package keys

import (
	"math/bits"

	"github.com/weir/weir/tables/internal/work"
)

// An item is something to sort by a sequence of words.
type item struct {
	word uint64 // the one at the depth reached
	id   uint32
	tie  bool // once sorted: it equals the item before
}

// A sorter is a most-significant-digit radix sort.
type sorter struct {
	items, spare []item
	// deepen gives items that agree on all earlier words their word at depth,
	// or reports that they have none.
	deepen func(items []item, depth int) bool
}

// A pile is items [lo, hi), which belong there and agree on the words before depth.
type pile struct{ lo, hi, depth int }

// sortItems sorts items that hold their first words, and marks the ties.
func sortItems(run *work.Run, items []item, deepen func(items []item, depth int) bool) error {
	st := &sorter{items: items, spare: make([]item, len(items)), deepen: deepen}
	share := max(len(items)/(2*run.Workers), run.ChunkRows)
	var shares []pile
	for todo := []pile{{hi: len(items)}}; len(todo) > 0 && run.Ctx.Err() == nil; {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if p.hi-p.lo > share {
			todo = st.split(p, todo)
		} else if p.hi > p.lo {
			shares = append(shares, p)
		}
	}
	return run.Tasks(len(shares), func(_ *work.Worker, i int) error {
		for todo := []pile{shares[i]}; len(todo) > 0; {
			todo = st.split(todo[len(todo)-1], todo[:len(todo)-1])
		}
		return nil
	})
}

// split takes a step towards sorting a pile, and appends what is left to todo.
func (st *sorter) split(p pile, todo []pile) []pile {
	const few = 24
	items := st.items[p.lo:p.hi]
	var differing uint64
	for i := range items {
		differing |= items[i].word ^ items[0].word
	}
	if differing != 0 && len(items) > few {
		return st.deal(p, bits.Len64(differing), todo)
	}
	for i := 1; i < len(items); i++ {
		it := items[i]
		j := i
		for ; j > 0 && items[j-1].word > it.word; j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
	for lo, hi := 0, 1; lo < len(items); lo, hi = hi, hi+1 {
		for hi < len(items) && items[hi].word == items[lo].word {
			hi++
		}
		if hi-lo > 1 && st.deepen(items[lo:hi], p.depth+1) {
			todo = append(todo, pile{p.lo + lo, p.lo + hi, p.depth + 1})
			continue
		}
		for i := lo + 1; i < hi; i++ {
			items[i].tie = true
		}
	}
	return todo
}

// deal sorts a pile by the highest digit of the low bits, in which alone its words differ.
func (st *sorter) deal(p pile, low int, todo []pile) []pile {
	const widest = 10
	items := st.items[p.lo:p.hi]
	spare := st.spare[p.lo:p.hi]
	width := min(widest, low, bits.Len(uint(len(items)))-2)
	shift := uint(low-width) % 64
	mask := uint64(1<<width - 1)
	var next [1 << widest]int32
	for i := range items {
		next[items[i].word>>shift&mask]++
	}
	start := 0
	for digit, n := range next[:mask+1] {
		if n > 1 {
			todo = append(todo, pile{p.lo + start, p.lo + start + int(n), p.depth})
		}
		next[digit] = int32(start)
		start = start + int(n)
	}
	for _, it := range items {
		at := &next[it.word>>shift&mask]
		spare[*at] = it
		*at++
	}
	copy(items, spare)
	return todo
}
