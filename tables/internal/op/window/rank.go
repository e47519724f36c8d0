package window

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// bindRank serves rank and denseRank.
func bindRank(b *bound) error {
	if b.result.Type.Storage() == column.InAnys {
		return b.needs("values that can be compared")
	}
	b.dense = b.Func == "denseRank"
	b.gives(column.Int)
	return nil
}

func bindTiles(b *bound) error {
	n, ok := b.number(1)
	_, whole := column.WholeInt(min(n, 1<<62))
	if !ok || !whole || n < 1 {
		return errors.New("the n of ntile must be a whole number, at least 1, that is the same for every row")
	}
	b.tiles = int(min(n, column.MaxRows))
	return bindRank(b)
}

// A level is a value that is not null, in a form that is ordered as keys are.
type level struct {
	ordinal int64
	text    string
}

func (a level) compare(b level) int {
	if a.ordinal != b.ordinal {
		return cmp.Compare(a.ordinal, b.ordinal)
	}
	return strings.Compare(a.text, b.text)
}

// levelsOf gives a function for the level of each cell.
func levelsOf(s *column.Scratch, v *column.Vector) func(i int) level {
	if v.Type.Storage() == column.InStrings {
		return func(i int) level { return level{text: v.Str(i)} }
	}
	if v.Type.IsDecimal() {
		texts := decimalTexts(s, v)
		return func(i int) level { return level{text: texts[i]} }
	}
	ordinals := keys.Ordinals(s, v)
	return func(i int) level { return level{ordinal: ordinals[i]} }
}

// next gives the result at a position among n values in order, from the result
// before it (0 for the first), and whether the two values are equal.
func (b *bound) next(before int64, tied bool, position, n int) int64 {
	switch {
	case b.tiles > 0:
		return int64(tileOf(position, n, b.tiles)) + 1
	case tied:
		return before
	case b.dense:
		return before + 1
	}
	return int64(position) + 1
}

// tileStart gives the first of n positions in a tile, counted from 0. The larger tiles come first.
func tileStart(tile, n, tiles int) int { return tile*(n/tiles) + min(tile, n%tiles) }

func tileOf(position, n, tiles int) int {
	size := n / tiles
	larger := n % tiles
	if position < tileStart(larger, n, tiles) {
		return position / (size + 1)
	}
	return (position - larger) / size
}

// rankStatic works out the calls that rank, if there are any, over all the rows of a static table.
func (q *query) rankStatic(s *graph.Step) error {
	const rowBytes = 48 // for the sort, a result and its null
	for i, b := range q.calls {
		if b.reach != ranked {
			continue
		}
		rows := s.Change(0).Added.Slots
		if err := s.Afford(q.stores[i].RoomFor(rows.N) + rowBytes*int64(rows.N)); err != nil {
			return err
		}
		results, err := q.rankAll(s, b, rows)
		if err != nil {
			return err
		}
		q.stores[i].Reserve(rows.End())
		err = s.Tasks(1, func(w *work.Worker, _ int) error { return q.stores[i].WriteWithin(w.Scratch, rows, &results) })
		if err != nil {
			return err
		}
	}
	return nil
}

// groupsOf gives each row's group, whether its value is null, and the number of values in each group.
func (q *query) groupsOf(s *graph.Step, b *bound, rows column.Rows) (groups column.Vector, nulls []bool, sizes []int, _ error) {
	groups = column.Vector{Type: column.Int, N: rows.N, Ints: make([]int64, rows.N)}
	nulls = make([]bool, rows.N)
	grouper := q.newGrouper()
	err := s.InOrder(rows.N, func(w *work.Worker, lo, hi int) error {
		cells, err := q.readKeys(w.Scratch, s.In(0), rows.Slice(lo, hi))
		if err != nil {
			return err
		}
		values, err := read(w.Scratch, s.In(0), b.values, rows.Slice(lo, hi))
		if err != nil {
			return err
		}
		numbers := w.Slots(hi - lo)
		grouper.Assign(w.Scratch, cells, numbers)
		graph.Extend(&sizes, grouper.Limit())
		copy(nulls[lo:hi], values.Nulls)
		for i, g := range numbers {
			groups.Ints[lo+i] = int64(g)
			if !values.IsNull(i) {
				sizes[g]++
			}
		}
		return nil
	})
	return groups, nulls, sizes, err
}

// rankAll gives the result of every row. Rows start at slot 0.
func (q *query) rankAll(s *graph.Step, b *bound, rows column.Rows) (column.Vector, error) {
	groups, nulls, sizes, err := q.groupsOf(s, b, rows)
	if err != nil || rows.N == 0 {
		return groups, err
	}
	sorted, err := order.Of(s.Run, []order.Key{{Field: column.Field{Type: column.Int, Data: &groups}}, {Field: b.Args[0]}}, rows)
	if err != nil {
		return column.Vector{}, err
	}
	results := column.Vector{Type: column.Int, N: rows.N, Ints: groups.Ints} // each takes the place of its row's group
	if slices.Contains(nulls, true) {
		results.Nulls = nulls
	}
	group := int64(-1)
	position := 0
	result := int64(0)
	err = s.InOrder(rows.N, func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts each input row once
		for at := lo; at < hi; at++ {
			row := sorted.Positions[at]
			if nulls[row] {
				continue
			}
			if groups.Ints[row] != group {
				group = groups.Ints[row]
				position = 0
				result = 0
			}
			result = b.next(result, !sorted.Begins(at), position, sizes[group])
			results.Ints[row] = result
			position++
		}
		return nil
	})
	return results, err
}
