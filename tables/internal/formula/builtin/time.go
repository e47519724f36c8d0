package builtin

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

const (
	secondsPerDay = 24 * 60 * 60
	epochWeekday  = int64(time.Thursday)
)

// A clock tells a zone's offsets. It remembers the period of the last one,
// since neighbouring rows mostly share it.
type clock struct {
	zone     *time.Location
	from, to int64 // Unix seconds
	offset   int64
}

// wall gives the seconds since 1970 that a wall clock shows at a Unix second.
func (c *clock) wall(second int64) int64 {
	if second < c.from || second >= c.to {
		c.move(second)
	}
	return second + c.offset
}

// move makes the period the one that holds a Unix second.
func (c *clock) move(second int64) {
	t := time.Unix(second, 0).In(c.zone)
	_, offset := t.Zone()
	from, to := t.ZoneBounds()
	c.from = min(from.Unix(), second)
	c.to = to.Unix()
	c.offset = int64(offset)
	if to.IsZero() {
		c.to = math.MaxInt64
	}
}

func seconds(b *Batch) error {
	for i, nanos := range b.Args[0].Ints {
		if -1<<53 < nanos && nanos < 1<<53 {
			b.Out.Floats[i] = float64(nanos) / 1e9
		} else {
			b.Out.Floats[i] = float64(nanos/1e9) + float64(nanos%1e9)/1e9
		}
	}
	return nil
}

func now(site *Site, _ []column.Vector) (Kernel, error) {
	return func(b *Batch) error {
		kernel.Fill(b.Out.Ints, site.Now())
		return nil
	}, nil
}

// zoneSetting gives the zone that argument arg names, or else the site's. The settings are the arguments from 1.
func zoneSetting(site *Site, settings []column.Vector, arg int) (*time.Location, error) {
	if len(settings) < arg {
		return site.Zone, nil
	}
	name := settings[arg-1].Str(0)
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" {
		return nil, &SettingError{arg, fmt.Errorf("unknown time zone %q; use a name such as 'Europe/Berlin' or 'UTC'", name)}
	}
	return zone, nil
}

func layoutSetting(settings []column.Vector, check func(layout string) error) (string, error) {
	layout := settings[0].Str(0)
	if err := check(layout); err != nil {
		return "", &SettingError{1, err}
	}
	return layout, nil
}

func formatTimes() []Op {
	return []Op{
		made(formatTime, tString, tTime, tString).set(1), made(formatTime, tString, tTime, tString, tString).set(1, 2),
		made(formatTime, tString, tDate, tString).set(1), made(formatTime, tString, tDate, tString, tString).set(1, 2),
	}
}

func formatTime(site *Site, settings []column.Vector) (Kernel, error) {
	layout, err := layoutSetting(settings, when.CheckLayout)
	if err != nil {
		return nil, err
	}
	zone, err := zoneSetting(site, settings, 2)
	return func(b *Batch) error {
		text := newTexts(b)
		c := clock{zone: zone}
		for i, cell := range b.Args[0].Ints {
			t := time.Unix(0, cell)
			if b.Args[0].Type == tDate {
				t = time.Unix(c.start(cell), 0)
			}
			text.put(i, t.In(zone).AppendFormat(text.room(), layout))
		}
		return nil
	}, err
}

func parseTimes() []Op {
	ops := []Op{made(parseTime, tTime, tString, tString).set(1).fails(), made(parseTime, tTime, tString, tString, tString).set(1, 2).fails()}
	for i := range ops {
		ops[i].ReadsClock = mayLackYear
	}
	return ops
}

func mayLackYear(args []*column.Vector) bool {
	layout := args[1]
	return layout == nil || !layout.IsNull(0) && !when.HasYear(layout.Str(0))
}

func parseTime(site *Site, settings []column.Vector) (Kernel, error) {
	layout, err := layoutSetting(settings, when.CheckDated)
	if err != nil {
		return nil, err
	}
	zone, err := zoneSetting(site, settings, 2)
	dated := when.NewLayout(layout)
	yearless := when.NewYearlessLayout(layout)
	hasYear := when.HasYear(layout)
	return func(b *Batch) error {
		parse := dated.Parse
		if !hasYear {
			now := time.Unix(0, site.Now()).In(zone)
			parse = func(s string, zone *time.Location) (when.Parsed, bool) { return yearless.Parse(s, zone, now) }
		}
		told := false
		clock := when.Reader{Zone: zone}
		defer site.NoteOdd(&clock)
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			s := b.Str(0, i)
			if t, ok := parse(s, zone); ok {
				nanos, err := clock.Read(i, t)
				if err == nil {
					b.Out.Ints[i] = nanos
					continue
				}
			}
			b.SetNull(i)
			if !told && strings.TrimSpace(s) != "" {
				site.Unreadable(fmt.Sprintf("%.100q", s), fmt.Sprintf("a time like %q", layout))
				told = true
			}
		}
		return nil
	}, err
}

