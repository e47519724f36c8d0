package keys

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/radix"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// Sorted is the distinct keys of some Groupers, ascending, with nulls last.
type Sorted struct {
	Len  int
	Keys []column.Vector // Len cells for each key; strings are coded
	// Positions[p][group] is where in Keys that group of Grouper p is.
	Positions [][]int32
}

// Sort unites and orders the groups of one or more Groupers, in parallel. They
// have the same types, and none has had a group removed. It sorts each key's
// distinct strings once, and the groups as packed ranks.
func Sort(run *work.Run, parts ...*Grouper) (Sorted, error) {
	u := &union{run: run, parts: parts, types: parts[0].types, starts: []int{0}}
	for p, part := range parts {
		u.starts = append(u.starts, u.starts[p]+part.limit)
	}
	for _, stage := range []func() error{u.rankStrings, u.plan, u.pack, u.order} {
		if err := stage(); err != nil {
			return Sorted{}, err
		}
	}
	return u.sorted, nil
}

// A union is a Sort in progress. It numbers the groups of all parts end to end.
type union struct {
	run    *work.Run
	parts  []*Grouper
	types  []column.Type
	starts []int // the first number of each part, and then the total

	rankings  []ranking // for each key that is interned
	layout    layout
	words     []int64
	positions []int32     // in the result, of each group
	groups    radix.Pairs // whose ids are the groups' numbers
	repeats   []bool      // for each sorted group, whether its keys equal those before
	sorted    Sorted
}

// chunks is Run.Chunks for things that the trace should not count as rows.
func (u *union) chunks(n int, f func(s *column.Scratch, lo, hi int)) error {
	return u.run.Tasks(u.run.ChunkCount(n), func(w *work.Worker, c int) error {
		lo, hi := u.run.Bounds(c, n)
		f(w.Scratch, lo, hi)
		return nil
	})
}

func (u *union) rankStrings() error {
	u.rankings = make([]ranking, len(u.types))
	for k, t := range u.types {
		if !isInterned(t) {
			continue
		}
		var err error
		u.rankings[k], err = u.rank(k)
		if err != nil {
			return err
		}
	}
	return nil
}

// plan chooses a layout in which words compare as keys do.
func (u *union) plan() error {
	spans := make([][]span, len(u.parts))
	err := u.run.Tasks(len(u.parts), func(_ *work.Worker, p int) error {
		spans[p] = u.parts[p].spans()
		return nil
	})
	if err != nil {
		return err
	}
	fields := make([]field, len(u.types))
	for k, t := range u.types {
		var all span
		for _, part := range spans {
			all.nulls = all.nulls || part[k].nulls
			if part[k].some {
				all.include(cells{ordinals: []int64{part[k].lo, part[k].hi}})
			}
		}
		if t == column.String {
			all.lo, all.hi = 0, int64(u.rankings[k].dict.Len()-1)
		}
		if t.IsDecimal() && u.rankings[k].dict.Len() > 1 {
			all.lo, all.hi = -wideBase, wideBase+int64(u.rankings[k].dict.Len())
		}
		fields[k] = all.field()
	}
	u.layout = newLayout(fields)
	return nil
}

