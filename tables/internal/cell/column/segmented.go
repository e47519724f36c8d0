package column

import (
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// segmented is the cells of a Store that is in a Holding, or a snapshot of those.
// Only the series for its type's Storage is set.
type segmented struct {
	typ      Type
	ints     *series[int64]
	floats   *series[float64]
	decimals *series[decimal.Value]
	bools    *series[bool]
	codes    *series[uint32]
	anys     *series[any]
	coder    coder
}

// anySeries is what a series can do whatever its cells are.
type anySeries interface {
	heldColumn
	size() int
	setNull(segment int)
}

var emptyDict = NewDictBuilder().Dict()

func newSegmented(h *Holding, t Type) *segmented {
	c := &segmented{typ: t}
	switch t.Storage() {
	case InInts:
		c.ints = newSeries[int64](h)
	case InFloats:
		c.floats = newSeries[float64](h)
	case InDecimals:
		c.decimals = newSeries[decimal.Value](h)
	case InBools:
		c.bools = newSeries[bool](h)
	case InStrings:
		c.codes = newSeries[uint32](h)
	case InAnys:
		c.anys = newSeries[any](h)
	}
	return c
}

func (c *segmented) series() anySeries {
	switch c.typ.Storage() {
	case InInts:
		return c.ints
	case InFloats:
		return c.floats
	case InDecimals:
		return c.decimals
	case InBools:
		return c.bools
	case InStrings:
		return c.codes
	case InAnys:
		return c.anys
	}
	panic(Unexpected(c.typ))
}

func (c *segmented) portions(visit func(*portion)) { c.series().portions(visit) }

// write takes a segment's worth at a time, so that a long write moves rows as it goes.
func (c *segmented) write(s *Scratch, slots Rows, src *Vector) error {
	size := c.series().size()
	if slots.N <= size {
		return c.writeSome(s, slots, src)
	}
	for from := 0; from < slots.N; from += size {
		to := min(from+size, slots.N)
		some := src.Slice(from, to)
		if err := c.writeSome(s, slots.Slice(from, to), &some); err != nil {
			return err
		}
	}
	return nil
}

func (c *segmented) writeSome(s *Scratch, slots Rows, src *Vector) error {
	switch c.typ.Storage() {
	case InInts:
		return c.ints.writeValues(slots, src.Ints, src.Nulls)
	case InFloats:
		return c.floats.writeValues(slots, src.Floats, src.Nulls)
	case InDecimals:
		return c.decimals.writeValues(slots, src.Decimals, src.Nulls)
	case InBools:
		return c.bools.writeValues(slots, src.Bools, src.Nulls)
	case InStrings:
		return c.codes.write(slots, src.Nulls, func(at stretch[uint32]) error {
			return c.coder.put(s, c.codes.holding.history, at, src)
		})
	case InAnys:
		return c.anys.writeValues(slots, src.Anys, src.Nulls)
	}
	panic(Unexpected(c.typ))
}

// Read implements Column.
func (c *segmented) Read(s *Scratch, rows Rows) (v Vector, err error) {
	v = Vector{Type: c.typ, N: rows.N}
	if rows.N == 0 {
		return v, nil
	}
	switch c.typ.Storage() {
	case InInts:
		v.Ints, v.Nulls, err = c.ints.lockAndRead(s, rows, (*Scratch).Ints)
	case InFloats:
		v.Floats, v.Nulls, err = c.floats.lockAndRead(s, rows, (*Scratch).Floats)
	case InDecimals:
		v.Decimals, v.Nulls, err = c.decimals.lockAndRead(s, rows, (*Scratch).Decimals)
	case InBools:
		v.Bools, v.Nulls, err = c.bools.lockAndRead(s, rows, (*Scratch).Bools)
	case InStrings:
		err = c.readText(s, rows, &v)
	case InAnys:
		v.Anys, v.Nulls, err = c.anys.lockAndRead(s, rows, newCells[any])
	}
	if err != nil {
		return Vector{}, err
	}
	return v, nil
}

// readText gives coded strings if they all have one resident dictionary, and otherwise plain ones.
func (c *segmented) readText(s *Scratch, rows Rows, v *Vector) error {
	text := c.codes
	text.mu.RLock()
	defer text.mu.RUnlock()
	codes, nulls, err := text.read(s, rows, (*Scratch).Codes)
	if err != nil {
		return err
	}
	v.Nulls = nulls
	v.Dict = c.soleDict(rows)
	if v.Dict != nil {
		v.Codes = codes
		return nil
	}
	v.Strs = s.Strs(rows.N)
	for from := 0; from < rows.N; {
		k, to := text.run(rows, from)
		if l := text.segments[k].text; l == nil {
			clear(v.Strs[from:to])
		} else if err := l.read(v.Strs[from:to], codes[from:to]); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// soleDict gives the dictionary of all these rows, or nil if they have several or it has moved.
func (c *segmented) soleDict(rows Rows) *Dict {
	var sole *lexicon
	for from := 0; from < rows.N; {
		k, to := c.codes.run(rows, from)
		if l := c.codes.segments[k].text; sole == nil {
			sole = l
		} else if l != nil && l != sole {
			return nil
		}
		from = to
	}
	if sole == nil {
		return emptyDict
	}
	return sole.dict.Load()
}

// Snapshot implements Column. Many rows are not read: their segments are shared, and can still move.
func (c *segmented) Snapshot(_ *Snapshots, rows Rows) Column {
	if rows.N <= c.series().size() {
		cells, err := c.Read(nil, rows)
		if err != nil {
			return Failed{err}
		}
		return &cells
	}
	shared := &segmented{
		typ: c.typ, ints: c.ints.snapshot(rows), floats: c.floats.snapshot(rows), decimals: c.decimals.snapshot(rows),
		bools: c.bools.snapshot(rows), codes: c.codes.snapshot(rows), anys: c.anys.snapshot(rows),
	}
	if rows.List == nil && rows.Start > 0 {
		return shifted{shared, rows.Start}
	}
	return At(shared, rows)
}

// shifted is the column whose slot i is the source's slot start + i.
type shifted struct {
	source Column
	start  int
}

func (c shifted) slots(s *Scratch, rows Rows) Rows {
	if rows.List == nil {
		return Range(c.start+rows.Start, c.start+rows.End())
	}
	return Rows{Start: c.start}.Pick(s, rows.List)
}

func (c shifted) Read(s *Scratch, rows Rows) (Vector, error) {
	return c.source.Read(s, c.slots(s, rows))
}

func (c shifted) Snapshot(taken *Snapshots, rows Rows) Column {
	return c.source.Snapshot(taken, c.slots(nil, rows))
}
