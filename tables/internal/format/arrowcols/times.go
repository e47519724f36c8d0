package arrowcols

import (
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

const day = 24 * time.Hour

// A timeSink gives times for timestamps, dates for dates, and durations for durations and times of day.
type timeSink struct {
	tally
	typ    column.Type
	unit   time.Duration
	wall   bool    // the values are readings of a clock in no zone
	values []int64 // in units, until finish
}

func newTimeSink(c tally, t arrow.DataType) sink {
	s := &timeSink{tally: c, typ: column.Time}
	switch t := t.(type) {
	case *arrow.Date32Type:
		s.typ = column.Date
		s.unit = day
		s.wall = true
		return s
	case *arrow.Date64Type:
		s.typ = column.Date
		s.unit = time.Millisecond
		s.wall = true
		c.verdict.doubtful = true
		return s
	case *arrow.TimestampType:
		s.unit = t.Unit.Multiplier()
		s.wall = t.TimeZone == ""
	case arrow.TemporalWithUnit:
		s.typ = column.Duration
		s.unit = t.TimeUnit().Multiplier()
	}
	c.verdict.doubtful = s.wall && c.options.Zone != time.UTC
	return s
}

func (s *timeSink) add(arr arrow.Array, rows column.Rows) error {
	if _, err := s.count(arr, rows, cellBytes); err != nil {
		return err
	}
	readInts(extend(&s.values, rows.N, s.expected), arr, rows)
	return nil
}

func (s *timeSink) finish() (*part, error) {
	if s.typ == column.Date {
		s.findClockTimes() // which may change typ
	}
	if s.typ == column.Date {
		return s.finishAsDates()
	}
	if s.asText && s.typ == column.Time {
		return s.finishAsText()
	}
	local := s.wall && s.options.Zone != time.UTC
	clock := when.Reader{Zone: s.options.Zone}
	most := int64(math.MaxInt64 / s.unit)
	mustConvert := local || s.unit != time.Nanosecond
	for i := 0; mustConvert && i < s.n; i++ {
		if i%stride == 0 && s.run.Ctx.Err() != nil {
			return nil, s.run.Ctx.Err()
		}
		switch x := s.values[i]; {
		case s.isNull(i):
		case x > most || x < -most:
			return nil, s.outOfRange(x)
		case local:
			nanos, ok := clock.Instant(i, x*int64(s.unit))
			if !ok {
				return nil, s.outOfRange(x)
			}
			s.values[i] = nanos
		default:
			s.values[i] = x * int64(s.unit)
		}
	}
	if local {
		s.orderTimes(when.Column{Times: s.values[:s.n], Nulls: s.nulls, Odd: clock.Odd, Zone: clock.Zone})
	}
	return s.part(column.Vector{Type: s.typ, Ints: s.values}), nil
}

// findClockTimes makes times of a date64 column that has any, which the format forbids but writers allow.
func (s *timeSink) findClockTimes() {
	perDay := int64(day / s.unit)
	for i := 0; perDay > 1 && i < s.n && !s.verdict.unusual; i++ {
		s.verdict.unusual = !s.isNull(i) && s.values[i]%perDay != 0
	}
	if s.verdict.unusual {
		s.typ = column.Time
	}
}

func (s *timeSink) finishAsDates() (*part, error) {
	perDay := int64(day / s.unit)
	appendDay := func(b []byte, i int) []byte {
		return time.Unix(s.values[i]*int64(day/time.Second), 0).UTC().AppendFormat(b, time.DateOnly)
	}
	for i := range s.values {
		if perDay > 1 {
			s.values[i] /= perDay
		}
		inRange := s.values[i] >= column.MinDate && s.values[i] <= column.MaxDate
		switch {
		case s.isNull(i):
			s.values[i] = 0
		case !inRange && !s.asText:
			return nil, s.errorf("has the date %s, which is outside the years 1 to 9999; Types(%q) reads a file's column as text", appendDay(nil, i), s.name+" string")
		}
	}
	if s.asText {
		return s.texts(appendDay)
	}
	return s.part(column.Vector{Type: column.Date, Ints: s.values}), nil
}

func (s *timeSink) finishAsText() (*part, error) {
	for i, x := range s.values {
		if !s.isNull(i) && !s.inCalendar(x) {
			return nil, s.outOfRange(x)
		}
	}
	return s.texts(func(b []byte, i int) []byte {
		return when.AppendTime(b, s.time(s.values[i]))
	})
}

// inCalendar reports whether a time.Time can hold x.
func (s *timeSink) inCalendar(x int64) bool {
	return s.unit != time.Second || -1<<60 < x && x < 1<<60
}

// time gives the moment that x stands for.
func (s *timeSink) time(x int64) time.Time {
	perSecond := int64(time.Second / s.unit)
	t := time.Unix(x/perSecond, x%perSecond*int64(s.unit))
	if !s.wall {
		return t.In(s.options.Zone)
	}
	t, _ = when.Local(t, s.options.Zone)
	return t
}

func (s *timeSink) outOfRange(x int64) error {
	switch {
	case s.typ == column.Duration:
		return s.errorf("has a duration of %d times %s, which is over the limit of 292 years", x, s.unit)
	case !s.inCalendar(x):
		return s.errorf("has a time %d seconds from 1970, which is outside the years 1678 to 2261", x)
	}
	return s.errorf("has the time %s, which is outside the years 1678 to 2261; Types(%q) reads a file's column as text",
		s.time(x).Format(time.RFC3339Nano), s.name+" string")
}
