package infer

import (
	"math"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/work"
)

// A Class is what a format with types of its own, such as JSON, knows of a column's cells.
type Class uint8

// The classes.
const (
	Text    Class = iota
	Numbers       // ints, else floats, else decimals, else text, so that no number changes
	Bools
	Strings // dates, else times, else durations, else text
	Guessed // anything, as in CSV
)

// A Known column has a class, or else a declared type.
type Known struct {
	Name     string
	Class    Class
	Declared *Declaration
}

// Typed is one column that Classed has read.
type Typed struct {
	Vector  *column.Vector
	Misfits []cells.Reject
	Notice  string // may be ""
	fixed   fixedColumn
}

// Verbatim gives options under which no text is null or has its accents composed.
func Verbatim(zone *time.Location) Options {
	return Options{NullsSet: true, Zone: zone, verbatim: true}
}

// Classed types columns whose classes are known. It works as Columns does, or as Fix does
// if the source is growing. Of the options, it heeds only Zone and History.
func Classed(run *work.Run, source Source, known []Known, options Options, growing bool) ([]Typed, error) {
	o := Verbatim(options.Zone)
	o.History = options.History
	o.growing = growing
	l := newLoader(run, source, &o)
	if err := l.measure(len(known)); err != nil {
		return nil, err
	}
	for i, k := range known {
		l.columns = append(l.columns, k.builder(l, i))
	}
	l.sample()
	if err := l.parseUntilSettled(l.columns); err != nil {
		return nil, err
	}
	l.countRows()
	typed := make([]Typed, len(known))
	return typed, run.Tasks(len(known), func(_ *work.Worker, i int) error {
		v, err := l.columns[i].vector()
		if err == nil {
			typed[i] = l.columns[i].typed(v, growing)
		}
		return err
	})
}

func (k Known) builder(l *loader, index int) *builder {
	return &builder{loader: l, index: index, name: k.Name, class: k.Class, declared: k.Declared != nil, readings: k.readings(l)}
}

// readings gives those to try on the column, best first. Text has none.
func (k Known) readings(l *loader) []reading {
	switch {
	case k.Declared != nil:
		return readingsFor(*k.Declared, l.options)
	case k.Class == Guessed:
		if l.guesses == nil {
			l.guesses = guesses(l.options)
		}
		return l.guesses
	case k.Class == Numbers:
		return []reading{{typ: column.Int, fastInts: true, parse: pointStyle().intParser(false)}, exactFloats()}
	case k.Class == Bools:
		return []reading{{typ: column.Bool, parse: parseBool}}
	case k.Class == Strings:
		return temporalGuesses(l.options)
	}
	return nil
}

// exactFloats has a short cut for whole numbers, which are floats in a growing source.
func exactFloats() reading {
	r := pointStyle().floatReading(false, numeral.plainVerdict)
	general := r.parse
	r.advise = nil
	r.parse = func(cell string) (int64, verdict) {
		if value, digits := digitRun(cell, 0); digits == len(cell) && digits <= floatDigits {
			return int64(math.Float64bits(float64(int64(value)))), 0
		}
		return general(cell)
	}
	return r
}

// typed finishes a column of Classed.
func (c *builder) typed(v column.Vector, growing bool) Typed {
	c.review(&v)
	t := Typed{Vector: &v, Notice: c.notice(), Misfits: c.misfitsInOrder()}
	if growing {
		var s Schema
		s.add(c.name, c.widenForGrowth(&v), c.verdict())
		t.fixed = s.columns[0]
	}
	return t
}

// ClassedSchema gives a schema with no columns, for those that Classed reads.
func ClassedSchema(zone *time.Location) *Schema { return &Schema{options: Verbatim(zone)} }

// With gives a schema that also reads a growing source's later cells as Classed read these columns.
func (s *Schema) With(columns []Typed) *Schema {
	next := &Schema{options: s.options, columns: slices.Clone(s.columns)}
	for _, c := range columns {
		next.columns = append(next.columns, c.fixed)
	}
	return next
}
