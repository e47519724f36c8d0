//go:build unix

package endtoend

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/remote"
)

var (
	soakFor  = flag.Duration("soak", 0, "how long TestSoak runs")
	soakRate = flag.Int("soak.rate", 50_000, "lines a second")
)

const (
	soakRoutes = 50
	soakKept   = 200_000
	soakFirst  = 300_000 // lines before weir starts
	soakAlert  = 10_000  // lines for each alert

	soakScript = `
routes := EmptyTable(50).Update("route = float(i)", "team = 't' + string(i % 5)")
every := Follow("app.log", Blink(), Types("seq int"))
totals := every.LookupJoin(routes, "route").By("team").Agg("N = count()", "Sum = sum(seq)").Agg("N = sum(N)", "Sum = sum(Sum)")
latest := Follow("app.log", KeepLast(200000), Types("seq int"))
stepped := latest.LookupJoin(routes, "route").By("route").Window("Step = delta(seq)", "Smooth = rollingAvg(ms, 20)")
board := stepped.By("team", "route").Agg("N = count()", "Steps = countIf(Step == 50)", "Last = max(seq)", "P95 = quantile(Smooth, 0.95)").Sort("-P95")
recent := Follow("app.log", Types("seq int")).Recent("time", "3s")
slow := recent.By("route").Agg("N = count()", "P95 = round(quantile(ms, 0.95))", "From = min(seq)", "To = max(seq)").Sort("-P95")
gaps := slow.Where("N != (To - From) / 50 + 1")
func isWhole() bool { return gaps.Size() == 0 }
func appendAll(log *Table) (*Table, *Table, *Table) {
	seconds := log.By("route").Every("time", "1s").Closed("5s").Agg("N = count()", "Sum = sum(seq)", "Ids = approxDistinct(id)")
	seconds.AppendTo("seconds.csv")
	bursts := log.Update("burst = int(seq / 100)").By("burst").Sessions("time", "1s").Closed("5s").Agg("N = count()", "Sum = sum(seq)")
	bursts.AppendTo("bursts.csv")
	fresh := log.Where("seq % 10000 == 0").Select("seq", "At = now()").Where("now() - At < '5s'")
	fresh.Lasting("1s").Changes().AppendTo(os.Getenv("HOOK"))
	return seconds.Agg("N = sum(N)"), bursts.Agg("N = sum(N)"), fresh.Agg("N = count()")
}
inSeconds, inBursts, alerting := appendAll(Follow("app.log", Types("seq int")))` + soakReport

	// The keeper is a process of its own, since the rows that it keeps in memory would hide a small
	// leak in the server. Its padding makes the first lines enough to move rows to disk,
	// and is in several columns so that memory falls in small steps.
	keeperScript = `
routes := EmptyTable(1)
kept := Follow("app.log", Types("seq int")).
	Update("a = ifelse(seq < 300000, id + '" + strings.Repeat("x", 40) + "', '')", "b = upper(a)", "c = lower(b)", "d = upper(c)", "e = lower(d)")
func isWhole() bool { return kept.Snapshot().Where("seq != i || id != 'request-' + string(i)").Size() == 0 }` + soakReport

	soakReport = `
func report() {
	if !isWhole() { fmt.Println("a table failed to keep a row") }
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	fmt.Println("report", m.HeapAlloc>>20, runtime.NumGoroutine(), LiveTables().Size())
}
fmt.Println("started")`
)

