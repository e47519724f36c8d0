package infer

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A Schema reads a growing source's later cells as its first ones were read.
type Schema struct {
	options Options
	columns []fixedColumn
}

// A fixedColumn has one reading, or none if it is text.
type fixedColumn struct {
	name     string
	typ      column.Type
	readings []reading
	untyped  bool // it has held only nulls
}

func (f fixedColumn) builder(l *loader, index int) *builder {
	return &builder{loader: l, index: index, name: f.name, declared: true, readings: f.readings}
}

// Fix is Columns for the first rows of a source that will grow. Whole numbers
// are floats unless declared or too large, since 12 may be followed by 12.5.
// Likewise, dates, clock times and decimals must be declared.
func Fix(run *work.Run, source Source, names []string, o Options) (*Schema, Table, error) {
	o.growing = true
	l := newLoader(run, source, &o)
	absent, err := l.plan(names)
	if err != nil {
		return nil, Table{}, err
	}
	t, err := l.load()
	if err != nil {
		return nil, Table{}, err
	}
	s := &Schema{options: o}
	for i, c := range l.columns {
		s.fix(c, &t.Fields[i])
	}
	for _, d := range absent {
		t.Fields = append(t.Fields, NullField(d.Name, d.Type, t.Rows))
		if readings := readingsFor(d, &o); len(readings) > 0 {
			s.add(d.Name, &readings[0], 0)
		} else {
			s.add(d.Name, nil, 0)
		}
	}
	return s, t, nil
}

// Begin is Fix for a schema that will Grow. It marks the columns that have only nulls.
func Begin(run *work.Run, source Source, names []string, o Options) (*Schema, Table, error) {
	s, t, err := Fix(run, source, names, o)
	for i := range t.Fields {
		t.Fields[i].Untyped = s.columns[i].untyped
	}
	return s, t, err
}

// widenForGrowth turns a column's first cells, in place, into a type that suits later
// ones too: ints into floats, and decimals into more places. It gives that type's reading.
func (c *builder) widenForGrowth(v *column.Vector) *reading {
	if v.Type.IsDecimal() && c.reading.anyScale {
		rescale(v, c.extent().growingType())
		return new(c.reading.asDecimals(v.Type, false))
	}
	if c.declared || v.Type != column.Int {
		return c.reading
	}
	converted := toFloats(v)
	switch {
	case !converted:
		return c.reading
	case c.class == Numbers:
		return new(exactFloats())
	}
	const plainFloats = 1 // the guess after ints
	return &numberGuesses(c.options)[plainFloats]
}

// fix adds a column by its first cells, whose type it may change.
func (s *Schema) fix(c *builder, f *column.Field) {
	v := f.Data.(*column.Vector)
	r := c.widenForGrowth(v)
	f.Type = v.Type
	s.add(c.name, r, c.verdict())
	s.columns[len(s.columns)-1].untyped = r != nil && r.typ == column.String
}

// Grow is Columns for a source that may have new names. A new column is typed as Begin would
// type it, and so is one that has held only nulls. The table has just the named columns, in
// order. The schema that it gives is for later cells. Implied declarations apply to new columns.
func (s *Schema) Grow(run *work.Run, source Source, names []string, history *History, implied ...Declaration) (*Schema, Table, error) {
	o := s.options
	o.Types = implied // the others have their columns
	o.History = history
	o.growing = true
	l := newLoader(run, source, &o)
	l.continues = true
	if _, err := l.plan(names); err != nil {
		return nil, Table{}, err
	}
	next := &Schema{options: s.options}
	typed := map[string]fixedColumn{}
	for _, c := range s.columns {
		if !c.untyped {
			typed[c.name] = c
			next.columns = append(next.columns, c)
		}
	}
	var fresh []*builder
	for i, name := range names {
		if c, isTyped := typed[name]; isTyped {
			l.columns[i] = c.builder(l, i)
		} else {
			fresh = append(fresh, l.columns[i])
		}
	}
	l.noteRecords()
	if err := l.parseUntilSettled(fresh); err != nil {
		return nil, Table{}, err
	}
	t, err := l.finish()
	if err != nil {
		return nil, Table{}, err
	}
	for _, c := range fresh {
		f := &t.Fields[c.index]
		next.fix(c, f)
		f.Untyped = next.columns[len(next.columns)-1].untyped
	}
	return next, t, nil
}

// WithClasses gives a schema that takes the classes of new columns from classes.
func (s *Schema) WithClasses(classes func(name string) Class) *Schema {
	next := *s
	next.options.Classes = classes
	return &next
}

// toFloats converts v in place, if floats can hold its ints exactly.
func toFloats(v *column.Vector) bool {
	if slices.ContainsFunc(v.Ints, func(n int64) bool { return n > 1<<53 || n < -1<<53 }) {
		return false
	}
	floats := make([]float64, v.N)
	for i, n := range v.Ints {
		floats[i] = float64(n)
	}
	v.Type = column.Float
	v.Floats = floats
	v.Ints = nil
	return true
}

// add fixes a column. A cell in doubt fits only if the first ones settled the doubt.
// An int that a float would change does not fit.
func (s *Schema) add(name string, r *reading, seen verdict) {
	if r == nil || r.typ == column.String {
		s.columns = append(s.columns, fixedColumn{name: name, typ: column.String})
		return
	}
	isPointLikely := r.decimalMark == '.' && r.isPointUsual() && !s.options.CommaLikely
	isSettled := seen&(proof|doubt) != 0 || isPointLikely
	var refused verdict
	if !isSettled {
		refused |= doubt
	}
	if r.typ == column.Float {
		refused |= wideInt
	}
	sure := *r
	parse := r.parse
	sure.anyScale = false
	sure.parse = func(cell string) (int64, verdict) {
		value, v := parse(cell)
		if v&refused != 0 {
			return 0, misfit
		}
		return value, v &^ doubt
	}
	s.columns = append(s.columns, fixedColumn{name: name, typ: r.typ, readings: []reading{sure}})
}

// Drop leaves out the columns [from, to).
func (s *Schema) Drop(from, to int) { s.columns = slices.Delete(s.columns, from, to) }

// Columns gives the schema's columns, from the source's cells of those names.
// A cell that does not fit is null, and so is a column that the source lacks.
// The rows are added to history, unless it is nil.
func (s *Schema) Columns(run *work.Run, source Source, names []string, history *History) (Table, error) {
	o := s.options
	o.History = history
	l := newLoader(run, source, &o)
	l.continues = true
	if err := l.measure(len(names)); err != nil {
		return Table{}, err
	}
	l.noteRecords()
	places := make(map[string]int, len(names))
	for i, name := range names {
		places[name] = i
	}
	for _, c := range s.columns {
		if i, ok := places[c.name]; ok {
			l.columns = append(l.columns, c.builder(l, i))
		}
	}
	if err := l.parse(l.columns, true); err != nil {
		return Table{}, err
	}
	t, err := l.finish()
	if err != nil {
		return Table{}, err
	}
	present := t.Fields
	t.Fields = nil
	for _, c := range s.columns {
		if _, ok := places[c.name]; ok {
			t.Fields = append(t.Fields, present[0])
			present = present[1:]
		} else {
			t.Fields = append(t.Fields, NullField(c.name, c.typ, t.Rows))
		}
	}
	return t, nil
}
