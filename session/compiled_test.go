package session_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// An author writes random pure functions of (n int, x float64, s string).
type author struct {
	*rand.Rand
	loops, labels int
	callees       int
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

// expr fills in a template, in which each capital after # asks for an expression of a type.
func (a *author) expr(kind byte, depth int) string {
	templates := map[byte][][]string{
		'I': {{"n", "m", "len(s)", "(n*0 + 3)", "(m - 1)"}, {
			"(#I + #I)", "(#I - #I)", "(#I * #I)", "(#I / (#I | 1))", "(#I % 7)", "(#I % 8)", "(#I / 4)", "(#I / -2)", "(#I / 1)", "(#I & #I)", "(#I ^ #I)", "(#I &^ #I)", "(-#I)", "(^#I)",
			"(#I << (#I & 127))", "(#I >> 3)", "int(int8(#I))", "int(uint32(#I) * 2654435761 >> 7)", "int(uint64(#I) / 3 >> 1)", "int(uint8(#I) - 200)",
			"min(#I, #I, 40)", "max(#I, #I)", "strings.Index(#S, \"a\")", "int((#S + \"z\")[0])", "len(#S)",
		}},
		'F': {{"x", "y", "(x * 0.5)"}, {
			"(#F + #F)", "(#F - #F)", "(#F * #F)", "(#F / #F)", "(-#F)", "float64(#I)", "float64(uint64(#I))", "math.Sqrt(#F)", "math.Pow(#F, 2)", "math.Abs(#F)",
			"min(#F, #F)", "max(#F, 0)",
		}},
		'B': {{"ok", "(n > m)", "(s == t)"}, {
			"(#I < #I)", "(#F >= #F)", "(#F != #F)", "(#S < #S)", "(#B && #B)", "(#B || #B)", "(!#B)", "(#B == #B)", "(uint64(#I) > uint64(#I))",
			"(m != 0 && n/m > 1)", "math.IsNaN(#F)", "strings.Contains(#S, #S)", "(len(s) > 1 && s[1] == 'b')",
		}},
		'S': {{"s", "t", "(s + \"é\")"}, {
			"(#S + \"ab\")[1:]", "(#S + \"..\")[:2]", "strings.ToUpper(#S)", "strconv.Itoa(#I)", "string(rune(#I))", "min(#S, #S)", "strings.TrimLeft(#S, \"a\")",
		}},
	}[kind]
	template := a.pick(templates[min(depth, a.IntN(4), 1)]...)
	if kind == 'S' && depth > 0 && a.callees > 0 && a.IntN(6) == 0 {
		template = fmt.Sprintf("(f%d(#I, #F, #S) + \"...\")[:3]", a.IntN(a.callees))
	}
	return a.fill(template, depth-1, 0)
}

func (a *author) fill(template string, exprDepth, stmtDepth int) string {
	parts := strings.Split(template, "#")
	for i, part := range parts[1:] {
		if part[0] == 'L' {
			parts[i+1] = a.stmts(stmtDepth) + part[1:]
		} else {
			parts[i+1] = a.expr(part[0], exprDepth) + part[1:]
		}
	}
	return strings.Join(parts, "")
}

func (a *author) stmts(depth int) (text string) {
	for range 1 + a.IntN(3) {
		text += a.stmt(depth) + "\n"
	}
	return text
}

func (a *author) stmt(depth int) string {
	simple := []string{"m = #I", "n += #I", "m++", "y = #F", "x *= #F", "ok = #B", "t = #S", "n, m = m, #I", "x, y = y, x", "{ var z int; z -= #I; m = z }"}
	if a.loops > 0 {
		simple = append(simple, "if #B { break }", "if #B { continue }")
	}
	if depth <= 0 || a.IntN(3) == 0 {
		return a.fill(a.pick(simple...), 3, 0)
	}
	if a.IntN(2) == 0 {
		return a.fill(a.pick(
			"if #B {\n#L}", "if k := #I; k > 2 {\nm = k\n#L} else if #B {\n#L} else {\n#L}", "if #B { return #S }",
			"switch #I % 3 {\ncase 0, -1:\n#Ldefault:\n#Lcase 1:\nif #B { break }\n#L}", "switch {\ncase #B:\n#Lcase #B, #B:\n#L}",
		), 2, depth-1)
	}
	a.loops, a.labels = a.loops+1, a.labels+1
	defer func() { a.loops-- }()
	return a.fill(strings.ReplaceAll(a.pick(
		"for i := 0; i < n&3; i++ {\nm += i\n#L}", "for i := range #I % 4 {\nm ^= i; i++\n#L}", "for i, r := range s {\nm += i * int(r)\n#L}",
		"@: for range 3 { for j := range 2 { if #B { continue @ }; if #B { break @ }; m += j }\n#L}",
	), "@", fmt.Sprint("outer", a.labels)), 2, depth-1)
}

func (a *author) function() string {
	name := fmt.Sprint("f", a.callees)
	text := fmt.Sprintf("func %s(n int, x float64, s string) string {\nm, y, t, ok := 5, 1.5, \"b\", false\n%s%s}\n", name, a.stmts(2), summary)
	a.callees++
	return text
}

const summary = `if ok { m = -m }
if y < x { m++ } else if math.IsNaN(y) || math.Signbit(x) { m += 2 }
return strconv.Itoa(n) + " " + strconv.Itoa(m) + " " + strconv.Itoa(int(min(math.Abs(math.Atan(x)+math.Atan(y)), 9)*1e12)*btoi(x+y == x+y)) + t`

// withTwins adds, for each function named f and a number, one named slow and that number, which cannot be compiled.
func withTwins(functions string) string {
	twins := regexp.MustCompile(`\bf(\d+)\(`).ReplaceAllString(functions, "slow$1(")
	twins = regexp.MustCompile(`(?m)^func slow.*? \{`).ReplaceAllString(twins, "$0 _ = func() {};")
	return functions + twins
}

const bothWays = `func btoi(b bool) int { if b { return 1 }; return 0 }
rows := EmptyTable(60).Select("n = ifelse(i == 7, nil, ifelse(i %% 9 == 0, i * 7919000000000000, i - 20))", "x = ifelse(i %% 13 == 0, -float(0), (i - 30) / 7)", "s = substr('abéab', 0, i %% 6)")
%s
both := rows.Update("a = f2(n, x, s)", "b = slow2(n, x, s)")
fmt.Println(both.Where("a != b || (a == nil) != (b == nil)").Size(), f2(3, 0.5, "ab") == slow2(3, 0.5, "ab"), both.Trace().LastBy().Get(0, "Operation"))
`

func TestCompiledFunctionsAgreeWithTheInterpreter(t *testing.T) {
	for seed := range uint64(25) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 1))}
		functions := a.function() + a.function() + a.function()
		newConsole(t).expect(fmt.Sprintf(bothWays, withTwins(functions)), "0 true Update (f2: compiled, slow2: yaegi)")
	}
}

