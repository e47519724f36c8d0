package chart

import (
	"fmt"
	"math"
	"strings"
	"time"
)

const day = 24 * time.Hour

// clockSteps gives the round durations below a day, shortest first.
func clockSteps() (steps []time.Duration) {
	for unit := time.Nanosecond; unit < time.Second; unit *= 10 {
		steps = append(steps, unit, 2*unit, 5*unit)
	}
	for _, unit := range []time.Duration{time.Second, time.Minute} {
		steps = append(steps, unit, 2*unit, 5*unit, 10*unit, 15*unit, 30*unit)
	}
	return append(steps, time.Hour, 2*time.Hour, 3*time.Hour, 6*time.Hour, 12*time.Hour)
}

// resolves reports whether floats the size of e tell apart values a step apart.
func resolves(e extent, step time.Duration) bool {
	return float64(step) >= max(math.Abs(e.lo), math.Abs(e.hi))*1e-15
}

// durationTicks covers e in at most n round steps.
func durationTicks(e extent, n int) (ticks []tick) {
	for _, d := range append(clockSteps(), day) {
		step := float64(d)
		first := math.Floor(e.lo / step)
		last := math.Ceil(e.hi / step)
		tooMany := last-first > float64(n)
		overflows := max(-first, last)*step >= math.MaxInt64
		if tooMany || overflows || !resolves(e, d) {
			continue
		}
		for k := first; k <= max(last, first+1); k++ {
			label := (time.Duration(k) * d).String()
			if strings.HasSuffix(label, "m0s") {
				label = strings.Replace(strings.TrimSuffix(label, "0s"), "h0m", "h", 1)
			}
			ticks = append(ticks, tick{k * step, label})
		}
		return ticks
	}
	const hour = float64(time.Hour)
	for _, t := range numberTicks(extent{lo: e.lo / hour, hi: e.hi / hour}, n, true) {
		ticks = append(ticks, tick{t.at * hour, fmt.Sprintf("%.0fh", t.at)})
	}
	return ticks
}

// A period divides time at round moments.
type period struct {
	// boundary gives the kth division after the one that is at or before t.
	boundary func(t time.Time, k int) time.Time
	layout   string
	clock    bool // the layout has no date
}

// onTheHour is time.Date, except that an hour which the clocks skipped never
// moves back, where it would have the label of the day before.
func onTheHour(year int, month time.Month, day, hour int, zone *time.Location) time.Time {
	t := time.Date(year, month, day, hour, 0, 0, 0, zone)
	_, offset := t.Zone()
	wanted := time.Date(year, month, day, hour, 0, 0, 0, time.UTC)
	behind := wanted.Sub(t) - time.Duration(offset)*time.Second
	return t.Add(max(behind, 0))
}

// periods gives the ways to divide e, finest first.
func periods(e extent) (all []period) {
	for _, step := range clockSteps() {
		p := period{layout: "15:04", clock: true, boundary: func(t time.Time, k int) time.Time {
			if hours := int(step / time.Hour); hours > 1 { // by the wall clock, which summer time moves
				return onTheHour(t.Year(), t.Month(), t.Day(), (t.Hour()/hours+k)*hours, t.Location())
			}
			_, offset := t.Zone()
			shift := time.Duration(offset) * time.Second
			return t.Add(shift).Truncate(step).Add(time.Duration(k)*step - shift)
		}}
		if step < time.Minute {
			p.layout = "15:04:05.999999999"
		}
		if resolves(e, step) {
			all = append(all, p)
		}
	}
	for _, days := range []int{1, 2, 7, 14} {
		all = append(all, period{layout: time.DateOnly, boundary: func(t time.Time, k int) time.Time {
			sinceMonday := (int(t.Weekday()) + 6) % 7
			return onTheHour(t.Year(), t.Month(), t.Day()-sinceMonday%days+k*days, 0, t.Location())
		}})
	}
	for _, months := range []int{1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 24000, 60000} {
		p := period{layout: "2006-01", boundary: func(t time.Time, k int) time.Time {
			month := ((t.Year()*12+int(t.Month())-1)/months + k) * months
			return onTheHour(0, time.Month(month+1), 1, 0, t.Location())
		}}
		if months >= 12 {
			p.layout = "2006"
		}
		all = append(all, p)
	}
	return all
}

// timeTicks covers e, which counts from origin, in at most n round steps. The
// context is what the labels leave out: the zone, and perhaps the date.
func timeTicks(origin time.Time, e extent, n int) (ticks []tick, context string) {
	moment := func(v float64) time.Time {
		seconds := math.Floor(v / 1e9)
		return time.Unix(origin.Unix()+int64(seconds), int64(math.Floor(v-seconds*1e9))).In(origin.Location())
	}
	from := moment(e.lo)
	to := moment(e.hi)
	for _, p := range periods(e) {
		ticks = nil
		context = origin.Location().String()
		if context == "Local" {
			context = "local time"
		}
		if p.clock && from.Format(time.DateOnly) == to.Format(time.DateOnly) {
			context = from.Format(time.DateOnly) + ", " + context
		} else if p.clock {
			p.layout = "Jan 2 " + p.layout
			context = from.Format("2006, ") + context
		}
		if p.clock && from.Format("-0700") != to.Format("-0700") { // an hour may come twice
			p.layout += " MST"
		}
		for k := -1; len(ticks) <= n; k++ {
			t := p.boundary(from, k)
			at := float64(t.Unix()-origin.Unix())*1e9 + float64(t.Nanosecond())
			if at <= e.lo {
				ticks = ticks[:0]
			} else if len(ticks) > 0 && at <= ticks[len(ticks)-1].at {
				continue
			}
			ticks = append(ticks, tick{at, t.Format(p.layout)})
			if at >= e.hi && len(ticks) > 1 {
				return ticks, context
			}
		}
	}
	return ticks, context
}
