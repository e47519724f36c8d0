package infer

import (
	"fmt"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/cells"
)

// defaultScale is that of a column whose values do not show what scale it needs.
const defaultScale = 9

// An exactParser gives a cell's digits, and how many of them follow the decimal mark.
type exactParser func(cell string) (value decimal.Value, scale int, ok bool)

func (s style) exact(cell string) (decimal.Value, int, bool) {
	const intDigits = 18
	n, ok := s.scan(cell)
	if !ok {
		return decimal.Value{}, 0, false
	}
	if n.exponent || n.whole+n.fraction > intDigits {
		value, scale, err := decimal.Parse([]byte(s.bare(cell)))
		return value, scale, err == nil
	}
	if n.sign == '-' {
		return decimal.FromInt(-int64(n.mantissa)), n.fraction, true
	}
	return decimal.FromInt(int64(n.mantissa)), n.fraction, true
}

// exactAmount is exact for a number with a currency or percent sign.
func (s style) exactAmount(cell string) (decimal.Value, int, bool) {
	a, isAmount := splitAmount(cell)
	if !isAmount {
		return decimal.Value{}, 0, false
	}
	value, scale, ok := s.exact(a.number)
	if a.symbol == percent {
		scale += 2
	}
	if a.negative {
		value = value.Neg()
	}
	return value, scale, ok && scale <= decimal.MaxDigits
}

func (s style) declaredDecimals(d Declaration) reading {
	anyNumber := func(string) (int64, verdict) { return 0, proof }
	return reading{typ: d.Type, anyScale: d.AnyScale, decimalMark: s.decimal, parse: anyNumber, exact: s.exact}
}

// asDecimals gives a reading of the same spellings as r, which is one of floats.
func (r reading) asDecimals(typ column.Type, anyScale bool) reading {
	r.typ = typ
	r.anyScale = anyScale
	r.mayBeVersions = false
	return r
}

// readDecimal never rounds: a cell with more places than a fixed scale does not fit.
func (r *reading) readDecimal(cell string) (decimal.Value, int, verdict) {
	_, v := r.parse(cell)
	value, scale, ok := r.exact(cell)
	if ok && !r.anyScale {
		value, ok = value.Exact(scale, r.typ.Scale())
		scale = r.typ.Scale()
	}
	return value, scale, v | fitsIf(ok)
}

// An Extent is the digits that some decimals need. The zero value is that of none.
type Extent struct {
	whole, places int // the most before the decimal mark, and after it
	hasValues     bool
	ragged        bool // they differ in their places
}

// ExtentOf gives the extent of a vector of decimals.
func ExtentOf(v *column.Vector) (e Extent) {
	for i, value := range v.Decimals {
		if !v.IsNull(i) {
			e.Add(value, v.Type.Scale())
		}
	}
	return e
}

// Add takes in one value.
func (e *Extent) Add(value decimal.Value, scale int) {
	e.Join(Extent{whole: value.Digits() - scale, places: scale, hasValues: true})
}

// Join takes in the values of other.
func (e *Extent) Join(other Extent) {
	if !other.hasValues {
		return
	}
	placesDiffer := e.hasValues && e.places != other.places
	e.ragged = e.ragged || other.ragged || placesDiffer
	e.whole = max(e.whole, other.whole)
	e.places = max(e.places, other.places)
	e.hasValues = true
}

// Fits reports whether one decimal type holds all the values.
func (e Extent) Fits() bool { return e.whole+e.places <= decimal.MaxDigits }

// Check gives an error for the column of this name, unless e Fits.
func (e Extent) Check(name string) error {
	if e.Fits() {
		return nil
	}
	return fmt.Errorf("column %q has up to %d digits before the decimal mark and %d after it, and a decimal holds %d in all; %s rounds them, and %s keeps the text",
		name, e.whole, e.places, decimal.MaxDigits, TypesCall(name, "float"), TypesCall(name, "string"))
}

// Type gives the type with the least scale that holds the values.
func (e Extent) Type() column.Type {
	if !e.hasValues {
		return column.DecimalOf(defaultScale)
	}
	return column.DecimalOf(e.places)
}