const capturedData = `type level int8
type inner struct{ name string; weights [3]float64 }
type rule struct { *inner; on bool; least level; most uint16; next *rule; tags []string }
type prices map[string]float64
rules := []rule{{&inner{"a", [3]float64{1, 2, 3}}, true, -3, 65535, nil, []string{"x", "y"}}, {most: 2}}
rules[1].next = &rules[0]
byKey := map[int]rule{1: rules[0]}
byPair := map[[2]int]int16{{1, 2}: -7}
pair := [2]int{1, 2}
cost := prices{"a": 1.5, "ab": 2.5}
names := map[rune]string{'b': "bee"}
flags := map[level]bool{-1: true}
nested := map[string]map[int]int{"a": {2: 20}}
var none map[int]float64
grid := [][]int{{1, 2, 3}, nil, {4}}
func total[T int | float64](xs []T) (sum T) { for _, x := range xs { sum += x }; return }
func divide(a, b int) (q, r int) { q, r = a/b, a%b; return r, q }
func last(r *rule) rule { for r.next != nil { r = r.next }; return *r }
func outcome(f func(int) float64, n int) (text string) {
	defer func() { if cause := recover(); cause != nil { _, isRuntime := cause.(runtime.Error); text = fmt.Sprintln(cause, isRuntime) } }()
	return fmt.Sprint(f(n))
}
`

