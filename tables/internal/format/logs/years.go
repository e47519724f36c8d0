package logs

import (
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/logline"
)

// A yearIndex gives the date from which a time with no year takes one. It is made from
// times at even steps through a file, dated backwards from the last, so a file
// may span several years and may have been copied since.
type yearIndex struct {
	// dates[i] is for the records up to offsets[i]. The last is for those after too.
	offsets []int
	dates   []time.Time
}

func (c *yearIndex) at(offset int) time.Time {
	i, _ := slices.BinarySearch(c.offsets, offset)
	return c.dates[min(i, len(c.dates)-1)]
}

// A probe is the time of the record at an offset.
type probe struct {
	offset int
	stamp  logline.Stamp
}

// newYearIndex gives the yearIndex of a file that was last written at date.
func newYearIndex(probes []probe, date time.Time) *yearIndex {
	// Records this far out of order are not taken for those of another year.
	const disorder = 60 * 24 * time.Hour
	if len(probes) == 0 {
		return &yearIndex{dates: []time.Time{date}}
	}
	c := &yearIndex{offsets: make([]int, len(probes)), dates: make([]time.Time, len(probes))}
	latest := date
	for i, p := range slices.Backward(probes) {
		if nanos, ok := p.stamp.Nanos(latest); ok {
			latest = time.Unix(0, nanos).Add(disorder)
			if !latest.Before(date) {
				latest = date
			}
		}
		c.offsets[i] = p.offset
		c.dates[i] = latest
	}
	return c
}

// A rangeReader gives the bytes [start, end) of a file, or those of them that it has.
type rangeReader func(start, end int) ([]byte, error)

func rangesOf(text []byte) rangeReader {
	return func(start, end int) ([]byte, error) { return text[start:min(end, len(text))], nil }
}

// probe gives the times at even steps through the records of [start, size), and the last time.
func (s *scheme) probe(readRange rangeReader, start, size int) ([]probe, error) {
	const steps, excerptBytes = 256, 8 << 10
	r := s.newReader(nil)
	var probes []probe
	// take adds the first time from an offset on, or all those in an excerpt, and gives where it stopped.
	take := func(offset int, all bool) (int, error) {
		from := max(offset-1, start)
		text, err := readRange(from, from+excerptBytes)
		if from+len(text) < size {
			text = text[:codec.WholeLines(text)]
		}
		for l := range r.lines(text, lineFrom(text, offset-from)) {
			if r.read(l) != laidOut {
				continue
			}
			probes = append(probes, probe{from + l.start, r.record.Stamp})
			if !all {
				return from + l.next, err
			}
		}
		return from + len(text), err
	}
	tail := max(size-excerptBytes+1, start)
	for offset := start; offset < tail; {
		stopped, err := take(offset, false)
		if err != nil {
			return nil, err
		}
		tail = max(tail, stopped)
		offset = max(offset+(size-start)/steps+1, stopped)
	}
	_, err := take(tail, true)
	return probes, err
}

// provenOrder gives the order of day and month that some probe shows.
func provenOrder(probes []probe) logline.DateOrder {
	for _, p := range probes {
		if p.stamp.Proves != logline.Unsettled {
			return p.stamp.Proves
		}
	}
	return logline.Unsettled
}
