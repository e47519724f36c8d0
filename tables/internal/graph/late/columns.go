package late

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/source/origin"
	"github.com/weir/weir/tables/internal/work"
)

// Columns holds the cells of a live source whose rows may bring new columns.
type Columns struct {
	registry *registry
	fields   []column.Field
	all      []*target
	// byName has the columns that a field of each name may go to, the best first.
	byName map[string][]*target
	// carrier is packed if rows can leave, and otherwise column.Positions.
	carrier column.Column
	packed  *column.Store
	slots   int             // the limit of those that may be in use
	holding *column.Holding // nil unless the stores are segmented
}

// A target is one column of the source.
type target struct {
	field column.Field
	store *column.Store // nil while it is Untyped
	key   *key          // nil unless it is in the registry
}

// A Batch is some rows. It is null in the columns that it has no field for.
type Batch struct {
	Fields []column.Field
	Rows   int
}

// NewColumns gives empty columns like first. Drops says whether rows can leave.
func NewColumns(first []column.Field, drops bool) *Columns {
	c := &Columns{registry: newRegistry(), byName: map[string][]*target{}}
	carried := column.Field{Name: carrierName(0), Type: column.Int, Hidden: true, Data: column.Positions{}}
	if drops {
		c.packed = column.NewStore(column.Any, true)
		carried.Type = column.Any
		carried.Data = c.packed
	}
	c.carrier = carried.Data
	for _, f := range first {
		f.Data = nil
		t := c.add(f.Name, f)
		if f.Untyped {
			c.register(t, false)
			r := reference{registry: c.registry, name: f.Name}
			f.Data = &view{carrier: carried.Data, key: r, as: f, zone: ownZone}
			f.Late = &placeholder{[]reference{r}}
		} else {
			t.store = column.NewStore(f.Type, drops)
			f.Data = t.store
		}
		c.fields = append(c.fields, f)
	}
	carried.Late = &carrier{registry: c.registry, seen: len(c.registry.keys.Load().all)}
	c.fields = append(c.fields, carried)
	return c
}

// NewDerivedColumns is NewColumns for an operator that finds all its columns in another table's cells.
func NewDerivedColumns(drops bool) *Columns {
	c := NewColumns(nil, drops)
	c.registry.derived = true
	return c
}

// Holds reports whether a node's recycler has the cells that a carrier leads to.
func Holds(r column.Recycler, f column.Field) bool {
	columns, isColumns := r.(*Columns)
	c, isCarrier := f.Late.(*carrier)
	return isColumns && isCarrier && columns.registry == c.registry
}

// Fields gives those of the source's graph.Spec.
func (c *Columns) Fields() []column.Field { return slices.Clone(c.fields) }

// Segment implements column.Segmenter, for the columns that come later too.
func (c *Columns) Segment(h *column.Holding) {
	if c.holding != nil {
		return
	}
	c.holding = h
	for _, t := range c.all {
		if t.store != nil {
			t.store.Segment(h)
		}
	}
}

// Holding gives what Segment was first given, or nil.
func (c *Columns) Holding() *column.Holding { return c.holding }

// Recycle implements column.Recycler.
func (c *Columns) Recycle(slots column.Rows, limit int) {
	if c.packed == nil {
		return
	}
	c.slots = min(c.slots, limit)
	c.packed.Recycle(slots, limit)
	for _, t := range c.all {
		if t.store != nil {
			t.store.Recycle(slots, limit)
		}
	}
}

// add makes a column like f, for the fields of this name.
func (c *Columns) add(name string, f column.Field) *target {
	f.Data = nil
	t := &target{field: f}
	c.all = append(c.all, t)
	c.byName[name] = append(c.byName[name], t)
	if name != f.Name {
		c.byName[f.Name] = []*target{t}
	}
	return t
}

// register publishes t, or its new type. It is null in the rows of earlier steps.
func (c *Columns) register(t *target, reveals bool) {
	k := &key{field: t.field, number: len(c.registry.keys.Load().all), reveals: reveals, carrier: c.carrier}
	if t.key != nil {
		k.number = t.key.number
		k.reveals = t.key.reveals
	}
	if !t.field.Untyped {
		t.store = column.NewStore(t.field.Type, c.packed != nil)
		if c.holding != nil {
			t.store.Segment(c.holding)
		}
		k.store = t.store
		t.store.Grow(c.slots)
		t.store.WriteNulls(column.Range(0, c.slots))
	}
	t.key = k
	c.registry.publish(k)
}

// fits reports whether t holds the cells of f without loss.
func (t *target) fits(f column.Field) bool {
	own := t.field
	switch {
	case f.Untyped || own.Untyped || own.Type == column.String:
		return true
	case own.Type == column.Any:
		hasElements := (own.Elem == nil || own.Elem == f.Elem) && own.ElemType == f.ElemType
		hasGoType := own.GoType == nil || own.GoType == f.GoType
		return f.Type == column.Any && hasGoType && hasElements
	case own.Type == column.Float && f.Type == column.Int:
		cells, isVector := f.Data.(*column.Vector)
		return isVector && column.ExactFloats(make([]float64, cells.N), cells) < 0
	case own.Type.IsDecimal() && f.Type.Numeric() && f.Type != own.Type:
		cells, isVector := f.Data.(*column.Vector)
		if !isVector {
			return false
		}
		_, err := convert(nil, *cells, own, ownZone)
		return err == nil
	}
	return own.Type == f.Type
}

