package formula

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/internal/cell/when"
)

// oddTimes tells of the first skipped time that a formula reads, and of the first repeated one.
type oddTimes struct {
	formula string
	notice  func(string) // may be nil
	// wallZone is set if the whole formula reads text with no zone as times of this one.
	wallZone          *time.Location
	skipped, repeated atomic.Bool
}

func (o *oddTimes) note(odd when.Odd, zone *time.Location) {
	told := &o.repeated
	if odd.Skipped() {
		told = &o.skipped
	}
	again := told.Swap(true)
	if !again && o.notice != nil {
		o.notice(fmt.Sprintf("%q reads %s", o.formula, odd.Describe(zone, o.wallZone != nil)))
	}
}

// WallZone implements project.WallTimes.
func (p *Program) WallZone() (zone *time.Location, repeated bool) {
	return p.oddTimes.wallZone, p.oddTimes.repeated.Load()
}
