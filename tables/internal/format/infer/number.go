package infer

import (
	"math"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A style is the pair of marks with which numbers are written.
type style struct{ decimal, group byte }

func pointStyle() style { return style{decimal: '.', group: ','} }
func commaStyle() style { return style{decimal: ',', group: '.'} }

func (o *Options) style() style {
	if o.DecimalComma {
		return commaStyle()
	}
	return pointStyle()
}

func (s style) other() style { return style{decimal: s.group, group: s.decimal} }

// numberGuesses gives the readings of numbers, best first: ints, then floats with no
// other mark than the options', then those with more.
func numberGuesses(o *Options) []reading {
	point := pointStyle()
	comma := commaStyle()
	if o.DecimalComma {
		return []reading{
			{typ: column.Int, fastInts: true, parse: comma.intParser(true)},
			comma.floatReading(true, numeral.plainVerdict),
		}
	}
	commaVerdict := numeral.groupedVerdict
	if o.CommaLikely {
		commaVerdict = numeral.contestedVerdict
	}
	plain := point.floatReading(false, numeral.contestedVerdict)
	plain.mayBeVersions = true
	return []reading{
		{typ: column.Int, fastInts: true, parse: point.intParser(false)},
		plain,
		point.floatReading(true, numeral.contestedVerdict),
		comma.floatReading(true, commaVerdict),
	}
}

// floatReading gives a reading whose verdict on a number's marks is judge's.
func (s style) floatReading(groups bool, judge func(numeral) verdict) reading {
	return reading{typ: column.Float, decimalMark: s.decimal, groups: groups, advise: adviseOnMarks, parse: s.floatParser(groups, judge), exact: s.exact}
}

func (s style) intParser(groups bool) func(string) (int64, verdict) {
	return func(cell string) (int64, verdict) {
		n, ok := s.scan(cell)
		value, fits := n.int()
		isInt := ok && fits && n.isWhole()
		isMinusZero := value == 0 && n.sign == '-'
		hasAllowedGroups := groups || !n.grouped
		return value, fitsIf(isInt && hasAllowedGroups && !isMinusZero && !n.isCode())
	}
}

// floatParser takes a number too long for an int only if the float has the very same digits.
func (s style) floatParser(groups bool, judge func(numeral) verdict) func(string) (int64, verdict) {
	return func(cell string) (int64, verdict) {
		n, ok := s.scan(cell)
		if !ok {
			return parseNonFinite(cell)
		}
		f, ok := s.float(n, cell)
		hasAllowedGroups := groups || !n.grouped
		if !ok || !hasAllowedGroups || n.isCode() {
			return 0, misfit
		}
		v := judge(n)
		switch {
		case n.whole+n.fraction <= floatDigits:
		case n.isWhole():
			v = s.longWholeVerdict(n, cell, f, v)
		case !s.prints(n, cell, f):
			v |= inexact
		}
		return int64(math.Float64bits(f)), v
	}
}

// longWholeVerdict is given the float nearest to a whole number, and the verdict on its marks.
func (s style) longWholeVerdict(n numeral, cell string, f float64, v verdict) verdict {
	var digits [32]byte
	isKept := string(strconv.AppendFloat(digits[:0], f, 'f', -1, 64)) == s.bare(cell)
	_, isInt := n.int()
	switch {
	case isInt && isKept:
		return v
	case isInt:
		return v | inexact | wideInt
	case isKept:
		return doubt
	}
	return misfit
}

// plainVerdict is for a style that is not in question.
func (n numeral) plainVerdict() verdict {
	if n.isWhole() {
		return 0
	}
	return proof
}

// contestedVerdict doubts 1.234, whose mark might group thousands.
func (n numeral) contestedVerdict() verdict {
	if n.grouped {
		return n.groupedVerdict()
	}
	if n.fraction == 3 && n.mayStartGroups() && !n.exponent {
		return doubt
	}
	return n.plainVerdict()
}

// groupedVerdict is sure only of a number with both marks: 1,2 and 100,200,300
// may be lists.
func (n numeral) groupedVerdict() verdict {
	switch {
	case n.grouped && n.marked:
		return proof
	case n.grouped || n.marked:
		return doubt
	}
	return 0
}

func parseNonFinite(cell string) (int64, verdict) {
	var f float64
	switch cell {
	case "NaN", "nan", "NAN":
		f = math.NaN()
	case "Inf", "+Inf", "inf", "+inf", "Infinity", "+Infinity":
		f = math.Inf(1)
	case "-Inf", "-inf", "-Infinity":
		f = math.Inf(-1)
	default:
		return 0, misfit
	}
	return int64(math.Float64bits(f)), 0
}

func (s style) declaredFloat(cell string) (int64, verdict) {
	n, ok := s.scan(cell)
	if !ok {
		return parseNonFinite(cell)
	}
	f, ok := s.float(n, cell)
	return int64(math.Float64bits(f)), fitsIf(ok) | proof
}

// anyFloat gives only the verdict of declaredFloat, and is quick for digits alone.
func (s style) anyFloat(cell string) (int64, verdict) {
	if isDigits(cell) {
		return 0, proof
	}
	return s.declaredFloat(cell)
}

// isDigits reports whether a cell is only digits, and so few that any style takes it for a float.
func isDigits(cell string) bool {
	const surelyFinite = 300
	_, digits := digitRun(cell, 0)
	return digits == len(cell) && digits > 0 && digits < surelyFinite
}

// declaredInt also takes 0017, 3.0 and 1e3.
func (s style) declaredInt(cell string) (int64, verdict) {
	n, ok := s.scan(cell)
	if !ok {
		return 0, misfit
	}
	if value, fits := n.int(); fits && n.isWhole() {
		return value, 0
	}
	if n.exponent {
		f, ok := s.float(n, cell)
		value, whole := column.WholeInt(f)
		isExact := n.whole+n.fraction <= floatDigits && math.Abs(f) <= 1<<53
		return value, fitsIf(ok && whole && isExact)
	}
	whole, fraction, _ := strings.Cut(s.bare(cell), ".")
	value, err := strconv.ParseInt(whole, 10, 64)
	return value, fitsIf(err == nil && strings.Trim(fraction, "0") == "")
}
