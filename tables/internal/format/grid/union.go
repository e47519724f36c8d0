package grid

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
)

// A union is a Source with the rows of several grids, and all their columns.
type union struct {
	names   []string
	members []member
	pieces  []piece
	room    []int
	size    int
}

type member struct {
	Grid
	places []int // of its columns among the union's
	offset int   // of its text
}

type piece struct{ member, index int }

func newUnion(grids []Grid) *union {
	u := &union{}
	places := map[string]int{}
	for i, g := range grids {
		m := member{Grid: g, offset: u.size}
		for _, name := range g.Names {
			if _, seen := places[name]; !seen {
				places[name], u.names = len(u.names), append(u.names, name)
			}
			m.places = append(m.places, places[name])
		}
		for index, room := range g.Room() {
			u.pieces = append(u.pieces, piece{i, index})
			u.room = append(u.room, room)
		}
		u.members, u.size = append(u.members, m), u.size+g.Size()
	}
	return u
}

func (u *union) Size() int { return u.size }

func (u *union) Room() []int { return u.room }

func (u *union) Scan(piece int, b *cells.Batch, yield func() bool) error {
	p := u.pieces[piece]
	width := len(u.names)
	m := &u.members[p.member]
	aligned := len(m.places) == width && slices.IsSorted(m.places)
	var wide []cells.Span
	return m.Scan(p.index, b, func() bool {
		for i := 0; m.offset > 0 && i < len(b.Records); i++ {
			b.Records[i].Start += m.offset
			b.Records[i].End += m.offset
		}
		if aligned {
			return yield()
		}
		own := b.Spans
		ownWidth := b.Width
		wide = slices.Grow(wide[:0], len(b.Records)*width)[:len(b.Records)*width]
		clear(wide)
		for row := range b.Records {
			for i, place := range m.places {
				wide[row*width+place] = own[row*ownWidth+i]
			}
		}
		b.Spans = wide
		b.Width = width
		defer func() { b.Spans, b.Width = own, ownWidth }()
		return yield()
	})
}

func (u *union) Rejects() (rejects []cells.Reject) {
	for _, m := range u.members {
		for _, r := range m.Rejects() {
			r.Start = r.Start + m.offset
			r.End = r.End + m.offset
			rejects = append(rejects, r)
		}
	}
	return rejects
}
