package column

import (
	"strings"
	"sync"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A Recycler holds something for each slot of a table whose rows can leave.
type Recycler interface {
	// Recycle forgets these slots. No slot from limit up is in use.
	Recycle(slots Rows, limit int)
}

// A Store is a column that an operator writes.
type Store struct {
	cells Vector
	// reused is set if slots may be written again. Strings are then plain, so
	// that each is freed with its row; otherwise they are coded.
	reused bool

	mu      sync.Mutex   // guards cells.Nulls, cells.Dict and builder in Write
	builder *DictBuilder // nil while the store borrows its input's dictionary

	// segmented is nil unless the store is in a Holding. Cells then has only the type.
	segmented *segmented
}

// NewStore gives an empty store. Unless reused is set, each slot may be
// written in one cycle only.
func NewStore(t Type, reused bool) *Store {
	return &Store{cells: Vector{Type: t}, reused: reused}
}

// Segment implements Segmenter. A store whose slots are reused stays flat.
func (c *Store) Segment(h *Holding) {
	if c.reused || c.segmented != nil {
		return
	}
	if c.cells.N > 0 {
		panic("column: a store was written before it was segmented")
	}
	c.segmented = newSegmented(h, c.cells.Type)
}

// Free is Holding.Free for one store. It does nothing unless the store is segmented.
func (c *Store) Free(dead func(segment int) bool) {
	if c.segmented != nil {
		c.segmented.series().free(dead)
	}
}

// IsFlat reports whether c holds its cells in one Vector, so that reading a range
// takes no memory and no work, and all its strings have one dictionary or none.
func IsFlat(c Column) bool {
	switch c := c.(type) {
	case *Vector:
		return true
	case *Store:
		return c.segmented == nil
	}
	return false
}

// RoomFor gives the least memory that n more cells take. A segmented store
// needs room for only a segment, as older cells can move to disk.
func (c *Store) RoomFor(n int) int64 {
	if c.segmented != nil {
		n = min(n, c.segmented.series().size())
	}
	return int64(n) * c.CellBytes()
}

// Type gives the type of the cells.
func (c *Store) Type() Type { return c.cells.Type }

// CellBytes gives the least memory that a cell takes.
func (c *Store) CellBytes() int64 {
	switch c.cells.Type.Storage() {
	case InInts, InFloats:
		return 8
	case InDecimals:
		return decimal.Size
	case InBools:
		return 1
	case InStrings:
		if c.reused {
			return 16
		}
		return 4
	case InAnys:
		return 16
	}
	panic(Unexpected(c.cells.Type))
}

// Grow makes room for the slots below n.
func (c *Store) Grow(n int) {
	if n > c.cells.N && c.segmented == nil {
		c.resize(n)
	}
}

// Reserve is Grow for a caller that will write every new slot.
func (c *Store) Reserve(n int) {
	room := c.capacityFor(n)
	switch v := &c.cells; {
	case c.segmented != nil:
	case v.N == 0 && v.Type.Storage() == InFloats:
		v.Floats = pages.Dirty[float64](room)[:n]
	case v.N == 0 && v.Type.Storage() == InInts:
		v.Ints = pages.Dirty[int64](room)[:n]
	case v.N == 0 && v.Type.Storage() == InDecimals:
		v.Decimals = pages.Dirty[decimal.Value](room)[:n]
	}
	c.Grow(n)
}

// capacityFor gives the least capacity of a new array for n slots.
func (c *Store) capacityFor(n int) int {
	if c.reused {
		return pages.Headroom(n)
	}
	return n
}

func (c *Store) resize(n int) {
	room := c.capacityFor(n)
	v := &c.cells
	v.N = n
	switch v.Type.Storage() {
	case InInts:
		v.Ints = pages.ResizeWithRoom(v.Ints, n, room)
	case InFloats:
		v.Floats = pages.ResizeWithRoom(v.Floats, n, room)
	case InDecimals:
		v.Decimals = pages.ResizeWithRoom(v.Decimals, n, room)
	case InBools:
		v.Bools = pages.ResizeWithRoom(v.Bools, n, room)
	case InStrings:
		if c.reused {
			v.Strs = pages.ResizeWithRoom(v.Strs, n, room)
		} else {
			v.Codes = pages.ResizeWithRoom(v.Codes, n, room)
		}
	case InAnys:
		v.Anys = pages.ResizeWithRoom(v.Anys, n, room)
	}
	if v.Nulls != nil {
		v.Nulls = pages.ResizeWithRoom(v.Nulls, n, room)
	}
}

// Write copies the cells of src to slots, growing as needed. Goroutines may
// write different slots at once if Grow has made room for all of them. A
// segmented store leaves a failure to its Holding.
func (c *Store) Write(slots Rows, src *Vector) {
	_ = c.WriteWithin(nil, slots, src) // a flat store refuses nothing without a Scratch
}

// WriteWithin is Write, but refuses text that the memory limit of s has no room
// for. The store is then of no more use.
func (c *Store) WriteWithin(s *Scratch, slots Rows, src *Vector) error {
	if slots.N == 0 {
		return nil
	}
	if c.segmented != nil {
		return c.segmented.write(s, slots, src)
	}
	var err error
	c.Grow(slots.End())
	v := &c.cells
	switch v.Type.Storage() {
	case InInts:
		scatter(v.Ints, slots, src.Ints)
	case InFloats:
		scatter(v.Floats, slots, src.Floats)
	case InDecimals:
		scatter(v.Decimals, slots, src.Decimals)
	case InBools:
		scatter(v.Bools, slots, src.Bools)
	case InStrings:
		if c.reused {
			err = c.writeStrings(s, slots, src)
		} else {
			err = c.writeCodes(s, slots, src)
		}
	case InAnys:
		scatter(v.Anys, slots, src.Anys)
	}
	c.writeNulls(slots, src.Nulls)
	return err
}

// WriteNulls makes the cells at slots null. Whole segments of them take no memory.
func (c *Store) WriteNulls(slots Rows) {
	const chunk = 4096
	var s *Scratch
	nulls := s.AllNull(c.cells.Type, min(slots.N, chunk))
	for from := 0; from < slots.N; {
		n := min(chunk, slots.N-from)
		if c.segmented != nil && slots.List == nil {
			series := c.segmented.series()
			slot := slots.At(from)
			size := series.size()
			if slot%size == 0 && from+size <= slots.N {
				series.setNull(slot / size)
				from += size
				continue
			}
			n = min(n, size-slot%size)
		}
		some := nulls.Slice(0, n)
		c.Write(slots.Slice(from, from+n), &some)
		from += n
	}
}

func (c *Store) writeStrings(s *Scratch, slots Rows, src *Vector) error {
	return s.Allocate(src.TextSize(), func() {
		for i := range slots.N {
			text := ""
			if !src.IsNull(i) {
				text = strings.Clone(src.Str(i))
			}
			c.cells.Strs[slots.At(i)] = text
		}
	})
}

// Fill writes the cells that source has at slots. Reserve must have made room.
func (c *Store) Fill(s *Scratch, slots Rows, source Column) error {
	filler, ok := source.(Filler)
	isOneArray := c.segmented == nil && slots.List == nil && c.cells.Type.Numeric()
	if !ok || !isOneArray || !tuning.Fast {
		cells, err := source.Read(s, slots)
		if err != nil {
			return err
		}
		return c.WriteWithin(s, slots, &cells)
	}
	from := slots.Start
	to := slots.End()
	room := Vector{
		Type: c.cells.Type, N: slots.N,
		Ints: part(c.cells.Ints, from, to), Floats: part(c.cells.Floats, from, to), Decimals: part(c.cells.Decimals, from, to),
	}
	cells, err := filler.ReadInto(s, slots, room)
	if err == nil {
		c.Write(slots, &cells)
	}
	return err
}

func (c *Store) writeNulls(slots Rows, src []bool) {
	anyNull := kernel.Any(src)
	c.mu.Lock()
	if anyNull && c.cells.Nulls == nil {
		c.cells.Nulls = pages.Make[bool](c.capacityFor(c.cells.N))[:c.cells.N]
	}
	nulls := c.cells.Nulls
	c.mu.Unlock()
	if nulls != nil {
		putNulls(nulls, slots, src)
	}
}

// writeCodes borrows the dictionary of src for as long as all that is written
// comes from the same one, and starts its own when something does not.
func (c *Store) writeCodes(s *Scratch, slots Rows, src *Vector) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := &c.cells
	if c.builder == nil {
		if src.Dict != nil && (v.Dict == nil || src.Dict.Agrees(v.Dict)) {
			if v.Dict == nil || src.Dict.Len() > v.Dict.Len() {
				v.Dict = src.Dict
			}
			scatter(v.Codes, slots, src.Codes)
			return nil
		}
		if v.Dict == nil {
			c.builder = NewDictBuilder()
		} else {
			c.builder = extendDict(v.Dict)
		}
	}
	defer func() { v.Dict = c.builder.Dict() }()
	var recoded []uint32 // by src's code, one more than the store's, or 0 if not met yet
	if src.Dict != nil && src.Dict.Len() <= src.N/2 {
		recoded = make([]uint32, src.Dict.Len())
	}
	for i := range slots.N {
		if src.IsNull(i) {
			v.Codes[slots.At(i)] = 0
			continue
		}
		if recoded != nil && recoded[src.Codes[i]] > 0 {
			v.Codes[slots.At(i)] = recoded[src.Codes[i]] - 1
			continue
		}
		text := src.Str(i)
		if c.builder.mayOutgrow(len(text)) {
			if err := c.builder.makeRoom(s, text); err != nil {
				return err
			}
		}
		code := c.builder.Code(text)
		v.Codes[slots.At(i)] = code
		if recoded != nil {
			recoded[src.Codes[i]] = code + 1
		}
	}
	return nil
}

// Recycle implements Recycler.
func (c *Store) Recycle(slots Rows, limit int) {
	switch c.cells.Type.Storage() {
	case InInts, InFloats, InDecimals, InBools: // they refer to nothing
	case InStrings:
		erase(c.cells.Strs, slots)
	case InAnys:
		erase(c.cells.Anys, slots)
	}
	if limit < c.cells.N {
		c.resize(limit)
	}
}

// Cells gives every slot's cell, sharing the memory of a store that is not segmented.
func (c *Store) Cells() Vector {
	if c.segmented != nil {
		panic("column: a segmented store has no one vector")
	}
	return c.cells
}

// Read implements Column.
func (c *Store) Read(s *Scratch, rows Rows) (Vector, error) {
	if c.segmented != nil {
		return c.segmented.Read(s, rows)
	}
	return c.cells.Take(s, rows), nil
}

// Snapshot implements Column.
func (c *Store) Snapshot(_ *Snapshots, rows Rows) Column {
	if c.segmented != nil {
		return c.segmented.Snapshot(nil, rows)
	}
	taken := c.cells.Take(nil, rows)
	if c.reused && rows.List == nil {
		taken = taken.Clone()
	}
	return &taken
}
