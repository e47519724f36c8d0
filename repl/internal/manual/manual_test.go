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
	for _, row := range m.Find("help " + synonymsTitle)[0].blocks[0].rows()[1:] {
		offered = append(offered, strings.Split(plain(row[1]), ", ")...)
	}
	for _, name := range offered {
		if len(m.Find(name)) == 0 {
			t.Errorf("%q finds nothing", name)
		}
	}
}

func TestSuggest(t *testing.T) {
	m := load(t)
	for query, want := range map[string]string{
		"p95": "quantile", "Percentile": "quantile", "group": "By", "t.GroupBy()": "By", "group_by": "By", "filter": "Where",
		"Srot": "Sort", "t.Wher": "Where", "quantil": "quantile", "daylight saving": "bin", "pearson": "corr",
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
		if got := Render(m.Find("thing"), columns(30)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEverySectionFitsTheWidth(t *testing.T) {
	for _, s := range load(t).sections {
		for _, width := range []int{1, 40, 80} {
			for line := range strings.Lines(Render([]*Section{s}, columns(width))) {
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
