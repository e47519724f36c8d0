package builtin

import (
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

const nanosPerDay = secondsPerDay * int64(time.Second)

// start gives the Unix second at which a day starts.
func (c *clock) start(day int64) int64 {
	const margin = 2 * secondsPerDay
	second := day*secondsPerDay - c.offset
	if second-margin < c.from || second+margin >= c.to {
		second = column.DayStart(day, c.zone).Unix()
		c.move(second)
	}
	return second
}

// second gives the Unix second of a time, or of a date's start.
func (c *clock) second(t column.Type, cell int64) int64 {
	if t == tDate {
		return c.start(cell)
	}
	return floorDiv(cell, 1e9)
}

// day gives the day of a time or a date, counted from 1970-01-01.
func (c *clock) day(t column.Type, cell int64) int64 {
	if t == tDate {
		return cell
	}
	return floorDiv(c.wall(floorDiv(cell, 1e9)), secondsPerDay)
}

func isDate(day int64) bool { return column.MinDate <= day && day <= column.MaxDate }

// ComparedName names the node of a DayStart that is only to be compared.
const ComparedName = "the start of a date"

// DayStart gives the Op that lets a date serve as a time. If the time is only to be
// compared, a date beyond every time gives the first or the last instead of failing.
func DayStart(toCompare bool) *Op {
	op := made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			c := clock{zone: site.Zone}
			for i, day := range b.Args[0].Ints {
				start, fits := kernel.Product(c.start(day), 1e9)
				switch {
				case fits || b.Out.IsNull(i):
				case !toCompare:
					_, err := column.DayNanos(day, site.Zone)
					return b.Fail(i, err)
				case day < 0:
					start = math.MinInt64
				default:
					start = math.MaxInt64
				}
				b.Out.Ints[i] = start
			}
			return nil
		}, nil
	}, tTime, tDate)
	return &op
}

func toDate() []Op {
	return append(inAnyZone(tDate, func(b *Batch, c *clock) {
		x := &b.Args[0]
		for i, cell := range x.Ints {
			b.Out.Ints[i] = c.day(x.Type, cell)
		}
	}), lenient(tDate, tString), lenient(tDate, tAny))
}

// ParseDate reads ISO 8601 text of any year. It gives the day in zone, and whether the text names its start.
func ParseDate(text string, zone *time.Location) (day int64, atStart bool, err error) {
	parsed, err := when.ParseISO(text)
	if err != nil {
		return 0, false, err
	}
	if parsed.Wall {
		zone = time.UTC
	}
	day, atStart = column.DayStartingAt(parsed.Time.In(zone))
	return day, atStart, nil
}

// ParseSpan reads a duration, or a time of day as the duration that a clock then shows.
func ParseSpan(text string) (time.Duration, bool) {
	if span, err := when.ParseDuration(text); err == nil {
		return span, true
	}
	return when.ParseTimeOfDay(text)
}

func dateSeconds(site *Site, _ []column.Vector) (Kernel, error) {
	return func(b *Batch) error {
		c := clock{zone: site.Zone}
		for i, day := range b.Args[0].Ints {
			b.Out.Floats[i] = float64(c.start(day))
		}
		return nil
	}, nil
}

// subtractDates counts each day as 24 hours.
func subtractDates(b *Batch) error {
	for i := range b.N {
		nanos, fits := kernel.Product(b.Int(0, i)-b.Int(1, i), nanosPerDay)
		if !fits && !b.Out.IsNull(i) {
			return b.overflow(i, "%s - %s")
		}
		b.Out.Ints[i] = nanos
	}
	return nil
}

// onDate gives the Op that adds a duration to a date on the wall clock, or subtracts
// it if sign is -1. dateArg is the date's position.
func onDate(dateArg int, sign int64) Op {
	params := []column.Type{tDuration, tDuration}
	params[dateArg] = tDate
	return made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			reader := when.Reader{Zone: site.Zone}
			defer site.NoteOdd(&reader)
			for i := range b.N {
				if b.Out.IsNull(i) {
					continue
				}
				span := b.Int(1-dateArg, i)
				day := b.Int(dateArg, i) + sign*(span/nanosPerDay)
				var fits bool
				b.Out.Ints[i], fits = instantOn(&reader, i, day, sign*(span%nanosPerDay))
				if !fits {
					return b.Fail(i, outOfRange(tTime))
				}
			}
			return nil
		}, nil
	}, tTime, params...).fails()
}

// instantOn gives the time at which the wall clock is some nanoseconds from a day's midnight.
func instantOn(reader *when.Reader, row int, day, nanos int64) (instant int64, fits bool) {
	midnight, fits := kernel.Product(day, nanosPerDay)
	wall := midnight + nanos
	if !fits || (wall < midnight) != (nanos < 0) {
		return 0, false
	}
	return reader.Instant(row, wall)
}

// StepName names the nodes of StepDates and StepTimes.
const StepName = "a calendar step"

// StepDates gives the Op that moves a date by some months, and then some days.
func StepDates() *Op {
	op := pure(func(b *Batch) error {
		months := b.Int(1, 0)
		days := b.Int(2, 0)
		for i, day := range b.Args[0].Ints {
			if months != 0 {
				day = when.AddMonths(day, months)
			}
			b.Out.Ints[i] = day + days
			if !isDate(day+days) && !b.Out.IsNull(i) {
				return b.Fail(i, outOfRange(tDate))
			}
		}
		return nil
	}, tDate, tDate, tInt, tInt)
	return &op
}

// StepTimes gives the Op that moves a time by some months, keeping its time of day.
func StepTimes() *Op {
	op := made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			c := clock{zone: site.Zone}
			reader := when.Reader{Zone: site.Zone}
			for i, t := range b.Args[0].Ints {
				if b.Out.IsNull(i) {
					continue
				}
				var fits bool
				b.Out.Ints[i], fits = stepTime(&c, &reader, i, t, when.Step{Months: b.Int(1, i)})
				if !fits {
					return b.Fail(i, outOfRange(tTime))
				}
			}
			return nil
		}, nil
	}, tTime, tTime, tInt)
	return &op
}

// DateBins gives the Ops of bin for a date, if the width is months or whole days.
func DateBins(width *column.Vector) []Op {
	if width.IsNull(0) || width.Type != tString && width.Type != tDuration {
		return nil
	}
	p, err := parsePeriod(width)
	if err != nil || p.nanos%nanosPerDay != 0 {
		return nil
	}
	bin := func(site *Site, settings []column.Vector) (Kernel, error) {
		_, err := zoneSetting(site, settings, 2) // a date is the same in every zone
		return func(b *Batch) error {
			for i, day := range b.Args[0].Ints {
				start := p.floor(day*secondsPerDay) / secondsPerDay
				b.Out.Ints[i] = start
				if !isDate(start) && !b.Out.IsNull(i) {
					return b.Fail(i, outOfRange(tDate))
				}
			}
			return nil
		}, err
	}
	return []Op{made(bin, tDate, tDate, width.Type).set(1), made(bin, tDate, tDate, width.Type, tString).set(1, 2)}
}
