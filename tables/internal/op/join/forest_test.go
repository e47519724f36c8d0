package join

import (
	"slices"
	"testing"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
)

const (
	manyRows = 20_000
	// fewVisits allows for a search of one tree at each node of some paths through another.
	fewVisits = manyRows / 4
)

// plant gives a tree of n rows, and leaves one more outside it, at slot n.
func plant(n int, row func(i int64) []int64) (f *forest, root int32) {
	f = &forest{width: len(row(0))}
	f.resize(n + 1)
	root = none
	for slot := range n + 1 {
		cells := column.Vector{Type: column.Int, N: f.width, Ints: row(int64(slot))}
		collate.Pair{Left: column.Int, Right: column.Int}.Values(nil, f.values[slot*f.width:][:f.width], &cells)
		if slot < n {
			root = f.insert(root, int32(slot))
		}
	}
	return f, root
}

func TestALongIntervalCostsOnlyItself(t *testing.T) {
	intervals, root := plant(manyRows, func(i int64) []int64 {
		if i == 0 {
			return []int64{0, manyRows}
		}
		return []int64{i, i + 1}
	})
	point, _ := plant(0, func(int64) []int64 { return []int64{15_000, 15_000} })
	found := intervals.appendAll(nil, root, point.testsFor(nil, 0, []Sign{Less | Equal, Greater}))
	if !slices.Equal(found, []int32{0, 15_000}) || intervals.visits > fewVisits/10 {
		t.Errorf("found %v in %d visits", found, intervals.visits)
	}
}

func TestOrphansAreFoundWithoutVisitingEveryMatch(t *testing.T) {
	const half = manyRows / 2
	listed := func(rows ...[]int64) func(int64) []int64 { return func(i int64) []int64 { return rows[i] } }
	for name, c := range map[string]struct {
		signs       []Sign
		left, right func(i int64) []int64 // the last right row has gone
		remaining   int
		want        []int32
	}{
		"a threshold falls": {
			[]Sign{Less}, func(i int64) []int64 { return []int64{i} },
			listed([]int64{manyRows - 1}, []int64{manyRows}), 1, []int32{manyRows - 1},
		},
		"a long interval is cut in two": {
			[]Sign{Greater | Equal, Less}, func(i int64) []int64 { return []int64{i, i} },
			listed([]int64{0, half}, []int64{half + 1, manyRows}, []int64{0, manyRows}), 2, []int32{half},
		},
		"a point leaves nested intervals": {
			[]Sign{Less | Equal, Greater | Equal}, func(i int64) []int64 { return []int64{-i, i} },
			listed([]int64{2, 2}, []int64{0, 0}), 1, []int32{0, 1},
		},
		"two values remain to differ from": {
			[]Sign{Less, unequal}, func(i int64) []int64 { return []int64{i, i % 3} },
			listed([]int64{manyRows, 0}, []int64{manyRows, 1}, []int64{manyRows, 5}), 2, nil,
		},
	} {
		lefts, matched := plant(manyRows, c.left)
		rights, remaining := plant(c.remaining, c.right)
		search := orphanSearch{lefts: lefts, rights: rights, remaining: remaining, matchedRemoved: rights.testsFor(nil, int32(c.remaining), c.signs)}
		found := search.appendAll(nil, matched)
		slices.Sort(found)
		if visits := lefts.visits + rights.visits; !slices.Equal(found, c.want) || visits > fewVisits {
			t.Errorf("%s: found %v in %d visits, want %v", name, found, visits, c.want)
		}
	}
}