func TestCompiledFunctionsReadDataAndPanicAsTheInterpreterDoes(t *testing.T) {
	c := newConsole(t)
	c.expect(capturedData, "")
	for _, body := range []string{
		`return rules[n].weights[n+1] + float64(rules[n].least) + float64(rules[n].most)`,
		`r := rules[n]; if r.on && r.inner != nil { return float64(len(r.name + r.tags[1])) }; return float64(r.next.most)`,
		`return float64(last(rules[n].next).least)`,
		`r, ok := byKey[n]; if !ok { return float64(r.most) - 1 }; return r.weights[2]`,
		`return float64(byPair[pair]) + float64(pair[n])`,
		`return cost["ab"[:n]] + none[n] + float64(len(cost)+len(none))`,
		`if v, ok := cost["ab"[n:]]; ok || flags[level(n)] { return v + 9 }; return float64(len(names['a'+rune(n)]))`,
		`return float64(nested["a"][n] + nested["b"][n])`,
		`sum := 0.0; for k, v := range cost { if len(k) == n { continue }; sum += v }; return sum`,
		`sum := 0.0; for i, w := range rules[0].weights { sum += float64(i*n) * w }; return sum`,
		`if grid[n] == nil { return -1 }; return float64(total(grid[n][1:]) + total(grid[0][:1][:n]))`,
		`var xs []int; var r rule; xs, r = grid[0][n:], rules[1]; return float64(len(xs)) + float64(r.most)`,
		`a, b := divide(7, n); return float64(a*10 + b)`,
		`return float64(int8(1)<<n) + float64(uint8(200)>>uint(n))`,
		`before, after, found := strings.Cut(strings.Repeat("a,b", n), ","); if !found { panic("no comma") }; return float64(len(before) - len(after))`,
		`whole, part := math.Modf(float64(n) / 2); return whole*10 + part + float64(len(strings.Replace("aaa", "a", "bb", n)))`,
	} {
		c.expect(withTwins("func f1(n int) float64 { "+body+" }\n")+`for n := -1; n < 5; n++ {
	if a, b := outcome(f1, n), outcome(slow1, n); a != b { fmt.Println(n, a, b) }
}
fmt.Println(strings.HasPrefix(EmptyTable(0).Update("x = f1(i)").Trace().LastBy().Get(0, "Operation").(string), "Update (f1: compiled"))`, "true")
	}
}

func TestRepeatedArgumentsOfACompiledFunction(t *testing.T) {
	c := newConsole(t)
	c.expect(withTwins(`scale := 2
func f1(n int) int { return scale * n }
func f2(n int) float64 { return float64(n) / float64(scale) }
func f3(n int) bool { return n%scale == 0 }
func f4(n int) string { return strconv.Itoa(n + scale) }
`)+`rows := EmptyTable(3000).Select("n = ifelse(i % 11 == 0, nil, ifelse(i < 1000, i % 7 - 3, i * i % 2003))")
for scale = 2; scale < 4; scale++ {
	fmt.Println(rows.Where("f1(n) == slow1(n) && f2(n) == slow2(n) && f3(n) == slow3(n) && f4(n) == slow4(n)", "n != nil").Size())
}`, "2727\n2727")
	c.expect(`func inverse(n int) int { return 10 / n }
fmt.Println(strings.HasPrefix(Try(func() { EmptyTable(200).Select("x = inverse(ifelse(i < 150, 1, 0))") }).Error(), "Select: row 150: "))`, "true")
	c.expect(`keys := map[int]bool{1: true, 2: true, 3: true}
func anyKey(n int) int { for k := range keys { return k }; return n }
fmt.Println(EmptyTable(1000).Select("k = anyKey(i % 1)").SelectDistinct().Size())`, "3")
}

func TestACompiledFunctionFailsAsTheInterpreterDoes(t *testing.T) {
	newConsole(t).expect(`func f(n int) int { return 10 / (n - 3) }
func down(n int) int { if n == 0 { return 0 }; return 1 + down(n-1) }
fmt.Println(Try(func() { EmptyTable(5).Select("x = f(i)") }))
t := EmptyTable(3).Select("x = down(i * 3000)")
func down(n int) int { return -1 }
fmt.Println(t.Get(2, "x"), t.Trace().LastBy().Get(0, "Operation"))`, "Select: row 3: in:1: panic: runtime error: integer divide by zero\n    x = f(i)\n6000 Select (down: compiled)")
}

