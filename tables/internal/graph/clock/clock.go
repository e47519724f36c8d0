// Package clock has the arithmetic of operators that follow time. Replay maps an engine's
// time to that of a table being replayed, and Span adds a length of time without overflow.
package clock

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/internal/cell/when"
)

// A Replay runs from a table's first time, at some multiple of the engine's
// speed. Until it starts, and when nil, it is the engine's own clock.
type Replay struct {
	Speed  float64
	anchor atomic.Pointer[anchor]
}

type anchor struct{ engine, replay int64 }

// Start says that at this engine time the replay's time is first. Only the first call counts.
func (r *Replay) Start(engine, first int64) { r.anchor.CompareAndSwap(nil, &anchor{engine, first}) }

func (r *Replay) started() *anchor {
	if r == nil {
		return nil
	}
	return r.anchor.Load()
}

// At gives the replay's time at an engine time.
func (r *Replay) At(engine int64) int64 {
	a := r.started()
	if a == nil {
		return engine
	}
	return shift(a.replay, float64(engine-a.engine)*r.Speed)
}

// When gives the engine time at which the replay reaches a time.
func (r *Replay) When(replay int64) int64 {
	a := r.started()
	if a == nil {
		return replay
	}
	return shift(a.engine, math.Ceil(float64(Add(replay, -a.replay))/r.Speed))
}

func shift(nanos int64, by float64) int64 {
	const most = 1<<63 - 1024 // the largest float that is an int64
	return Add(nanos, int64(max(min(by, most), -most)))
}

// Add gives a + b, or the nearest int64 if that overflows.
func Add(a, b int64) int64 {
	switch sum := a + b; {
	case b > 0 && sum < a:
		return math.MaxInt64
	case b < 0 && sum > a:
		return math.MinInt64
	default:
		return sum
	}
}

// A Span is a length of time.
type Span struct {
	Length time.Duration
	// Zone is set if the span is measured on that zone's wall clock, as one from a date is.
	// A day is then 24 hours even if the clocks change during it.
	Zone *time.Location
}

// After gives the time that is the span later than t.
func (s Span) After(t int64) int64 { return s.move(t, int64(s.Length)) }

// Before gives the time that is the span earlier than t.
func (s Span) Before(t int64) int64 { return s.move(t, -int64(s.Length)) }

func (s Span) move(t, by int64) int64 {
	moved := Add(t, by)
	if s.Zone == nil || by == 0 || nearsLimit(t) || nearsLimit(moved) {
		return moved
	}
	_, offset := time.Unix(0, t).In(s.Zone).Zone()
	wall := time.Unix(int64(offset), moved).UTC()
	local, _ := when.Local(wall, s.Zone)
	return local.UnixNano()
}

// nearsLimit reports whether a zone's offset could take t out of the range of times.
func nearsLimit(t int64) bool {
	const margin = int64(48 * time.Hour)
	return t < math.MinInt64+margin || t > math.MaxInt64-margin
}
