package watermark

import (
	"fmt"

	"github.com/weir/weir/tables/internal/graph/clock"
)

// see moves the latest time on. A leap into the future would make every later row late,
// so it is in doubt until the rows after it show that the whole stream has leapt.
func (w *Watermark) see(t int64) {
	leaps := t > w.latest && w.leaps(t)
	switch {
	case !leaps:
		w.warnOfLeap()
		w.leap = None
		w.latest = max(w.latest, t)
		w.hasRows = true
	case w.leap == None:
		w.leap = t
	case w.confirmsLeap(t):
		believed := min(w.leap, t)
		later := max(w.leap, t)
		if w.leap <= w.now && !w.leapsFar(t) { // the stream has stayed ahead
			believed = t
		}
		w.latest = max(w.latest, believed)
		w.leap = None
		w.hasRows = true
		w.see(later)
	default:
		w.leap = min(w.leap, t)
	}
}

// leaps reports whether a time is too far ahead of both the stream and the clock to be believed by itself.
func (w *Watermark) leaps(t int64) bool {
	if t <= w.now {
		return false
	}
	lead := clock.Add(mostLag, int64(w.Lateness.Length))
	keepsToClock := w.Clock == nil && w.latest != None && w.latest <= clock.Add(w.now, lead)
	return w.leapsFar(t) || keepsToClock && t > clock.Add(max(w.latest, w.now), lead)
}

func (w *Watermark) leapsFar(t int64) bool {
	reach := clock.Add(int64(w.Width), int64(w.Lateness.Length))
	return t > clock.Add(max(w.latest, w.now), max(mostLeap, clock.Add(reach, reach)))
}

// confirmsLeap is given a time that leaps straight after another. A current stream can afford
// to wait, as the clock closes its windows: until the clock reaches the leap, unless that is far.
func (w *Watermark) confirmsLeap(t int64) bool {
	canWait := w.current && !w.loading
	return !canWait || w.leap <= w.now || w.leapsFar(min(w.leap, t))
}

func (w *Watermark) warnOfLeap() {
	if w.leap != None && w.latest != None {
		w.Rejects.Once("leap", fmt.Sprintf("a row at %s is far ahead of the others and of the clock, so it closes no window", w.Rejects.Format(w.leap)))
	}
}
