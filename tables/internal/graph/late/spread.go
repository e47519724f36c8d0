package late

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Spread holds the cells of a live pivot, whose columns have one type, and both come
// and go. Each row's cells are packed in the carrier under their columns' names, so they
// can be read whichever columns there are by then.
type Spread struct {
	registry *registry
	like     column.Field
	empty    *cell // nil if an empty cell is null
	packed   *column.Store
}

// NewSpread gives a Spread with no columns. They will be like this one, and have
// the one cell of empty wherever a row has none.
func NewSpread(like column.Field, empty *column.Vector) *Spread {
	p := &Spread{
		registry: newRegistry(),
		like:     like.OnlyType(),
		packed:   column.NewStore(column.Any, true),
	}
	if !empty.IsNull(0) {
		p.empty = new(pack(0, empty, 0))
	}
	p.registry.spread = p
	p.registry.derived = true
	return p
}

// Carrier gives the field that stands for the columns. A table may have no other carrier.
func (p *Spread) Carrier() column.Field {
	return column.Field{Name: carrierName(0), Type: column.Any, Hidden: true, Data: p.packed, Late: &carrier{registry: p.registry}}
}

// Recycle implements column.Recycler.
func (p *Spread) Recycle(slots column.Rows, limit int) { p.packed.Recycle(slots, limit) }

// Show says which columns there are now, in order. It reports whether every row must be
// written again, for a Merge to tell an empty cell from a column that the table lacks.
func (p *Spread) Show(names []string) (outdated bool) {
	next := &keyList{byName: make(map[string]*key, len(names)), version: p.registry.keys.Load().version + 1}
	for i, name := range names {
		k := &key{field: p.like, number: i, spread: p}
		k.field.Name = name
		next.all = append(next.all, k)
		next.byName[name] = k
	}
	p.registry.keys.Store(next)
	return p.empty != nil
}

// A Row is the cells of one row that are not empty. Once written, it never changes.
type Row struct {
	cells []namedCell // by name
	// columns are those that there were when it was written. It is nil if an empty cell is null.
	columns *keyList
}

type namedCell struct {
	cell
	name string
	null bool
}

// Copy gives a row that can be changed. A nil Row has no cells.
func (r *Row) Copy() *Row {
	if r == nil {
		return &Row{}
	}
	return &Row{cells: slices.Clone(r.cells)}
}

// hadColumn reports whether there was such a column when r was written. An empty cell must not be null.
func (r *Row) hadColumn(name string) bool { return r.columns.byName[name] != nil }

// Len counts the cells.
func (r *Row) Len() int { return len(r.cells) }

func (r *Row) find(name string) (int, bool) {
	return slices.BinarySearchFunc(r.cells, name, func(c namedCell, name string) int { return strings.Compare(c.name, name) })
}

// Insert adds cell i of v in a column where the row has none.
func (r *Row) Insert(name string, v *column.Vector, i int) {
	c := namedCell{name: name, null: v.IsNull(i)}
	if !c.null {
		c.cell = pack(0, v, i)
	}
	at, _ := r.find(name)
	r.cells = slices.Insert(r.cells, at, c)
}

// Delete makes a cell empty.
func (r *Row) Delete(name string) {
	if at, found := r.find(name); found {
		r.cells = slices.Delete(r.cells, at, at+1)
	}
}

// Write puts rows at slots that the step has just added. It follows the step's Show.
func (p *Spread) Write(slots column.Rows, rows []*Row) {
	carried := column.Vector{Type: column.Any, N: len(rows), Anys: make([]any, len(rows))}
	for i, r := range rows {
		if p.empty != nil {
			r.columns = p.registry.keys.Load()
		}
		carried.Anys[i] = r
	}
	p.packed.Write(slots, &carried)
}

// At gives the row that was written at a slot.
func (p *Spread) At(slot int32) *Row { return p.packed.Cells().Anys[slot].(*Row) }

// read gives a column's cells for some rows of a carrier. A column that is only awaited
// is null, and not empty, in the rows that were written while there was no such column.
func (p *Spread) read(s *column.Scratch, carrier column.Column, rows column.Rows, name string, awaited bool) (column.Vector, error) {
	carried, err := carrier.Read(s, rows)
	if err != nil {
		return column.Vector{}, err
	}
	out := s.AllNull(p.like.Type, rows.N)
	for i, packed := range carried.Anys {
		if carried.IsNull(i) {
			continue
		}
		r := packed.(*Row)
		at, found := r.find(name)
		switch {
		case found && r.cells[at].null:
		case found:
			r.cells[at].unpack(&out, i)
		case p.empty == nil:
		case !awaited || r.hadColumn(name):
			p.empty.unpack(&out, i)
		}
	}
	return out, nil
}
