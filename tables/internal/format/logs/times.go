package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/format/logline"
)

// A timeSpeller spells a log's times as infer reads them, which applies the engine's rule
// to those with no zone. It is for one goroutine.
type timeSpeller struct {
	zone  *time.Location
	years *yearIndex
	days  dayIndex

	// The last time that was spelled, as most lines share theirs with the line before.
	written, spelled []byte
	date             time.Time
	midnight         int64 // that starts the day of spelled
}

// spell gives, until the next call, the time of a record, or nil if that is not certain.
// Zone is the text of the stamp's Zone, and date supplies what the stamp lacks.
func (c *timeSpeller) spell(stamp *logline.Stamp, written, zone []byte, date time.Time) []byte {
	if bytes.Equal(written, c.written) && date.Equal(c.date) {
		return c.spelled
	}
	nanos, isWall, ok := resolve(stamp, zone, date, c.zone)
	if !ok {
		return nil
	}
	c.written = append(c.written[:0], written...)
	c.date = date
	c.respell(nanos, isWall)
	return c.spelled
}

const dayNanos = int64(24 * time.Hour)

// respell sets spelled to what appendTime gives. It keeps the date if that is the same.
func (c *timeSpeller) respell(nanos int64, isWall bool) {
	isSameDay := len(c.spelled) > 0 && nanos >= c.midnight && nanos < c.midnight+dayNanos
	if !isSameDay {
		c.spelled = appendTime(c.spelled[:0], nanos, isWall)
		c.midnight = time.Unix(0, nanos).Truncate(24 * time.Hour).UnixNano()
		return
	}
	c.spelled = appendTimeOfDay(c.spelled[:len("2006-01-02T")], uint64(nanos-c.midnight))
	if !isWall {
		c.spelled = append(c.spelled, 'Z')
	}
}

// appendTimeOfDay writes the nanoseconds since midnight in the layout 15:04:05.999999999.
func appendTimeOfDay(b []byte, nanos uint64) []byte {
	seconds := nanos / 1e9
	hour := byte(seconds / 3600)
	minute := byte(seconds / 60 % 60)
	second := byte(seconds % 60)
	b = append(b, '0'+hour/10, '0'+hour%10, ':', '0'+minute/10, '0'+minute%10, ':', '0'+second/10, '0'+second%10)
	fraction := nanos % 1e9
	if fraction > 0 {
		b = append(b, '.')
	}
	for ; fraction > 0; fraction = fraction % 1e8 * 10 {
		b = append(b, '0'+byte(fraction/1e8))
	}
	return b
}

// resolve gives an instant, or a wall time for the engine's zone.
func resolve(stamp *logline.Stamp, abbreviation []byte, date time.Time, zone *time.Location) (nanos int64, isWall, ok bool) {
	nanos, ok = stamp.Nanos(date)
	if !ok || abbreviation == nil {
		return nanos, stamp.Wall, ok
	}
	seconds, ok := logline.OffsetOf(abbreviation, nanos, cmp.Or(zone, time.UTC))
	return nanos - int64(seconds)*1e9, false, ok
}

func appendTime(b []byte, nanos int64, isWall bool) []byte {
	b = time.Unix(0, nanos).UTC().AppendFormat(b, time.RFC3339Nano)
	if isWall {
		return b[:len(b)-len("Z")]
	}
	return b
}

// doubtAboutTime says why the time of the current record is not certain, or gives "".
func (r *reader) doubtAboutTime() string {
	stamp := &r.record.Stamp
	written := r.cell(r.record.Cells[r.layout.Time])
	abbreviation := r.cell(stamp.Zone)
	_, _, isCertain := resolve(stamp, abbreviation, time.Unix(0, 0), r.typing.Zone)
	switch {
	case stamp.Ambiguous:
		return fmt.Sprintf("%q may have its day or its month first; give a layout in Types, as in Types(\"time time 02/01/2006 15:04:05\")", written)
	case !isCertain && abbreviation != nil:
		return fmt.Sprintf("%s in %q is not one known offset; set the time zone to one that uses it", abbreviation, written)
	}
	return ""
}

// timeOf is spell for the current record of r, but gives it as written if the whole log's are.
func (c *timeSpeller) timeOf(r *reader, offset int) []byte {
	written := r.cell(r.record.Cells[r.layout.Time])
	if r.leavesTimesWritten() {
		return written
	}
	stamp := &r.record.Stamp
	var date time.Time
	switch {
	case stamp.Yearless:
		date = c.dateNear(&r.line, offset)
	case stamp.Dateless:
		var isDated bool
		date, isDated = c.days.at(r.line.labels[0], offset)
		if !isDated {
			return nil
		}
	}
	return c.spell(stamp, written, r.cell(stamp.Zone), date)
}

// dateNear gives the date from which a time in l takes its year: its wrapper's, or else the yearIndex's.
func (c *timeSpeller) dateNear(l *line, offset int) time.Time {
	if l.time == nil {
		return c.years.at(offset)
	}
	day, _, _ := bytes.Cut(l.time, []byte("T"))
	date, err := time.Parse(time.DateOnly, view(day))
	if err != nil {
		return c.years.at(offset)
	}
	return date
}

// unreadTime gives the reason for a current record whose time is left null.
func (r *reader) unreadTime() string {
	return cmp.Or(r.doubtAboutTime(), "its time is out of range")
}
