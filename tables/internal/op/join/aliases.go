package join

import (
	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
)

// aliases stand between result rows and the slots of a live right table. A right
// row takes a new slot whenever any of its cells changes. If no added column is
// among those, its alias is pointed at the new slot, and however many result rows
// read it, none is touched.
type aliases struct {
	index column.Index // from alias to right slot, or Missing
	limit int32
	free  btree.Set[int32]

	written, targets []int32 // in this step
	retired          []int32 // still read by rows removed in this cycle
}

// take gives a new alias for a target. The lowest go first, so that the index can shrink.
func (a *aliases) take(target int32) int32 {
	alias, reused := a.free.PopMin()
	if !reused {
		alias = a.limit
		a.limit++
	}
	a.point(alias, target)
	return alias
}

// point takes effect at the next flush.
func (a *aliases) point(alias, target int32) {
	a.written = append(a.written, alias)
	a.targets = append(a.targets, target)
}

func (a *aliases) retire(alias int32) { a.retired = append(a.retired, alias) }

func (a *aliases) flush() {
	a.index.Write(column.List(a.written), column.List(a.targets))
	a.written = nil
	a.targets = nil
}

// release frees the retired aliases, which no row may read any more.
func (a *aliases) release() {
	for _, alias := range a.retired {
		a.free.Insert(alias)
	}
	a.retired = nil
	for a.free.Contains(a.limit - 1) {
		a.free.PopMax()
		a.limit--
	}
	a.index.Recycle(column.Rows{}, int(a.limit))
}

// Recycle implements column.Recycler for the result, whose removed rows are now gone.
func (a *aliases) Recycle(column.Rows, int) { a.release() }
