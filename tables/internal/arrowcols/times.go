package arrowcols

import (
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/when"
)

const day = 24 * time.Hour

// A timeSink gives times for timestamps and dates, and durations for durations and times of day.
type timeSink struct {
	tally
	typ    column.Type
	unit   time.Duration
	wall   bool // the values are readings of a clock in no zone
	date   bool
	values []int64 // in units, until finish
}

func newTimeSink(c tally, t arrow.DataType) sink {
	s := &timeSink{tally: c, typ: column.Time}
	switch t := t.(type) {
	case *arrow.Date32Type:
		s.unit, s.wall, s.date = day, true, true
	case *arrow.Date64Type:
		s.unit, s.wall, s.date = time.Millisecond, true, true
	case *arrow.TimestampType:
		s.unit, s.wall = t.Unit.Multiplier(), t.TimeZone == ""
	case arrow.TemporalWithUnit:
		s.typ, s.unit = column.Duration, t.TimeUnit().Multiplier()
	}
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
	if s.asText && s.typ == column.Time {
		return s.finishAsText()
	}
	local := s.wall && s.options.Zone != time.UTC
	most := int64(math.MaxInt64 / s.unit)
	for i := 0; i < s.n && (local || s.unit != time.Nanosecond); i++ {
		if i%stride == 0 && s.run.Ctx.Err() != nil {
			return nil, s.run.Ctx.Err()
		}
		var err error
		switch x := s.values[i]; {
		case s.isNull(i):
		case x > most || x < -most:
			return nil, s.outOfRange(x)
		case local:
			if s.values[i], err = when.Nanos(s.time(x)); err != nil {
				return nil, s.outOfRange(x)
			}
		default:
			s.values[i] = x * int64(s.unit)
		}
	}
	return s.part(column.Vector{Type: s.typ, Ints: s.values}), nil
}

func (s *timeSink) finishAsText() (*part, error) {
	for i, x := range s.values {
		if !s.isNull(i) && !s.inCalendar(x) {
			return nil, s.outOfRange(x)
		}
	}
	return s.texts(func(b []byte, i int) []byte {
		if s.unit == day {
			return s.time(s.values[i]).AppendFormat(b, time.DateOnly)
		}
		return when.AppendTime(b, s.time(s.values[i]))
	})
}

// inCalendar reports whether a time.Time can hold x.
func (s *timeSink) inCalendar(x int64) bool {
	return s.unit != time.Second || -1<<60 < x && x < 1<<60
}

// time gives the moment that x stands for. A reading that the clocks skipped is
// moved forward by the length of the gap.
func (s *timeSink) time(x int64) time.Time {
	var t time.Time
	if perSecond := int64(time.Second / s.unit); perSecond > 0 {
		t = time.Unix(x/perSecond, x%perSecond*int64(s.unit))
	} else {
		t = time.Unix(x*int64(s.unit/time.Second), 0)
	}
	if !s.wall {
		return t.In(s.options.Zone)
	}
	t = t.UTC()
	year, month, dayOfMonth := t.Date()
	hour, minute, second := t.Clock()
	local := time.Date(year, month, dayOfMonth, hour, minute, second, t.Nanosecond(), s.options.Zone)
	_, offset := local.Zone()
	behind := t.Unix() - local.Unix() - int64(offset)
	if behind != 0 && !s.date && s.notice == "" {
		s.notice = "has " + t.Format(time.DateTime) + ", which the clocks skipped in " + s.options.Zone.String() + ", so it is read as the time after the change"
	}
	return local.Add(time.Duration(max(behind, 0)) * time.Second)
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
