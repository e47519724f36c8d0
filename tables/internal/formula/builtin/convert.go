package builtin

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// Coercion gives the Op that lets a value of one type serve as another: numbers as each
// other where the value stays the same, a decimal as the nearest float, a date or text as a time, text as
// a duration, and anything as Any. A value that is boxed is first converted to goType, if set.
func Coercion(from, to column.Type, goType reflect.Type) *Op {
	var op Op
	switch {
	case to == tAny:
		op = box(from, goType)
	case from == tAny || from == tString:
		op = lenient(to, from)
	case from == tDate:
		return DayStart(false)
	case to.IsDecimal():
		op = pure(rescale, to, from)
	case from.IsDecimal() && to == tFloat:
		op = pure(decimalsToFloats, tFloat, from)
	case from.IsDecimal():
		op = partial(wholeDecimals, tInt, from)
	case to == tFloat:
		op = pure(exactFloats, tFloat, tInt).keepingDigits()
	default:
		op = partial(wholeFloats, tInt, tFloat)
	}
	return &op
}

func box(from column.Type, goType reflect.Type) Op {
	op := made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			for i := range b.Out.Anys {
				value := b.Args[0].Value(i, site.Zone)
				if value != nil && goType != nil {
					value = reflect.ValueOf(value).Convert(goType).Interface()
				}
				b.Out.Anys[i] = value
			}
			return nil
		}, nil
	}, tAny, from)
	op.GoType = goType
	if goType == nil {
		op.GoType = from.GoType()
	}
	return op
}

// NearestFloat gives the Op that lets an int take part in arithmetic on floats.
func NearestFloat() *Op {
	op := pure(intsToFloats, tFloat, tInt)
	return &op
}

func exactFloats(b *Batch) error {
	ints := &b.Args[0]
	if row := column.ExactFloats(b.Out.Floats, ints); row >= 0 {
		return b.Fail(row, column.RoundingError(ints.Ints[row]))
	}
	return nil
}

func intsToFloats(b *Batch) error {
	kernel.Convert(b.Out.Floats, b.Args[0].Ints)
	return nil
}

func wholeFloats(b *Batch) error {
	for i, f := range b.Args[0].Floats {
		var whole bool
		b.Out.Ints[i], whole = column.WholeInt(f)
		if !whole && !b.Out.IsNull(i) {
			return b.Fail(i, fmt.Errorf("cannot use %s as int", column.AppendFloat(nil, f)))
		}
	}
	return nil
}

func decimalsToFloats(b *Batch) error {
	scale := b.Args[0].Type.Scale()
	for i, x := range b.Args[0].Decimals {
		b.Out.Floats[i] = x.Float(scale)
	}
	return nil
}

func wholeDecimals(b *Batch) error {
	scale := b.Args[0].Type.Scale()
	for i, x := range b.Args[0].Decimals {
		whole, isWhole := x.Exact(scale, 0)
		n, fits := whole.Int()
		if (!isWhole || !fits) && !b.Out.IsNull(i) {
			return b.Fail(i, fmt.Errorf("cannot use %s as int", x.Text(scale)))
		}
		b.Out.Ints[i] = n
	}
	return nil
}

func toInt() []Op {
	return []Op{
		same(tInt, tInt), same(tInt, tTime), same(tInt, tDuration),
		lenient(tInt, tFloat), lenient(tInt, tBool), lenient(tInt, tString), lenient(tInt, tAny),
	}
}

func toFloat() []Op {
	return []Op{
		same(tFloat, tFloat), pure(intsToFloats, tFloat, tInt), pure(intsToFloats, tFloat, tDuration),
		lenient(tFloat, tBool), lenient(tFloat, tString), lenient(tFloat, tAny),
	}
}

func toDuration() []Op {
	return []Op{
		same(tDuration, tDuration), same(tDuration, tInt),
		lenient(tDuration, tFloat), lenient(tDuration, tString), lenient(tDuration, tAny),
	}
}

func toString(from column.Type) Op {
	if from == tString {
		return same(tString, tString)
	}
	op := made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			text := newTexts(b)
			for i := range b.N {
				write := func() { text.put(i, b.Args[0].AppendText(text.room(), i, site.Zone)) }
				if from != tAny || b.Out.IsNull(i) {
					write()
					continue
				}
				const copies = 2 // as the text outgrows its array
				if err := b.S.Allocate(copies*column.SizeOf(reflect.ValueOf(b.Any(0, i))), write); err != nil {
					return err
				}
			}
			return nil
		}, nil
	}, tString, from)
	op.Inspects = from == tAny
	return op
}

// lenient gives a conversion that turns what it cannot convert into null, with a notice.
func lenient(to, from column.Type) Op {
	return made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			c := converter{out: &b.Out, clock: &when.Reader{Zone: site.Zone}}
			defer site.NoteOdd(c.clock)
			src := &b.Args[0]
			told := false
			for i := range b.N {
				if b.Out.IsNull(i) || c.cell(i, src) {
					continue
				}
				b.SetNull(i)
				if !told && !isBlank(src, i) {
					site.Unreadable(describe(src, i, site.Zone), to.String())
					told = true
				}
			}
			return nil
		}, nil
	}, to, from).fails()
}

