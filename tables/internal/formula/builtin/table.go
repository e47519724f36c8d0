package builtin

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

const (
	tInt      = column.Int
	tFloat    = column.Float
	tBool     = column.Bool
	tString   = column.String
	tTime     = column.Time
	tDuration = column.Duration
	tAny      = column.Any
	tDate     = column.Date
	tDecimal  = column.Decimal
)

// A Func is a built-in function: one Op for each list of types that it takes.
// Among those that fit equally well, the first is used.
type Func struct {
	Usage string
	Ops   []Op
}

// functions is the table of built-ins. Nothing writes it.
var functions = map[string]Func{
	"ifelse":   {"ifelse(c, a, b)", forEachType(ifelse)},
	"coalesce": {"coalesce(a, b, ...)", forEachType(coalesce)},
	"in":       {"in(x, a, b, ...) or in(x, slice)", nil}, // its Op depends on its arguments: see In
	"isNaN":    {"isNaN(x)", []Op{pure(isNaN, tBool, tFloat)}},

	"int":      {"int(x)", toInt()},
	"float":    {"float(x)", toFloat()},
	"string":   {"string(x)", forEachType(toString)},
	"duration": {"duration(x)", toDuration()},
	"date":     {"date(t[, zone])", toDate()},
	"decimal":  {"decimal(x, scale)", nil}, // its Op depends on the scale: see ToDecimal

	"abs":    {"abs(x)", []Op{pure(absInts, tInt, tInt), pure(absFloat, tFloat, tFloat), pure(absInts, tDuration, tDuration)}},
	"sqrt":   {"sqrt(x)", []Op{pure(sqrt, tFloat, tFloat)}},
	"log":    {"log(x)", []Op{pure(log, tFloat, tFloat)}},
	"exp":    {"exp(x)", []Op{pure(exp, tFloat, tFloat)}},
	"pow":    {"pow(x, y)", []Op{pure(pow, tFloat, tFloat, tFloat)}},
	"floor":  {"floor(x)", []Op{same(tInt, tInt), pure(floor, tFloat, tFloat)}},
	"ceil":   {"ceil(x)", []Op{same(tInt, tInt), pure(ceil, tFloat, tFloat)}},
	"min":    {"min(a, b, ...)", extreme(kernel.Least[int64], kernel.Least[float64], kernel.Least[string])},
	"max":    {"max(a, b, ...)", extreme(kernel.Greatest[int64], kernel.Greatest[float64], kernel.Greatest[string])},
	"div":    {"div(a, b)", []Op{pure(quoInts, tInt, tInt, tInt), pure(quoFloats, tFloat, tFloat, tFloat), pure(quoInts, tInt, tDuration, tDuration)}},
	"round":  {"round(x[, digits])", []Op{same(tInt, tInt), pure(round, tFloat, tFloat), partial(roundInt, tInt, tInt, tInt), pure(roundFloat, tFloat, tFloat, tInt)}},
	"bin":    {"bin(x, width) or bin(t, '5m'[, zone])", bins()},
	"random": {"random()", []Op{{Result: tFloat, Effect: Volatile, Kernel: random}}},

	"len":           {"len(s)", []Op{pure(lenText, tInt, tString), lenAny()}},
	"lower":         {"lower(s)", []Op{pure(changeCase(false), tString, tString)}},
	"upper":         {"upper(s)", []Op{pure(changeCase(true), tString, tString)}},
	"trim":          {"trim(s)", []Op{pure(trim, tString, tString)}},
	"contains":      {"contains(s, text)", []Op{contains()}},
	"hasPrefix":     {"hasPrefix(s, text)", []Op{textTest(strings.HasPrefix)}},
	"hasSuffix":     {"hasSuffix(s, text)", []Op{textTest(strings.HasSuffix)}},
	"replace":       {"replace(s, old, new)", []Op{pure(replace, tString, tString, tString, tString)}},
	"split":         {"split(s, separator)", []Op{split()}},
	"substr":        {"substr(s, from, to)", []Op{pure(substr, tString, tString, tInt, tInt)}},
	"matches":       {"matches(s, re)", []Op{made(matches, tBool, tString, tString).set(1)}},
	"extract":       {"extract(s, re[, group])", extracts()},
	"replaceRegexp": {"replaceRegexp(s, re, with)", []Op{made(replaceRegexp, tString, tString, tString, tString).set(1)}},
	"json":          {"json(s, 'a.b')", []Op{made(jsonPath, tString, tString, tString).set(1)}},
	"search":        {"search(text)", nil}, // its Op takes every column: see Search
	"severity":      {"severity(level)", severities()},

	// The Ops of these depend on the list's elements: see OfList and ListContains.
	"listSum":      {"listSum(list)", nil},
	"listMin":      {"listMin(list)", nil},
	"listMax":      {"listMax(list)", nil},
	"listContains": {"listContains(list, x)", nil},

	"parseTime":  {"parseTime(s, layout[, zone])", parseTimes()},
	"formatTime": {"formatTime(t, layout[, zone])", formatTimes()},
	"fromUnix":   {"fromUnix(x[, 'ms'])", fromUnixes()},
	"unix":       {"unix(t)", []Op{pure(seconds, tFloat, tTime), made(dateSeconds, tFloat, tDate)}},
	"seconds":    {"seconds(d)", []Op{pure(seconds, tFloat, tDuration)}},
	"year":       {"year(t[, zone])", datePart(time.Time.Year)},
	"quarter":    {"quarter(t[, zone])", datePart(quarter)},
	"month":      {"month(t[, zone])", datePart(month)},
	"week":       {"week(t[, zone])", datePart(isoWeek)},
	"day":        {"day(t[, zone])", datePart(time.Time.Day)},
	"weekday":    {"weekday(t[, zone])", datePart(weekday)},
	"hour":       {"hour(t[, zone])", clockPart(3600, 24)},
	"minute":     {"minute(t[, zone])", clockPart(60, 60)},
	"second":     {"second(t[, zone])", clockPart(1, 60)},
	"now":        {"now()", []Op{{Result: tTime, Effect: Volatile, GivesNow: true, Make: now}}},

	"GoroutineName": {"GoroutineName()", []Op{{Result: tString, Effect: Volatile, Kernel: goroutineName}}},
}

