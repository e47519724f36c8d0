package file

import (
	"context"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
)

// keepExact gives another type to each column whose type would change a value of some part.
// Floats give way to decimals, and decimals and times to text.
func (r *reading) keepExact(byName map[string]*stacked) error {
	for name, c := range byName {
		mayChangeValues := c.Type.Numeric() || c.Type == column.Time
		if !c.differ || !c.filled || !mayChangeValues {
			continue
		}
		fits, err := r.allFit(name, c.Type)
		if err != nil {
			return err
		}
		if fits {
			continue
		}
		typ := column.String
		if c.Type == column.Float {
			typ, err = r.decimalFor(name)
		}
		if err != nil {
			return err
		}
		c.Field = column.Field{Name: name, Type: typ}
	}
	return nil
}

// allFit reports whether a type holds the values of a column in each part.
func (r *reading) allFit(name string, to column.Type) (bool, error) {
	unfit := make([]bool, len(r.parts))
	err := r.each(r.env.Compute, func(i int, p *part) error {
		field := column.IndexOf(p.fields(), name)
		if field < 0 || p.fields()[field].Type == to {
			return nil
		}
		fits, err := sourceFits(r.env.Compute.Ctx, p.source, field, to, r.env.Zone)
		unfit[i] = !fits
		return p.explain(err)
	})
	return !slices.Contains(unfit, true), err
}

func sourceFits(ctx context.Context, source segment.Source, field int, to column.Type, zone *time.Location) (bool, error) {
	for index := range source.Layout().Segments {
		bounds := source.Bounds(index, field)
		if bounds.AllNull || bounds.Range.N > 0 && rangeFits(&bounds.Range, to, zone) {
			continue
		}
		vectors, err := cellsOf(ctx, source, index, []int{field})
		if err != nil || !cellsFit(&vectors[0], to, zone) {
			return false, err
		}
	}
	return true, nil
}

// rangeFits reports whether a type surely holds all the values between two ends.
func rangeFits(ends *column.Vector, to column.Type, zone *time.Location) bool {
	if ends.Type.Numeric() != to.Numeric() || ends.Type.Temporal() != to.Temporal() { // its values are all null
		return false
	}
	if ends.Type.IsDecimal() && to == column.Float {
		const floatDigits = 15
		return !slices.ContainsFunc(ends.Decimals, func(v decimal.Value) bool { return v.Digits() > floatDigits })
	}
	return cellsFit(ends, to, zone)
}

func cellsFit(v *column.Vector, to column.Type, zone *time.Location) bool {
	for i := range v.N {
		if !v.IsNull(i) && !cellFits(v, i, to, zone) {
			return false
		}
	}
	return true
}

func cellFits(v *column.Vector, i int, to column.Type, zone *time.Location) (fits bool) {
	switch {
	case to == column.Time:
		_, err := column.DayNanos(v.Ints[i], zone)
		fits = err == nil
	case to.IsDecimal():
		_, fits = decimalAt(v, i, to.Scale())
	case v.Type == column.Int:
		fits = v.Ints[i] >= -1<<53 && v.Ints[i] <= 1<<53
	default: // a decimal must survive the round trip through a float
		value := v.Decimals[i]
		scale := v.Type.Scale()
		back, backScale, _ := decimal.Shortest(value.Float(scale))
		back, fits = back.Exact(backScale, scale)
		fits = fits && back == value
	}
	return fits
}

// decimalFor gives the decimal type that holds a column's numbers in each part, or else text.
func (r *reading) decimalFor(name string) (column.Type, error) {
	extents := make([]infer.Extent, len(r.parts))
	nonFinite := make([]bool, len(r.parts))
	err := r.each(r.env.Compute, func(i int, p *part) error {
		field := column.IndexOf(p.fields(), name)
		if field < 0 {
			return nil
		}
		for index := range p.source.Layout().Segments {
			vectors, err := cellsOf(r.env.Compute.Ctx, p.source, index, []int{field})
			if err != nil {
				return p.explain(err)
			}
			finite := measure(&extents[i], &vectors[0])
			nonFinite[i] = nonFinite[i] || !finite
		}
		return nil
	})
	var all infer.Extent
	for _, e := range extents {
		all.Join(e)
	}
	if err != nil || !all.Fits() || slices.Contains(nonFinite, true) {
		return column.String, err
	}
	return all.Type(), nil
}

// measure adds some numbers to e, and reports whether all are finite.
func measure(e *infer.Extent, v *column.Vector) bool {
	for i := range v.N {
		if v.IsNull(i) {
			continue
		}
		value, scale, finite := digitsAt(v, i)
		if !finite {
			return false
		}
		e.Add(value, scale)
	}
	return true
}

// digitsAt gives any number as a decimal, and a float by its shortest digits.
func digitsAt(v *column.Vector, i int) (value decimal.Value, scale int, finite bool) {
	switch {
	case v.Type.IsDecimal():
		return v.Decimals[i], v.Type.Scale(), true
	case v.Type == column.Int:
		return decimal.FromInt(v.Ints[i]), 0, true
	}
	return decimal.Shortest(v.Floats[i])
}

func decimalAt(v *column.Vector, i, scale int) (decimal.Value, bool) {
	value, own, _ := digitsAt(v, i)
	return value.Exact(own, scale)
}