func isBlank(v *column.Vector, i int) bool {
	return v.Type == tString && strings.TrimSpace(v.Str(i)) == ""
}

// describe shows a cell in a notice. It does not look into a script's memory.
func describe(v *column.Vector, i int, zone *time.Location) string {
	switch value := v.Value(i, zone).(type) {
	case string:
		return fmt.Sprintf("%.100q", value)
	case float64:
		return string(column.AppendFloat(nil, value))
	case decimal.Boxed:
		if v.Type.IsDecimal() {
			return v.Decimals[i].Text(v.Type.Scale())
		}
		return "a decimal"
	default:
		return fmt.Sprintf("a %T", value)
	}
}

// A converter's methods each set row i of out, and report whether they could.
type converter struct {
	out   *column.Vector
	clock *when.Reader
}

func (c converter) cell(i int, src *column.Vector) bool {
	switch src.Type.Kind() {
	case tFloat:
		return c.float(i, src.Floats[i])
	case tBool:
		return c.int(i, boolInt(src.Bools[i]))
	case tString:
		return c.text(i, src.Str(i))
	case tAny:
		return c.value(i, src.Anys[i])
	case tDecimal:
		return c.decimal(i, src.Decimals[i], src.Type.Scale())
	case tInt, tTime, tDate, tDuration: // their conversions cannot fail, and have kernels of their own
	}
	panic(column.Unexpected(src.Type))
}

func (c converter) value(i int, cell any) bool {
	if c.out.Type == tDate {
		return c.day(i, cell)
	}
	if boxed, ok := cell.(decimal.Boxed); ok {
		return c.boxed(i, boxed)
	}
	switch value := plainValue(cell).(type) {
	case int64:
		return c.int(i, value)
	case time.Duration:
		return c.int(i, int64(value))
	case uint64:
		return c.float(i, float64(value))
	case float64:
		return c.float(i, value)
	case bool:
		return c.out.Type != tDuration && c.int(i, boolInt(value))
	case string:
		return c.text(i, value)
	case time.Time:
		nanos, err := when.Nanos(value)
		return err == nil && c.out.Type == tInt && c.int(i, nanos)
	}
	return false
}

func (c converter) day(i int, cell any) bool {
	switch value := plainValue(cell).(type) {
	case string:
		return c.text(i, value)
	case time.Time:
		day := column.DayOf(value.In(c.clock.Zone))
		return isDate(day) && c.int(i, day)
	}
	return false
}

func (c converter) boxed(i int, boxed decimal.Boxed) bool {
	if v, scale, fits := decimal.Unbox(boxed); fits {
		return c.decimal(i, v, scale)
	}
	return c.float(i, boxed.InexactFloat64())
}

func (c converter) decimal(i int, v decimal.Value, scale int) bool {
	if c.out.Type == tFloat {
		return c.float(i, v.Float(scale))
	}
	towardZero := toWhole(scale, -v.Sign())
	n, fits := towardZero(v).Int()
	return fits && c.int(i, n)
}

func (c converter) int(i int, n int64) bool {
	switch c.out.Type.Kind() {
	case tFloat:
		c.out.Floats[i] = float64(n)
	case tInt, tTime, tDate, tDuration:
		c.out.Ints[i] = n
	case tBool, tString, tAny, tDecimal:
		panic(column.Unexpected(c.out.Type))
	}
	return true
}

func (c converter) float(i int, f float64) bool {
	if c.out.Type == tFloat {
		c.out.Floats[i] = f
		return true
	}
	n, fits := column.WholeInt(math.Trunc(f))
	return fits && c.int(i, n)
}

func (c converter) text(i int, s string) bool {
	switch s = strings.TrimSpace(s); c.out.Type.Kind() {
	case tTime:
		nanos, err := c.clock.ReadISO(i, s)
		return err == nil && c.int(i, nanos)
	case tDuration:
		span, ok := ParseSpan(s)
		return ok && c.int(i, int64(span))
	case tDate:
		day, _, err := ParseDate(s, c.clock.Zone)
		return err == nil && isDate(day) && c.int(i, day)
	case tInt:
		if whole, zeros, _ := strings.Cut(s, "."); strings.Trim(zeros, "0") == "" {
			s = whole
		}
		n, err := strconv.ParseInt(s, 10, 64)
		return err == nil && c.int(i, n)
	case tFloat:
		f, err := strconv.ParseFloat(s, 64)
		return err == nil && !strings.ContainsAny(s, "_xX") && c.float(i, f)
	case tBool, tString, tAny, tDecimal:
	}
	panic(column.Unexpected(c.out.Type))
}
