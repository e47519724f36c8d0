package check

import (
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// A constant that is compared with decimals or dates takes their type. No cell is
// then converted, and a file's statistics can answer the comparison.

var swapped = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// comparison checks one that has a decimal or a date. It gives nil where the ordinary rules decide.
func (s *Scope) comparison(pos int, symbol string, args []*Node) (*Node, error) {
	if slices.ContainsFunc(args, isBoxed) {
		return s.compareBoxed(pos, symbol, args)
	}
	if !slices.ContainsFunc(args, isDecimal) && !slices.ContainsFunc(args, isDate) {
		return nil, nil
	}
	for k, relation := range []string{symbol, swapped[symbol]} {
		x := args[k]
		at, err := s.locate(x, args[1-k])
		if err != nil {
			return nil, err
		}
		if at != nil {
			relation, bound := at.bound(relation)
			return s.fold(applied(pos, relation, builtin.Comparison(relation, x.Type, x.Type), x, bound)), nil
		}
	}
	left := args[0].Type
	right := args[1].Type
	if left.Numeric() && right.Numeric() {
		return s.fold(applied(pos, symbol, builtin.Comparison(symbol, left, right), args...)), s.fitOperands(symbol, args)
	}
	s.datesAsTimes(args)
	return nil, nil
}

// datesAsTimes readies dates to be compared with times, or with text that is read as times.
func (s *Scope) datesAsTimes(args []*Node) {
	if !slices.ContainsFunc(args, func(arg *Node) bool { return arg.Type == column.Time || arg.Type == column.String }) {
		return
	}
	for k, arg := range args {
		if isDate(arg) {
			args[k] = s.fold(applied(arg.Pos, builtin.ComparedName, builtin.DayStart(true), arg))
		}
	}
}

// A place is where a constant lies among the values of a type.
type place struct {
	least *Node // of all the values
	floor *Node // the greatest that is not above the constant, or nil if there is none
	exact bool  // floor is the constant
}

// bound gives the comparison with a value of the type that holds when that with the constant does.
func (p *place) bound(symbol string) (string, *Node) {
	holdsAbove := symbol == ">" || symbol == ">=" || symbol == "!="
	isSameForAll := p.floor == nil || symbol == "==" || symbol == "!="
	switch {
	case p.exact:
		return symbol, p.floor
	case isSameForAll && holdsAbove:
		return ">=", p.least
	case isSameForAll:
		return "<", p.least
	case holdsAbove:
		return ">", p.floor
	}
	return "<=", p.floor
}

// locate gives the place of a constant among the values of x's type, or nil if it has none.
func (s *Scope) locate(x, constant *Node) (*place, error) {
	if isDate(x) {
		return s.locateDay(constant)
	}
	number := constant.rational()
	switch {
	case number == nil:
	case isDecimal(x):
		return locateDecimal(constant.Pos, number, x.Type.Scale()), nil
	case x.Type == column.Int && isDecimal(constant):
		return locateInt(constant.Pos, number), nil
	case x.Type == column.Float && isDecimal(constant) && x.exact == nil:
		nearest, _ := number.Float64()
		if decimal.ShortestRat(nearest).Cmp(number) == 0 {
			at := &place{floor: blank(constant.Pos, column.Float), exact: true}
			at.floor.Value.Floats[0] = nearest
			return at, nil
		}
	}
	return nil, nil
}

func locateDecimal(pos int, number *big.Rat, scale int) *place {
	unscaled, exact := decimal.Floor(number, scale)
	floor, fits := decimal.FromBig(unscaled)
	at := &place{least: decimalConstant(pos, decimal.Greatest().Neg(), scale), exact: exact && fits}
	if fits {
		at.floor = decimalConstant(pos, floor, scale)
	} else if number.Sign() > 0 {
		at.floor = decimalConstant(pos, decimal.Greatest(), scale)
	}
	return at
}

func locateInt(pos int, number *big.Rat) *place {
	floor, exact := decimal.Floor(number, 0)
	at := &place{least: wholeConstant(pos, column.Int, math.MinInt64), exact: exact && floor.IsInt64()}
	if floor.IsInt64() {
		at.floor = wholeConstant(pos, column.Int, floor.Int64())
	} else if number.Sign() > 0 {
		at.floor = wholeConstant(pos, column.Int, math.MaxInt64)
	}
	return at
}

func (s *Scope) locateDay(constant *Node) (*place, error) {
	var day int64
	var atStart bool
	switch {
	case constant.isText():
		var err error
		day, atStart, err = builtin.ParseDate(constant.Value.Str(0), s.Site.Zone)
		if err != nil {
			return nil, s.errorf(constant.Pos, "%v", err)
		}
	case constant.isFixed(column.Time):
		day, atStart = column.DayStartingAt(time.Unix(0, constant.Value.Ints[0]).In(s.Site.Zone))
	default:
		return nil, nil
	}
	at := &place{least: wholeConstant(constant.Pos, column.Date, column.MinDate)}
	if day >= column.MinDate {
		at.floor = wholeConstant(constant.Pos, column.Date, min(day, column.MaxDate))
		at.exact = atStart && day <= column.MaxDate
	}
	return at, nil
}

// wholeConstant gives a constant of a type that is stored in ints.
func wholeConstant(pos int, t column.Type, cell int64) *Node {
	n := blank(pos, t)
	n.Value.Ints[0] = cell
	return n
}
