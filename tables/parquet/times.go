package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/work"
)

// asTextHint says how to read a column whose values its type cannot hold.
func (l *leaf) asTextHint() string {
	return fmt.Sprintf("read the column as text with Types(%q)", l.column+" string")
}

func (l *leaf) outOfRange(text []byte) error {
	return fmt.Errorf("%s is outside the years 1678 to 2261 that a time can hold: %s", text, l.asTextHint())
}

func appendTime(b []byte, t time.Time, zone *time.Location) []byte {
	if _, err := when.Nanos(t); err != nil {
		zone = time.UTC // a zone's rules mean little so far from now
	}
	return when.AppendTime(b, t.In(zone))
}

func int96Time(b []byte) time.Time {
	const julianEpoch = 2_440_588
	days := int64(int32(binary.LittleEndian.Uint32(b[8:]))) - julianEpoch
	return time.Unix(days*86400, int64(binary.LittleEndian.Uint64(b)))
}

func (l *leaf) int96Nanos(b []byte) (int64, error) {
	nanos, err := when.Nanos(int96Time(b))
	if err != nil {
		return 0, l.outOfRange(appendTime(nil, int96Time(b), time.UTC))
	}
	return nanos, nil
}

// timeOf gives the time that is n units after 1970 began in UTC.
func (m meaning) timeOf(n int64) time.Time {
	perSecond := int64(time.Second / m.unit)
	return time.Unix(n/perSecond, n%perSecond*int64(m.unit)).UTC()
}

func (m meaning) appendTimestamp(b []byte, n int64, zone *time.Location) []byte {
	if m.local {
		return m.timeOf(n).AppendFormat(b, "2006-01-02T15:04:05.999999999")
	}
	return appendTime(b, m.timeOf(n), zone)
}

// appendDay takes days of any year.
func appendDay(b []byte, days int64) []byte {
	return time.Unix(days*86400, 0).UTC().AppendFormat(b, time.DateOnly)
}

func (r *converter) convertDates(l *piece) error {
	v := &l.values
	days := v.Ints
	if l.asText {
		return r.toText(v, func(b []byte, i int) []byte { return appendDay(b, days[i]) })
	}
	if i := slices.IndexFunc(days, isNoDate); i >= 0 {
		return fmt.Errorf("%s is outside the years 1 to 9999 that a date can hold: %s", appendDay(nil, days[i]), l.asTextHint())
	}
	v.Type = column.Date
	return nil
}

func isNoDate(days int64) bool { return days < column.MinDate || days > column.MaxDate }

func (r *converter) convertTimestamps(l *piece) error {
	v := &l.values
	zone := r.zone
	ints := v.Ints
	unit := int64(l.unit)
	if l.asText {
		return r.toText(v, func(b []byte, i int) []byte { return l.appendTimestamp(b, ints[i], zone) })
	}
	v.Type = column.Time
	shifted := l.shifted(zone)
	if unit == 1 && !shifted {
		return nil
	}
	clocks := make([]when.Reader, r.run.Workers)
	err := r.run.Chunks(v.N, func(w *work.Worker, lo, hi int) error {
		clock := &clocks[w.ID]
		clock.Zone = zone
		least := math.MinInt64 / unit
		most := math.MaxInt64 / unit
		for i, n := range ints[lo:hi] {
			nanos := n * unit
			ok := n >= least && n <= most
			if ok && shifted {
				nanos, ok = clock.Instant(lo+i, nanos)
			}
			if !ok {
				return l.outOfRange(l.appendTimestamp(nil, n, time.UTC))
			}
			ints[lo+i] = nanos
		}
		return nil
	})
	if err != nil || !shifted {
		return err
	}
	times := when.Column{Times: ints[:v.N], Nulls: v.Nulls, Zone: zone}
	for i := range clocks {
		times.Odd = append(times.Odd, clocks[i].Odd...)
	}
	r.order(l, times)
	return nil
}

func (r *converter) convertSpans(l *piece) error {
	v := &l.values
	ints := v.Ints
	unit := int64(l.unit)
	least := math.MinInt64 / unit
	most := math.MaxInt64 / unit
	text := func(n int64) string {
		if n < least || n > most {
			return fmt.Sprint(n, l.unit.String()[1:])
		}
		return time.Duration(n * unit).String()
	}
	if l.asText {
		return r.toText(v, func(b []byte, i int) []byte { return append(b, text(ints[i])...) })
	}
	v.Type = column.Duration
	return r.run.Chunks(v.N, func(_ *work.Worker, lo, hi int) error {
		for i, n := range ints[lo:hi] {
			if n < least || n > most {
				return fmt.Errorf("%s is longer than the 292 years that a duration can hold: %s", text(n), l.asTextHint())
			}
			ints[lo+i] = n * unit
		}
		return nil
	})
}

// convertIntervals gives durations, or ISO 8601 text if an interval has months
// or is too long.
func (r *converter) convertIntervals(l *piece) {
	parts := func(s string) (months, days int32, millis uint32) {
		b := []byte(s)
		months = int32(binary.LittleEndian.Uint32(b))
		days = int32(binary.LittleEndian.Uint32(b[4:]))
		millis = binary.LittleEndian.Uint32(b[8:])
		return months, days, millis
	}
	appendISO := func(b []byte, s string) []byte {
		months, days, millis := parts(s)
		return fmt.Appendf(b, "P%dM%dDT%d.%03dS", months, days, millis/1000, millis%1000)
	}
	const mostDays = 100_000
	v := &l.values
	nanos := make([]int64, v.Dict.Len())
	for code := 1; code < len(nanos); code++ {
		months, days, millis := parts(v.Dict.At(uint32(code)))
		if months != 0 || days > mostDays || days < -mostDays {
			l.mustBeText("an interval of months, or of centuries, is not a duration")
			break
		}
		nanos[code] = int64(days)*int64(day) + int64(millis)*int64(time.Millisecond)
	}
	if l.text {
		recode(v, appendISO)
		return
	}
	*v = column.Vector{Type: column.Duration, N: v.N, Ints: byCode(v.Codes, nanos), Nulls: v.Nulls}
}
