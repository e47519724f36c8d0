package agg

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/graph/watermark"
)

// The rows of these tests are a time, a key and a float.
func sessionTypes() []column.Type { return []column.Type{column.Time, column.Int, column.Float} }

func event(second, key int, x float64) row {
	return row{time.Unix(int64(second), 0).UTC(), int64(key), x}
}

// sessionsOf adds sessions with a gap of three seconds, which close if there is a config.
func (r *rig) sessionsOf(config *watermark.Config, functions ...string) (*graph.Node, graph.Operator) {
	fields := r.in.Fields
	t := Timed{In: r.in, Times: fields[0], By: fields[1:2], Rejects: watermark.NewRejects("Sessions", nil, time.UTC, func(string) {}, new(watermark.PendingNotices))}
	for _, f := range functions {
		t.Calls = append(t.Calls, Call{Func: f, Args: fields[2:], Result: f})
	}
	if config != nil {
		config.Rejects = t.Rejects
		t.Watermark = watermark.New(r.in, t.Times.Data, *config)
	}
	spec, err := Sessions(t, 3*time.Second)
	r.must(err)
	node, err := addNode(r.graph, spec)
	r.must(err)
	return node, spec.Op
}

func TestSessionsComeAndGoByTheHundred(t *testing.T) {
	functions := []string{"count", "sum", "max", "median", "countDistinct", "approxDistinct", "first", "last", "list", "mode", "product"}
	for seed := range uint64(12) {
		rnd, shape := rand.New(rand.NewPCG(seed, 0)), []graph.Shape{graph.AppendOnly, graph.General}[seed%2]
		keys := []int{1, 3, 400}[seed%3]
		r := newRig(t, newGraph(t, 1, 1+rnd.IntN(64)), shape, sessionTypes(), nil)
		node, _ := r.sessionsOf(nil, functions...)
		idle := r.refuseIdleChanges(node)
		for cycle, next := 0, 0; cycle < 8; cycle++ {
			share := []float64{0.05, 0.3, 0.97}[rnd.IntN(3)]
			for _, id := range slices.Sorted(maps.Keys(r.rows)) {
				if shape == graph.General && rnd.Float64() < share {
					r.pending[id] = nil
				}
			}
			for range []int{5, 600}[rnd.IntN(2)] {
				r.pending[next] = event(rnd.IntN(1600/keys+8), rnd.IntN(keys), float64(rnd.IntN(9)))
				next++
			}
			r.tick()

			var rows []row
			for _, id := range slices.Sorted(maps.Keys(r.rows)) {
				rows = append(rows, r.rows[id])
			}
			static := newRig(t, r.graph, graph.Static, sessionTypes(), rows)
			want, _ := static.sessionsOf(nil, functions...)
			r.expect(node, static.result(want)...)
		}
		r.must(idle.Status().Err)
	}
}

func TestASmallChangeReadsLittleOfALongSession(t *testing.T) {
	const n = 5000
	rows := make([]row, n)
	for i := range rows {
		rows[i] = event(2*i, 0, 1)
	}
	r := newRig(t, newGraph(t, 1, 64), graph.General, sessionTypes(), rows)
	node, _ := r.sessionsOf(nil, "count")
	for _, step := range []struct {
		name     string
		id       int
		row      row
		sessions int
	}{
		{"modifying the row in the middle", n / 2, event(n, 0, 7), 1},
		{"removing the first row", 0, nil, 1},
		{"splitting off the start", 4, nil, 2},
		{"splitting off the end", n - 4, nil, 3},
		{"bridging", 4, rows[4], 2},
	} {
		r.reads.Store(0)
		r.pending[step.id] = step.row
		r.tick()
		if got := len(r.result(node)); got != step.sessions || r.reads.Load() > 20 {
			t.Errorf("%s read %d cells and left %d sessions, want %d", step.name, r.reads.Load(), got, step.sessions)
		}
	}
}

func (r *rig) feed(rows []row, batch int) {
	for part := range slices.Chunk(rows, batch) {
		for i, added := range part {
			r.pending[len(r.rows)+i] = added
		}
		r.tick()
	}
}

func TestClosedSessionsAreFreed(t *testing.T) {
	r := newRig(t, newGraph(t, 1, 64), graph.AppendOnly, sessionTypes(), nil)
	node, operator := r.sessionsOf(&watermark.Config{}, "countDistinct")
	var rows []row
	for i := range 2000 { // a burst, and then a key that never pauses among others that are slightly late
		rows = append(rows, event(0, i, 1))
	}
	for i := 1; i < 5000; i++ {
		rows = append(rows, event(i, 0, 1), event(i, 2*i, 1), event(i-1, -i, 1))
	}
	r.feed(rows, 30)
	op := operator.(*closedSessions)
	if held := len(op.index.all) + op.grouper.Limit() + op.queue.Len() + len(op.late); held > 300 {
		t.Errorf("%d things are held for a few open sessions", held)
	}
	if given := node.Status().Size; given < 6900 {
		t.Errorf("only %d sessions were given", given)
	}
}

func TestClosedSessionsResumeAsIfUnbroken(t *testing.T) {
	functions := []string{"count", "sum", "std", "list"}
	for seed := range uint64(60) {
		rnd := rand.New(rand.NewPCG(seed, 1))
		rows := make([]row, 150)
		for i := range rows {
			rows[i] = event(i/2+rnd.IntN(9), rnd.IntN(4), rnd.Float64())
		}
		rows = append(rows, event(1000, 0, 0))
		g, lateness := newGraph(t, 1, 1+rnd.IntN(8)), time.Duration(rnd.IntN(7))*time.Second

		unbroken := newRig(t, g, graph.AppendOnly, sessionTypes(), nil)
		want, _ := unbroken.sessionsOf(&watermark.Config{Lateness: clock.Span{Length: lateness}}, functions...)
		unbroken.feed(rows, len(rows))

		var given []row
		var resume *watermark.Saved
		for from, seen := 0, 0; seen < len(rows); {
			r := newRig(t, g, graph.AppendOnly, sessionTypes(), nil)
			node, op := r.sessionsOf(&watermark.Config{Lateness: clock.Span{Length: lateness}, Resume: resume}, functions...)
			stop := min(max(seen-5+rnd.IntN(30), from), len(rows))
			r.feed(rows[from:stop], 1+rnd.IntN(10))
			given = append(given, r.result(node)...)

			saved := op.(watermark.Closer).Save()
			seen = from + int(saved.Rows)
			from += max(0, int(saved.Needed)-rnd.IntN(2)*rnd.IntN(20))
			saved.Rows = int64(seen - from)
			resume = &saved
		}
		if got, want := fmt.Sprint(given), fmt.Sprint(unbroken.result(want)); got != want {
			t.Fatalf("seed %d gives\n%s\nwant\n%s", seed, got, want)
		}
	}
}
