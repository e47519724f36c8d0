package session_test

import "testing"

func TestFormulasSeeLocals(t *testing.T) {
	c := newConsole(t)
	c.expect(`k := 100; func make1(k int) *Table { const c = 1; return EmptyTable(1).Update("X = k + c") }; make1(5)`, "X\n6")
	c.expect(`for k := range 2 { f := "X = k"; fmt.Print(EmptyTable(1).Select(f).Get(0, "X")) }`, "01")
	c.expect(`func() *Table { t := EmptyTable(1).Update("X = k"); k := 1; _ = k; return t }()`, "X\n100")
	c.expect(`EmptyTable(1).Update("X = strings.ToUpper('a')", "Y = math.Sqrt(k)")`, "X,Y\nA,10")
}

func TestFormulaKeepsItsFunction(t *testing.T) {
	c := newConsole(t)
	c.expect(`func inner() int { return 1 }; func outer() int { return inner() }; v := EmptyTable(1).View("X = outer()")`, "")
	c.expect(`func inner() int { return 2 }; outer(); v`, "2\nX\n1")
}

func TestScriptCodeTakesTurns(t *testing.T) {
	c := newConsole(t)
	c.expect(`
		seen := map[int]int{}
		record := func(x int) bool { seen[x%7]++; return true }
		EmptyTable(140000).Where("record(i)").Size()
		seen[0]`, "140000\n20000")
}

func TestPureFunctionsNeedNoTurn(t *testing.T) {
	c := newConsole(t)
	// The console's loop yields its turn, but a formula's does not: the view can be read only without one.
	c.expect(`
		func double(x int) int { return 2 * x }
		pure := func(x int) int { return double(x) + int(math.Abs(-1)) }
		v := EmptyTable(2).View("X = pure(i)")
		var start, done atomic.Bool
		go func() { for !start.Load() {}; fmt.Println(v.Get(1, "X")); done.Store(true) }()
		hold := func() bool { start.Store(true); for !done.Load() {}; return true }
		EmptyTable(1).Where("hold()").Size()`, "3\n1")
}

func TestTablesPrintOnAConcurrentWorker(t *testing.T) {
	c := newConsole(t)
	c.expect(`v := EmptyTable(1).View("T = strings.TrimRight(GoroutineName(), '1234')"); v; v.Get(0, "T")`, "T\nconcurrent-\nserial-")
}

func TestPools(t *testing.T) {
	c := newConsole(t)
	c.expect(`p := NewPool("mine", 1); task := p.Execute(func() error { return errors.New(GoroutineName()) }); task.Wait()`, "error in:1: mine-1")
	c.expect(`p.WaitAll(p.Execute(func() error { panic("boom") }))`, "error in:1: panic: boom")
	c.expect(`s := make([]int, 4); ParallelFor(p, 0, 4, func(i int) error { s[i] = -i; return nil }); ParallelSort(p, s); s`, "[-3 -2 -1 0]")
	c.expect(`ParallelSort(p, s, func(a, b int) bool { return a > b }); s`, "[0 -1 -2 -3]")
	c.expect(`ParallelSort(p, s, 3)`, "error in:1: ParallelSort: the slice must be followed by one func(int, int) bool")
	c.expect(`p.Execute(func() error { p.Close(); return nil }).Wait(); p.Execute(nil).Wait()`, "error in:1: mine: pool is closed")
}

func TestTaskOfAFormulaMayCallTheEngine(t *testing.T) {
	for call, want := range map[string]string{
		`n = other.Head(1).Update("Y = 1").Size() + 1`: "<nil>",
		`other.Get(0, "A")`:                            "cannot be read during a cycle",
		`Tick()`:                                       "cannot wait for a cycle inside a formula",
	} {
		for _, start := range []string{
			`p.Execute(work).Wait()`,
			`p.Execute(func() error { return p.Execute(work).Wait() }).Wait()`,
			`ParallelFor(p, 0, 1, func(int) error { return work() })`,
		} {
			c := newConsole(t)
			c.expect(`p := NewPool("p", 1); in := NewInput("A int"); other := NewInput("A int").Table(); n := 0
				work := func() error { `+call+`; return nil }
				f := func(int) string { return fmt.Sprint(`+start+`) }
				t := in.Table().Update("X = f(A)"); in.Add(1); Tick()`, "")
			c.expect(`s := t.Get(0, "X").(string); if !strings.Contains(s, "`+want+`") { print(s) }`, "")
		}
	}
}

func TestTaskOutlivesItsListener(t *testing.T) {
	c := newConsole(t)
	c.expect(`in := NewInput("A int"); var task *Task; later := make(chan bool)
		in.Table().OnUpdate(func(*Change) { task = IOPool().Execute(func() error { <-later; return Tick() }) })
		in.Add(1); Tick(); close(later); task.Wait()`, "")
}

func TestScriptMethodsTakeTurns(t *testing.T) {
	c := newConsole(t)
	c.expect(`
		type Tally map[int]int
		func (t Tally) note(x int) bool { t[x%5]++; return true }
		seen := Tally{}
		EmptyTable(50000).Where("seen.note(i)").Size()
		seen[0]`, "50000\n10000")
	// The engine cannot see that fmt calls String.
	c.expect(`
		type N struct{ x int }
		func (n N) String() string { seen[n.x%5]++; return "n" }
		number := func(x int) N { return N{x} }
		same := func(x int) int { return x }
		EmptyTable(25000).Update("S = fmt.Sprint(number(i))").Size()
		EmptyTable(25000).Update("N = number(i)").Update("S = fmt.Sprint(N, same(i))").Size()
		seen[0]`, "25000\n25000\n20000")
}

func TestFormulasSeeFields(t *testing.T) {
	c := newConsole(t)
	c.expect(`
		type rule struct { n int; f, G, none func(int) int }
		type outer struct{ *rule }
		s := rule{n: 7, f: func(x int) int { return x + 1 }, G: func(x int) int { return x + 2 }}
		p, o, empty, bare := &s, outer{&s}, outer{}, struct{ f func(int) int }{s.f}
		boxed := func(int) any { return s }`, "")
	for formula, want := range map[string]string{
		"s.n": "7", "s.f(i)": "1", "s.G(i)": "2", "p.f(i)": "1", "o.f(i)": "1", "bare.f(i)": "1",
		"boxed(i).n": "7", "boxed(i).f(i)": "1", "boxed(i).G(i)": "2",
		"s.none(i)": "<nil>", "boxed(i).none(i)": "<nil>", "empty.f(i)": "<nil>",
	} {
		c.expect(`fmt.Print(EmptyTable(1).Update("X = `+formula+`").Get(0, "X"))`, want)
	}
	c.expect(`r := strings.NewReader("a"); strings.Contains(Try(func() { EmptyTable(1).Update("X = r.s") }).Error(), "no field s")`, "true")
}

func TestFuncFieldsTakeTurns(t *testing.T) {
	newConsole(t).expect(`
		seen := map[int]int{}
		s := struct{ note func(int) bool }{func(x int) bool { seen[x%5]++; return true }}
		EmptyTable(50000).Where("s.note(i)").Size()
		seen[0]`, "50000\n10000")
}
