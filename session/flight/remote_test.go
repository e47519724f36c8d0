package flight_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/session"
	"github.com/weir/weir/session/flight"
	"github.com/weir/weir/tables"
)

const (
	copyToken    = "copy-secret-1"
	copyPatience = 30 * time.Second
)

// A copyPeer is a session, which may also serve.
type copyPeer struct {
	*session.Session
	t       *testing.T
	notices chan string
	server  *flight.Server
}

func copySession(t *testing.T, manual bool, script string, args ...any) *copyPeer {
	t.Setenv("WEIR_TOKEN", copyToken)
	p := &copyPeer{t: t, notices: make(chan string, 100)}
	p.Session = session.New(session.Config{Engine: tables.Config{
		ManualClock: manual, Cycle: time.Millisecond, ComputeWorkers: 2, Notice: func(m string) { p.notices <- m },
	}})
	t.Cleanup(p.stop)
	p.run(script, args...)
	return p
}

// copyServer serves a session on the manual clock, at url or else on a free port.
func copyServer(t *testing.T, url, token, script string) *copyPeer {
	p := copySession(t, true, "%s", script)
	address := strings.TrimPrefix(url, "grpc://")
	if address == "" {
		address = "127.0.0.1:0"
	}
	var err error
	if p.server, err = flight.Start(flight.Config{Endpoint: flight.Endpoint{Address: address}, Token: token, Session: p.Session}); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *copyPeer) stop() {
	if p.server != nil {
		p.server.Stop()
	}
	p.Close()
}

func (p *copyPeer) try(script string, args ...any) error {
	return p.Eval(p.t.Context(), "in", 1, fmt.Sprintf(script, args...))
}

