package match

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	combined   = `^(?P<ip>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?P<method>\S+) (?P<path>\S+) [^"]*" (?P<status>\d+) (?P<bytes>\S+) "(?P<referrer>[^"]*)" "(?P<agent>[^"]*)"`
	accessLine = `192.0.2.138 - - [01/Jun/2026:00:00:00 +0000] "GET /api/v1/reviews HTTP/1.1" 200 14328 "https://shop.example.com/" "Go-http-client/1.1"`
)

var usual = []struct{ expression, line string }{
	{combined, accessLine},
	{`\[(?P<at>.+?)\] "(?P<method>\w+) (?P<path>\S+).*" (?P<status>\d+) (?P<size>\d+)?`, accessLine},
	{`^((?:\d{1,3}\.){3}\d{1,3}) .* (\d{3}) `, accessLine},
	{`^(\w{3} +\d+ [\d:]{8}) (\S+) ([^\[:]+)(?:\[(\d+)\])?: (.*)$`, "Oct  1 13:55:37 høst cron[41]: started, 3 jobs"},
	{`(?i)\b(info|warn(?:ing)?|error)\b\s*(\pL+)(?: (\w+)=(\S*))*`, "10:00 Warning  größe a=1 b=2"},
}

// direct gives a matcher that has a program even where tuning.Fast is off.
func direct(re *regexp.Regexp) *Matcher {
	return (&Expression{re: re, program: compile(re.String())}).Matcher()
}

func agree(t *testing.T, m *Matcher, line []byte) (matches bool) {
	t.Helper()
	want := m.re.FindSubmatchIndex(line)
	// What follows a line in memory lets fields be taken, and must not count.
	for _, after := range []string{"", strings.Repeat("a", overread), strings.Repeat(`" `, overread), string(line) + accessLine} {
		text := slices.Clip(slices.Concat(line, []byte(after)))
		if got := m.Find(text[:len(line)]); !slices.Equal(got, want) {
			t.Fatalf("%#q in %q before %q: got %v, want %v", m.re, line, after, got, want)
		}
	}
	return want != nil
}

func TestUsualPatternsNeedNoRegexp(t *testing.T) {
	for _, c := range usual {
		m := direct(regexp.MustCompile(c.expression))
		if m.program == nil || m.search([]byte(c.line)) != matched {
			t.Errorf("%#q is left to regexp", c.expression)
		}
		for end := range len(c.line) + 1 {
			agree(t, m, []byte(c.line[:end]))
			agree(t, m, []byte(c.line[end:]))
		}
	}
}

func TestRunsEndAtEveryByteAroundTheEdgesOfBlocks(t *testing.T) {
	for _, expression := range []string{`^(\S+) (.*)`, `^([^"]*)"`, `^(\w{2,40})(\W?)`, `^(\w{33})`, `^(\S{2,})`, `^(a*)12345678`, `^(a*)123456789`} {
		m := direct(regexp.MustCompile(expression))
		for _, length := range []int{0, 1, 2, 30, 31, 32, 33, 39, 40, 41, 63, 64, 65} {
			for c := range 256 {
				line := append([]byte(strings.Repeat("a", length)), byte(c))
				agree(t, m, append(line, `2345678 "`...))
			}
		}
	}
}

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func randomExpression(r *rand.Rand, depth int) string {
	var b strings.Builder
	for range 1 + r.IntN(4) {
		switch kind := r.IntN(10); {
		case kind == 0:
			b.WriteString(pick(r, `^`, `$`, `\b`, `\B`, `(?m:^)`, `(?m:$)`, `()`))
			continue
		case kind < 4 && depth > 0:
			b.WriteString(pick(r, "(", "(", "(?:", "(?i:", "(?U:") + randomExpression(r, depth-1))
			for r.IntN(3) == 0 {
				b.WriteString("|" + pick(r, "", randomExpression(r, depth-1), randomExpression(r, depth-1)))
			}
			b.WriteString(")")
		default:
			b.WriteString(pick(r, "a", "b", "ab", " ", "k", "é", "1", ".", "(?s:.)", `\S`, `\s`, `\w`, `\d`, `[^a]`, `[ab]`, `\pL`, `[^é]`, `(.*)`, `(\S+)`, `(.+?)`))
		}
		b.WriteString(pick(r, "", "", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}", "{0}"))
	}
	return b.String()
}

func TestRandomExpressionsMatchAsInRegexp(t *testing.T) {
	const expressions, linesEach = 6000, 20
	r := rand.New(rand.NewPCG(1, 2))
	compiled, matches := 0, 0
	for range expressions {
		m := direct(regexp.MustCompile(randomExpression(r, 2)))
		if m.program == nil {
			continue
		}
		compiled++
		for range linesEach {
			var line []byte
			for range r.IntN(12) {
				line = append(line, pick(r, "a", "a", "b", "ab", " ", "1", "A", "é", "É", "\u212a", "語", "\n", "\xc3", "\xa9")...)
			}
			if agree(t, m, line) {
				matches++
			}
		}
	}
	if compiled < expressions/2 || matches < compiled*linesEach/4 {
		t.Errorf("only %d expressions were compiled, and %d lines matched", compiled, matches)
	}
}

func TestCostlyLinesGoToRegexp(t *testing.T) {
	line := []byte(strings.Repeat("a", 20_000))
	for _, expression := range []string{`^(a+)+b`, `(.*)(.*)(.*)b`, `(\w+) `, `(a|aa)*$`, `(.+?)(.+?)aab`} {
		m := direct(regexp.MustCompile(expression))
		if m.search(line) != gaveUp {
			t.Errorf("%#q was not given up", expression)
		}
		agree(t, m, line)
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range usual {
		f.Add(c.expression, []byte(c.line))
	}
	f.Add(`(a|ab)(c|bcd)??(d*?)$`, []byte("abcd"))
	f.Fuzz(func(t *testing.T, expression string, line []byte) {
		if re, err := regexp.Compile(expression); err == nil {
			agree(t, direct(re), line)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	m, line := direct(regexp.MustCompile(combined)), []byte(accessLine + accessLine)[:len(accessLine)]
	for b.Loop() {
		m.Find(line)
	}
}
