package logline

import "github.com/weir/weir/tables/host/lazyregexp"

// DateOrder is the order of the numbers in a date such as 03/04/2026 or 03/04/26.
type DateOrder uint8

// The orders.
const (
	Unsettled DateOrder = iota
	DayFirst
	MonthFirst
	YearFirst // 26/03/04
)

var orders = [...]DateOrder{DayFirst, MonthFirst, YearFirst}

// A numericDate is a date whose spelling does not show its order.
type numericDate struct {
	first, second, third int16
	thirdDigits          int8 // 0, 2 or 4
	named                bool // the second is a month's name
}

// in gives the date that n is in one order, and whether there is such a date.
func (n numericDate) in(order DateOrder) (date, bool) {
	first := int(n.first)
	second := int(n.second)
	year := int(n.third)
	if n.thirdDigits == 2 {
		year = fullYear(year)
	}
	var d date
	switch order {
	case DayFirst:
		d = date{year, second, first}
	case MonthFirst:
		if !n.named {
			d = date{year, first, second}
		}
	case YearFirst:
		if n.thirdDigits == 2 {
			d = date{fullYear(first), second, int(n.third)}
		}
	case Unsettled:
	}
	return d, d.isValid()
}

// readNumeric reads 03/04/2026, 03/04/26 or 03-04.
func readNumeric(text []byte, at int, order DateOrder, s *Stamp) int {
	first, firstDigits := number(text, at)
	end := at + firstDigits
	separator := text[end]
	second, secondDigits := number(text, end+1)
	if secondDigits > 2 || !isOneOf(separator, "/-.") {
		return 0
	}
	end += 1 + secondDigits
	third, digits := number(text, end+1)
	n := numericDate{first: int16(first), second: int16(second)}
	mayBeYear := digits == 2 || digits == 4 && third != 0
	switch {
	case byteAt(text, end) == separator && mayBeYear:
		n.third = int16(third)
		n.thirdDigits = int8(digits)
		end += 1 + digits
		s.family = yearLast
	case firstDigits == 2 && secondDigits == 2:
		s.family = noYear
		s.Yearless = true
	default:
		return 0
	}
	if order == Unsettled {
		order = customaryOrder(text[end:], separator, n)
	}
	isDate := s.setNumeric(n, order)
	if !isDate {
		return 0
	}
	return end
}

// customaryOrder gives the order of the two spellings that have only one in use:
// 04.03.2026, and Android's 03-04 10:00:00.000. rest is what follows the date.
func customaryOrder(rest []byte, separator byte, n numericDate) DateOrder {
	order := Unsettled
	switch {
	case separator == '.' && n.thirdDigits == 4:
		order = DayFirst
	case separator == '-' && n.thirdDigits == 0 && byteAt(rest, len(" 15:04:05")) == '.':
		order = MonthFirst
	}
	if _, ok := n.in(order); !ok {
		return Unsettled
	}
	return order
}

// setNumeric gives s the date n, and reports whether that is one in any order.
func (s *Stamp) setNumeric(n numericDate, order DateOrder) bool {
	s.numbers = n
	readings := 0
	for _, possible := range orders {
		d, ok := n.in(possible)
		if !ok {
			continue
		}
		if readings > 0 && d != s.date {
			s.Ambiguous = true
		}
		s.date = d
		s.Proves = possible
		readings++
	}
	if readings > 1 {
		s.Proves = Unsettled
	}
	if order != Unsettled {
		d, ok := n.in(order)
		s.date = d
		s.Ambiguous = !ok
	}
	return readings > 0
}

// settleOrder gives the one order that fits a log's stamps, or Unsettled. An order
// does not fit if the next record comes on the same day of another year.
func settleOrder(stamps []Stamp) DateOrder {
	settled := Unsettled
	for _, order := range orders {
		if !fitsOrder(stamps, order) {
			continue
		}
		if settled != Unsettled {
			return Unsettled
		}
		settled = order
	}
	return settled
}

func fitsOrder(stamps []Stamp, order DateOrder) bool {
	var last date
	for _, s := range stamps {
		if s.numbers == (numericDate{}) {
			continue
		}
		d, ok := s.numbers.in(order)
		skipsYear := s.numbers.thirdDigits == 2 && d.year != last.year && d.month == last.month && d.day == last.day
		if !ok || skipsYear {
			return false
		}
		last = d
	}
	return true
}

// shippedOrders has layouts that programs ship with, whose dates do not show their order.
var shippedOrders = []struct {
	head  *lazyregexp.Regexp
	order DateOrder
}{
	{lazyregexp.New(`^\d\d/\d\d/\d\d \d\d:\d\d:\d\d (?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL) ([a-z0-9]+\.)?[A-Z][\w$]*: `), YearFirst}, // Spark and Hadoop's commands
	{lazyregexp.New(`^(?:\([^)]+\) )?[A-Z]+ \d\d-\d\d \d\d:\d\d:\d\d \[?[\w./]+\.py:\d+\] `), MonthFirst},                           // vLLM
}

// shippedOrder gives the order of the shipped layout that nearly all the records have, or Unsettled.
func shippedOrder(records []sampleRecord) DateOrder {
	for _, shipped := range shippedOrders {
		matches := nearlyAllOf(records, func(r sampleRecord) bool { return shipped.head.Match(r.line) })
		if matches && fitsOrder(stampsOf(records), shipped.order) {
			return shipped.order
		}
	}
	return Unsettled
}
