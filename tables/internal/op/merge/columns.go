package merge

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A source is one table's columns, in the result's order and types.
type source struct{ columns []column.Column }

// A piece is the rows of a read that one source has.
type piece struct {
	from  *source
	slots column.Rows // in the source
	at    column.Rows // in the read
}

// A layout says where the result's slots lie in its sources.
type layout interface {
	pieces(s *column.Scratch, rows column.Rows) []piece
}

// merged is one column of the result. It holds no cells.
type merged struct {
	layout layout
	field  int
	typ    column.Type
}

func (c *merged) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	pieces := c.layout.pieces(s, rows)
	if len(pieces) == 1 {
		return pieces[0].from.columns[c.field].Read(s, pieces[0].slots)
	}
	out := s.Vector(c.typ, rows.N)
	for _, p := range pieces {
		cells, err := p.from.columns[c.field].Read(s, p.slots)
		if err != nil {
			return column.Vector{}, err
		}
		if cells.Nulls != nil && out.Nulls == nil {
			out.Nulls = s.Bools(rows.N)
			clear(out.Nulls)
		}
		out.Put(s, p.at, &cells)
	}
	return out, nil
}

func (c *merged) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	pieces := c.layout.pieces(nil, rows)
	if len(pieces) == 1 {
		return pieces[0].from.columns[c.field].Snapshot(taken, pieces[0].slots)
	}
	copies := &stack{}
	for _, p := range pieces {
		copies.push(&source{[]column.Column{p.from.columns[c.field].Snapshot(taken, p.slots)}}, p.slots.N)
	}
	stacked := &merged{layout: copies, typ: c.typ}
	if len(pieces) == 0 || pieces[0].at.List == nil {
		return stacked
	}
	targets := make([]int32, rows.N)
	for k, p := range pieces {
		for i, at := range p.at.List {
			targets[at] = int32(copies.starts[k] + i)
		}
	}
	index := &column.Index{}
	index.Write(column.Range(0, rows.N), column.List(targets))
	return index.Gather([]column.Field{{Data: stacked}})[0].Data
}

// A stack lays its sources end to end. The last may grow.
type stack struct {
	sources []*source
	starts  []int
	rows    int
}

func (l *stack) push(from *source, rows int) {
	l.sources = append(l.sources, from)
	l.starts = append(l.starts, l.rows)
	l.rows += rows
}

// find gives the last source that starts at or before slot.
func (l *stack) find(slot int) int {
	after, _ := slices.BinarySearch(l.starts, slot+1)
	return after - 1
}

func (l *stack) pieces(s *column.Scratch, rows column.Rows) (pieces []piece) {
	if rows.List != nil {
		return l.scattered(s, rows.List)
	}
	for slot, end := rows.Start, rows.Start+rows.N; slot < end; {
		k := l.find(slot)
		to := end
		if k+1 < len(l.starts) {
			to = min(end, l.starts[k+1])
		}
		pieces = append(pieces, piece{
			from:  l.sources[k],
			slots: column.Range(slot-l.starts[k], to-l.starts[k]),
			at:    column.Range(slot-rows.Start, to-rows.Start),
		})
		slot = to
	}
	return pieces
}

func (l *stack) scattered(s *column.Scratch, list []int32) []piece {
	which := s.Slots(len(list))
	slots := s.Slots(len(list))
	for i, slot := range list {
		k := l.find(int(slot))
		which[i] = int32(k)
		slots[i] = slot - int32(l.starts[k])
	}
	if len(l.sources) <= len(list) {
		return bucket(s, l.sources, which, slots)
	}
	var used numbering
	for i, k := range which {
		which[i] = used.number(l.sources[k])
	}
	return bucket(s, used.sources, which, slots)
}

// A mixture notes the source of each slot of a General table.
type mixture struct {
	from  []*source
	index column.Index
}

func (l *mixture) write(slots column.Rows, from *source, targets column.Rows) {
	l.from = append(l.from, make([]*source, max(0, slots.End()-len(l.from)))...)
	for i := range slots.N {
		l.from[slots.At(i)] = from
	}
	l.index.Write(slots, targets)
}

// Recycle implements column.Recycler.
func (l *mixture) Recycle(slots column.Rows, limit int) {
	for i := range slots.N {
		l.from[slots.At(i)] = nil
	}
	l.from = l.from[:limit]
	if limit < cap(l.from)/4 {
		l.from = slices.Clone(l.from)
	}
	l.index.Recycle(slots, limit)
}

func (l *mixture) pieces(s *column.Scratch, rows column.Rows) []piece {
	var used numbering
	which := s.Slots(rows.N)
	for i := range which {
		which[i] = used.number(l.from[rows.At(i)])
	}
	return bucket(s, used.sources, which, l.index.Map(s, rows).List)
}

// A numbering numbers the sources of one read as they appear.
type numbering struct {
	sources []*source
	numbers map[*source]int32
	latest  int32
}

func (n *numbering) number(from *source) int32 {
	if len(n.sources) == 0 {
		n.sources = []*source{from}
		n.numbers = map[*source]int32{from: 0}
	}
	if n.sources[n.latest] != from {
		var seen bool
		n.latest, seen = n.numbers[from]
		if !seen {
			n.latest = int32(len(n.sources))
			n.sources = append(n.sources, from)
			n.numbers[from] = n.latest
		}
	}
	return n.latest
}

// bucket gathers rows by source. Row i is at slots[i] of sources[which[i]].
func bucket(s *column.Scratch, sources []*source, which, slots []int32) (pieces []piece) {
	next := s.Slots(len(sources))
	clear(next)
	for _, k := range which {
		next[k]++
	}
	sorted := s.Slots(len(which))
	at := s.Slots(len(which))
	start := int32(0)
	for k, n := range next {
		if n > 0 {
			pieces = append(pieces, piece{sources[k], column.List(sorted[start : start+n]), column.List(at[start : start+n])})
		}
		next[k] = start
		start += n
	}
	for i, k := range which {
		to := next[k]
		sorted[to] = slots[i]
		at[to] = int32(i)
		next[k] = to + 1
	}
	return pieces
}
