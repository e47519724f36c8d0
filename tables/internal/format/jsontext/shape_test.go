package jsontext

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A valueMaker writes the values of one key.
type valueMaker func(r *rand.Rand) string

func oneOf(values ...string) valueMaker {
	return func(r *rand.Rand) string { return pick(r, values...) }
}

func randomDigits(r *rand.Rand, most int) string {
	digits := []byte{byte('1' + r.IntN(9))}
	for range r.IntN(most) {
		digits = append(digits, byte('0'+r.IntN(10)))
	}
	return string(digits)
}

var valueMakers = []valueMaker{
	func(r *rand.Rand) string { return fmt.Sprint(200 + r.IntN(300)) },
	func(r *rand.Rand) string { return pick(r, "", "-") + randomDigits(r, pick(r, 3, 3, 15, 36)) },
	func(r *rand.Rand) string {
		return pick(r, "0", "-0", "12", "-7") + "." + randomDigits(r, pick(r, 2, 2, 36))
	},
	func(r *rand.Rand) string {
		return `"` + strings.Repeat("x", r.IntN(100)) + pick(r, "", "", "é", `\n`) + `"`
	},
	func(r *rand.Rand) string {
		return fmt.Sprintf(`"2026-06-19T10:%02d:00.%03dZ"`, r.IntN(60), r.IntN(1000))
	},
	func(r *rand.Rand) string { return fmt.Sprintf(`"2026-%02d-01 01:30:00"`, 1+r.IntN(12)) },
	oneOf("0", "-0", "1e3", "1.5E-2", "1e999", "NaN", "-Infinity", `"NaN"`, `"+Inf"`, `"-Inf"`),
	oneOf(`"info"`, `"warn"`, `"NaNa"`, `""`, `"a\"b"`, `"\u00e9"`, `"\ud83d"`, `"},{"`),
	oneOf(`"1.5s"`, `"20ms"`, "null"),
	oneOf(`"01/02/2026"`, `"03/04/2026"`, `"05/05/2026"`),
	oneOf("true", "false", "null"),
	oneOf("null"),
	oneOf("[]", "[1, 2]", "[3]"),
	oneOf(`["a"]`, "[1.5]", `[{"x":null}]`, "{}", `{"x":1}`, `{"x":{"y":"z"}}`),
}

// A randomLog writes lines that are mostly alike.
type randomLog struct {
	*rand.Rand
	makers       map[string]valueMaker
	colon, comma string
	oddity       int // one in so many of anything is unusual
}

func (l *randomLog) isOdd() bool { return l.IntN(l.oddity) == 0 }

func (l *randomLog) object(keys ...string) string {
	var members []string
	for _, key := range keys {
		if l.isOdd() {
			key = pick(l.Rand, "", "a", "late", "req.a", "_prefix", strings.Repeat("long", 20))
		}
		if l.makers[key] == nil {
			l.makers[key] = pick(l.Rand, valueMakers...)
		}
		value := l.makers[key](l.Rand)
		switch {
		case l.isOdd():
			value = pick(l.Rand, valueMakers...)(l.Rand)
		case key == "req":
			value = l.object("a", "path")
		}
		if !l.isOdd() {
			members = append(members, `"`+key+`"`+l.colon+value)
		}
	}
	return "{" + strings.Join(members, l.comma) + "}"
}

// damage changes one character, and leaves the text UTF-8.
func damage(r *rand.Rand, line string) string {
	runes := []rune(line)
	at := r.IntN(len(runes))
	added := pick(r, []rune("\"\\{}[],: \t\r\n\x0100-.eEx")...)
	switch r.IntN(4) {
	case 0:
		return string(runes[:at])
	case 1:
		return string(slices.Delete(runes, at, at+1))
	case 2:
		return string(slices.Insert(runes, at, added))
	}
	runes[at] = added
	return string(runes)
}

