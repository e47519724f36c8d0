package column

import (
	"slices"

	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// Missing stands in an Index for a row that has no match, and reads as null.
const Missing = -1

// IndexBytes is what a row takes in an Index.
const IndexBytes = 4

// An Index maps each slot of a table to a slot of one of its inputs, so that
// the table shares that input's columns instead of copying them.
type Index struct {
	// Outer must be set if any slot may map to Missing.
	Outer bool

	slots    []int32
	borrowed bool // slots is shared, and must be copied before a write
	reused   bool // see ExpectChanges
	// segmented takes the place of slots if the index is in a Holding.
	segmented *segmentedIndex

	// See Chain.
	height    int // 0 unless the index is part of a chain
	shortcuts []shortcut
}

// ExpectChanges says that the index's table can lose and change rows, so that its list should have headroom.
func (x *Index) ExpectChanges() {
	x.reused = true
	for _, short := range x.shortcuts {
		short.index.ExpectChanges()
	}
}

// Write maps each of slots to the matching one of targets. An empty index
// may take over the list of targets, which nobody may write afterwards.
func (x *Index) Write(slots Rows, targets Rows) {
	if slots.N == 0 {
		return
	}
	if x.segmented != nil && slots.N > x.segmented.size() {
		for from, size := 0, x.segmented.size(); from < slots.N; from += size {
			to := min(from+size, slots.N)
			x.Write(slots.Slice(from, to), targets.Slice(from, to))
		}
		return
	}
	for _, short := range x.shortcuts {
		short.index.Write(slots, short.follow(targets))
	}
	if x.segmented != nil {
		x.segmented.write(slots, targets)
		return
	}
	isWhole := x.slots == nil && slots.List == nil && slots.Start == 0
	if isWhole && !x.reused {
		x.slots = targets.Slots(nil)[:slots.N:slots.N]
		x.borrowed = targets.List != nil
		return
	}
	x.own(max(slots.End(), len(x.slots)))
	scatter(x.slots, slots, targets.Slots(nil))
}

// own makes the list n long and safe to write.
func (x *Index) own(n int) {
	if x.borrowed {
		x.slots = slices.Clone(x.slots)
		x.borrowed = false
	}
	x.slots = pages.ResizeWithRoom(x.slots, n, pages.Headroom(n))
}

// At gives the slot that slot maps to.
func (x *Index) At(slot int) int {
	if x.segmented != nil {
		return x.Map(nil, Range(slot, slot+1)).At(0)
	}
	return int(x.slots[slot])
}

// Map gives the slots that rows map to. It panics if they are freed, or the disk cannot give them.
func (x *Index) Map(s *Scratch, rows Rows) Rows {
	targets, err := x.read(s, rows)
	if err != nil {
		panic(err)
	}
	return targets
}

func (x *Index) read(s *Scratch, rows Rows) (Rows, error) {
	switch {
	case rows.N == 0:
		return Rows{}, nil
	case x.segmented != nil:
		targets, _, err := x.segmented.lockAndRead(s, rows, (*Scratch).Slots)
		return List(targets), err
	case rows.List == nil:
		return List(x.slots[rows.Start : rows.Start+rows.N]), nil
	}
	return List(gather(s.Slots(rows.N), x.slots, rows.List)), nil
}

// Recycle implements Recycler.
func (x *Index) Recycle(slots Rows, limit int) {
	for _, short := range x.shortcuts {
		short.index.Recycle(slots, limit)
	}
	if limit < len(x.slots) {
		x.own(limit)
	}
}

// Gather gives the fields as seen through x.
func (x *Index) Gather(fields []Field) []Field {
	seen := slices.Clone(fields)
	for i, f := range fields {
		seen[i].Data = &gathered{source: f.Data, index: x, lazy: f.Lazy}
	}
	return seen
}

// At gives a column whose slot i is source's rows.At(i). It is a snapshot if source never changes.
func At(source Column, rows Rows) Column {
	if rows.List == nil && rows.Start == 0 {
		return source
	}
	return &gathered{source: source, index: &Index{slots: slices.Clone(rows.Slots(nil))}}
}

// Origin gives the column whose cells c shows, with none made up for a missing row.
func Origin(c Column) Column {
	for {
		g, ok := c.(*gathered)
		if !ok || g.index.Outer {
			return c
		}
		c = g.source
	}
}

// OriginRows gives the slots of Origin(c) that c shows at rows.
func OriginRows(s *Scratch, c Column, rows Rows) Rows {
	for {
		g, ok := c.(*gathered)
		if !ok || g.index.Outer {
			return rows
		}
		rows = g.index.Map(s, rows)
		c = g.source
	}
}

type gathered struct {
	source Column
	index  *Index
	lazy   bool // each cell of source must be read just once
}

func (g *gathered) Read(s *Scratch, rows Rows) (Vector, error) {
	targets, err := g.index.read(s, rows)
	if err != nil {
		return Vector{}, err
	}
	if !g.index.Outer || !anyMissing(targets.List) {
		return g.source.Read(s, targets)
	}
	if !g.lazy && tuning.Fast {
		return g.readPadded(s, targets.List)
	}
	positions := matched(s, targets.List)
	found, err := g.source.Read(s, targets.Pick(s, positions))
	if err != nil {
		return Vector{}, err
	}
	return Spread(s, &found, positions, rows.N), nil
}

// readPadded reads some matched row in place of each Missing, which spares
// moving the cells afterwards.
func (g *gathered) readPadded(s *Scratch, targets []int32) (Vector, error) {
	padding := slices.IndexFunc(targets, func(target int32) bool { return target != Missing })
	if padding < 0 {
		none, err := g.source.Read(s, Rows{})
		return s.AllNull(none.Type, len(targets)), err
	}
	padded := s.Slots(len(targets))
	nulls := s.Bools(len(targets))
	pad(padded, nulls, targets, targets[padding])
	v, err := g.source.Read(s, List(padded))
	if v.Nulls != nil {
		kernel.Or(nulls, nulls, v.Nulls)
	}
	v.Nulls = nulls
	return v, err
}

// pad copies targets to padded with another slot in place of each Missing, and marks those. It does not branch.
func pad(padded []int32, missing []bool, targets []int32, with int32) {
	padded = padded[:len(targets)]
	missing = missing[:len(targets)]
	for i, target := range targets {
		padded[i] = target + target>>31&(with+1)
		missing[i] = target < 0
	}
}

func (g *gathered) Snapshot(taken *Snapshots, rows Rows) Column {
	targets, err := g.index.read(nil, rows)
	if err != nil {
		return Failed{err}
	}
	if !g.index.Outer || !anyMissing(targets.List) {
		return g.source.Snapshot(taken, targets)
	}
	positions := matched(nil, targets.List)
	index := &Index{Outer: true, slots: slices.Repeat([]int32{Missing}, rows.N)}
	for i, p := range positions {
		index.slots[p] = int32(i)
	}
	return &gathered{source: g.source.Snapshot(taken, targets.Pick(nil, positions)), index: index, lazy: g.lazy}
}

func anyMissing(targets []int32) bool {
	all := int32(0)
	for ; len(targets) >= 4; targets = targets[4:] {
		all |= targets[0] | targets[1] | targets[2] | targets[3]
	}
	return all < 0 || slices.Contains(targets, Missing)
}

// matched gives the positions of the targets that are not Missing.
func matched(s *Scratch, targets []int32) []int32 {
	positions := s.Slots(len(targets))[:0]
	for i, target := range targets {
		if target != Missing {
			positions = append(positions, int32(i))
		}
	}
	return positions
}

// Spread gives n cells: those of v at these positions, and nulls elsewhere.
func Spread(s *Scratch, v *Vector, positions []int32, n int) Vector {
	if v.N == 0 {
		return s.AllNull(v.Type, n)
	}
	from := s.Slots(n)
	clear(from)
	nulls := s.Bools(n)
	for i := range nulls {
		nulls[i] = true
	}
	for i, p := range positions {
		from[p] = int32(i)
		nulls[p] = v.IsNull(i)
	}
	spread := v.Take(s, List(from))
	spread.Nulls = nulls
	return spread
}

// Positions is the Int column whose cell is its own slot.
type Positions struct{}

// Read implements Column.
func (Positions) Read(s *Scratch, rows Rows) (Vector, error) {
	v := s.Vector(Int, rows.N)
	for i := range v.Ints {
		v.Ints[i] = int64(rows.At(i))
	}
	return v, nil
}

// Snapshot implements Column.
func (p Positions) Snapshot(_ *Snapshots, rows Rows) Column {
	if rows.List == nil && rows.Start == 0 {
		return p
	}
	v, _ := p.Read(nil, rows)
	return &v
}
