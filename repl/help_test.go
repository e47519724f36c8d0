package repl

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/manual"
	"github.com/weir/weir/session"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/spark"
)

func loadManual(t *testing.T) *manual.Manual {
	m, err := manual.Load(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// reachable gives weir's own types among those that types are, or return, or that their methods return.
func reachable(types []reflect.Type) (own []reflect.Type) {
	for len(types) > 0 {
		typ := types[0]
		types = types[1:]
		if typ.Kind() == reflect.Func {
			types = slices.AppendSeq(types, typ.Outs())
			continue
		}
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if strings.Contains(typ.PkgPath(), "/weir/") && !slices.Contains(own, typ) {
			own = append(own, typ)
			for method := range reflect.PointerTo(typ).Methods() {
				types = append(types, method.Type)
			}
		}
	}
	return own
}

func TestEveryNameHasAnEntryWithAnExample(t *testing.T) {
	m := loadManual(t)
	// expect wants query to find a section that is headed by name, suits, and has an example matching use.
	expect := func(query, name, use string, suits func(*manual.Section) bool) {
		t.Helper()
		headed := regexp.MustCompile(`(^|[ .])` + regexp.QuoteMeta(name) + `($|[, ])`)
		if !slices.ContainsFunc(m.Find(query), func(s *manual.Section) bool {
			return headed.MatchString(s.Title()) && suits(s) && regexp.MustCompile(use).MatchString(s.Examples())
		}) {
			t.Errorf("%s has no entry with an example that uses it", query)
		}
	}
	anywhere := func(*manual.Section) bool { return true }

	s := session.New(session.Config{})
	defer s.Close()
	predeclared := session.Predeclared(s)
	for name, typ := range predeclared {
		use := `\S` // a value of a type is seldom made by naming it
		if typ.Kind() == reflect.Func {
			use = `(^|[^.\w])` + name + `\(`
		}
		expect(name, name, use, anywhere)
	}

	types := reachable(slices.Collect(maps.Values(predeclared)))
	if !slices.Contains(types, reflect.TypeFor[tables.Grouped]()) {
		t.Errorf("the types that methods return were not reached: %v", types)
	}
	for _, typ := range types {
		for method := range reflect.PointerTo(typ).Methods() {
			name := typ.Name() + "." + method.Name
			if typ == reflect.TypeFor[spark.Table]() {
				name = "Spark" + name
			}
			expect(name, method.Name, `\.\s*`+method.Name+`\(`, func(s *manual.Section) bool {
				// The entry for a table's Close is not one for a pool's.
				return typ.Name() == "Table" || strings.Contains(s.Title(), name) || strings.EqualFold(s.Topic(), typ.Name()+"s")
			})
		}
	}

	functions := session.Vocabulary(s).Functions()
	for topic, names := range map[string][]string{"formulas": functions.Plain, "aggregates": functions.Aggregate, "windows": functions.Window} {
		if len(names) == 0 {
			t.Errorf("the engine lists no functions for %s", topic)
		}
		for _, name := range names {
			expect(name, name, `\b`+name+`\(`, func(s *manual.Section) bool { return s.Topic() == topic })
		}
	}
	for _, c := range commands() {
		expect(c.name, c.name, c.name+`\b`, anywhere)
	}
}

func TestOverviewFitsAScreenAndListsTheCommands(t *testing.T) {
	overview := loadManual(t).Overview(display.Device{Width: func() int { return 80 }})
	lines := strings.Split(strings.TrimSuffix(overview, "\n"), "\n")
	if len(lines) > 22 { // with the command above, and the prompt below
		t.Errorf("%d lines:\n%s", len(lines), overview)
	}
	for _, line := range lines {
		if displaywidth.String(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	for _, c := range commands() {
		if !strings.Contains(overview, c.usage()) {
			t.Errorf("it lacks %s", c.usage())
		}
	}
}
