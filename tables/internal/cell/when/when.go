// Package when reads the times and durations that people type, and writes times.
//
// It also has the one rule that turns a wall time, which has no zone, into an instant: start
// at local.go. A wall time is odd if the zone's clocks skipped it or showed it twice. A Reader
// notes the odd rows of a column, and an Order settles them by the rows around them. For a
// column that is not in memory, a Digest takes its parts in order, and Excerpts in any order.
package when

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Nanos gives t as a time column holds it, or an error if it is out of range.
func Nanos(t time.Time) (int64, error) {
	if t.Before(time.Unix(0, math.MinInt64)) || t.After(time.Unix(0, math.MaxInt64)) {
		return 0, outOfRange(t)
	}
	return t.UnixNano(), nil
}

func outOfRange(t time.Time) error {
	return fmt.Errorf("time %s is outside the years 1678 to 2261", t.Format(time.RFC3339))
}

// AppendTime appends t in RFC 3339. It is in UTC if t's zone was then off UTC by
// odd seconds, which that form cannot spell.
func AppendTime(b []byte, t time.Time) []byte {
	if _, offset := t.Zone(); offset%60 != 0 {
		t = t.UTC()
	}
	return t.AppendFormat(b, time.RFC3339Nano)
}

// Parsed is a time as some text spelled it.
type Parsed struct {
	Time time.Time
	Wall bool // the text has no zone, so Time is a wall time
}

var isoLayouts = [...]Layout{
	NewLayout(time.RFC3339), NewLayout("2006-01-02T15:04:05"), NewLayout(time.DateOnly), NewLayout("2006-01-02T15:04"),
	NewLayout("2006-01-02T15:04Z07:00"), NewLayout("2006-01-02T15:04:05Z0700"), NewLayout("2006-01-02T15:04:05Z07"),
	NewLayout("2006-01-02T15:04:05 Z0700"), NewLayout("2006-01-02T15:04:05 Z07:00"),
}

// ParseISO reads an ISO 8601 date, or date and time.
func ParseISO(text string) (Parsed, error) {
	iso := strings.TrimSpace(text)
	if len(iso) > 10 && iso[10] == ' ' {
		iso = iso[:10] + "T" + iso[11:]
	}
	for _, layout := range isoLayouts {
		if t, ok := layout.Parse(iso, time.UTC); ok {
			return t, nil
		}
	}
	return Parsed{}, fmt.Errorf("%q is not a time such as 2026-01-05 or 2026-01-05T14:30:00Z", text)
}

// ParseTime is ParseISO for text that stands alone, as nanoseconds. A time
// without an offset is in zone.
func ParseTime(text string, zone *time.Location) (int64, error) {
	r := Reader{Zone: zone}
	return r.ReadISO(0, text)
}

// ReadISO is Read for the text of a row.
func (r *Reader) ReadISO(row int, text string) (int64, error) {
	t, err := ParseISO(text)
	if err != nil {
		return 0, err
	}
	return r.Read(row, t)
}
