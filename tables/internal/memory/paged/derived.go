package paged

import (
	"context"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Derivation is a table whose every segment is worked out from one of another's.
type Derivation struct {
	Fields []column.Field
	Sizes  []int
	// Known has an entry for each segment: its columns, or nil if they were not kept.
	Known [][]column.Field
	// Sparse is set if it has few of the other's rows. A copy of its cells is then worth
	// keeping, as each read would decode many more.
	Sparse bool
	// Compute gives the columns of a segment again. It is nil if all are known for good.
	Compute func(ctx context.Context, segment int) ([]column.Field, error)
}

// Derive gives the table of a derivation.
func Derive(cache *Cache, d Derivation) *Table {
	p := &deriver{cache: cache, compute: d.Compute, sizes: d.Sizes, known: d.Known}
	if d.Sparse {
		p.copies = map[pageKey]column.Column{}
	}
	return newTable(cache, p, d.Fields, d.Sizes)
}

// A deriver is the pager of a Derivation. Two readers may compute a segment at
// once, which is wasteful but rare, as its cost is mostly its input's pages.
type deriver struct {
	cache   *Cache
	compute func(ctx context.Context, segment int) ([]column.Field, error)
	sizes   []int

	mu     sync.Mutex
	known  [][]column.Field
	recent []int                     // the segments that were computed again, oldest first
	copies map[pageKey]column.Column // nil unless it is sparse
}

type pageKey struct{ segment, field int }

func (d *deriver) page(ctx context.Context, segment, field int) (column.Column, error) {
	key := pageKey{segment, field}
	d.mu.Lock()
	fields := d.known[segment]
	copied := d.copies[key]
	isSparse := d.copies != nil
	d.mu.Unlock()
	if copied != nil {
		return copied, nil
	}
	if fields == nil {
		var err error
		fields, err = d.compute(ctx, segment)
		if err != nil {
			return nil, err
		}
		d.remember(segment, fields)
	}
	if !isSparse || d.cache.Spare() == 0 {
		return fields[field].Data, nil
	}
	return d.keepCopy(ctx, key, fields[field])
}

// keepCopy gives cells that share nothing with the pages that they came from.
func (d *deriver) keepCopy(ctx context.Context, key pageKey, f column.Field) (column.Column, error) {
	s := &column.Scratch{Ctx: ctx, Meter: d.cache.memory.Meter()}
	rows := column.Range(0, d.sizes[key.segment])
	cells, err := f.Data.Read(s, rows)
	if err != nil {
		return nil, err
	}
	if cells.Dict != nil && cells.Dict.Len() > cells.N {
		cells = withOwnStrings(s, &cells)
	}
	store := column.NewStore(f.Type, false)
	store.Reserve(rows.N)
	if err := store.WriteWithin(s, rows, &cells); err != nil {
		return nil, err
	}
	copied := new(store.Cells())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.copies[key] = copied
	return copied, nil
}

func (d *deriver) borrow(ctx context.Context, segment, field int) (column.Column, bool, error) {
	page, err := d.page(ctx, segment, field)
	return page, false, err
}

func (d *deriver) remember(segment int, fields []column.Field) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.known[segment] != nil {
		return
	}
	d.known[segment] = fields
	d.recent = append(d.recent, segment)
	if len(d.recent) > d.cache.recentPages() {
		d.known[d.recent[0]] = nil
		d.recent = slices.Delete(d.recent, 0, 1)
	}
}

func (d *deriver) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.copies)
	if d.compute == nil {
		return
	}
	for segment := range d.known {
		if !slices.Contains(d.recent, segment) {
			d.known[segment] = nil
		}
	}
}

func (*deriver) bounds(int, int) column.Bounds { return column.Bounds{} }
func (*deriver) passed(int)                    {}
func (*deriver) willLoad(int)                  {}
func (*deriver) loaded(int)                    {}