// WallZone gives the zone in which a call reads text that has none, if it is a
// call of parseTime that does so. Of the arguments, those that vary are nil.
func WallZone(site *Site, name string, args []*column.Vector) *time.Location {
	if name != "parseTime" || len(args) < 2 || slices.Contains(args[1:], nil) {
		return nil
	}
	var settings []column.Vector
	for _, arg := range args[1:] {
		settings = append(settings, *arg)
	}
	zone, err := zoneSetting(site, settings, 2)
	if err != nil || zone == time.UTC || !when.NewLayout(settings[0].Str(0)).IsWall() {
		return nil
	}
	return zone
}

// NoteOdd tells of the times that r found to be skipped or repeated.
func (s *Site) NoteOdd(r *when.Reader) {
	for _, odd := range r.Odd {
		s.OddTime(odd, r.Zone)
	}
}

// NoteTimeText is NoteOdd for a constant, which has been read as a time.
func (s *Site) NoteTimeText(text string) {
	clock := when.Reader{Zone: s.Zone}
	_, _ = clock.ReadISO(0, text)
	s.NoteOdd(&clock)
}

func fromUnixes() []Op {
	return []Op{
		made(fromUnix, tTime, tInt).fails(), made(fromUnix, tTime, tInt, tString).set(1).fails(),
		made(fromUnix, tTime, tFloat).fails(), made(fromUnix, tTime, tFloat, tString).set(1).fails(),
		made(fromUnix, tTime, tTime), made(fromUnix, tTime, tTime, tString).set(1),
	}
}

func fromUnix(_ *Site, settings []column.Vector) (Kernel, error) {
	unit := int64(time.Second)
	if len(settings) > 0 {
		name := settings[0].Str(0)
		unit = map[string]int64{"s": 1e9, "ms": 1e6, "us": 1e3, "µs": 1e3, "ns": 1}[name]
		if unit == 0 {
			return nil, &SettingError{1, fmt.Errorf("unknown unit %q; use 's', 'ms', 'us' or 'ns'", name)}
		}
	}
	return func(b *Batch) error {
		x := &b.Args[0]
		if x.Type == tTime {
			copy(b.Out.Ints, x.Ints[:b.N])
			return nil
		}
		for i := range b.N {
			var fits bool
			switch {
			case x.Type == tInt:
				b.Out.Ints[i], fits = kernel.Product(x.Ints[i], unit)
			case x.Type.IsDecimal():
				b.Out.Ints[i], fits = decimalNanos(x.Decimals[i], x.Type.Scale(), unit)
			default:
				b.Out.Ints[i], fits = floatNanos(x.Floats[i], unit)
			}
			if !fits && !b.Out.IsNull(i) {
				return b.Fail(i, fmt.Errorf("fromUnix of %s: %w; is the unit right, as in fromUnix(x, 'ms')?", x.AppendText(nil, i, nil), outOfRange(tTime)))
			}
		}
		return nil
	}, nil
}

// decimalNanos gives x units in nanoseconds. The unit is a power of ten.
func decimalNanos(x decimal.Value, scale int, unit int64) (int64, bool) {
	rounded, fits := x.Rescale(scale, decimal.FromInt(unit).Digits()-1)
	nanos, isInt := rounded.Int()
	return nanos, fits && isInt
}

// floatNanos gives x units in nanoseconds. A float does not hold a recent time
// to better than a microsecond, so the digits beyond are dropped as noise.
func floatNanos(x float64, unit int64) (int64, bool) {
	whole, fraction := math.Modf(x)
	count, countable := column.WholeInt(whole)
	nanos, fits := kernel.Product(count, unit)
	grain := 1.0
	if max(nanos, -nanos) > 1<<52 && unit > 1e3 {
		grain = 1e3
	}
	sum := nanos + int64(math.Round(fraction*float64(unit)/grain)*grain)
	keepsSign := nanos == 0 || sum^nanos >= 0
	return sum, countable && fits && keepsSign
}

// TimeOfDay gives the Op that reads a time on the clocks of zone, as a duration from 00:00.
func TimeOfDay(zone *time.Location) *Op {
	op := pure(func(b *Batch) error {
		for i, nanos := range b.Args[0].Ints {
			b.Out.Ints[i] = int64(when.TimeOfDay(time.Unix(0, nanos).In(zone)))
		}
		return nil
	}, tDuration, tTime)
	return &op
}
