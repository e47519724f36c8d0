package column

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/cell/when"
)

// The first and last cells of a Date column: 0001-01-01 and 9999-12-31.
const (
	MinDate = -719162
	MaxDate = 2932896
)

const daySeconds = 24 * 60 * 60

// namedUTC keeps the start of MinDate apart from the zero time, which stands for null.
var namedUTC = time.FixedZone("UTC", 0)

// Midnight gives the start of a day in UTC, whose calendar fields are those of the day.
func Midnight(day int64) time.Time { return time.Unix(day*daySeconds, 0).UTC() }

// DayStart gives the first instant of a day in zone.
func DayStart(day int64, zone *time.Location) time.Time {
	if zone != time.UTC {
		start, _ := when.Local(Midnight(day), zone)
		return start
	}
	if day == MinDate {
		return Midnight(day).In(namedUTC)
	}
	return Midnight(day)
}

// DayOf gives the day that the clocks of t's own zone show.
func DayOf(t time.Time) int64 {
	_, offset := t.Zone()
	wall := t.Unix() + int64(offset)
	day := wall / daySeconds
	if wall%daySeconds < 0 {
		day--
	}
	return day
}

// DayStartingAt is DayOf, and reports whether t is that day's first instant.
func DayStartingAt(t time.Time) (day int64, isStart bool) {
	day = DayOf(t)
	return day, DayStart(day, t.Location()).Equal(t)
}

// DayNanos is DayStart as a Time column holds it, or an error if that is out of range.
func DayNanos(day int64, zone *time.Location) (int64, error) {
	nanos, err := when.Nanos(DayStart(day, zone))
	if err != nil {
		return 0, fmt.Errorf("cannot use the date %s as a time, which must be in the years 1678 to 2261", AppendDate(nil, day))
	}
	return nanos, nil
}

// CheckDate refuses a day that a Date column cannot hold.
func CheckDate(day int64) error {
	if day < MinDate || day > MaxDate {
		return fmt.Errorf("the date %d days from 1970-01-01 is outside the years 1 to 9999", day)
	}
	return nil
}

// AppendDate appends a day as 2026-01-05.
func AppendDate(b []byte, day int64) []byte { return Midnight(day).AppendFormat(b, time.DateOnly) }

// ParseDate undoes AppendDate.
func ParseDate(text string) (int64, error) {
	t, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil || t.Year() < 1 {
		return 0, fmt.Errorf("%q is not a date such as 2026-01-05", text)
	}
	return DayOf(t), nil
}

// DateFrom gives the day that t starts, in its own zone or else in zone. Any
// other time is an error.
func DateFrom(t time.Time, zone *time.Location) (int64, error) {
	day, isStart := DayStartingAt(t)
	if !isStart {
		day, isStart = DayStartingAt(t.In(zone))
	}
	if !isStart {
		return 0, fmt.Errorf("cannot use %s as date, which would drop its time of day", when.AppendTime(nil, t))
	}
	return day, CheckDate(day)
}

// A date in a list or an object is held as the time.Time at which it starts. Its Location is
// a copy of the zone. The copy behaves as the zone does, and its address tells the date from a time.
var (
	dateZones  sync.Map // the copy of each zone, by the zone
	isDateZone sync.Map // has each copy as a key
)

func dateZone(zone *time.Location) *time.Location {
	if known, found := dateZones.Load(zone); found {
		return known.(*time.Location)
	}
	_ = zone.String() // time.Local is loaded on first use
	copied := new(*zone)
	isDateZone.Store(copied, nil)
	known, _ := dateZones.LoadOrStore(zone, copied)
	return known.(*time.Location)
}

// Element is Value for a cell that goes into a list or an object. A date is then still spelled as one.
func (v *Vector) Element(i int, zone *time.Location) any {
	if v.Type != Date || v.IsNull(i) {
		return v.Value(i, zone)
	}
	return DateElement(v.Ints[i], zone)
}

// DateElement gives a day as a list or an object holds it.
func DateElement(day int64, zone *time.Location) time.Time {
	return DayStart(day, zone).In(dateZone(zone))
}

// appendTimeOrDate appends t as a date if DateElement gave it, and otherwise as a time in zone.
func appendTimeOrDate(b []byte, t time.Time, zone *time.Location) []byte {
	if _, fromDate := isDateZone.Load(t.Location()); fromDate {
		if day, isStart := DayStartingAt(t); isStart { // a script may have added to it
			return AppendDate(b, day)
		}
	}
	return when.AppendTime(b, t.In(zone))
}
