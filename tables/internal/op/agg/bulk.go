package agg

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// Sums, means and counts of rows that cannot leave are taken in bulk. Each turns a row
// into a few ints, its addends. A group's subtotals of all the addends lie side by side,
// so a row costs one cache miss and about one vector addition, however many sums there are.
//
// An addend or a subtotal is twice a number, plus 1 if it stands for any value that is
// not null. That bit is or-ed and not added, so a sum needs no count to tell 0 from null.
//
// No subtotal overflows: between pieces it is within ±2⁶², and a piece moves it by less than that.
const (
	pieceRows  = 512 // whose addends fit the nearest cache
	addendBits = 50  // the number in an addend is within ±2^addendBits
	fullBits   = 62
)

// A bulkAdder is a state that can take rows as addends. A group's value is then
// its subtotals plus its cell, which has whatever did not fit them.
type bulkAdder interface {
	merger
	// width is the number of addends for each row.
	width() int
	// size is the number of groups that have a cell.
	size() int
	// fetch starts to bring the cells of these groups into the cache.
	fetch(groups []int32)
	// split sets the addends of a piece. It adds to its cells what they cannot hold.
	split(p *piece)
	// flush adds the subtotals of each group i to the cell to[i] of a state of the same kind.
	flush(sums subtotals, into merger, to []int32)
}

// A piece is at most pieceRows of a chunk, as one bulkAdder sees them.
type piece struct {
	scratch *column.Scratch
	args    []column.Vector // of the whole chunk
	lo, hi  int             // within args
	groups  []int32         // of the piece
	sums    subtotals
	// addends has room for each column of addends. One may be replaced instead of written.
	addends [][]int64
	// oneGroup is set if the tally has no other group. A column may then be just its total.
	oneGroup bool
}

// setTotal replaces a column of addends by their total. It needs oneGroup.
func (p *piece) setTotal(col int, addend int64) { p.addends[col] = append(p.addends[col][:0], addend) }

// nulls marks the rows where the first argument is null. It is never nil.
func (p *piece) nulls() []bool {
	if len(p.args) == 0 || p.args[0].Nulls == nil {
		return noNulls[:p.hi-p.lo]
	}
	return p.args[0].Nulls[p.lo:p.hi]
}

// count makes a column of addends count the values of the first argument, or the rows if there is none.
func (p *piece) count(col int) {
	n := p.hi - p.lo
	hasNulls := len(p.args) > 0 && p.args[0].Nulls != nil
	switch {
	case hasNulls:
		intAddends(p.addends[col], ones[:n], p.nulls())
	case p.oneGroup:
		p.setTotal(col, addendOf(int64(n)))
	default:
		p.addends[col] = countAddends[:n]
	}
}

// These are only read.
var (
	noNulls      [pieceRows]bool
	zeros        [pieceRows]int64
	ones         = slices.Repeat([]int64{1}, pieceRows)
	countAddends = slices.Repeat([]int64{addendOf(1)}, pieceRows)
)

func addendOf(n int64) int64 { return 2*n + 1 }

// numberIn gives the number that an addend or a subtotal holds.
func numberIn(word int64) int64 { return word >> 1 }

// plus gives a subtotal with an addend added.
func plus(subtotal, addend int64) int64 { return subtotal&^(addend&1) + addend }

// sumWidth gives the width of a sum or a mean whose values take so many addends.
func sumWidth(addends int, mean bool) int {
	if mean {
		return addends + 1
	}
	return addends
}

// bulkSums is the subtotals of all the bulkAdders of a tally.
type bulkSums struct {
	subtotals
	members []*bulkMember // by aggregate; nil unless its state is a bulkAdder
	width   int
	room    [][]int64 // for each column of addends
	addends [][]int64 // of the piece in hand
	piece   piece
}

type bulkMember struct {
	bulkAdder
	col  int             // its first column of addends
	args []column.Vector // of the chunk in hand
}

// flushAll flushes every group, a few at a time, so that their cache misses overlap.
func (m *bulkMember) flushAll(sums subtotals, into bulkAdder, to []int32) {
	const together = 128
	for lo := 0; lo < len(to); lo += together {
		some := to[lo:min(lo+together, len(to))]
		into.fetch(some)
		m.flush(sums.fromGroup(lo).from(m.col), into, some)
	}
}

func newBulkSums(states []state) *bulkSums {
	b := &bulkSums{members: make([]*bulkMember, len(states))}
	for i, st := range states {
		if adder, ok := st.(bulkAdder); ok && tuning.Fast {
			b.members[i] = &bulkMember{bulkAdder: adder, col: b.width}
			b.width += adder.width()
		}
	}
	b.stride = max(b.width, 1)
	if b.width > 2 {
		b.stride = (b.width + 3) &^ 3 // whole vectors
	}
	b.room = make([][]int64, b.width)
	b.addends = make([][]int64, b.width)
	return b
}

// grow makes subtotals for the groups below limit, and room for those below expected.
func (b *bulkSums) grow(limit, expected int) {
	if limit*b.stride > cap(b.words) {
		grown := pages.Make[int64](max(expected*b.stride, 2*len(b.words)))
		copy(grown, b.words)
		b.words = grown
	}
	b.words = b.words[:limit*b.stride]
}

// add takes a chunk, whose arguments the members have been given.
func (b *bulkSums) add(s *column.Scratch, groups []int32) {
	for col := range b.room {
		b.room[col] = s.Ints(min(len(groups), pieceRows))
	}
	p := &b.piece
	p.scratch = s
	p.oneGroup = b.groups() == 1
	for lo := 0; lo < len(groups); lo += pieceRows {
		p.lo = lo
		p.hi = min(lo+pieceRows, len(groups))
		p.groups = groups[lo:p.hi]
		for col, room := range b.room {
			b.addends[col] = room[:len(p.groups)]
		}
		for _, m := range b.members {
			if m != nil {
				p.args = m.args
				p.sums = b.from(m.col)
				p.addends = b.addends[m.col:]
				m.split(p)
			}
		}
		var full bool
		if p.oneGroup {
			full = b.addTotals(b.addends)
		} else {
			full = b.addColumns(groups[lo:], b.addends)
		}
		if full {
			b.flushFull(p.groups)
		}
	}
}

// release lets go of the input's memory.
func (b *bulkSums) release() {
	for _, m := range b.members {
		if m != nil {
			clear(m.args)
		}
	}
	clear(b.room)
	clear(b.addends)
	b.piece = piece{}
}

// flushFull empties those of the groups that have a subtotal over half full.
func (b *bulkSums) flushFull(groups []int32) {
	isHalfFull := func(word int64) bool { return word >= 1<<(fullBits-1) || word < -1<<(fullBits-1) }
	for i, g := range groups {
		row := subtotals{b.words[int(g)*b.stride:][:b.stride], b.stride}
		if !slices.ContainsFunc(row.words, isHalfFull) {
			continue
		}
		for _, m := range b.members {
			if m != nil {
				m.grow(int(g) + 1)
				m.flush(row.from(m.col), m.bulkAdder, groups[i:i+1])
			}
		}
		clear(row.words)
	}
}