// TestSoak follows a rotating log through joins, windows and aggregates, with a
// Watch, a subscriber, and consoles that are interrupted at random. The server
// appends closed windows and alerts under --state, and the keeper has rows on disk.
func TestSoak(t *testing.T) {
	if *soakFor == 0 {
		t.Skip("it runs only with -soak, as in -soak 15m -timeout 20m")
	}
	build(t)
	t.Setenv("WEIR_TOKEN", "soak")
	log := &rotatingLog{t: t, path: filepath.Join(t.TempDir(), "app.log")}
	log.write(soakFirst)
	dir := filepath.Dir(log.path)
	alerts := &alertLog{t: t, changes: map[int][]string{}}
	hook := httptest.NewServer(alerts)
	defer hook.Close()
	t.Setenv("HOOK", hook.URL)

	keeper := soakConsole(t, dir, "--max-memory", "256MiB", "-i", "-e", keeperScript)
	awaitScript(keeper)
	server := soakConsole(t, dir, "--state", "state", "--serve", "127.0.0.1:0", "-e", soakScript)
	url := regexp.MustCompile(`grpc://[\d.:]+`).FindString(awaitScript(server))
	watcher := soakConsole(t, "", "--connect", url)
	watcher.await(prompt)
	watcher.press("board.Watch()\r")
	watcher.await("q returns")
	go func() { _, _ = io.Copy(io.Discard, watcher.pty) }()
	e := tables.New(tables.Config{Notice: func(message string) { t.Error("the subscriber:", message) }})
	defer e.Close()
	board := remote.Connect(e, url).Table("board")
	must(t, board.Err())

	ctx, stop := context.WithTimeout(t.Context(), *soakFor)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() { log.grow(ctx, *soakRate) })
	subjects := []*subject{
		{name: "the server", console: server, statements: serverStatements},
		{name: "the keeper", console: keeper, statements: keeperStatements},
	}
	pester(ctx, t, subjects)
	writer.Wait()

	n := log.lines
	stopped := time.Now()
	for taken, before := "", "-"; taken != before; {
		taken, before = server.enter(`Tick(); fmt.Println(totals.Get(0, "N"))`), taken
	}
	t.Logf("it caught up %s after the last line", time.Since(stopped).Round(100*time.Millisecond))
	server.expectOnceDone(`fmt.Println(totals.Get(0, "N"), totals.Get(0, "Sum"), board.Rejects().Size())`, fmt.Sprintln(n, n*(n-1)/2, 0))
	kept := min(n, soakKept)
	sums, want := board.Agg("S = string(sum(N)) + ' ' + string(sum(Steps)) + ' ' + string(max(Last))"), fmt.Sprint(kept, kept-soakRoutes, n-1)
	for sums.Get(0, "S") != want {
		if err := sums.AwaitUpdate("10s"); err != nil && sums.Get(0, "S") != want {
			t.Fatalf("the subscriber has %v, want %s: %v", sums.Get(0, "S"), want, err)
		}
	}
	t.Logf("%d lines in %d files", n, log.files)
	for _, s := range subjects {
		for k, what := range []string{"MiB of heap", "goroutines", "live tables"} {
			expectLevel(t, what+" in "+s.name, s.samples[k])
		}
	}
	board.Close()

	keeper.expectOnceDone(fmt.Sprintf(`kept.Await(%d, "1m"); fmt.Println(kept.Size(), isWhole())`, n), fmt.Sprintln(n, true))
	if shown := keeper.enter(":vars"); !strings.Contains(shown, "on disk") {
		t.Errorf("the keeper has no rows on disk:\n%s", shown)
	}
	keeper.quit("\x04")

	// The clock closes the last windows, and ends the last alerts.
	for name, total := range map[string]int{"inSeconds": n, "inBursts": n, "alerting": 0} {
		server.expectOnceDone(fmt.Sprintf(`%s.Where("N == %d").Await(1, "1m")`, name, total), "")
	}
	if shown := server.enter(":vars"); strings.Contains(shown, "on disk") {
		t.Errorf("the server has kept rows that nothing needs:\n%s", shown)
	}
	server.quit("\x04")
	for _, name := range []string{"seconds.csv", "bursts.csv"} {
		written := e.Read(filepath.Join(dir, name)).Agg("S = string(sum(N)) + ' ' + string(sum(Sum))")
		if got, want := written.Get(0, "S"), fmt.Sprint(n, n*(n-1)/2); got != want {
			t.Errorf("%s adds up to %v, want %s: %v", name, got, want, written.Err())
		}
	}
	alerts.expectPaired((n + soakAlert - 1) / soakAlert)
}

