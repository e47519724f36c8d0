package column

import (
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

// Common gives the type of a column that has cells of both types, if there is one: a float
// for a float and any number, the finer decimal for other numbers, a time for a time and a date.
func Common(a, b Type) (Type, bool) {
	numbers := a.Numeric() && b.Numeric()
	switch {
	case a == b:
		return a, true
	case numbers && (a == Float || b == Float):
		return Float, true
	case numbers:
		return DecimalOf(max(a.Scale(), b.Scale())), true
	case a.Temporal() && b.Temporal():
		return Time, true
	}
	return 0, false
}

// Widen gives v as a type that Common gave for its own. A decimal becomes the nearest float,
// and a date its start in zone. An int that a float would round is an error, as is a
// value out of range; row is then the first such cell.
func (v *Vector) Widen(s *Scratch, to Type, zone *time.Location) (wide Vector, row int, err error) {
	if v.Type == to {
		return *v, 0, nil
	}
	wide = s.Vector(to, v.N)
	wide.Nulls = v.Nulls
	switch {
	case to == Float && v.Type == Int:
		if row := ExactFloats(wide.Floats, v); row >= 0 {
			return Vector{}, row, RoundingError(v.Ints[row])
		}
	case to == Float:
		decimalsToFloats(wide.Floats, v)
	case to.IsDecimal():
		row, err = rescale(&wide, v)
	case to == Time && v.Type == Date:
		row, err = startDays(wide.Ints, v, zone)
	default:
		panic(Unexpected(v.Type))
	}
	return wide, row, err
}

func decimalsToFloats(dst []float64, v *Vector) {
	scale := v.Type.Scale()
	for i, d := range v.Decimals {
		dst[i] = d.Float(scale)
	}
}

// Decimal gives cell i of a vector of decimals or ints, at the scale of its type.
func (v *Vector) Decimal(i int) decimal.Value {
	if v.Type == Int {
		return decimal.FromInt(v.Ints[i])
	}
	return v.Decimals[i]
}

func rescale(dst, src *Vector) (row int, err error) {
	from := src.Type.Scale()
	to := dst.Type.Scale()
	for i := range dst.Decimals {
		scaled, fits := src.Decimal(i).Exact(from, to)
		if !fits && !src.IsNull(i) {
			return i, decimalError(src.Decimal(i).Text(from), dst.Type)
		}
		dst.Decimals[i] = scaled
	}
	return 0, nil
}

func decimalError(value any, t Type) error {
	const format = "cannot use %v as %s, which holds %d digits before the point and %d after it"
	return fmt.Errorf(format, value, t.Spelled(), decimal.MaxDigits-t.Scale(), t.Scale())
}

func startDays(dst []int64, dates *Vector, zone *time.Location) (row int, err error) {
	last := int64(MinDate - 1)
	start := int64(0)
	for i, day := range dates.Ints {
		if day != last && !dates.IsNull(i) {
			last = day
			start, err = DayNanos(day, zone)
			if err != nil {
				return i, err
			}
		}
		dst[i] = start
	}
	return 0, nil
}

// Widened gives f with each read passed through Vector.Widen.
func Widened(f Field, to Type, zone *time.Location) Field {
	if f.Type != to {
		f.Data = widened{source: f.Data, name: f.Name, to: to, zone: zone}
		f.Type = to
	}
	return f
}

type widened struct {
	source Column
	name   string
	to     Type
	zone   *time.Location
}

func (c widened) Read(s *Scratch, rows Rows) (Vector, error) {
	cells, err := c.source.Read(s, rows)
	if err != nil {
		return Vector{}, err
	}
	wide, _, err := cells.Widen(s, c.to, c.zone)
	if err != nil {
		return Vector{}, fmt.Errorf("column %q: %w", c.name, err)
	}
	return wide, nil
}

func (c widened) Snapshot(taken *Snapshots, rows Rows) Column {
	c.source = c.source.Snapshot(taken, rows)
	return c
}