// growingType is Type for the first values of many. It leaves room for more places,
// unless the values are padded to one number of them, as prices are.
func (e Extent) growingType() column.Type {
	if isPadded := !e.ragged && e.places >= 2; isPadded {
		return e.Type()
	}
	return column.DecimalOf(max(e.places, min(defaultScale, decimal.MaxDigits-e.whole)))
}

// extent is that of the cells so far.
func (c *builder) extent() Extent {
	e := c.earlier
	for i := range c.partials {
		e.Join(c.partials[i].extent)
	}
	return e
}

// fillDecimals is fill for a reading of decimals. Each cell keeps its own scale, in values.
func (c *builder) fillDecimals(s *partial, b *cells.Batch, row int) {
	extent := s.extent
	seen := s.verdict
	for i := range b.Records {
		cell := b.At(b.Spans[c.index+i*b.Width])
		if cell == "" {
			c.setNull(row + i)
			continue
		}
		value, scale, v := c.reading.readDecimal(cell)
		if v&misfit != 0 {
			isNull := c.takeMisfit(s, cell, b.Records[i])
			if !isNull {
				return
			}
			c.setNull(row + i)
			continue
		}
		if isFirstDoubt := v&^seen&doubt != 0; isFirstDoubt {
			s.doubted = strings.Clone(cell)
			s.doubtedRow = row + i
		}
		seen |= v
		extent.Add(value, scale)
		if !c.checksOnly {
			c.decimals[row+i] = value
			c.values[row+i] = int64(scale)
		}
	}
	s.extent = extent
	s.verdict = seen
}

// decimalCells gives the cells at the column's scale. They are of no use unless their extent Fits.
func (c *builder) decimalCells() []decimal.Value {
	values := closeGaps(c.loader, c.decimals)
	to := c.typ().Scale()
	for i, scale := range closeGaps(c.loader, c.values) {
		if int(scale) != to {
			values[i], _ = values[i].Exact(int(scale), to)
		}
	}
	return values
}

// rescale changes v in place to a decimal type that holds all its values.
func rescale(v *column.Vector, to column.Type) {
	if v.Type == to {
		return
	}
	for i, value := range v.Decimals {
		v.Decimals[i], _ = value.Exact(v.Type.Scale(), to.Scale())
	}
	v.Type = to
}

// switchToDecimals turns guessed floats into decimals, if some cell has digits that no float would
// print. If decimals do not fit either, the column falls back to floats, or to text if a float
// would change an int. A growing source takes that fallback at once, since any float may come next.
// It reports whether the column must be parsed again.
func (c *builder) switchToDecimals() bool {
	r := c.reading
	mayBeDecimals := !c.declared && r != nil && r.typ == column.Float && r.exact != nil
	if !mayBeDecimals || c.verdict()&inexact == 0 {
		return false
	}
	if c.options.growing {
		changesInt := c.verdict()&wideInt != 0
		if changesInt {
			c.ruleOutAll()
		}
		return changesInt
	}
	readings := []reading{r.asDecimals(column.DecimalOf(defaultScale), true)}
	if c.verdict()&wideInt == 0 {
		rounded := *r
		rounded.exact = nil
		readings = append(readings, rounded)
	}
	c.setReadings(readings)
	return true
}

// checkExtent rules out a guess of decimals if no one scale suits all the cells.
func (c *builder) checkExtent() error {
	e := c.extent()
	if e.Fits() || c.failed() {
		return nil
	}
	if c.declared {
		return e.Check(c.name)
	}
	c.ruledOut.Or(c.bit)
	return nil
}

// roundingNotice has one wording, whatever the values, so that a follower gives it once.
func (c *builder) roundingNotice() string {
	return fmt.Sprintf("column %q is read as floats, which round some of its digits; %s keeps up to %d digits, and %s the text",
		c.name, TypesCall(c.name, "decimal"), decimal.MaxDigits, TypesCall(c.name, "string"))
}