func (p *copyPeer) run(script string, args ...any) {
	p.t.Helper()
	if err := p.try(script, args...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *copyPeer) table(name string) *tables.Table {
	p.t.Helper()
	all, err := p.Tables(p.t.Context())
	if err != nil || all[name] == nil {
		p.t.Fatalf("no table %s: %v", name, err)
	}
	return all[name]
}

func (p *copyPeer) expectNotice(want string) {
	p.t.Helper()
	select {
	case got := <-p.notices:
		if !strings.Contains(got, want) {
			p.t.Fatalf("the notice is %q, and lacks %q", got, want)
		}
	case <-time.After(copyPatience):
		p.t.Fatalf("no notice with %q", want)
	}
}

// copyCells spells every cell with its type. A list is spelled by its elements.
func copyCells(live *tables.Table) string {
	t := live.Snapshot()
	var text strings.Builder
	fmt.Fprintln(&text, t.Columns(), t.Err())
	for row := range t.Size() {
		for _, name := range t.Columns() {
			cell := t.Get(row, name)
			if list := reflect.ValueOf(cell); list.Kind() == reflect.Slice && list.Type() != reflect.TypeFor[[]byte]() {
				for i := range list.Len() {
					fmt.Fprintf(&text, "<%T %[1]v>", list.Index(i).Interface())
				}
				cell = "list"
			}
			fmt.Fprintf(&text, "%T %[1]v|", cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// copyAwait runs the client's cycles until copied has the rows of original.
func copyAwait(t *testing.T, copied, original *tables.Table) {
	t.Helper()
	want := copyCells(original)
	for deadline := time.Now().Add(copyPatience); copyCells(copied) != want; {
		// The wait is short because, on the real clock, the update may have come since the look.
		if _ = copied.AwaitUpdate("20ms"); copied.Err() != nil || time.Now().After(deadline) {
			t.Fatalf("%v\ngot\n%.2000s\nwant\n%.2000s", copied.Err(), copyCells(copied), want)
		}
	}
}

const copyShapes = `
in := NewInput("K int key", "G string", "F float", "B bool", "T time", "D duration")
log := NewInput("K int", "G string")
names := NewTable(Col("G", []string{"a", "b", "é"}), Col("Name", []string{"x", "y", "z"}))
func raw(k int) []byte { return []byte{byte(k * 9)} }
keyed := in.Table().Update("Raw = raw(K)")
sorted := in.Table().Sort("-G", "F")
grouped := in.Table().By("G").Agg("N = count()", "Ks = list(K)", "Fs = list(F)", "Ts = list(T)", "Gs = list(G)")
total := in.Table().Agg("N = count()")
appended := log.Table().Rename("Key = K")
joined := sorted.Join(names, "G")
`

func copyRandomChanges(r *rand.Rand) string {
	orNil := func(values ...string) string { return append(values, "nil")[r.IntN(len(values)+1)] }
	var script strings.Builder
	for range r.IntN(12) {
		key, group := r.IntN(25), orNil(`"a"`, `"b"`, `"é"`, `""`, `"longer than eight bytes"`)
		if r.IntN(3) == 0 {
			fmt.Fprintf(&script, "in.Delete(%d); log.Add(%[1]d, %s)\n", key, group)
			continue
		}
		fmt.Fprintf(&script, "in.Add(%d, %s, %s, %s, %s, %s)\n", key, group, orNil("1.5", "-1e300", "0.0"), orNil("true", "false"),
			orNil(`"2024-05-06T07:08:09.123456789Z"`, `"1960-01-01T00:00:00Z"`), orNil(`"1ns"`, `"-3h"`))
	}
	return script.String() + "Tick()\n"
}

func TestCopyFollowsRandomChanges(t *testing.T) {
	for seed, manual := range []bool{true, false} {
		t.Run(fmt.Sprint("manual=", manual), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			server := copyServer(t, "", copyToken, copyShapes+copyRandomChanges(r))
			url := server.server.URL
			client := copySession(t, manual, `c := Connect(%q)
keyed, sorted, grouped, total, appended := c.Table("keyed"), c.Table("sorted"), c.Table("grouped"), c.Table("total"), c.Table("appended")
joined := sorted.Join(NewTable(Col("G", []string{"a", "b", "é"}), Col("Name", []string{"x", "y", "z"})), "G")`, url)
			names := []string{"keyed", "sorted", "grouped", "total", "appended", "joined"}
			for _, name := range names {
				if got, want := copyCells(client.table(name)), copyCells(server.table(name)); got != want {
					t.Fatalf("%s starts as\n%s\nwant\n%s", name, got, want)
				}
			}
			for round := range 30 {
				if round%10 == 9 {
					server.stop()
					server = copyServer(t, url, copyToken, copyShapes)
				}
				for range 1 + r.IntN(4) {
					server.run("%s", copyRandomChanges(r))
				}
				for _, name := range names {
					copyAwait(t, client.table(name), server.table(name))
				}
			}
		})
	}
}

// Each update takes several batches, and they outgrow the queue and the server's backlog.
func TestCopyShowsOnlyWholeUpdates(t *testing.T) {
	server := copyServer(t, "", copyToken, `in := NewInput("K int key", "V int"); t := in.Table()
func fill(v int) { in.AddAll(EmptyTable(40_000).Update("K = i", "V = v")); Tick() }
fill(0)`)
	client := copySession(t, true, `span := Connect(%q).Table("t").Agg("Low = min(V)", "High = max(V)", "N = count()")`, server.server.URL)
	const last = 12
	server.run("for v := 1; v <= %d; v++ { fill(v) }", last)
	for span := client.table("span"); span.Get(0, "Low") != int64(last); {
		if err := span.AwaitUpdate(copyPatience); err != nil || span.Get(0, "Low") != span.Get(0, "High") || span.Get(0, "N") != int64(40_000) {
			t.Fatal(err, copyCells(span))
		}
	}
}

const copyPrices = `in := NewInput("K string key", "V int"); in.Add("a", 1); in.Add("b", 2); in.Add("c", 3); Tick()
`

// copyRefuseTwice stands in for a server whose script has yet to define the variable.
func copyRefuseTwice(t *testing.T, url string) {
	listener, err := net.Listen("tcp", strings.TrimPrefix(url, "grpc://"))
	if err != nil {
		t.Fatal(err)
	}
	asked := make(chan struct{}, 100)
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(any, grpc.ServerStream) error {
		asked <- struct{}{}
		return status.Error(codes.NotFound, "no table variable")
	}))
	defer server.Stop()
	go func() { _ = server.Serve(listener) }()
	for range 2 {
		select {
		case <-asked:
		case <-time.After(copyPatience):
			t.Fatal("the copy did not try again")
		}
	}
}

func TestCopyRecoversWithOnlyWhatDiffers(t *testing.T) {
	server := copyServer(t, "", copyToken, copyPrices+"t := in.Table()")
	url := server.server.URL
	client := copySession(t, true, `t := Connect(%q).Table("t")`, url)
	copied := client.table("t")
	var changes []string
	listener := copied.OnUpdate(func(c *tables.Change) {
		changes = append(changes, fmt.Sprint(c.Added().Size(), c.Modified().Size(), c.Removed().Size()))
	})
	defer listener.Close()
	client.run("Tick()")
	changes = nil

	server.stop()
	client.expectNotice("lost " + url)
	if client.run("Tick()"); copied.Size() != 3 || !copied.IsLive() {
		t.Fatalf("without the server, the copy is %v", copied)
	}
	copyRefuseTwice(t, url)
	server = copyServer(t, url, copyToken, copyPrices+`in.Add("b", 20); in.Delete("c"); in.Add("d", 4); Tick(); t := in.Table()`)
	client.expectNotice(url + " is back")
	copyAwait(t, copied, server.table("t"))
	if fmt.Sprint(changes) != "[1 1 1]" || len(client.notices) > 0 {
		t.Errorf("added, modified and removed: %q; %d more notices", changes, len(client.notices))
	}
}

func TestCopyFailsIfTheServerComesBackUnfit(t *testing.T) {
	for _, c := range []struct{ token, script, want string }{
		{copyToken, `t := in.Table().Update("V = V * 0.5")`, "other columns: (K string, V float) in place of (K string, V int)"},
		{"another", "t := in.Table()", "refused the token in WEIR_TOKEN"},
	} {
		server := copyServer(t, "", copyToken, copyPrices+"t := in.Table()")
		copied := copySession(t, true, `t := Connect(%q).Table("t")`, server.server.URL).table("t")
		server.stop()
		copyServer(t, server.server.URL, c.token, copyPrices+c.script)
		if err := copied.AwaitUpdate(copyPatience); err == nil || !strings.Contains(err.Error(), c.want) || copied.Err() == nil {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestCopyEndsOrFailsWithTheOriginal(t *testing.T) {
	server := copyServer(t, "", copyToken, copyPrices+`func inverse(v int) int { return 6 / v }
t, frail, fixed := in.Table().Where("V > 0"), in.Table().Update("W = inverse(V)"), EmptyTable(2)`)
	client := copySession(t, true, `c := Connect(%q); t, fixed := c.Table("t"), c.Table("fixed")`, server.server.URL)
	server.run(`in.Add("d", 4); Tick(); t.Close()`)
	if client.run("Wait()"); client.table("t").Size() != 4 || client.table("fixed").Size() != 2 || len(client.notices) > 0 {
		t.Errorf("got %v and %v", client.table("t"), client.table("fixed"))
	}
	client.run(`frail := c.Table("frail")`)
	server.run(`in.Add("e", 0); Tick()`)
	if err := client.table("frail").AwaitUpdate(copyPatience); err == nil || !strings.Contains(err.Error(), "divide by zero") {
		t.Errorf("got %v", err)
	}
}

func TestCopyExplainsWhyItCannotStart(t *testing.T) {
	url := copyServer(t, "", copyToken, "t := EmptyTable(1)").server.URL
	gone := copyServer(t, "", copyToken, "")
	client := copySession(t, true, "")
	gone.stop()
	for _, c := range []struct{ token, call, want string }{
		{copyToken, `Connect("127.0.0.1")`, "Connect: the address must be grpc://HOST:PORT"},
		{copyToken, `Connect("` + url + `#` + copyToken + `")`, "the address must be"},
		{"", `Connect("` + url + `")`, "set WEIR_TOKEN"},
		{"wrong-secret", `Connect("` + url + `").Table("t")`, "refused the token in WEIR_TOKEN"},
		{copyToken, `Connect("` + url + `").Table("u")`, `no table variable is named "u"; there are t`},
		{copyToken, `Connect("` + gone.server.URL + `").Table("t")`, "cannot reach " + gone.server.URL},
		{copyToken, `Hold(func() { Connect("` + url + `").Table("t") })`, "inside Hold"},
	} {
		t.Setenv("WEIR_TOKEN", c.token)
		err := client.try(`func() { _ = %s; panic("went on") }()`, c.call)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", c.call, err, c.want)
		}
	}
}

func TestCopyCanBeInterrupted(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		if conn, err := silent.Accept(); err == nil {
			interrupt()
			<-t.Context().Done()
			_ = conn.Close()
		}
	}()
	err = copySession(t, true, "").Eval(ctx, "in", 1, fmt.Sprintf(`t := Connect("grpc://%s").Table("t")`, silent.Addr()))
	if err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Errorf("got %v", err)
	}
}

func TestCopyOfTheServersOwnTable(t *testing.T) {
	server := copyServer(t, "", copyToken, copyPrices+"t := in.Table()")
	server.run(`again := Connect(%q).Table("t"); in.Add("d", 4); again.Await(4, "30s")`, server.server.URL)
	copyAwait(t, server.table("again"), server.table("t"))
}

func TestCopyLetsGoOfItsConnection(t *testing.T) {
	server := copyServer(t, "", copyToken, copyPrices+"t := in.Table()")
	for _, script := range []string{`t := c.Table("t"); t.Close()`, `t := c.Table("t"); t = nil`, `n := c.Table("t").Size()`, `c.Table("t")`, ""} {
		t.Run(script, func(t *testing.T) {
			client := copySession(t, true, `c := Connect(%q); Tick()`, server.server.URL)
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			if script == "" {
				client.run(`t := c.Table("t")`)
				client.Close()
				return
			}
			client.run("%s", script)
			if client.run("Tick(); live := LiveTables()"); client.table("live").Size() != 0 {
				t.Errorf("still live: %v", client.table("live"))
			}
		})
	}
}
