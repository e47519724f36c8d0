package keys

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A shortcut remembers the groups of a single key, so that a row costs one look
// in one array. It is only a cache: rows that it lacks take the general path.
type shortcut struct {
	null int32 // the entry of nulls

	dict   *column.Dict
	byCode []int32 // entries
	read   int     // rows since byCode last grew

	sparse sparseCache

	skips int // calls to leave to the general path, after one that missed most rows
}

// lookup is Assign if adds is set and Find if not, given the general way to do that.
func (c *shortcut) lookup(s *column.Scratch, g *Grouper, keys []column.Vector, groups []int32, adds bool, general func([]column.Vector, []int32)) {
	c.skips--
	applies := tuning.Fast && len(keys) == 1 && !g.everRemoved
	if !applies || c.skips >= 0 {
		general(keys, groups)
		return
	}
	v := &keys[0]
	nullEntry := c.null
	if !adds && !g.layout.fields[0].nullable {
		nullEntry = absent
	}
	missed, tried := c.recall(s, g, v, nullEntry, groups)
	if !tried {
		general(keys, groups)
		return
	}
	if len(missed) == 0 {
		return
	}
	rest := v.Take(s, column.List(missed))
	found := s.Slots(len(missed))
	before := g.limit
	general([]column.Vector{rest}, found)
	notFound := 0
	for k, i := range missed {
		groups[i] = found[k]
		if found[k] == column.Missing {
			notFound++
		}
	}
	c.learn(&rest, found)
	// No cache could have had the keys that were new or not found.
	uncacheable := g.limit - before + notFound
	if 2*uncacheable > max(len(groups), 1024) {
		c.skips = 8
	}
}

// recall writes each row's group or Missing, and gives the rows whose key it lacks.
// If no cache suits v, it writes nothing and tried is false.
func (c *shortcut) recall(s *column.Scratch, g *Grouper, v *column.Vector, nullEntry int32, groups []int32) (missed []int32, tried bool) {
	switch {
	case v.Dict != nil:
		if !c.prepareCodes(v) {
			return nil, false
		}
		gatherByCode(groups, v.Codes, c.byCode)
	case v.Ints == nil:
		return nil, false
	case g.direct != nil:
		gatherOffsets(groups, v.Ints, &g.layout.fields[0], g.direct)
	default:
		c.sparse.catchUp(s, g, v.N)
		if c.sparse.taken == 0 {
			return nil, false
		}
		return c.sparse.lookup(s, v, nullEntry, groups), true
	}
	return resolve(s, groups, v.Nulls, nullEntry), true
}

// prepareCodes reports whether byCode covers the dictionary of v. It grows only once
// enough rows have been read to pay for that.
func (c *shortcut) prepareCodes(v *column.Vector) bool {
	if !v.Dict.Agrees(c.dict) {
		c.byCode = nil
		c.read = 0
	}
	c.dict = v.Dict
	c.read += v.N
	more := v.Dict.Len() - len(c.byCode)
	if more > entriesPerRow*c.read {
		return false
	}
	if more > 0 {
		c.byCode = pages.Reserve(c.byCode, more)[:v.Dict.Len()]
		c.read = 0
	}
	return true
}

// learn notes the groups that the general path found for nulls and codes.
func (c *shortcut) learn(v *column.Vector, groups []int32) {
	for i, group := range groups {
		switch {
		case v.IsNull(i):
			c.null = group + 1
		case v.Dict != nil:
			c.byCode[v.Codes[i]] = group + 1
		}
	}
}
