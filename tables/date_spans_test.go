package tables_test

import (
	"testing"
	"time"

	"github.com/weir/weir/tables"
)

// fourDays gives consecutive dates.
func fourDays(e *tables.Engine, first string) *tables.Table {
	return e.EmptyTable(4).Update("n = i", "day = date(date('"+first+"') + i * duration('1d'))")
}

func TestSpansOverDatesIgnoreDaylightSaving(t *testing.T) {
	e, _ := inZone(t, "Europe/Berlin")
	for _, first := range []string{"2026-03-28", "2026-10-24"} {
		days := fourDays(e, first)
		wantTypedRows(t, days.Window("c = rollingCount(n, day, '2d')").Select("c"), `{c:1} {c:2} {c:2} {c:2}`)
		wantTypedRows(t, days.Window("r = rate(n, day)").Where("r * 86400 > 0.999 && r * 86400 < 1.001").Agg("c = count()"), `{c:3}`)
		wantTypedRows(t, days.Sessions("day", "1d").Agg("c = count()").Select("c"), `{c:4}`)
		wantTypedRows(t, days.Sessions("day", "23h").Agg("c = count()").Select("c"), `{c:1} {c:1} {c:1} {c:1}`)
		wantTypedRows(t, days.Every("day", "1d").Agg("c = count()").Select("c"), `{c:1} {c:1} {c:1} {c:1}`)
	}
}

func TestReplayReleasesADateAtItsStart(t *testing.T) {
	e, _ := inZone(t, "Europe/Berlin")
	replay := fourDays(e, "2026-06-01").Replay("day", 1)
	must(t, e.Tick())
	must(t, e.Advance(12*time.Hour))
	for want := 1; want <= 4; want++ {
		if got := replay.Size(); got != want {
			t.Fatalf("at noon of day %d there are %d rows", want, got)
		}
		must(t, e.Advance(24*time.Hour))
	}
}

func TestDecimalAggregatesAgreeWithDuckDB(t *testing.T) {
	e, _ := manual(t)
	in, from := sample(t, e, 300, 7)
	in = in.Update("d = decimal(x, 3)")
	from = "(select *, x::decimal(18, 3) d from " + from + ")"
	agreesWithDuckDB(t, in.By("s").Agg("Total = sum(d)", "Low = min(d)", "High = max(d)", "Mean = avg(d)"),
		`select s, sum(d) Total, min(d) Low, max(d) High, avg(d) Mean from `+from+` group by s order by s nulls last`)
	agreesWithDuckDB(t, in.Where("d != nil").Window("Sum = cumSum(d)", "Last = rollingSum(d, 3)").Select("id", "Sum", "Last"),
		`select id, sum(d) over (order by id) Sum, sum(d) over (order by id rows 2 preceding) "Last" from `+from+` where d is not null order by id`)
}

func TestRecentDatesLeaveAtMidnightAcrossAClockChange(t *testing.T) {
	for _, day := range []string{"2026-03-29", "2026-10-25"} {
		e, _ := inZone(t, "Europe/Berlin")
		berlin, err := time.LoadLocation("Europe/Berlin")
		must(t, err)
		start, err := time.ParseInLocation(time.DateOnly, day, berlin)
		must(t, err)
		clockStart := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
		must(t, e.Advance(start.AddDate(0, 0, 1).Sub(clockStart)-time.Minute))

		keyed := e.NewInput("day date key")
		must(t, keyed.Add(day))
		must(t, e.Tick())
		recents := []*tables.Table{keyed.Table().Recent("day", "1d"), keyed.Table().Snapshot().Recent("day", "1d")}
		for _, want := range []int{1, 0} {
			for _, recent := range recents {
				if got := recent.Size(); got != want {
					t.Errorf("around the midnight after %s there are %d rows, and not %d", day, got, want)
				}
			}
			must(t, e.Advance(time.Minute))
		}
	}
}

func TestLatenessOverDatesCountsCalendarDays(t *testing.T) {
	e, _ := inZone(t, "Europe/Berlin")
	in := e.NewInput("day date")
	closed := in.Table().Every("day", "1d").Closed("1d").Agg("c = count()")
	for i, day := range []string{"2026-03-27", "2026-03-28", "2026-03-29", "2026-03-30", "2026-03-31"} {
		must(t, in.Add(day))
		must(t, e.Tick())
		if got, want := closed.Size(), max(i-1, 0); got != want {
			t.Errorf("after %s, %d days are closed, and not %d", day, got, want)
		}
	}
}

func TestTheTextOfAListOfDatesHasNoTimes(t *testing.T) {
	for _, zone := range []string{"UTC", "Europe/Berlin"} {
		e, _ := inZone(t, zone)
		lists := fourDays(e, "2026-03-28").Head(2).Agg("days = list(day)")
		nested := lists.Agg("lists = list(days)")
		if got, want := lists.Update("s = string(days)").Get(0, "s"), `["2026-03-28","2026-03-29"]`; got != want {
			t.Errorf("in %s the list is %v, and not %s", zone, got, want)
		}
		for formula, want := range map[string]string{
			"string([]date{days[0]})":                `["2026-03-28"]`,
			"string([]any{days[0], 1})":              `["2026-03-28",1]`,
			"substr(string([]time{days[0]}), 0, 15)": `["2026-03-28T00`,
		} {
			if got := lists.Update("s = "+formula).Get(0, "s"); got != want {
				t.Errorf("in %s, %s is %v, and not %s", zone, formula, got, want)
			}
		}
		if got, want := nested.Update("s = string(lists)").Get(0, "s"), `[["2026-03-28","2026-03-29"]]`; got != want {
			t.Errorf("in %s the list of lists is %v, and not %s", zone, got, want)
		}
	}
}