// expectOnceDone is expect for a statement that may be slow enough to show its progress, and erase it.
func (c *console) expectOnceDone(keys, want string) {
	c.t.Helper()
	got := progressLines.ReplaceAllString(c.enter(keys), "")
	if got != want {
		c.t.Fatalf("%q printed %q, want %q", keys, got, want)
	}
}

var progressLines = regexp.MustCompile(`(\r\x1b\[K[^\r\n]*)+\r\x1b\[K`)

// An alertLog is a webhook that notes the changes of each alert.
type alertLog struct {
	t       *testing.T
	mu      sync.Mutex
	changes map[int][]string // by seq
}

func (a *alertLog) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	var alert struct {
		Seq    int
		Change string
	}
	if err := json.NewDecoder(r.Body).Decode(&alert); err != nil {
		a.t.Error("the webhook:", err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.changes[alert.Seq] = append(a.changes[alert.Seq], alert.Change)
}

// expectPaired allows for a few alerts that came and went within one long cycle.
func (a *alertLog) expectPaired(raised int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.t.Logf("%d alerts, of %d", len(a.changes), raised)
	if len(a.changes) < raised*9/10 {
		a.t.Error("too few alerts came")
	}
	for seq, changes := range a.changes {
		if seq%soakAlert != 0 || !slices.Equal(changes, []string{"added", "removed"}) {
			a.t.Errorf("the alert for line %d was %v", seq, changes)
		}
	}
}

// soakConsole is on a terminal, with no time limit.
func soakConsole(t *testing.T, dir string, args ...string) *console {
	c := &console{Cmd: exec.CommandContext(t.Context(), "weir", args...), t: t}
	c.Dir, c.Env = dir, append(os.Environ(), noExitDelay, "XDG_STATE_HOME="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir(), "TERM=xterm", "NO_COLOR=1")
	var err error
	c.pty, err = pty.StartWithSize(c.Cmd, &pty.Winsize{Rows: 40, Cols: 120})
	must(t, err)
	t.Cleanup(func() { _, _ = c.Wait(), c.pty.Close() })
	return c
}

// awaitScript gives what was printed before the first prompt.
func awaitScript(c *console) string {
	shown := c.await(prompt)
	if !strings.Contains(shown, "started") {
		c.t.Fatalf("the script printed %q", shown)
	}
	return shown
}

// The last statement of each list runs until it is interrupted.
var (
	keeperStatements = []string{
		`x := kept.By("route").Agg("N = count()", "Last = last(id)")`,
		`x := kept.Where("seq % 1000 == 0").Sort("-ms").Head(10)`,
		`x := kept.Every("time", "10s", "5s").Agg("P = approxQuantile(ms, 0.95)")`,
		`kept.Await(2_000_000_000, "1m")`,
	}
	serverStatements = []string{
		`x := latest.Where("ms > 90").Sort("-ms").Head(10)`,
		`x := stepped.By("team").Agg("M = median(ms)", "D = countDistinct(seq)")`,
		`x := latest.Tail(20000).Update("At = now()").Where("now() - At < '200ms'").By("route").Agg("P = approxQuantile(ms, 0.95)")`,
		`x := latest.Update("At = now()").LastBy("route").Where("now() - At > '50ms'").Agg("D = approxDistinct(seq)")`,
		`x := latest.Tail(5000).AsOfJoin(latest.Where("ms < 5"), "route, seq", "Quick = ms")`,
		`x := latest.PartitionBy("route").Transform(func(p *Table) *Table { return p.Tail(3) }).Merge()`,
		`x := EmptyTable(3_000_000).Update("r = random()").Sort("r").Head(1).Snapshot()`,
		`for range 5 { latest.LastBy("route").Join(routes, "route").Size() }`,
		`board.Await(1000, "1m")`,
	}
)

// A subject is a console whose script has a report function.
type subject struct {
	name       string
	console    *console
	statements []string
	samples    [3][]int // the figures that report printed
}

// pester makes and drops tables until ctx ends, mostly in the first subject.
func pester(ctx context.Context, t *testing.T, subjects []*subject) {
	random, interrupts, runs := rand.New(rand.NewPCG(1, 2)), 0, 0
	for ; ctx.Err() == nil; runs++ {
		s := subjects[0]
		if random.IntN(2) == 0 {
			s = subjects[random.IntN(len(subjects))]
		}
		c, statements := s.console, s.statements
		k := random.IntN(len(statements))
		// The loop keeps the statement running, so that Ctrl-C never meets the prompt.
		if k == len(statements)-1 || random.IntN(2) == 0 {
			c.press("fmt.Println(`be` + `gun`); " + statements[k] + "; for { time.Sleep(time.Second) }\r")
			c.await("begun")
			time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
			c.press("\x03")
			expectQuiet(c, c.await(prompt))
			interrupts++
		} else {
			expectQuiet(c, c.enter(statements[k]))
		}
		time.Sleep(time.Duration(random.IntN(500)) * time.Millisecond)
		if runs%5 == 4 {
			for _, s := range subjects {
				s.sample()
			}
		}
	}
	t.Logf("%d statements, of which %d were interrupted", runs, interrupts)
}

func (s *subject) sample() {
	shown := s.console.enter("x := routes; Tick(); report()")
	expectQuiet(s.console, shown)
	var figures [3]int
	_, err := fmt.Sscanf(shown[strings.LastIndex(shown, "report "):], "report %d %d %d", &figures[0], &figures[1], &figures[2])
	must(s.console.t, err)
	for k, figure := range figures {
		s.samples[k] = append(s.samples[k], figure)
	}
}

func expectQuiet(c *console, shown string) {
	if regexp.MustCompile(`console:\d+|failed|DATA RACE|panic`).MatchString(shown) {
		c.t.Fatalf("the console printed %q", shown)
	}
}

// expectLevel compares the median of the last quarter with that of the second.
func expectLevel(t *testing.T, what string, samples []int) {
	var medians [4]int
	for q := range medians {
		part := slices.Sorted(slices.Values(samples[q*len(samples)/4 : (q+1)*len(samples)/4]))
		if len(part) == 0 {
			t.Fatal("the soak was too short to judge")
		}
		medians[q] = part[len(part)/2]
	}
	t.Logf("%s: %v by quarter, and at most %d", what, medians, slices.Max(samples))
	if medians[3] > medians[1]*5/4+4 {
		t.Errorf("%s did not level off", what)
	}
}

// A rotatingLog is renamed and begun anew every so many lines.
type rotatingLog struct {
	t            *testing.T
	path         string
	file         *os.File
	lines, files int
}

func (l *rotatingLog) grow(ctx context.Context, rate int) {
	start, tick := time.Now(), time.NewTicker(10*time.Millisecond)
	defer tick.Stop()
	for ; ctx.Err() == nil; <-tick.C {
		l.write(soakFirst + int(time.Since(start).Seconds()*float64(rate)))
	}
}

// write adds lines until there have been so many.
func (l *rotatingLog) write(total int) {
	const linesInAFile = 500_000
	if l.lines >= l.files*linesInAFile {
		l.rotate()
	}
	w := bufio.NewWriter(l.file) // which cuts lines anywhere
	now := time.Now().UTC().Format(time.RFC3339Nano)
	for ; l.lines < total; l.lines++ {
		fmt.Fprintf(w, `{"seq":%d,"route":%d,"ms":%d,"time":%q,"id":"request-%[1]d"}`+"\n", l.lines, l.lines%soakRoutes, l.lines*7919%101, now)
	}
	if err := w.Flush(); err != nil {
		l.t.Error(err)
	}
}

func (l *rotatingLog) rotate() {
	var err error
	if l.files++; l.file != nil {
		err = os.Rename(l.path, l.path+".1")
		defer l.file.Close()
	}
	if err == nil {
		l.file, err = os.Create(l.path)
	}
	if err != nil {
		l.t.Error(err)
	}
}