func TestCompiledCallsHaveTheInterpretersDepthLimitAndStack(t *testing.T) {
	c := newConsole(t)
	c.expect(withTwins("func f1(n int) int { if n == 0 { return 0 }; return 1 + f1(n-1) }\n"), "")
	for _, name := range []string{"f1", "slow1"} {
		c.expect("fmt.Println("+name+"(19998))", "19998")
		c.expect("fmt.Println(Try(func() { "+name+"(19998) }))", "stack overflow: more than 20000 nested calls")
	}
	err := c.Eval(t.Context(), "in", 1, "func inner(n int) int {\n\treturn 1 / n\n}\nfunc outer(n int) int {\n\treturn max(1, inner(inner(n) - 1))\n}\nouter(1)")
	want := regexp.MustCompile(`(?s)^in:2: panic: runtime error: integer divide by zero.*inner \(in:2\).*outer \(in:5\).*top level \(in:7\)`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

func TestCompiledCodeCanBeInterrupted(t *testing.T) {
	c := newConsole(t)
	c.expect(`func spin(n int) int { for { n++ } }
func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }`, "")
	for _, endless := range []string{"spin(0)", "fib(200)", `EmptyTable(1).Update("x = fib(200 + i)").Size()`} {
		ctx, cancel := context.WithCancel(t.Context())
		c.onWrite = func(string) { go cancel() }
		err := c.Eval(ctx, "in", 1, "func() int { print(); return "+endless+" }()")
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", endless, err)
		}
	}
}

func TestCompiledCodeFollowsRedefinitions(t *testing.T) {
	newConsole(t).expect(`scale := 2
func base() int { return scale }
func top(n int) int { return n * base() }
func viaYaegi(n int) int { _ = func() {}; return top(n) }
v := EmptyTable(2).View("x = top(i)", "y = viaYaegi(i)")
fmt.Println(top(1))
func base() int { defer func() {}(); return 10 * scale }
fmt.Println(top(1), v.Get(1, "x"), v.Get(1, "y"))
func base() int { return 100 * scale }
scale := 3
fmt.Println(top(1), v.Get(1, "x"), v.Get(1, "y"), top(1))`, "2\n20 2 2\n300 3 3 300")
}

func TestACompiledClosureReadsItsOwnVariablesAsTheyAreNow(t *testing.T) {
	newConsole(t).expect(`func scaler(by int) (func(int) int, func()) {
	offsets := []int{1}
	return func(n int) int { return n*by + offsets[0] }, func() { by++; offsets = []int{5} }
}
double, grow := scaler(2)
triple, _ := scaler(3)
v := EmptyTable(11).View("x = double(i)")
fmt.Println(double(10), triple(10), v.Get(10, "x")); grow(); fmt.Println(double(10), triple(10), v.Get(10, "x"))
var each []func() int
for i := 0; i < 3; i++ { each = append(each, func() int { return i }) }
fmt.Println(each[0](), each[2](), v.Trace().LastBy().Get(0, "Operation"))`, "21 31 21\n35 31 35\n0 2 View (double: compiled [takes turns: uses by])")
}

// Under the race detector, this also shows that reads are ordered with the writes.
func TestCompiledReadsTakeTurnsWithWriters(t *testing.T) {
	newConsole(t).expect(`rates := map[int]float64{0: 0, 1: 0}
func rate(k int) float64 { return rates[k] }
func bump(row int) int { if row%500 == 0 { rates[0]++; rates[1]++; rates[row+2] = 1 }; return row }
source := TimeTable("1ms").Update("n = i")
writer := source.Update("x = bump(n)")
torn := source.Where("rate(n - n) != rate(n - n + 1)")
indexed := source.Where("rates[n % 2] < 0")
Advance("9s")
fmt.Println(writer.Size(), torn.Size(), indexed.Size(), rates[0])
count := 0
func add() int { count++; return 0 }
func read() int { return count }
fmt.Println(EmptyTable(3).Select("x = add() + read()").Agg("s = sum(x)").Get(0, "s"))`, "9000 0 0 18\n6")
}

func TestTraceSaysWhyAFunctionTakesTurns(t *testing.T) {
	c := newConsole(t)
	c.expect(`rates := map[int]float64{}
func rate(k int) float64 { return rates[k] }
func twice(k int) float64 { return 2 * rate(k) }
func shout(k int) int { fmt.Print(); return k }
func first(xs []int) int { return xs[0] }
func spawn(k int) int { go func() {}(); return k }
func free(k int) int { return len(fmt.Sprint(k)) }
func roomy(k int) int { var counts [10000]int; return counts[k] }
record := func(k int) int { rates[k] = 1; return k }`, "")
	for call, want := range map[string]string{
		"rate(i)":         "rate: compiled [takes turns: uses rates]",
		"twice(i)":        "twice: compiled [takes turns: uses rates]",
		"shout(i)":        "shout: yaegi [takes turns: calls fmt.Print]",
		"first([]int{i})": "first: compiled [takes turns: takes []int]",
		"spawn(i)":        "spawn: yaegi [takes turns: starts a goroutine]",
		"free(i)":         "free: yaegi",
		"roomy(i)":        "roomy: yaegi",
		"record(i)":       "record: yaegi [takes turns: uses rates]",
	} {
		c.expect(fmt.Sprintf(`fmt.Println(EmptyTable(2).Update("x = %s").Trace().LastBy().Get(0, "Operation"))`, call), "Update ("+want+")")
	}
}

func TestAFormulaIndexesMapsAndSlices(t *testing.T) {
	newConsole(t).expect(`type counts map[string]int
byName := counts{"0": 7, "": 9}
byInt := map[int]float64{0: 0.5, 3: 1.5}
words := []string{"a", "b"}
rows := EmptyTable(3).Update("k = ifelse(i == 1, nil, i)")
rows.Select("a = byName[string(k)]", "b = byInt[k]", "c = words[k % 2]")
fmt.Println(Try(func() { rows.Select("c = words[k]") }))`, "a,b,c\n7,0.5,a\n,,\n0,0,a\nSelect: row 2: index 2 is out of range for length 2\n    c = words[k]")
}
