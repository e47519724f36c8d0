package logs

import (
	"cmp"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/logline"
)

const (
	inferredDates = "the lines have no dates, so these are inferred: the last line is taken to be less than a day older than the file or stream, " +
		"and each line to be less than a day after the one before"
	inferredInBatches = "lines that have no date and are over 23 hours old when they are followed may be dated too late; Read dates a whole file together"
)

// A dayIndex gives the date of a record that has only a time of day. It is made from all
// the records, since only their order shows where midnight is. It keeps each service or pod
// apart, as a client prints the past of one after that of another.
type dayIndex map[string]*writerDays

// writerDays are the days of one writer's records.
type writerDays struct {
	// days[i] is for the records from offsets[i] on. They count from firstDate.
	offsets, days []int
	firstDate     time.Time
	last          logline.Stamp
}

// at gives the date of a writer's record at an offset, and reports whether it knows the writer.
func (b dayIndex) at(writer []byte, offset int) (time.Time, bool) {
	d := b[string(writer)]
	if d == nil {
		return time.Time{}, false
	}
	after, _ := slices.BinarySearch(d.offsets, offset+1)
	return d.firstDate.Add(time.Duration(d.days[max(after-1, 0)]) * 24 * time.Hour), true
}

func (b dayIndex) add(writer []byte, offset int, stamp *logline.Stamp) {
	d := b[string(writer)]
	if d == nil {
		b[string(writer)] = &writerDays{offsets: []int{offset}, days: []int{0}, last: *stamp}
		return
	}
	if passed := midnightsBetween(&d.last, stamp); passed != 0 {
		d.offsets = append(d.offsets, offset)
		d.days = append(d.days, d.lastDay()+passed)
	}
	d.last = *stamp
}

func (d *writerDays) lastDay() int { return d.days[len(d.days)-1] }

// midnightsBetween gives 1 if next is on the day after previous, and -1 if it is a straggler from the day before.
func midnightsBetween(previous, next *logline.Stamp) int {
	const mostStepBack = time.Hour // as when summer time ends
	const mostDelay = time.Minute
	switch step := next.TimeOfDay() - previous.TimeOfDay(); {
	case step < -mostStepBack:
		return 1
	case step >= 24*time.Hour-mostDelay:
		return -1
	}
	return 0
}

// end sets firstDate, so that the last record is as late as it can be in a text written then.
func (d *writerDays) end(written time.Time, zone *time.Location) {
	const mostSkew = 5 * time.Minute // between the writer's clock and the file system's
	limit := written.Add(mostSkew).UTC()
	if d.last.Wall {
		_, seconds := limit.In(zone).Zone()
		limit = limit.Add(time.Duration(seconds) * time.Second)
	}
	lastDate := limit.AddDate(0, 0, 1) // an offset may put it ahead of UTC
	for {
		nanos, ok := d.last.Nanos(lastDate)
		if !ok || !time.Unix(0, nanos).After(limit) {
			break
		}
		lastDate = lastDate.AddDate(0, 0, -1)
	}
	d.firstDate = lastDate.AddDate(0, 0, -d.lastDay())
}

// newDayIndex gives the dayIndex of the records in [start, size).
func (s *scheme) newDayIndex(job codec.Job, readRange rangeReader, start, size int) (dayIndex, error) {
	const excerptBytes = 1 << 20
	b := dayIndex{}
	r := s.newReader(nil)
	for offset := start; offset < size; {
		from := max(offset-1, start) // the byte before shows whether a line starts at offset
		text, err := readRange(from, from+excerptBytes)
		if err := cmp.Or(err, job.Run.Ctx.Err()); err != nil {
			return nil, err
		}
		isLast := len(text) < excerptBytes || from+len(text) >= size
		first := lineFrom(text, offset-from)
		if whole := codec.WholeLines(text); !isLast && whole > first {
			text = text[:whole]
		}
		for l := range r.lines(text, first) {
			if r.read(l) == laidOut && r.record.Stamp.Dateless && l.time == nil {
				b.add(l.labels[0], from+l.start, &r.record.Stamp)
			}
		}
		if isLast {
			break
		}
		offset = from + len(text)
	}
	written := cmp.Or(job.Date, time.Now())
	for _, d := range b {
		d.end(written, cmp.Or(s.typing.Zone, time.UTC))
	}
	return b, nil
}

// infersDates reports whether the log's times have dates that its lines do not state.
func (s *scheme) infersDates() bool { return s.hasDateless && !s.leavesTimesWritten() }
