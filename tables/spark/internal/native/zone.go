package native

import (
	"fmt"
	"sort"
	"strings"
	"time"
)

// A period is the readings of a wall clock, from so many seconds since 1970, that have one offset.
type period struct{ from, offset int64 }

// reach is beyond any second that a time can hold, either way.
const reach = 9_300_000_000

// periods gives those of a zone, in order. It settles doubtful readings as the local readers do
// for rows in no order. One that the clocks skipped moves forward, and one that they repeated is the earlier.
func periods(zone *time.Location) []period {
	var all []period
	for t := time.Unix(-reach, 0).In(zone); !t.IsZero() && t.Unix() < reach; {
		_, seconds := t.Zone()
		at := t.Unix()
		offset := int64(seconds)
		if all == nil {
			all = []period{{-2 * reach, offset}}
		} else if before := all[len(all)-1].offset; offset != before {
			all = append(all, period{at + max(offset, before), offset})
		}
		_, end := t.ZoneBounds()
		if end.IsZero() || end.After(t) {
			t = end
		} else { // ZoneBounds ends a leap year a day early
			t = t.Add(24 * time.Hour)
		}
	}
	return all
}

// offsetAt gives SQL for the seconds by which zone is ahead of UTC at a reading
// in microseconds. It sends our own rules, since the cluster's may differ.
func offsetAt(zone *time.Location, micros string) string {
	all := periods(zone)
	if len(all) == 1 {
		return fmt.Sprint(all[0].offset)
	}
	const stretch = 1 << 27 // seconds, about four years: a row searches only the periods of one
	var stretches []string
	for start := int64(-reach); start < reach; start += stretch {
		var pairs []string
		first := sort.Search(len(all), func(i int) bool { return all[i].from > start }) - 1
		for _, p := range all[first:] {
			if p.from >= start+stretch {
				break
			}
			pairs = append(pairs, fmt.Sprintf("[%d,%d]", p.from, p.offset))
		}
		stretches = append(stretches, "["+strings.Join(pairs, ",")+"]")
	}
	index := fmt.Sprintf("CAST(least(greatest((%s + %d000000L) div %d000000L, 0), %d) AS INT)", micros, reach, stretch, len(stretches)-1)
	near := fmt.Sprintf("get(from_json('[%s]', 'ARRAY<ARRAY<ARRAY<BIGINT>>>'), %s)", strings.Join(stretches, ","), index)
	return fmt.Sprintf("aggregate(%s, 0L, (found, period) -> IF(period[0] * 1000000L <= %s, period[1], found))", near, micros)
}