// randomLines gives a log, with one line in damaged spoilt unless that is 0.
func randomLines(r *rand.Rand, lines, damaged int) string {
	l := randomLog{Rand: r, makers: map[string]valueMaker{}, oddity: pick(r, 20, 200, 2000)}
	l.colon = pick(r, ":", ":", ": ")
	l.comma = pick(r, ",", ",", ", ")
	prefix := pick(r, "", "", "", " ", "api-1 | ", "{main} ")
	ending := pick(r, "\n", "\n", "\r\n", " \n", "\r")
	var text strings.Builder
	for range lines {
		line := prefix + l.object("a", "b", "req", "a key that is longer than one vector", "c")
		if damaged > 0 && r.IntN(damaged) == 0 {
			line = damage(r, line)
		}
		if l.isOdd() {
			line = pick(r, "", "exit status 2", "{}", "pod "+line)
		}
		text.WriteString(line + ending)
	}
	return strings.TrimSuffix(text.String(), pick(r, "", ending))
}

func randomOptions(r *rand.Rand) codec.Options {
	return codec.Options{
		Nulls: pick(r, nil, nil, nil, []string{""}, []string{"info", "0", "true", "[]"}),
		Types: pick(r, nil, nil, nil, []string{"a int"}, []string{"req string", "b float"}, []string{"c time", "absent bool"}),
	}
}

// scanWith gives all that one scan finds, and how many lines it skimmed.
func scanWith(ps *pass, text []byte, way skimming) (found []string, skimmed int) {
	var b cells.Batch
	c := ps.newScanner(text, 0, &b, func() bool {
		for i, s := range b.Spans {
			found = append(found, fmt.Sprint(b.Records[i/b.Width], i%b.Width, b.IsNull(s), b.At(s)))
		}
		return true
	})
	c.skimming = way
	for start := 0; start < len(text); {
		next := c.skim(start)
		if next == failed {
			next = c.parseLine(start)
		} else {
			skimmed++
		}
		start = next
	}
	c.yield()
	for _, seen := range c.keysMet {
		found = append(found, fmt.Sprint(*seen))
	}
	return append(found, fmt.Sprint(c.rejects, c.loneSurrogate)), skimmed
}

func TestSkimmingFindsWhatTheParserDoes(t *testing.T) {
	const seeds, lines = 200, 150
	ways := []skimming{inWords}
	if hasVectors {
		ways = append(ways, inVectors)
	}
	run := newRun(t, 1)
	skimmed := 0
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := []byte(randomLines(r, lines, pick(r, 2, 10)))
		ps := randomPass(r, newJob(t, run, randomOptions(r), 0), text)
		want, _ := scanWith(ps, text, noSkimming)
		for _, way := range ways {
			got, n := scanWith(ps, text, way)
			skimmed += n
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("seed %d, way %d\n got %q\nwant %q", seed, way, got[i], want[i])
				}
			}
		}
	}
	if tried := seeds * lines * len(ways); skimmed < tried/4 {
		t.Errorf("only %d of %d lines were skimmed", skimmed, tried)
	}
}

// randomPass gives a pass for some keys of a text, or that of a stream that its start opens.
func randomPass(r *rand.Rand, job codec.Job, text []byte) *pass {
	src := &source{catalog: newCatalog(job, asLines, nil), text: text, line: 1}
	if s, _, err := open(job, text[:len(text)/8], 0); err == nil && r.IntN(3) == 0 {
		src.growing = true
		return &pass{source: src, targets: s.targets, width: max(len(s.columns), 1), stream: s}
	}
	var plans []plan
	for _, name := range []string{"a", "b", "req.a", "c", "_prefix"} {
		p := plan{keyInfo: keyInfo{key: key{name: name}}}
		p.Class = classOf(pick(r, kindInt, kindBool, kindString, kindList))
		p.absent = r.IntN(4) == 0
		plans = append(plans, p)
	}
	return newPass(src, plans)
}
