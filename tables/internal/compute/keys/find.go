package keys

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// A Finder looks keys up in a Grouper without changing it. Give each goroutine
// its own, and keep it from chunk to chunk: it remembers dictionary codes. It
// stays valid when the Grouper changes between two calls.
type Finder struct {
	grouper  *Grouper
	reader   reader
	shortcut shortcut
}

// Finder gives a new Finder.
func (g *Grouper) Finder() *Finder { return &Finder{grouper: g, reader: newReader(len(g.types))} }

// Find writes the group of each row to groups, or column.Missing if it has
// none. The keys have the Grouper's types. A null finds the group of nulls, so
// a join must set such rows aside itself.
func (f *Finder) Find(s *column.Scratch, keys []column.Vector, groups []int32) {
	if f.grouper.isTrivial(keys, groups) {
		clear(groups)
		return
	}
	general := func(keys []column.Vector, groups []int32) { f.find(s, keys, groups) }
	f.shortcut.lookup(s, f.grouper, keys, groups, false, general)
}

func (f *Finder) find(s *column.Scratch, keys []column.Vector, groups []int32) {
	g := f.grouper
	cells := f.reader.read(s, g, keys, false)
	defer clear(cells)
	packed := s.Ints(len(groups) * g.layout.width)
	var misfits []int32
	fit := g.layout.pack(s, packed, cells)
	if !fit {
		misfits = g.layout.misfits(s, cells)
	}
	if g.direct != nil {
		g.findDirect(s, packed, groups)
	} else {
		g.findHashed(s, packed, groups)
	}
	for _, i := range misfits {
		groups[i] = column.Missing
	}
}

// misfits gives the rows that do not fit the layout.
func (l *layout) misfits(s *column.Scratch, keys []cells) []int32 {
	isMisfit := s.Bools(len(keys[0].ordinals))
	clear(isMisfit)
	for k, c := range keys {
		f := &l.fields[k]
		for i, n := range c.ordinals {
			fits := f.holds(n)
			if c.isNull(i) {
				fits = f.nullable
			}
			if !fits {
				isMisfit[i] = true
			}
		}
	}
	return kernel.Positions(s.Slots(len(isMisfit)), isMisfit)
}

// A reader turns vectors into ordinals. Each goroutine has its own.
type reader struct {
	memos []memo
	cells []cells
}

func newReader(keys int) reader { return reader{memos: make([]memo, keys), cells: make([]cells, keys)} }

// read interns new strings if add is set. The result is valid until the next call.
func (r *reader) read(s *column.Scratch, g *Grouper, keys []column.Vector, add bool) []cells {
	for k, dict := range g.dicts {
		v := &keys[k]
		switch {
		case g.types[k].IsDecimal():
			r.cells[k] = cells{decimalOrdinals(s, dict, v, add), v.Nulls}
		case dict != nil:
			r.cells[k] = cells{r.memos[k].ordinals(s, dict, v, add), v.Nulls}
		default:
			r.cells[k] = cells{Ordinals(s, v), v.Nulls}
		}
	}
	return r.cells
}