// targets gives the columns that the cells of f go to, and makes one if need be.
func (c *Columns) targets(f column.Field) (found []*target, notice string) {
	known := c.byName[f.Name]
	isOrigin := origin.IsName(f.Name)
	var shown, hidden *target
	for _, t := range slices.Backward(known) {
		switch {
		case !t.fits(f):
		case isOrigin && t.field.Hidden != f.Hidden: // a key and the row's origin share only a name
		case !t.field.Hidden:
			shown = t
		case f.Hidden || f.Type == t.field.Type:
			hidden = t
		}
	}
	for _, t := range []*target{shown, hidden} {
		if t == nil {
			continue
		}
		if t.field.Untyped && !f.Untyped {
			typed := f.OnlyType()
			typed.Name = t.field.Name
			typed.Hidden = t.field.Hidden
			t.field = typed
			c.register(t, false)
		}
		found = append(found, t)
	}
	isReplaced := isOrigin && f.Hidden && len(known) > 0
	hasColumn := shown != nil || hidden != nil && f.Hidden
	if hasColumn || isReplaced {
		return found, ""
	}
	name := f.Name
	rival := slices.IndexFunc(known, func(t *target) bool { return f.Hidden || !t.field.Hidden })
	if rival >= 0 {
		f.Name = FreeName(name, func(name string) bool { return c.byName[name] != nil })
		notice = fmt.Sprintf("column %q has type %s, so its values of type %s go to a new column %q", name, known[rival].field.Type.Spelled(), f.Type.Spelled(), f.Name)
	}
	t := c.add(name, f)
	c.register(t, hidden != nil)
	return append(found, t), notice
}

// Write puts the batches, end to end, at slots that the step has just added. It matches
// fields by name, and gives a notice for each that has changed its type.
func (c *Columns) Write(run *work.Run, slots column.Rows, batches []Batch) (notices []string, err error) {
	sources := make([]map[*target]column.Field, len(batches))
	for b, batch := range batches {
		sources[b] = make(map[*target]column.Field, len(batch.Fields))
		for _, f := range batch.Fields {
			found, notice := c.targets(f)
			if notice != "" {
				notices = append(notices, notice)
			}
			for _, t := range found {
				_, filled := sources[b][t]
				if !f.Untyped && (!filled || !f.Hidden) {
					sources[b][t] = f
				}
			}
		}
	}
	if slots.N == 0 {
		return notices, nil
	}
	c.slots = max(c.slots, slots.End())
	carrierTask := len(c.all) // the tasks before it each write a column
	return notices, run.Tasks(carrierTask+1, func(w *work.Worker, task int) error {
		write := c.pack
		if task == carrierTask {
			w.Rows += slots.N
		} else {
			write = c.all[task].write
		}
		at := 0
		for b, batch := range batches {
			if err := write(slots.Slice(at, at+batch.Rows), sources[b]); err != nil {
				return err
			}
			at += batch.Rows
		}
		return nil
	})
}

func (t *target) read(f column.Field, rows int) (column.Vector, error) {
	cells, err := f.Data.Read(nil, column.Range(0, rows))
	if err != nil {
		return column.Vector{}, err
	}
	return convert(nil, cells, t.field, ownZone)
}

func (t *target) write(slots column.Rows, sources map[*target]column.Field) error {
	if t.store == nil {
		return nil
	}
	f, given := sources[t]
	if !given {
		t.store.WriteNulls(slots)
		return nil
	}
	cells, err := t.read(f, slots.N)
	if err != nil {
		return err
	}
	return t.store.WriteWithin(nil, slots, &cells)
}

// pack writes the carrier of a source whose rows can leave.
func (c *Columns) pack(slots column.Rows, sources map[*target]column.Field) error {
	if c.packed == nil {
		return nil
	}
	var rows [][]cell
	for _, t := range c.all {
		f, given := sources[t]
		if !given || t.key == nil {
			continue
		}
		cells, err := t.read(f, slots.N)
		if err != nil {
			return err
		}
		if rows == nil {
			rows = make([][]cell, slots.N)
		}
		for i := range rows {
			if !cells.IsNull(i) {
				rows[i] = append(rows[i], pack(t.key.number, &cells, i))
			}
		}
	}
	if rows == nil {
		c.packed.WriteNulls(slots)
		return nil
	}
	carried := column.Vector{Type: column.Any, N: slots.N, Anys: make([]any, slots.N)}
	for i, cells := range rows {
		if cells == nil {
			carried.SetNull(i)
		} else {
			carried.Anys[i] = cells
		}
	}
	c.packed.Write(slots, &carried)
	return nil
}
