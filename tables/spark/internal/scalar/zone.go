package scalar

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
)

// A zone is sent as a table of its offsets, since the cluster may have other
// rules under its name, or none. Each period with one offset is packed in a
// BIGINT: its first Unix second, above offsetBits of offset plus offsetBias.
type zone []int64

const (
	offsetBits = 20
	offsetBias = 1 << (offsetBits - 1)
	// The seconds that a time can hold.
	firstSecond, lastSecond = math.MinInt64/1_000_000_000 - 1, math.MaxInt64 / 1_000_000_000
	// An index gives the first period of each stretch of 2^stretchBits seconds, about two years.
	stretchBits = 26
)

func newZone(location *time.Location) zone {
	var z zone
	for second := int64(firstSecond); second <= lastSecond; {
		t := time.Unix(second, 0).In(location)
		_, offset := t.Zone()
		if z == nil {
			z = zone{-1<<(40+offsetBits) | int64(offset+offsetBias)}
		} else if z.offset(len(z)-1) != int64(offset) {
			z = append(z, second<<offsetBits|int64(offset+offsetBias))
		}
		_, end := t.ZoneBounds()
		switch {
		case end.IsZero():
			return z
		case end.Unix() > second:
			second = end.Unix()
		default: // ZoneBounds ends a leap year a day early
			second += secondsPerDay
		}
	}
	return z
}

func (z zone) offset(i int) int64 { return z[i]&(1<<offsetBits-1) - offsetBias }

// inWholeMinutes gives z with UTC for each period whose offset has odd seconds, as when.AppendTime has.
func (z zone) inWholeMinutes() zone {
	whole := slices.Clone(z)
	for i := range whole {
		if offset := z.offset(i); offset%60 != 0 {
			whole[i] -= offset
		}
	}
	return whole
}

func (z zone) fixed() bool { return len(z) == 1 }

// at gives the index of the period that holds a second.
func (z zone) at(second int64) int {
	return sort.Search(len(z), func(i int) bool { return z[i]>>offsetBits > second }) - 1
}

// near gives an array of a few periods, which has all those within two days of a second.
func (z zone) near(second string) string {
	const margin = 2 * secondsPerDay
	var firsts []int64
	count := 0
	for start := int64(firstSecond); start <= lastSecond+margin; start += 1 << stretchBits {
		first := z.at(start - margin)
		last := z.at(start + 1<<stretchBits + margin)
		firsts = append(firsts, int64(first+1)) // Spark's slice counts from 1
		count = max(count, last-first+1)
	}
	stretch := fmt.Sprintf("CAST(shiftright(greatest(%s + %dL, 0L), %d) AS INT)", second, -firstSecond, stretchBits)
	return fmt.Sprintf("slice(%s, get(%s, %s), %d)", numbers(z, "BIGINT"), numbers(firsts, "INT"), stretch, count)
}

// numbers gives a constant array as one literal, which Spark plans much faster than many.
func numbers(values []int64, sqlType string) string {
	texts := make([]string, len(values))
	for i, n := range values {
		texts[i] = strconv.FormatInt(n, 10)
	}
	return "CAST(split('" + strings.Join(texts, ",") + "', ',') AS ARRAY<" + sqlType + ">)"
}

func startOf(period string) string { return fmt.Sprintf("shiftright(%s, %d)", period, offsetBits) }

func offsetOf(period string) string {
	return fmt.Sprintf("((%s & %dL) - %dL)", period, 1<<offsetBits-1, offsetBias)
}

// period gives the period that holds a second, whose SQL may be repeated.
func (t *translator) period(z zone, second string) string {
	p := t.variable()
	return fmt.Sprintf("array_max(filter(%s, %s -> %s <= %s))", z.near(second), p, startOf(p), second)
}

// offset gives the seconds by which a zone is ahead of UTC at a second, whose SQL may be repeated.
func (t *translator) offset(z zone, second string) string {
	if z.fixed() {
		return long(z.offset(0))
	}
	return offsetOf(t.period(z, second))
}

// wall gives the seconds since 1970 that a wall clock shows at a time.
func (t *translator) wall(location *time.Location, nanos string) string {
	return t.wallAt(newZone(location), t.floorDiv(nanos, 1e9))
}

// wallAt is wall for a Unix second.
func (t *translator) wallAt(z zone, second string) string {
	return t.let(second, func(second string) string {
		return "(" + second + " + " + t.offset(z, second) + ")"
	})
}

// instant gives the Unix second, not after now, at which a wall clock showed
// wall. A second that was skipped gives the end of the gap. Of one that was
// repeated, a date takes the first. The SQL of now may be repeated.
func (t *translator) instant(z zone, now, period, wall string, date bool) string {
	before := "<"
	if date {
		before = "<="
	}
	found := t.variable()
	p := t.variable()
	step := t.fill("CASE WHEN $0 > $1 THEN $2 WHEN $3 > $0 THEN $3 ELSE least($2, $0) END", startOf(p), now, found, "($1 - "+offsetOf(p)+")")
	earlier := fmt.Sprintf("aggregate(%s, CAST(NULL AS BIGINT), (%s, %s) -> %s)", z.near("$1"), found, p, step)
	second := "$1 - " + offsetOf("$0")
	return t.fill("IF("+second+" "+before+" "+startOf("$0")+", "+earlier+", "+second+")", period, wall)
}