// pack writes every part's groups in the union's layout, with ranks in place of codes.
func (u *union) pack() error {
	total := u.starts[len(u.parts)]
	width := u.layout.width
	u.words = pages.Dirty[int64](total * width)
	u.positions = pages.Dirty[int32](total)
	for p, part := range u.parts {
		u.sorted.Positions = append(u.sorted.Positions, u.positions[u.starts[p]:u.starts[p+1]])
		err := u.chunks(part.limit, func(s *column.Scratch, lo, hi int) {
			from := part.layout.gather(s, part.words, column.Range(lo, hi))
			keys := make([]cells, len(u.types))
			for k, t := range u.types {
				keys[k] = part.layout.unpack(s, from, k)
				if t == column.String {
					u.rankings[k].translate(p, keys[k])
				} else if t.IsDecimal() {
					u.rankings[k].translateWide(p, keys[k])
				}
			}
			partWords := u.words[u.starts[p]*width:]
			u.layout.pack(s, partWords[lo*width:hi*width], keys)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// order gives the groups their positions, and makes the result's keys.
func (u *union) order() error {
	const wordsPerGroup = 32 // the widest range, for each group, that ranks may cover
	widest := wordsPerGroup * uint64(len(u.positions))
	isDense := u.layout.width == 1 && u.layout.bits < 63 && 1<<u.layout.bits <= widest
	if isDense && tuning.Fast {
		return u.orderByRanks(NewRanks(u.words, nil, widest))
	}
	if err := u.sort(); err != nil {
		return err
	}
	return u.unpack()
}

// orderByRanks needs no sort, as a group's position is the rank of its word.
func (u *union) orderByRanks(ranks *Ranks) error {
	err := u.chunks(len(u.words), func(_ *column.Scratch, lo, hi int) {
		ranks.rankMembers(u.positions[lo:hi], u.words[lo:hi])
	})
	if err != nil {
		return err
	}
	distinct := ranks.appendMembers(u.words[:0])
	u.sorted.Len = len(distinct)
	if err := u.makeKeys(); err != nil {
		return err
	}
	return u.chunks(len(distinct), func(s *column.Scratch, lo, hi int) { u.putKeys(s, lo, distinct[lo:hi]) })
}

func (u *union) sort() error {
	width := u.layout.width
	u.groups = radix.Make(len(u.positions))
	err := u.chunks(len(u.positions), func(_ *column.Scratch, lo, hi int) {
		for id := lo; id < hi; id++ {
			u.groups.Values[id] = uint64(u.words[id*width])
			u.groups.IDs[id] = int32(id)
		}
	})
	if err != nil {
		return err
	}
	u.repeats, err = radix.SortDeep(u.run, u.groups, func(tied radix.Pairs, depth int) bool {
		if depth == width {
			return false
		}
		for i, id := range tied.IDs {
			tied.Values[i] = uint64(u.words[int(id)*width+depth])
		}
		return true
	})
	return err
}

// unpack turns the sorted groups into the result.
func (u *union) unpack() error {
	total := len(u.repeats)
	firsts := make([]int, u.run.ChunkCount(total)) // the distinct groups before each chunk
	for c := range firsts {
		firsts[c] = u.sorted.Len
		lo, hi := u.run.Bounds(c, total)
		for _, repeats := range u.repeats[lo:hi] {
			if !repeats {
				u.sorted.Len++
			}
		}
	}
	if err := u.makeKeys(); err != nil {
		return err
	}
	return u.chunks(total, func(s *column.Scratch, lo, hi int) {
		first := firsts[lo/u.run.ChunkRows]
		distinct := s.Slots(hi - lo)[:0]
		for i, id := range u.groups.IDs[lo:hi] {
			if !u.repeats[lo+i] {
				distinct = append(distinct, id)
			}
			u.positions[id] = int32(first + len(distinct) - 1)
		}
		u.putKeys(s, first, u.layout.gather(s, u.words, column.List(distinct)))
	})
}

func (u *union) makeKeys() error {
	n := u.sorted.Len
	u.sorted.Keys = make([]column.Vector, len(u.types))
	return u.run.Tasks(len(u.types), func(_ *work.Worker, k int) error {
		v := &u.sorted.Keys[k]
		if t := u.types[k]; t == column.String {
			*v = column.Vector{Type: t, N: n, Codes: make([]uint32, n), Dict: u.rankings[k].dict}
		} else {
			*v = (*column.Scratch)(nil).Vector(t, n)
		}
		if u.layout.fields[k].nullable {
			v.Nulls = make([]bool, n)
		}
		return nil
	})
}

// putKeys writes packed keys to the result, from position first on.
func (u *union) putKeys(s *column.Scratch, first int, packed []int64) {
	for k := range u.types {
		u.putKey(s, k, first, u.layout.unpack(s, packed, k))
	}
}

func (u *union) putKey(s *column.Scratch, k, first int, c cells) {
	v := &u.sorted.Keys[k]
	switch {
	case v.Type.IsDecimal():
		values := decimalsOf(s, v.Type, c, u.rankings[k].dict.At)
		copy(v.Decimals[first:], values.Decimals)
	case v.Type == column.String:
		for i, code := range c.ordinals {
			v.Codes[first+i] = uint32(code)
		}
	default:
		values := FromOrdinals(s, v.Type, c.ordinals)
		v.Put(s, column.Range(first, first+values.N), &values)
	}
	if v.Nulls != nil {
		copy(v.Nulls[first:], c.nulls)
	}
}
