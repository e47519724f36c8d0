package builtin

import (
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

func bins() []Op {
	return []Op{
		made(binInts, tInt, tInt, tInt).set(1).fails(),
		made(binFloats, tFloat, tFloat, tFloat).set(1),
		made(binInts, tDuration, tDuration, tDuration).set(1).fails(),
		made(binTimes, tTime, tTime, tString).set(1).fails(),
		made(binTimes, tTime, tTime, tDuration).set(1).fails(),
		made(binTimes, tTime, tTime, tString, tString).set(1, 2).fails(),
		made(binTimes, tTime, tTime, tDuration, tString).set(1, 2).fails(),
	}
}

// A period is the width of a bin of time: some months, or else some
// nanoseconds of the wall clock.
type period struct {
	months, nanos int64
}

func parsePeriod(width *column.Vector) (p period, err error) {
	if width.Type == tDuration {
		p.nanos = width.Ints[0]
	} else if months, ok := when.ParseMonths(width.Str(0)); ok {
		p.months = months
	} else {
		d, err := when.ParseDuration(width.Str(0))
		if err != nil {
			return p, &SettingError{1, fmt.Errorf("%q is not a width such as '5m', '1d', '1w', '1mo' or '1y'", width.Str(0))}
		}
		p.nanos = int64(d)
	}
	if p.months <= 0 && p.nanos <= 0 {
		return p, badWidth(width)
	}
	return p, nil
}

func binTimes(site *Site, settings []column.Vector) (Kernel, error) {
	p, err := parsePeriod(&settings[0])
	if err != nil {
		return nil, err
	}
	zone, err := zoneSetting(site, settings, 2)
	return func(b *Batch) error {
		c := clock{zone: zone}
		for i, t := range b.Args[0].Ints {
			if b.Out.IsNull(i) {
				continue
			}
			var fits bool
			b.Out.Ints[i], fits = p.start(&c, t)
			if !fits {
				return b.Fail(i, outOfRange(tTime))
			}
		}
		return nil
	}, err
}

// start gives the start of the bin that holds t.
func (p period) start(c *clock, t int64) (start int64, fits bool) {
	second := floorDiv(t, 1e9)
	wall := c.wall(second)
	if p.nanos%1e9 != 0 {
		start = t - floorMod(floorMod(t, p.nanos)+c.offset*1e9, p.nanos)
		return start, start <= t
	}
	return kernel.Product(c.instant(p.floor(wall), p.nanos%(secondsPerDay*1e9) == 0), 1e9)
}

// floor gives the wall second at which the bin that holds another starts.
func (p period) floor(wall int64) int64 {
	if p.months > 0 {
		y, m, _ := time.Unix(wall, 0).UTC().Date()
		months := int64(y)*12 + int64(m) - 1
		return time.Date(0, time.Month(months-months%p.months+1), 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	width := p.nanos / 1e9
	origin := int64(0)
	if width%(7*secondsPerDay) == 0 {
		origin = (int64(time.Monday) - epochWeekday) * secondsPerDay
	}
	return wall - floorMod(wall-origin, width)
}

// instant gives the Unix second at which the clock showed a wall second, in its
// present period or an earlier one. A second that was skipped gives the end of
// the gap. Of one that was repeated, a date takes the first.
func (c *clock) instant(wall int64, date bool) int64 {
	if second := wall - c.offset; second > c.from || second == c.from && !date {
		return second
	}
	earlier := *c
	for {
		change := earlier.from
		earlier.move(change - 1)
		switch second := wall - earlier.offset; {
		case second >= change:
			return change
		case second > earlier.from:
			return second
		}
	}
}