// Names gives the names of the built-in functions, sorted.
func Names() []string { return slices.Sorted(maps.Keys(functions)) }

// Lookup finds a built-in function. Go's names for int and float serve too.
func Lookup(name string) (Func, bool) {
	if name == "int64" || name == "float64" {
		name = strings.TrimSuffix(name, "64")
	}
	f, ok := functions[name]
	return f, ok
}

// pure gives an Op whose kernel may be tried on any values.
func pure(run Kernel, result column.Type, params ...column.Type) Op {
	return Op{Params: params, Result: result, Kernel: run}
}

// partial gives an Op whose kernel runs only on the rows that need it.
func partial(run Kernel, result column.Type, params ...column.Type) Op {
	return pure(run, result, params...).fails()
}

// made gives a pure Op whose kernel is made for each use, from the site and the settings.
func made(maker func(*Site, []column.Vector) (Kernel, error), result column.Type, params ...column.Type) Op {
	return Op{Params: params, Result: result, Make: maker}
}

// set gives op with the arguments at these positions as its Settings.
func (op Op) set(settings ...int) Op {
	op.Settings = settings
	return op
}

func (op Op) keepingDigits() Op {
	op.KeepsDigits = true
	return op
}

// fails gives op as Partial.
func (op Op) fails() Op {
	op.Effect = Partial
	return op
}

// same gives its argument's cells unchanged, as the type result.
func same(result, param column.Type) Op {
	return pure(func(b *Batch) error {
		b.Out = b.Args[0]
		b.Out.Type = result
		return nil
	}, result, param)
}

// forEachType leaves out decimals: see OfDecimals.
func forEachType(op func(column.Type) Op) []Op {
	var ops []Op
	for t := tInt; t < tDecimal; t++ {
		ops = append(ops, op(t))
	}
	return ops
}

// floorMod gives a modulo a positive m, from 0 up.
func floorMod(a, m int64) int64 {
	r := a % m
	return r + m&(r>>63)
}

// floorDiv gives a over a positive m, rounded down.
func floorDiv(a, m int64) int64 { return a/m + a%m>>63 }

// nearestInt gives f rounded, if an int can hold that.
func nearestInt(f float64) (int64, bool) { return column.WholeInt(math.Round(f)) }
