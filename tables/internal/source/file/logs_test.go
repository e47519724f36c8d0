package file

import (
	"strings"
	"testing"

	"github.com/weir/weir/tables/internal/cell/column"
)

func TestLogsOfManyLayoutsAreOneTable(t *testing.T) {
	inFolder(t, map[string]string{
		"a.log":      `{"ts":1772618401,"severity":30,"message":"one"}` + "\n",
		"b.log":      "@timestamp=2026-03-04T10:00:02Z lvl=info message=two\n",
		"c.log":      "2026-03-04 10:00:03 WARN three\n\tat f\n2026-03-04 10:00:04 INFO four\n",
		"c.log.1.gz": gzipped("2026-03-04 09:00:00 INFO older\n"),
		"d.log":      "time=2026-03-04T10:00:05Z level=error msg=five\n",
		"e.log":      "",
		// Its columns make text of those that are the first log's keys.
		"f.csv": "ts,severity,time\nsoon,high,1.5\n",
		"g.txt": "Just some words, and more.\n",
		"h.txt": "Caf\xe9 and more words, in Latin-1.\n",
	})
	for _, e := range []struct{ path, names, want, shown, says string }{
		{path: "[ab].log", names: "time level msg", shown: "ts severity message @timestamp lvl",
			want: "2026-03-04T10:00:01Z|30|one / 2026-03-04T10:00:02Z|info|two"},
		{path: "[bd].log", names: "time level msg", shown: "@timestamp lvl message time level msg",
			want: "2026-03-04T10:00:02Z|info|two / 2026-03-04T10:00:05Z|error|five"},
		{path: "[ac].log*", names: "_file _line level msg", shown: "ts severity message time level msg",
			want: "a.log|1|30|one / c.log.1.gz|1|INFO|older / c.log|1|WARN|three\n\tat f / c.log|3|INFO|four"},
		{path: "[aef].*", names: "time time_2 level", shown: "ts severity message time_2", says: `f.csv: the column "time" does not hold times`,
			want: "2026-03-04T10:00:01Z|∅|30 / ∅|1.5|∅"},
		{path: "[dgh].*", names: "msg Line", shown: "time level msg", says: "h.txt is left out: line 1 is not valid UTF-8",
			want: "five|time=2026-03-04T10:00:05Z level=error msg=five / Just some words, and more.|Just some words, and more."},
	} {
		eachWay(t, e.path, Options{}, func(way string, result Result, said string) {
			got := selected(t, result, e.names)
			shown := strings.Join(column.Names(column.Shown(result.Fields)), " ")
			if got != e.want || shown != e.shown || !strings.Contains(said, e.says) || e.says == "" && said != "" {
				t.Errorf("%s, %s: shows %q and says %q\n got %q\nwant %q", e.path, way, shown, said, got, e.want)
			}
			if time := result.Fields[column.IndexOf(result.Fields, "time")]; time.Type != column.Time {
				t.Errorf("%s, %s: time is %s", e.path, way, time.Type)
			}
		})
	}
	eachWay(t, "[dg].*", types("level string"), func(way string, result Result, _ string) {
		if got := selected(t, result, "level"); got != "error / ∅" {
			t.Errorf("with Types, %s: got %q", way, got)
		}
	})
	if _, err := Read(newEnv(t, 2), "*.txt", Options{}); err == nil || !strings.HasPrefix(err.Error(), "h.txt: line 1 is not valid UTF-8") {
		t.Errorf("with no logs, got %v", err)
	}
}
