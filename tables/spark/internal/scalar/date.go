package scalar

import (
	"fmt"
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

const nanosPerDay = secondsPerDay * 1e9

// zoneArg gives the zone that argument k names, or else the engine's.
func (c call) zoneArg(k int) (*time.Location, error) {
	if len(c.Args) <= k {
		return c.Zone, nil
	}
	return time.LoadLocation(c.Args[k].Value.Str(0))
}

// local gives the Unix second of a wall second, by the rule of when.Local.
func (t *translator) local(z zone, wall string) string {
	if z.fixed() {
		return "(" + wall + " - " + long(z.offset(0)) + ")"
	}
	// A period is over once the clocks have passed its end in both its own offset and the next.
	return t.let(wall, func(wall string) string {
		periods := t.variable()
		p := t.variable()
		k := t.variable()
		next := "get(" + periods + ", " + k + " + 1)"
		over := startOf(next) + " + greatest(" + offsetOf(p) + ", " + offsetOf(next) + ") <= " + wall
		first := fmt.Sprintf("get(filter(%s, (%s, %s) -> NOT coalesce(%s, false)), 0)", periods, p, k, over)
		period := "transform(array(" + z.near(wall) + "), " + periods + " -> " + first + ")[0]"
		return "(" + wall + " - " + offsetOf(period) + ")"
	})
}

// onWallClock gives the time at which the clocks show some nanoseconds from a day's midnight.
func (t *translator) onWallClock(location *time.Location, day, nanos string) string {
	return t.let(day, func(day string) string {
		return t.let(nanos, func(nanos string) string {
			second := t.local(newZone(location), "("+day+" * 86400L + "+t.floorDiv(nanos, 1e9)+")")
			instant := "try_cast(" + second + " * 1000000000BD + pmod(" + nanos + ", 1000000000L) AS BIGINT)"
			return "coalesce(" + instant + ", IF(" + day + " IS NULL OR " + nanos + " IS NULL, NULL, " + t.outOfRange(column.Time) + "))"
		})
	})
}

// dayStart gives the Unix second at which a day starts. A zone's offsets are sent
// only for the years of a time, so a day beyond those needs a fixed zone.
func (t *translator) dayStart(z zone, day string) string {
	const lastDay = lastSecond/secondsPerDay + 2
	return t.let(day, func(day string) string {
		start := t.local(z, "("+day+" * 86400L)")
		if z.fixed() {
			return start
		}
		return fmt.Sprintf("IF(abs(%s) > %d, %s, %s)", day, lastDay, t.outOfRange(column.Time), start)
	})
}

// comparedStart gives a date as a time, or the first or last time if it is beyond them.
func (c call) comparedStart() string {
	const lastDay = lastSecond/secondsPerDay - 1
	return c.let(c.args[0], func(day string) string {
		return fmt.Sprintf("CASE WHEN %s > %d THEN %s WHEN %s < %d THEN %s ELSE %s END",
			day, lastDay, long(math.MaxInt64), day, -lastDay, leastInt, c.onWallClock(c.Zone, day, "0L"))
	})
}

// dateArithmetic takes a date less a date, or a date and a duration.
func (c call) dateArithmetic() string {
	day := c.args[0]
	span := c.args[1]
	switch {
	case c.Type == column.Duration:
		return c.checked("try_multiply", c.apply("($0 - $1)"), long(nanosPerDay), column.Duration)
	case c.Args[1].Type == column.Date:
		day, span = span, day
	case c.Name == "-": // the least duration has no opposite
		day = c.fill("($0 - $1 div $2)", day, span, long(nanosPerDay))
		span = c.fill("(-($0 % $1))", span, long(nanosPerDay))
	}
	return c.onWallClock(c.Zone, day, span)
}

func addMonths(day string, months int64) string {
	return fmt.Sprintf("CAST(unix_date(add_months(date_from_unix_date(CAST(%s AS INT)), %d)) AS BIGINT)", day, months)
}

// step adds a constant number of months to a time or a date, and to a date some days too.
func (c call) step() string {
	months := c.Args[1].Value.Ints[0]
	if c.Type == column.Date {
		return c.checkedDate("(" + addMonths(c.args[0], months) + " + " + c.args[2] + ")")
	}
	return c.let(c.args[0], func(nanos string) string {
		return c.let(c.wall(c.Zone, nanos), func(wall string) string {
			timeOfDay := "(pmod(" + wall + ", 86400L) * 1000000000L + pmod(" + nanos + ", 1000000000L))"
			return c.onWallClock(c.Zone, addMonths(c.floorDiv(wall, secondsPerDay), months), timeOfDay)
		})
	})
}

func (t *translator) checkedDate(day string) string {
	return t.fill("IF($0 < $1 OR $0 > $2, "+t.outOfRange(column.Date)+", $0)", day, long(column.MinDate), long(column.MaxDate))
}

// timePart gives a part of a time or a date, or the date itself.
func (c call) timePart() (string, error) {
	from := c.Args[0].Type
	if !from.Temporal() {
		return c.refuse("of a value of type " + from.String())
	}
	location, err := c.zoneArg(1)
	if err != nil {
		return "", err
	}
	switch {
	case from == column.Time:
		return c.part(c.Name, c.wall(location, c.args[0])), nil
	case c.Name == "hour" || c.Name == "minute" || c.Name == "second": // the clocks may skip midnight
		z := newZone(location)
		return c.part(c.Name, c.wallAt(z, c.dayStart(z, c.args[0]))), nil
	}
	return c.part(c.Name, c.apply("($0 * 86400L)")), nil
}

// formatMoment is formatTime of a time or a date.
func (c call) formatMoment() (string, error) {
	location, err := c.zoneArg(2)
	if err != nil {
		return "", err
	}
	return c.formatTime(c.Args[1].Value.Str(0), newZone(location))
}
