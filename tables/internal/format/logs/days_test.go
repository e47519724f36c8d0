package logs

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
)

func (r result) column(name string) (cells []string) {
	for _, row := range r.rows {
		cells = append(cells, row[name])
	}
	return cells
}

// The files were written at 02:00 on 1 June in the engine's zone, which is two hours ahead of UTC.
func TestTimesOfDayAreDated(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"today":     {"[01:00:01 INF] a\n[01:30:00 ERR] b\n", "05-31T23:00:01 05-31T23:30:00"},
		"yesterday": {"9:59AM INF a\n1:00PM ERR b", "05-31T07:59:00 05-31T11:00:00"},
		"not yet":   {"02:29:00 INFO a\n02:30:00 ERROR b\n", "05-31T00:29:00 05-31T00:30:00"},
		"midnights": {"22:00:00 INFO a\n08:00:00 INFO b\n\tat c\n23:00:00 WARN d\n00:10:00 INFO e\n", "05-30T20:00:00 05-31T06:00:00 05-31T21:00:00 05-31T22:10:00"},
		"stragglers": {
			"23:59:58 INFO a\n00:00:01 INFO b\n23:59:59 INFO c\n00:00:03 INFO d\n00:00:02 INFO e\n",
			"05-31T21:59:58 05-31T22:00:01 05-31T21:59:59 05-31T22:00:03 05-31T22:00:02",
		},
		"offsets":   {"08:00:00+09:00 INFO a\n08:30:00+09:00 WARN b\n", "05-31T23:00:00 05-31T23:30:00"},
		"services":  {"a-1  | 10:00:00 INFO a\na-1  | 15:00:00 INFO b\nb-1  | 11:00:00 INFO c\n", "05-31T08:00:00 05-31T13:00:00 05-31T09:00:00"},
		"long line": {"23:00:00 INFO a\n" + strings.Repeat("x", 3<<20) + "\n01:00:00 INFO b\n", "05-31T21:00:00 05-31T23:00:00"},
	} {
		t.Run(name, func(t *testing.T) {
			read := checkCuts(t, generalFormat, codec.Options{}, c.text, 1+len(c.text)/8)
			got := strings.NewReplacer("2026-", "", "Z", "").Replace(strings.Join(read.column("time"), " "))
			if got != c.want || !slices.Contains(read.notices, inferredDates) {
				t.Errorf("got %s and %q, want %s", got, read.notices, c.want)
			}
			if Recognise([]byte(c.text)) < Sure {
				t.Error("it is not taken for a log")
			}
		})
	}
}

func TestEveryMidnightOfALongLogCounts(t *testing.T) {
	var text strings.Builder
	var want []string
	for at := written.Add(-3000 * 7 * time.Hour); at.Before(written); at = at.Add(7 * time.Hour) {
		fmt.Fprintf(&text, "%s INFO %s\n", at.Format("15:04:05Z"), strings.Repeat("x", 500))
		want = append(want, at.Format(time.RFC3339))
	}
	if got := checkCuts(t, generalFormat, codec.Options{}, text.String(), 100<<10); !slices.Equal(got.column("time"), want) {
		t.Errorf("the times start at %s, want %s", got.rows[0]["time"], want[0])
	}
}

func TestAStreamDatesTimesOfDayAcrossMidnight(t *testing.T) {
	const first = "23:59:58.120 [main] INFO  c.shop.App - started\n"
	const text = first + "23:59:59.450 [main] INFO  c.shop.Pay - paid\n00:00:01.000 [main] ERROR c.shop.Pay - failed\n"
	got := followAll(t, generalFormat, newJob(t, codec.Options{}, 0), text, len(first), func() int { return 10 })
	want := []string{"2026-05-31T21:59:58.12Z", "2026-05-31T21:59:59.45Z", "2026-05-31T22:00:01Z"}
	if !slices.Equal(got.column("time"), want) || !slices.Contains(got.notices, inferredInBatches) {
		t.Errorf("got\n%s\n%q", got, got.notices)
	}
}

func TestAWrappersTimeNeedsNoInferring(t *testing.T) {
	got := checkCuts(t, generalFormat, codec.Options{}, "2026-03-04T10:00:00Z stdout F [10:00:00 INF] up\n", 10)
	const want = "time|stream|level|msg|time_2\n2026-03-04T10:00:00Z|stdout|INF|up|10:00:00"
	if got.String() != want || len(got.notices) > 0 {
		t.Errorf("got\n%s\n%q", got, got.notices)
	}
}
