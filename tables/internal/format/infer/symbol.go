package infer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
)

const percent = "%"

// An amount is a number with a currency or percent sign, taken apart.
type amount struct {
	symbol   string
	number   string // with no sign
	negative bool
}

// splitAmount takes the likes of $5, -$5, $-5, ($5), $(5), -5 € and 5%. It does
// not check the number's own spelling.
func splitAmount(cell string) (a amount, ok bool) {
	first := strings.IndexAny(cell, "0123456789.,")
	last := strings.LastIndexAny(cell, "0123456789")
	if first < 0 || last < first {
		return a, false
	}
	a.number = cell[first : last+1]
	before := cell[:first]
	after := cell[last+1:]
	signs := 0
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before = strings.Replace(before, "(", "", 1)
		after = strings.Replace(after, ")", "", 1)
		a.negative = true
		signs++
	}
	for _, sign := range [...]string{"-", typesetMinus, "+"} {
		if strings.Contains(before, sign) {
			before = strings.Replace(before, sign, "", 1)
			a.negative = sign != "+"
			signs++
		}
	}
	before = strings.TrimSpace(before)
	after = strings.TrimSpace(after)
	switch {
	case before == "":
		a.symbol = after
		ok = after == percent || isCurrency(after)
	case after == "":
		a.symbol = before
		ok = isCurrency(before)
	}
	return a, ok && signs <= 1
}

// isCurrency knows Unicode's currency signs, dollars with a country such as
// US$, and the few words that stand for nothing else.
func isCurrency(symbol string) bool {
	sign, size := utf8.DecodeLastRuneInString(symbol)
	if !unicode.Is(unicode.Sc, sign) {
		return slices.Contains([]string{"kr", "zł", "Kč", "円", "元"}, symbol)
	}
	country := symbol[:len(symbol)-size]
	if country == "" {
		return true
	}
	isCountryCode := len(country) <= 3 && strings.Trim(country, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	return isCountryCode && (sign == '$' || sign == '¥')
}

// takesPoint reports whether those who write a currency mostly group its thousands with commas.
func takesPoint(symbol string) bool {
	return slices.Contains([]string{"$", "US$", "£", "¥", "￥", "円", "元", "₹", "₩", "₪", "₱", "฿"}, symbol)
}

// isPointUsual reports whether, for want of other signs, the point of 1.234 is a decimal point.
func (r *reading) isPointUsual() bool {
	return !r.groups || r.symbol == percent || takesPoint(r.symbol)
}

// symbolGuesses gives the readings for a column that has one symbol throughout.
func symbolGuesses(symbol string, o *Options) []reading {
	if o.DecimalComma {
		return []reading{commaStyle().symbolReading(symbol, numeral.plainVerdict)}
	}
	commasGroup := takesPoint(symbol) && !o.CommaLikely
	asPoint := func(n numeral) verdict {
		if n.grouped && !n.marked && commasGroup {
			return 0
		}
		return n.amountVerdict()
	}
	return []reading{pointStyle().symbolReading(symbol, asPoint), commaStyle().symbolReading(symbol, numeral.amountVerdict)}
}

// amountVerdict is contestedVerdict for a number that cannot be a list.
func (n numeral) amountVerdict() verdict {
	if n.grouped && n.whole > 6 {
		return proof
	}
	return n.contestedVerdict()
}

func (s style) symbolReading(symbol string, judge func(numeral) verdict) reading {
	asFloat := s.floatParser(true, judge)
	parse := func(cell string) (int64, verdict) {
		a, ok := splitAmount(cell)
		if !ok || a.symbol != symbol || strings.ContainsAny(a.number, "eE") {
			return 0, misfit
		}
		bits, v := asFloat(a.number)
		if v&misfit != 0 {
			return 0, misfit
		}
		if !strings.ContainsAny(a.number, ".,") {
			v &^= doubt | proof // it has no mark to doubt, or to prove
		}
		f := math.Float64frombits(uint64(bits))
		if symbol == percent {
			f = s.hundredth(a.number)
		}
		if a.negative && f != 0 {
			f = -f
		}
		return int64(math.Float64bits(f)), v
	}
	advise := func(name, cell string) string {
		a, _ := splitAmount(cell)
		return adviseOnMarks(name, a.number)
	}
	return reading{typ: column.Float, decimalMark: s.decimal, groups: true, symbol: symbol, parse: parse, advise: advise, exact: s.exactAmount}
}

// hundredth gives the float nearest to a hundredth of a number. Dividing the
// number's float would round twice: 1.1 / 100 is not 0.011.
func (s style) hundredth(number string) float64 {
	n, _ := s.scan(number)
	if n.whole+n.fraction <= floatDigits {
		return float64(n.mantissa) / math.Pow10(n.fraction+2)
	}
	f, _ := strconv.ParseFloat(s.bare(number)+"e-2", 64)
	return f
}

// An amountCell is the earliest of some cells that is an amount.
type amountCell struct {
	symbol string
	start  int // of its record
}

func (s *amountCell) isAfter(start int) bool { return s.symbol == "" || start < s.start }

func (s *amountCell) note(cell string, start int) {
	if !s.isAfter(start) {
		return
	}
	if a, ok := splitAmount(cell); ok {
		*s = amountCell{strings.Clone(a.symbol), start}
	}
}

// adoptSymbol lets a declared float or decimal that has no plain number take the symbol
// of its first amount. It reports whether the column must be parsed again.
func (c *builder) adoptSymbol() bool {
	var first amountCell
	for i := range c.partials {
		if s := c.partials[i].firstAmount; s.symbol != "" && first.isAfter(s.start) {
			first = s
		}
	}
	if first.symbol == "" || c.verdict() != 0 {
		return false
	}
	r := c.options.style().symbolReading(first.symbol, numeral.plainVerdict)
	guess := r.parse
	r.parse = func(cell string) (int64, verdict) {
		value, v := guess(cell)
		return value, v &^ (inexact | wideInt)
	}
	if c.reading.typ.IsDecimal() {
		r = r.asDecimals(c.reading.typ, c.reading.anyScale)
	}
	c.readings = []reading{r}
	return true
}

func (c *builder) symbolNotice() string {
	meaning := "without its " + c.reading.symbol
	if c.reading.symbol == percent {
		meaning = "with 50% as 0.5"
	}
	return fmt.Sprintf("column %q is read as numbers, %s; %s keeps the text", c.name, meaning, TypesCall(c.name, "string"))
}
