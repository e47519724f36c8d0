package arrowcols

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/work"
)

// A verdict is what one sink's values have shown.
type verdict struct {
	// doubtful is set if the Arrow type leaves the column's type or notice open.
	doubtful bool
	// unusual is set once a value needs the sink's other type. It is never cleared.
	unusual bool
	notice  string
	extent  decimal.Extent // of decimals whose type allows more digits than a column holds

	digest *when.Digest // of local times, until the Field is settled
	moves  when.Moves
}

// findUnusual keeps the first notice.
func (v *verdict) findUnusual(notice string) {
	if !v.unusual {
		v.unusual = true
		v.notice = notice
	}
}

// A Field builds the columns of one field of a schema a segment at a time, with the
// types and notices that a Builder gives for all the rows. If it is in doubt, Build
// must first be given every segment in order. After Settle it is safe for concurrent use.
type Field struct {
	field    arrow.Field
	options  Options
	leaves   []*leaf
	verdicts []*verdict
	settled  bool
}

// Fields takes apart a builder that has been given no rows.
func (b *Builder) Fields() []*Field {
	fields := make([]*Field, len(b.sinks))
	var start mark
	for i, end := range b.ends {
		fields[i] = &Field{
			field:    b.schema.Field(i),
			options:  b.options,
			leaves:   b.leaves[start.leaves:end.leaves],
			verdicts: b.verdicts[start.verdicts:end.verdicts],
		}
		start = end
	}
	return fields
}

// InDoubt reports whether the values decide a type or a notice.
func (f *Field) InDoubt() bool {
	for _, v := range f.verdicts {
		if v.doubtful {
			return true
		}
	}
	return false
}

// Settle fixes the types, and gives the columns with no rows.
func (f *Field) Settle(run *work.Run) (Table, error) {
	for _, v := range f.verdicts {
		if v.digest != nil {
			v.moves, v.notice = v.digest.Settle(f.options.Zone)
			v.digest = nil
		}
	}
	f.settled = true
	return f.Build(run, -1, nil)
}

// Build gives the columns of a segment, whose rows are those of arrays.
func (f *Field) Build(run *work.Run, segment int, arrays []arrow.Array) (Table, error) {
	schema := arrow.NewSchema([]arrow.Field{f.field}, nil)
	b := &Builder{run: run, options: f.options, schema: schema, whole: f, segment: segment}
	for _, arr := range arrays {
		b.rows += arr.Len()
	}
	b.options.Rows = b.rows
	if err := b.addSinks(); err != nil {
		return Table{}, err
	}
	for i, l := range b.leaves {
		l.name = f.leaves[i].name
		l.asText = f.leaves[i].asText
	}
	for i, v := range b.verdicts {
		*v = *f.verdicts[i]
	}
	for _, arr := range arrays {
		if err := b.addColumn(0, arr, arr.Len()); err != nil {
			return Table{}, err
		}
	}
	t, err := b.Finish()
	if err != nil {
		return t, err
	}
	for i, v := range b.verdicts {
		switch {
		case !f.settled:
			*f.verdicts[i] = *v
		case v.unusual != f.verdicts[i].unusual || v.extent != f.verdicts[i].extent:
			return t, fmt.Errorf("column %q is damaged: it has a value that its type rules out", f.field.Name)
		}
	}
	return t, nil
}

// orderTimes chooses between the two instants of local times that the clocks showed twice.
func (c *tally) orderTimes(times when.Column) {
	switch v := c.verdict; {
	case c.whole == nil && len(times.Odd) > 0:
		v.notice = new(when.Order).Settle(times)
	case c.whole == nil:
	case c.whole.settled:
		v.moves.Apply(c.segment, times.Times)
	default:
		if v.digest == nil {
			v.digest = new(when.Digest)
		}
		v.digest.Add(c.segment, times)
	}
}
