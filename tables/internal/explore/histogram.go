package explore

import (
	"math"
	"slices"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
)

const day = 24 * time.Hour

// binWidths are those of a histogram. Each divides the next, so that bins can be joined.
var binWidths = []time.Duration{time.Millisecond, 10 * time.Millisecond, 100 * time.Millisecond, time.Second, 10 * time.Second, time.Minute, 10 * time.Minute, time.Hour, day, 100 * day}

// spanWidths are the round widths of an Activity, in order.
var spanWidths = slices.Concat(
	multiples(time.Millisecond, 1, 2, 5, 10, 20, 50, 100, 200, 500),
	multiples(time.Second, 1, 2, 3, 5, 10, 15, 20, 30), multiples(time.Minute, 1, 2, 3, 5, 10, 15, 20, 30),
	multiples(time.Hour, 1, 2, 3, 4, 6, 8, 12), multiples(day, 1, 2, 3, 5, 7, 14, 30, 60, 100, 200, 500, 1000, 2000, 5000, 10000, 50000),
)

func multiples(unit time.Duration, factors ...time.Duration) []time.Duration {
	for i := range factors {
		factors[i] *= unit
	}
	return factors
}

// mostBins is far more than a screen has columns.
const mostBins = 1 << 13

var processStart = time.Now()

type tally struct{ rows, errors int }

// A histogram counts rows in bins of time, which widen as the times spread.
type histogram struct {
	zone *time.Location
	// shift is the zone's offset. Bin k is the times t for which (t + shift) / width is k.
	shift, width int64
	first, last  int64 // first > last if there are no times
	bins         []tally
}

// newHistogram takes the offset that zone had at one fixed time, so that any two histograms can be merged.
func newHistogram(zone *time.Location) *histogram {
	_, offset := processStart.In(zone).Zone()
	return &histogram{zone: zone, shift: int64(offset) * int64(time.Second), width: int64(binWidths[0]), first: math.MaxInt64, last: math.MinInt64}
}

// floorDiv rounds down, for a positive b. The shift gives -1 for a negative remainder.
func floorDiv(a, b int64) int64 { return a/b + (a%b)>>63 }

func (h *histogram) binOf(nanos, width int64) int64 { return floorDiv(nanos+h.shift, width) }

// cover makes bins, at least so wide, for the times from first to last.
func (h *histogram) cover(first, last, width int64) {
	old := *h
	h.first = min(h.first, first)
	h.last = max(h.last, last)
	for _, w := range binWidths {
		h.width = int64(w)
		isWideEnough := h.width >= max(width, old.width)
		if isWideEnough && h.binOf(h.last, h.width)-h.binOf(h.first, h.width) < mostBins {
			break
		}
	}
	start := h.binOf(h.first, h.width)
	size := int(h.binOf(h.last, h.width)-start) + 1
	if old.bins != nil && h.width == old.width && start == h.binOf(old.first, h.width) {
		h.bins = append(h.bins, make([]tally, size-len(h.bins))...)
		return
	}
	h.bins = make([]tally, size)
	old.addTo(h.bins, start, h.width)
}

// addTo adds the counts to bins of a multiple of their width, of which the first is number start.
func (h *histogram) addTo(bins []tally, start, width int64) {
	for i, counted := range h.bins {
		own := h.binOf(h.first, h.width) + int64(i)
		to := &bins[floorDiv(own, width/h.width)-start]
		to.rows += counted.rows
		to.errors += counted.errors
	}
}

func (h *histogram) merge(other *histogram) {
	if other.bins != nil {
		h.cover(other.first, other.last, other.width)
		other.addTo(h.bins, h.binOf(h.first, h.width), h.width)
	}
}

// subtract takes out counts that h has. It reports false if the first or last time may have gone.
func (h *histogram) subtract(gone *histogram) bool {
	if gone.bins == nil {
		return true
	}
	if gone.first <= h.first || gone.last >= h.last {
		return false
	}
	for i, counted := range gone.bins {
		gone.bins[i] = tally{-counted.rows, -counted.errors}
	}
	h.merge(gone)
	return true
}

func (h *histogram) add(times *column.Vector, failed []bool) {
	first := int64(math.MaxInt64)
	last := int64(math.MinInt64)
	for i, nanos := range times.Ints {
		if !times.IsNull(i) {
			first = min(first, nanos)
			last = max(last, nanos)
		}
	}
	if first > last {
		return
	}
	h.cover(first, last, h.width)
	start := h.binOf(h.first, h.width)
	for i, nanos := range times.Ints {
		if times.IsNull(i) {
			continue
		}
		bin := &h.bins[h.binOf(nanos, h.width)-start]
		bin.rows++
		if failed[i] {
			bin.errors++
		}
	}
}

// activity gives the counts in the narrowest round spans of which so many cover
// them, or nil if there are none. It gives more spans only if the widest is too narrow.
func (h *histogram) activity(spans int) *host.Activity {
	if h.bins == nil {
		return nil
	}
	var width, start, size int64
	for _, w := range spanWidths {
		if int64(w)%h.width != 0 {
			continue
		}
		width = int64(w)
		start = h.binOf(h.first, width)
		size = h.binOf(h.last, width) - start + 1
		if size <= int64(spans) {
			break
		}
	}
	bins := make([]tally, size)
	h.addTo(bins, start, width)
	a := &host.Activity{Width: time.Duration(width), First: time.Unix(0, h.first).In(h.zone), Last: time.Unix(0, h.last).In(h.zone)}
	a.Start = a.First.Add(-time.Duration(h.first + h.shift - start*width))
	for _, counted := range bins {
		a.Rows = append(a.Rows, counted.rows)
		a.Errors = append(a.Errors, counted.errors)
	}
	return a
}
