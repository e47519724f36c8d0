package logs

import (
	"testing"
	"time"
)

func TestClockSpellsLaterTimesAsTheFirst(t *testing.T) {
	steps := []time.Duration{0, 1, 999_999_999, 120 * time.Millisecond, 11*time.Hour + 59*time.Minute, -time.Second, 13 * time.Hour, -1, 24 * time.Hour}
	for _, year := range []int{1900, 1969, 2026, 2199} {
		var c timeSpeller
		at := time.Date(year, time.December, 30, 23, 59, 59, 0, time.UTC)
		for i := range 4 * len(steps) {
			at = at.Add(steps[i%len(steps)])
			isWall := i%2 == 0
			c.respell(at.UnixNano(), isWall)
			if want := appendTime(nil, at.UnixNano(), isWall); string(c.spelled) != string(want) {
				t.Errorf("got %s, want %s", c.spelled, want)
			}
		}
	}
}
