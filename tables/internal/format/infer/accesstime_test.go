package infer

import (
	"testing"
	"time"
)

func TestAccessTimesAreReadAsAnyOtherTime(t *testing.T) {
	isTaken := func(cell string) bool {
		got, ok := parseAccessTime(cell)
		if want, v := parseDate(cell, false); ok && (got != want || v != 0) {
			t.Fatalf("%q: got %d, want %d with verdict %b", cell, got, want, v)
		}
		return ok
	}
	zones := []*time.Location{time.UTC, time.FixedZone("", -(9*3600 + 1800)), time.FixedZone("", 14*3600)}
	for at := time.Date(1700, 1, 2, 0, 0, 0, 0, time.UTC); at.Year() < 2199; at = at.Add(997*time.Hour + 61*time.Second) {
		if cell := at.In(zones[at.Second()%len(zones)]).Format("02/Jan/2006:15:04:05 -0700"); !isTaken(cell) {
			t.Fatalf("%q is not taken", cell)
		}
	}
	for _, cell := range []string{"29/Feb/2024:23:59:59 +2359", "30/Jun/2100:00:00:00 -0000", "01/Jan/1700:20:50:50 +2000"} {
		for i := range len(cell) {
			for c := range 256 {
				changed := []byte(cell)
				changed[i] = byte(c)
				isTaken(string(changed))
			}
		}
	}
}
