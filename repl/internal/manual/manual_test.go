package manual

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clipperhouse/displaywidth"

	"github.com/weir/weir/repl/internal/display"
)

func load(t *testing.T) *Manual {
	m, err := Load(os.DirFS("../../.."))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func columns(n int) display.Device { return display.Device{Width: func() int { return n }} }

func TestFind(t *testing.T) {
	m := load(t)
	for query, want := range map[string]string{
		"Sort": "operations/Sort", "sORT": "operations/Sort", "t.Sort": "operations/Sort", "Sort()": "operations/Sort",
		`t.Head(3).Sort("a.b c")`: "operations/Sort", "(*Table).Sort": "operations/Sort", ".Sort(": "operations/Sort",
		"weir.Read": "files/Read", "Input.Add": "live/Input.Add", "in.add": "live/Input.Add", "Add": "live/Input.Add",
		"min": "aggregates/min formulas/min", "formulas min": "formulas/min", "col": "formulas/col operations/Col",
		"Merge": "partitions/Merge partitions/Partitioned.Merge spark/Cluster.Upload",
		"Close": "live/Close live/Listener pools/NewPool", "Table.Close": "live/Close", "Pool.Close": "pools/NewPool",
		"joins": "joins/joins", "asof.md": "asof/asof", "As-of joins": "asof/asof", "late  rows": "asof/Late rows",
		"Parquet limits": "parquet/Limits", ":help": "help/:help", "help": "help/help help/:help",
		"nothing": "", "()": "", ".": "", "joins Sort": "",
	} {
		var got []string
		for _, s := range m.Find(query) {
			got = append(got, s.topic+"/"+s.names()[0])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestWhatIsOfferedCanBeFound(t *testing.T) {
	m := load(t)
	offered := m.Names()
	for _, s := range m.sections {
		if !slices.Contains(m.Find(m.address(s)), s) {
			t.Errorf("%q does not find its section", m.address(s))
		}
	}
	for _, row := range m.synonymRows() {
		offered = append(offered, strings.Split(plain(row[1]), ", ")...)
	}
	for _, name := range offered {
		if len(m.Find(name)) == 0 {
			t.Errorf("%q finds nothing", name)
		}
	}
}

func TestTheWordsThatPeopleTry(t *testing.T) {
	m := load(t)
	// Each answer is the first section shown, and then any one query that it must offer.
	for query, want := range map[string][2]string{
		"pivot":       {"operations/Grouped.Pivot", "Unpivot"},
		"filename":    {"globs/Where a row came from"},
		"multiline":   {"logs/Records of several lines", "At the prompt"},
		"multi-line":  {"logs/Records of several lines"},
		"dashboard":   {"charts/Engine.Watch"},
		"alert":       {"alerts/alerts", "pipeline"},
		"resume":      {"restarts/restarts"},
		"checkpoint":  {"restarts/restarts"},
		"rank":        {"windows/rank", "HeadBy"},
		"import":      {"packages/packages", "Read"},
		"flatten":     {"operations/Flatten", "Ungroup"},
		"decimal":     {"formulas/decimal", "Decimal columns"},
		"money":       {"columns/Decimal columns"},
		"date":        {"formulas/date", "Date columns"},
		"tutorial":    {"tutorial/tutorial"},
		"guides":      {"tutorial/tutorial", "incident"},
		"csv":         {"files/Read", "Write"},
		"log":         {"formulas/log", "logs"},
		"tail":        {"operations/Tail", "Follow"},
		"sql":         {"spark/Cluster.SQL", "ReadSQL"},
		"slack":       {"alerts/Webhooks"},
		"range join":  {"joins/Inequalities"},
		"outer join":  {"joins/FullJoin", "LeftJoin"},
		"logrotate":   {"following/Rotation"},
		"histogram":   {"charts/Hist"},
		"vlookup":     {"joins/LookupJoin"},
		"p95":         {"aggregates/quantile"},
		"Percentile":  {"aggregates/quantile"},
		"t.GroupBy()": {"aggregates/By"},
		"group_by":    {"aggregates/By"},
		"filter":      {"operations/Where"},
	} {
		answer := m.Ask(query)
		if len(answer.Sections) == 0 {
			t.Errorf("%q has no answer", query)
			continue
		}
		first := answer.Sections[0]
		if got := first.topic + "/" + first.names()[0]; got != want[0] {
			t.Errorf("%q shows %s, want %s", query, got, want[0])
		}
		text := strings.Join(strings.Fields(answer.Render(columns(80))), " ")
		_, offered, _ := strings.Cut(text, "See also ")
		if !strings.Contains(offered, want[1]) {
			t.Errorf("%q offers %q, want %q among them", query, offered, want[1])
		}
	}
	for _, query := range []string{"", "?", "()", "zzzzqq", "strings"} {
		if answer := m.Ask(query); len(answer.Sections)+len(answer.SeeAlso) > 0 {
			t.Errorf("%q has the answer %v", query, answer)
		}
	}
}

func TestGuidesHideNoEntry(t *testing.T) {
	m := load(t)
	for _, s := range m.sections {
		if s.topic != "tutorial" && !slices.Contains(m.guides, s.topic) {
			continue
		}
		for _, name := range s.names() {
			if len(m.Find(name)) != 1 || len(m.synonyms(name)) > 0 {
				t.Errorf("%q in %s also means something else", name, s.topic)
			}
		}
	}
}

func TestOverviewLeadsToTheGuides(t *testing.T) {
	m := load(t)
	overview := m.Overview(columns(80))
	if len(m.guides) == 0 {
		t.Error("there are no guides")
	}
	for _, topic := range m.topics() {
		if !slices.Contains(strings.FieldsFunc(overview, func(r rune) bool { return r != '-' && isSeparator(r) }), topic) {
			t.Errorf("it lacks %s", topic)
		}
	}
	if lines := strings.Count(overview, "\n"); lines > 22 {
		t.Errorf("%d lines:\n%s", lines, overview)
	}
}

func TestSuggest(t *testing.T) {
	m := load(t)
	for query, want := range map[string]string{
		"Srot": "Sort", "t.Wher": "Where", "quantil": "quantile", "daylight saving": "bin", "pearson": "corr",
		"perf": "performance", "architectur": "architecture",
	} {
		if got := m.Suggest(query); len(got) == 0 || got[0] != want {
			t.Errorf("%q suggests %q, want %q first", query, got, want)
		}
	}
	for _, query := range []string{"", "?", "()", "zzzzqq", "\x1b[", strings.Repeat("long", 1000)} {
		if got := m.Suggest(query); len(got) > 0 {
			t.Errorf("%q suggests %q", query, got)
		}
	}
}

func TestSuggestPrefersPagesForUsers(t *testing.T) {
	m, err := Load(fstest.MapFS{
		"docs/architecture.md":    {Data: []byte("# Architecture\n\n## Caches\n\nA cache.\n\n## The cache of builds\n\nA cache of a cache.\n")},
		"docs/performance.md":     {Data: []byte("# Performance\n\n## Cold runs\n\nNo cache, and then a cache.\n")},
		"docs/reference/files.md": {Data: []byte("# Files\n\n## Downloads\n\nThey go to a cache.\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"Downloads", "Caches", "The cache of builds", "Cold runs"}
	if got := m.Suggest("cache"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRender(t *testing.T) {
	page := strings.ReplaceAll(`# Page

## Thing

See [the ~x~ page](x.md), ~a[0](b)~
and **this**: 2 * 3.

- one two three four five six
  seven

| Key | Does |
|---|---|
| ~a\|b~ | Something that takes two lines |
| 日本 | |

~~~weir
weir> f("[*]")
# 1 row · on compute-[*] in [*]
-- a.csv --
k
-- empty --
~~~

### Part
`, "~", "`")
	want := `Thing (page)

See the x page, a[0](b) and
this: 2 * 3.

- one two three four five six
  seven

Key   Does
────  ────────────────────────
a|b   Something that takes two
      lines
日本

With this in a.csv:
  k

  weir> f("[*]")
  # 1 row · on compute-N

More with :help page NAME:
  - Part
`
	for _, lineEnd := range []string{"\n", "\r\n"} {
		m, err := Load(fstest.MapFS{"docs/page.md": {Data: []byte(strings.ReplaceAll(page, "\n", lineEnd))}})
		if err != nil {
			t.Fatal(err)
		}
		if got := render(m.Find("thing"), columns(30)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEverySectionFitsTheWidth(t *testing.T) {
	for _, s := range load(t).sections {
		for _, width := range []int{1, 40, 80} {
			for line := range strings.Lines(render([]*Section{s}, columns(width))) {
				line = strings.TrimSuffix(line, "\n")
				unbreakable := len(strings.Fields(strings.TrimLeft(line, " -*0123456789."))) <= 1
				code := strings.HasPrefix(line, indent) && s.Examples() != ""
				if displaywidth.String(line) > width && !unbreakable && !code {
					t.Errorf("%s at %d columns: %s", s.title, width, line)
				}
			}
		}
	}
}
