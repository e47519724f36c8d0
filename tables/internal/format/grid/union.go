package grid

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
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

// A member is one grid of a union.
type member struct {
	Grid
	places []int // of its columns among the union's
	offset int   // of its text
}

// A piece of a union is a piece of one of its members.
type piece struct{ member, index int }

func newUnion(grids []Grid) *union {
	u := &union{}
	places := map[string]int{}
	for i, g := range grids {
		m := member{Grid: g, offset: u.size}
		for _, name := range g.Names {
			if _, seen := places[name]; !seen {
				places[name] = len(u.names)
				u.names = append(u.names, name)
			}
			m.places = append(m.places, places[name])
		}
		for index, room := range g.Room() {
			u.pieces = append(u.pieces, piece{i, index})
			u.room = append(u.room, room)
		}
		u.members = append(u.members, m)
		u.size += g.Size()
	}
	return u
}

func (u *union) Size() int { return u.size }

func (u *union) Room() []int { return u.room }

func (u *union) Scan(piece int, b *cells.Batch, yield func() bool) error {
	p := u.pieces[piece]
	width := len(u.names)
	m := &u.members[p.member]
	hasSameColumns := len(m.places) == width && slices.IsSorted(m.places)
	var wide []cells.Span
	return m.Scan(p.index, b, func() bool {
		if m.offset > 0 {
			for i := range b.Records {
				b.Records[i].Start += m.offset
				b.Records[i].End += m.offset
			}
		}
		if hasSameColumns {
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
		wantsMore := yield()
		b.Spans = own
		b.Width = ownWidth
		return wantsMore
	})
}

func (u *union) Rejects() (rejects []cells.Reject) {
	for _, m := range u.members {
		for _, r := range m.Rejects() {
			r.Start += m.offset
			r.End += m.offset
			rejects = append(rejects, r)
		}
	}
	return rejects
}

// unpadded drops the last columns of each grid that have neither name nor text.
func (u *union) unpadded(fields []column.Field) []column.Field {
	padding := make(map[string]bool, len(fields))
	for _, name := range u.names {
		padding[name] = true
	}
	for _, m := range u.members {
		n := len(m.Names)
		for ; n > len(m.Names)-m.Nameless; n-- {
			if HasValues(fields[m.places[n-1]]) {
				break
			}
		}
		for _, name := range m.Names[:n] {
			padding[name] = false
		}
	}
	return slices.DeleteFunc(fields, func(f column.Field) bool { return padding[f.Name] })
}

// HasValues reports whether a column that infer has typed has more than nulls and empty text.
func HasValues(f column.Field) bool {
	v := f.Data.(*column.Vector)
	return v.Type != column.String || v.Dict.Len() > 1
}
