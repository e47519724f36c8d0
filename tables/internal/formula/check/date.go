package check

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

const oneDay = 24 * time.Hour

// unknownUnit matches a count and a word, which is no time.
var unknownUnit = lazyregexp.New(`^-?\d{1,4} ?[A-Za-z]+$`)

func isDate(n *Node) bool { return n.Type == column.Date }

// isText reports whether n is constant text.
func (n *Node) isText() bool { return n.isFixed(column.String) }

// spelledDate gives constant text as a date, or nil unless it is just that.
func spelledDate(n *Node) *Node {
	if !n.isText() {
		return nil
	}
	day, err := column.ParseDate(n.Value.Str(0))
	if err != nil {
		return nil
	}
	return wholeConstant(n.Pos, column.Date, day)
}

// step checks a time or date with a constant or text that is added to it or taken from it.
// It gives nil where the ordinary rules decide.
func (s *Scope) step(pos int, symbol string, args []*Node) (*Node, error) {
	if len(args) != 2 || symbol != "+" && symbol != "-" {
		return nil, nil
	}
	x := args[0]
	by := args[1]
	if symbol == "+" && !x.Type.Temporal() {
		x, by = by, x
	}
	if !x.Type.Temporal() {
		return nil, nil
	}
	isVaryingText := by.Type == column.String && by.Kind != Constant
	if isVaryingText {
		if n := s.stepByText(pos, x, by, symbol == "-"); n != nil {
			return n, nil
		}
	}
	if isDate(x) && symbol == "-" && isVaryingText { // such text is read as times
		var err error
		args[0], err = s.coerce(x, column.Time)
		return nil, err
	}
	step, isStep := stepOf(by)
	if !isStep && by.isText() && unknownUnit.MatchString(by.Value.Str(0)) {
		return nil, s.errorf(by.Pos, "%q is not a duration or a calendar step, such as '5m', '7d', '1w', '3mo' or '1y'", by.Value.Str(0))
	}
	if !isStep {
		return nil, nil
	}
	if symbol == "-" {
		step = step.Back()
	}
	months := wholeConstant(by.Pos, column.Int, step.Months)
	switch {
	case isDate(x):
		days := wholeConstant(by.Pos, column.Int, int64(step.Rest/oneDay))
		if step.Rest%oneDay == 0 {
			return s.fold(applied(pos, builtin.StepName, builtin.StepDates(), x, months, days)), nil
		}
		if step.Months != 0 {
			x = s.fold(applied(pos, builtin.StepName, builtin.StepDates(), x, months, wholeConstant(by.Pos, column.Int, 0)))
		}
	case step.Months != 0:
		x = s.fold(applied(pos, builtin.StepName, builtin.StepTimes(), x, months))
	}
	if step.Rest == 0 {
		return x, nil
	}
	return s.resolve(pos, "+", builtin.Operator("+"), []*Node{x, wholeConstant(by.Pos, column.Duration, int64(step.Rest))}, false)
}

// stepByText checks a step whose text varies by row. It gives nil where the text is to be
// read as times, or as durations, which a live Where can follow beside the clock.
func (s *Scope) stepByText(pos int, x, by *Node, back bool) *Node {
	choices, isChoice := stepChoices(by)
	hasMonths := slices.ContainsFunc(choices, func(step when.Step) bool { return step.Months != 0 })
	mayBeTimes := back && !isChoice
	mayBeFollowed := readsClock(x) && !hasMonths
	if mayBeTimes || mayBeFollowed {
		return nil
	}
	result := column.Time
	hasHours := slices.ContainsFunc(choices, func(step when.Step) bool { return step.Rest%oneDay != 0 })
	if isDate(x) && isChoice && !hasHours {
		result = column.Date
	}
	return s.fold(applied(pos, builtin.TextStepName, builtin.StepByText(result, x.Type, back), x, by))
}

func readsClock(n *Node) bool { return n.Name == "now" || slices.ContainsFunc(n.Args, readsClock) }

// stepChoices gives the steps that n chooses among with ifelse, if all are constants.
func stepChoices(n *Node) (steps []when.Step, ok bool) {
	if n.Kind == Constant {
		step, isStep := stepOf(n)
		return []when.Step{step}, isStep || n.Value.IsNull(0)
	}
	if n.Name != "ifelse" || len(n.Args) != 3 {
		return nil, false
	}
	first, firstOK := stepChoices(n.Args[1])
	second, secondOK := stepChoices(n.Args[2])
	return append(first, second...), firstOK && secondOK
}

// stepOf reads a constant as a step, if it is one that has an opposite.
func stepOf(n *Node) (step when.Step, ok bool) {
	switch {
	case n.isText():
		return builtin.ParseStep(n.Value.Str(0))
	case n.isZero():
		ok = true
	case n.isFixed(column.Duration):
		step.Rest = time.Duration(n.Value.Ints[0])
		ok = true
	}
	return step, ok && step.Rest != math.MinInt64
}

// binDates checks bin of a date by months or whole days, and otherwise gives nil.
func (s *Scope) binDates(pos int, args []*Node) (*Node, error) {
	if len(args) < 2 || !isDate(args[0]) || args[1].Kind != Constant {
		return nil, nil
	}
	return s.resolve(pos, "bin", builtin.DateBins(&args[1].Value), args, true)
}

// farDate gives a Go value as a date, if it is the start of a day that no time can hold.
func (s *Scope) farDate(pos int, value reflect.Value) *Node {
	t, isTime := reflect.TypeAssert[time.Time](value)
	if !isTime {
		return nil
	}
	day, err := column.DateFrom(t, s.Site.Zone)
	if err != nil {
		return nil
	}
	return wholeConstant(pos, column.Date, day)
}
