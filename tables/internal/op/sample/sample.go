// Package sample keeps a random share of a table's rows. Whether a row is kept depends
// only on the seed and its position.
package sample

import (
	"sort"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A Draw chooses positions.
type Draw struct {
	start uint64
	below uint64 // of 53 bits
}

// NewDraw takes a fraction from 0 to 1.
func NewDraw(fraction float64, seed int) Draw {
	return Draw{start: mix(uint64(seed)), below: uint64(fraction * (1 << 53))}
}

// keeps takes the number at this position of a SplitMix64 sequence. A change here changes every saved sample.
func (d Draw) keeps(position int) bool {
	const gamma = 0x9e3779b97f4a7c15
	return mix(d.start+uint64(position+1)*gamma)>>11 < d.below
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Test gives the Bool column that says which rows are kept of a table that is not General.
// Its first row counts as being at position first.
func (d Draw) Test(in *graph.Table, first int) column.Column {
	return &test{draw: d, positions: in.Positions(), first: first}
}

type test struct {
	draw      Draw
	positions column.Column
	first     int
}

func (t *test) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	positions, err := t.positions.Read(s, rows)
	if err != nil {
		return column.Vector{}, err
	}
	kept := s.Vector(column.Bool, rows.N)
	for i, position := range positions.Ints {
		kept.Bools[i] = t.draw.keeps(t.first + int(position))
	}
	return kept, nil
}

func (t *test) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	return &test{draw: t.draw, positions: t.positions.Snapshot(taken, rows), first: t.first}
}

// General describes the sample of a table whose rows can move.
func (d Draw) General(in *graph.Table) graph.Spec {
	op := &general{draw: d}
	spec := graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: op.index.Chain(in.Fields), Shape: graph.General,
		Identity: in.Identity, Recyclers: []column.Recycler{&op.index},
	}
	spec.SortedBy = in.SortedAs(spec.Fields)
	return spec
}

type general struct {
	draw  Draw
	index column.Index
}

// A pass goes once through a change, in order.
type pass struct {
	*graph.Step
	draw Draw
	// next is the first position that has not been dealt with, and shift how far the row there has moved.
	next, shift int
	keys        []string // of the rows to add
	slots       []int32
}

func (op *general) Step(s *graph.Step) error {
	change := s.Change(0)
	p := &pass{Step: s, draw: op.draw}
	s.RemoveAll(change.Removed.Keys)
	removed := change.Removed.Keys
	added := change.Added
	for i := 0; i < added.Len() || len(removed) > 0; {
		if err := s.Ctx.Err(); err != nil {
			return err
		}
		if len(removed) > 0 && (i == added.Len() || removed[0] <= added.Keys[i]) {
			p.advance(p.find(removed[0]))
			p.shift--
			removed = removed[1:]
			continue
		}
		if !s.First {
			p.advance(p.find(added.Keys[i]))
		}
		if p.draw.keeps(p.next) {
			p.add(added.Keys[i], int32(added.Slots.At(i)))
		}
		p.next++
		p.shift++
		i++
	}
	p.advance(s.In(0).Len())
	op.index.Write(s.Insert(p.keys), column.List(p.slots))
	return nil
}

// find gives the first position whose key is at least this one. It costs a logarithm of the distance from next.
func (p *pass) find(key string) int {
	in := p.In(0)
	reaches := func(distance int) bool { return p.next+distance >= in.Len() || in.KeyAt(p.next+distance) >= key }
	span := 1
	for !reaches(span - 1) {
		span *= 2
	}
	return p.next + sort.Search(span-1, reaches)
}

// advance draws again the rows before a position, which have not changed, if they have moved.
func (p *pass) advance(to int) {
	for position := p.next; position < to && p.shift != 0; position++ {
		kept := p.draw.keeps(position)
		if kept == p.draw.keeps(position-p.shift) {
			continue
		}
		key := p.In(0).KeyAt(position)
		if kept {
			slot, _ := p.In(0).Lookup(key)
			p.add(key, slot)
		} else {
			p.Remove(key)
		}
	}
	p.next = to
}

func (p *pass) add(key string, slot int32) {
	p.keys = append(p.keys, key)
	p.slots = append(p.slots, slot)
}
