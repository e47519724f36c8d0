package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/host"
)

// A tick is a round value and its label.
type tick struct {
	at    float64
	label string
}

// An axis maps values from lo to hi onto a length. With no ticks it has no range.
type axis struct {
	name   string
	lo, hi float64
	ticks  []tick
}

// position gives 0 for lo and 1 for hi. Halving keeps the widest range finite.
func (a *axis) position(v float64) float64 { return (v/2 - a.lo/2) / (a.hi/2 - a.lo/2) }

// roundAxis gives an axis that holds e, with a tick at each end and at most n steps between.
func roundAxis(s host.Series, e extent, n int) axis {
	a := axis{name: printable(s.Name)}
	if e.n == 0 {
		return a
	}
	if e.lo == e.hi {
		room := margin(s.Unit, e.lo)
		e.lo = max(e.lo-room, -math.MaxFloat64)
		e.hi = min(e.hi+room, math.MaxFloat64)
	}
	n = max(n, 2) // a range around zero needs two steps
	switch s.Unit {
	case host.Times:
		var context string
		a.ticks, context = timeTicks(s.Origin, e, n)
		context = strings.TrimSuffix(context, ", ")
		if context != "" { // the zone of dates has no name
			a.name += " (" + context + ")"
		}
	case host.Durations:
		a.ticks = durationTicks(e, n)
	default:
		a.ticks = numberTicks(e, n, s.Unit == host.Integers)
	}
	a.lo = a.ticks[0].at
	a.hi = a.ticks[len(a.ticks)-1].at
	return a
}

// margin is the room to leave beside a lone value.
func margin(unit host.Unit, v float64) float64 {
	switch {
	case unit == host.Times, unit == host.Durations && v == 0:
		return float64(time.Second)
	case v == 0:
		return 1
	case unit == host.Reals:
		return max(math.Abs(v)/10, finestStep)
	}
	return max(math.Abs(v)/10, 1)
}

// tightAxis is like roundAxis, but ends where the values do if that leaves two ticks.
func tightAxis(s host.Series, e extent, n int) axis {
	a := roundAxis(s, e, n)
	inner := slices.DeleteFunc(slices.Clone(a.ticks), func(t tick) bool { return t.at < e.lo || t.at > e.hi })
	if len(inner) >= 2 {
		a.lo = e.lo
		a.hi = e.hi
		a.ticks = inner
	}
	return a
}

// spaced gives the axis with the most ticks whose labels stay apart on this length.
func spaced(length float64, room func(label string) float64, build func(steps int) axis) axis {
	for steps := 10; ; steps-- {
		a := build(steps)
		crowded := false
		for i := 1; i < len(a.ticks); i++ {
			left := a.ticks[i-1]
			right := a.ticks[i]
			distance := (a.position(right.at) - a.position(left.at)) * length
			if distance < max(room(left.label), room(right.label)) {
				crowded = true
			}
		}
		if !crowded || steps == 2 {
			return a
		}
	}
}

const finestStep = 1e-300

// numberTicks covers e in at most n steps of 1, 2 or 5 times a power of ten.
func numberTicks(e extent, n int, whole bool) []tick {
	size := max(math.Abs(e.lo), math.Abs(e.hi))
	least := max(e.hi/float64(n)-e.lo/float64(n), size*1e-15, finestStep) // any finer and ticks would coincide
	if whole {
		least = max(least, 1)
	}
	for power := int(math.Floor(math.Log10(least))); ; power++ {
		for _, digit := range []int64{1, 2, 5} {
			// Parsing gives the float that the user's own 0.3 is, which 3 × 0.1 is not.
			multiple := func(k int64) float64 {
				v, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", k*digit, power), 64) // infinite if out of range
				return max(min(v, math.MaxFloat64), -math.MaxFloat64)
			}
			if multiple(1) < least*0.999 {
				continue
			}
			k := int64(math.Floor(e.lo/multiple(1))) + 1
			for multiple(k) > e.lo || multiple(k) == multiple(k+1) && k > 0 {
				k--
			}
			var ticks []tick
			for ; len(ticks) <= n; k++ {
				v := multiple(k)
				label := strconv.FormatFloat(v, 'f', max(-power, 0), 64)
				if size >= 1e16 || power > 6 || size < 1e-5 {
					label = strconv.FormatFloat(v, 'g', -1, 64)
				}
				ticks = append(ticks, tick{v, label})
				if v >= e.hi && len(ticks) > 1 {
					return ticks
				}
			}
		}
	}
}
