package layout

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// StripLines is the height of a strip: rows, errors and the axis.
const StripLines = 3

const (
	stripLabel = len("errors ")
	stripPeak  = len(" 99.9k")
	// tickRoom is the least distance between two ticks of the axis.
	tickRoom = 12
	day      = 24 * time.Hour
)

// A Strip is counts of rows and errors, in equal intervals from From to To.
type Strip struct {
	From, To     time.Time // in the zone to show
	Rows, Errors []int
	Cursor       time.Time // marked, unless it is zero
}

// StripBuckets is the number of intervals that gives each one cell.
func StripBuckets(width int) int { return max(width-stripLabel-stripPeak, 1) }

// Strip draws rows and errors over time. Each has a scale of its own, and ends with its peak.
func (c Canvas) Strip(s Strip) []string {
	return []string{
		c.sparkline("rows", s.Rows, c.colour(cyan, plain)),
		c.sparkline("errors", s.Errors, c.colour(red, plain)),
		c.axis(s),
	}
}

func (c Canvas) sparkline(label string, counts []int, s style) string {
	l := c.line()
	l.put(dim, label)
	l.padTo(plain, stripLabel)
	if len(counts) == 0 {
		return l.String()
	}
	peak := slices.Max(counts)
	if peak <= 0 {
		l.put(dim, "none")
		return l.String()
	}
	heights := []rune(" ▁▂▃▄▅▆▇█")
	cells := make([]rune, StripBuckets(c.Width))
	for i := range cells {
		from := i * len(counts) / len(cells)
		to := max((i+1)*len(counts)/len(cells), from+1)
		count := max(slices.Max(counts[from:to]), 0)
		cells[i] = heights[(8*count+peak-1)/peak] // rounded up, so that one error shows
	}
	l.put(s, string(cells))
	if text := " " + compact(peak); len(text) <= l.room() {
		l.put(dim, text)
	}
	return l.String()
}

// compact writes a count in at most five characters.
func compact(n int) string {
	if n < 100_000 {
		return strconv.Itoa(n)
	}
	if n < 999_500 {
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.3gM", float64(n)/1e6)
}

// axis gives a label, round times, and the place of the cursor.
func (c Canvas) axis(s Strip) string {
	if len(s.Rows) == 0 || s.From.IsZero() {
		return ""
	}
	buckets := StripBuckets(c.Width)
	length := max(s.To.Sub(s.From), 1)
	cellOf := func(t time.Time) int {
		return min(int(float64(t.Sub(s.From))/float64(length)*float64(buckets)), buckets-1)
	}
	cells := []rune(blanks(buckets + stripPeak))
	step := tickStep(length / time.Duration(max(buckets/tickRoom, 1)))
	ticks := ticksOf(s.From, s.From.Add(length), step)
	if len(ticks) == 0 {
		ticks = []time.Time{s.From}
		step = min(step, time.Second)
	}
	for _, t := range ticks {
		if label := []rune("╵" + t.Format(tickLayout(t, step))); cellOf(t)+len(label) <= len(cells) {
			copy(cells[cellOf(t):], label)
		}
	}
	l := c.line()
	l.put(dim, axisLabel(s.From, step))
	l.padTo(plain, stripLabel)
	if s.Cursor.IsZero() || s.Cursor.Before(s.From) {
		l.put(dim, string(cells))
		return l.String()
	}
	at := cellOf(s.Cursor)
	l.put(dim, string(cells[:at]))
	if cells[at] == ' ' || cells[at] == '╵' {
		l.put(bold, "▲")
	} else {
		l.put(reverse, string(cells[at]))
	}
	l.put(dim, string(cells[at+1:]))
	return l.String()
}

// axisLabel gives what the ticks leave out of the first date.
func axisLabel(from time.Time, step time.Duration) string {
	switch {
	case step > 30*day:
		return ""
	case step >= day:
		return from.Format("2006")
	}
	return from.Format("Jan 02")
}

// tickStep gives a round interval that is no shorter than least.
func tickStep(least time.Duration) time.Duration {
	const s, m, h = time.Second, time.Minute, time.Hour
	for _, step := range []time.Duration{s, 2 * s, 5 * s, 10 * s, 15 * s, 30 * s, m, 2 * m, 5 * m, 10 * m, 15 * m, 30 * m, h, 2 * h, 3 * h, 6 * h, 12 * h} {
		if step >= least {
			return step
		}
	}
	return max(least, (least/day+1)*day)
}

// ticksOf gives the times between from and to at which the local clock shows a multiple of step.
func ticksOf(from, to time.Time, step time.Duration) (ticks []time.Time) {
	year, month, date := from.Date()
	hour, minute, second := from.Clock()
	seconds := int(step / time.Second)
	for at := (hour*3600 + minute*60 + second) / seconds * seconds; ; at += seconds {
		t := time.Date(year, month, date, 0, 0, at, 0, from.Location())
		if t.After(to) {
			return ticks
		}
		if !t.Before(from) {
			ticks = append(ticks, t)
		}
	}
}

func tickLayout(t time.Time, step time.Duration) string {
	hour, minute, second := t.Clock()
	switch {
	case step > 30*day:
		return time.DateOnly
	case step < time.Minute:
		return time.TimeOnly
	case step >= day || hour+minute+second == 0:
		return "Jan 02"
	}
	return "15:04"
}
