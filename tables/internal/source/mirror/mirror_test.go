package mirror

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/graph"
)

func TestKeysKeepTheirOrderAndNoneIsAPrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 8, 9, 255}), 0, 18)
		shared := some.Draw(t, "shared")
		a, b := append(bytes.Clone(shared), some.Draw(t, "a")...), append(shared, some.Draw(t, "b")...)
		x, y := Key(a), Key(b)
		if strings.Compare(x, y) != bytes.Compare(a, b) || x != y && strings.HasPrefix(x, y) {
			t.Errorf("%q and %q", x, y)
		}
	})
}

// rows gives a batch with no columns. A capital removes the row of that letter.
func rows(letters string) (b Batch) {
	for _, letter := range []byte(letters) {
		b.Keys, b.Removed = append(b.Keys, Key(bytes.ToLower([]byte{letter}))), append(b.Removed, letter < 'a')
	}
	return b
}

func TestRowsOutOfOrderAreRefused(t *testing.T) {
	for letters, fit := range map[string]bool{"CDab": true, "Aa": true, "ba": false, "aa": false, "aB": false, "BA": false} {
		if err := new(Update).Add(rows(letters)); (err == nil) != fit {
			t.Errorf("%s: %v", letters, err)
		}
	}
}

func start(t *testing.T, m *Mirror) (*graph.Graph, *graph.Node) {
	pool := exec.NewPool("test", 1)
	t.Cleanup(pool.Close)
	g := graph.New(graph.Config{Compute: pool, Update: pool, ChunkRows: 4, ManualClock: true, Failed: func(error) {}})
	t.Cleanup(g.Close)
	n, err := g.Add(t.Context(), g.NewLog("Connect", ""), m.Spec(nil))
	if err != nil {
		t.Fatal(err)
	}
	return g, n
}

func TestAWrongSizeFailsTheCopy(t *testing.T) {
	m := New(nil)
	g, n := start(t, m)
	if err := m.Put(t.Context(), Update{Reset: true, Size: 3, batches: []Batch{rows("ab")}}); err != nil {
		t.Fatal(err)
	}
	_ = g.Tick(t.Context())
	if err := n.Status().Err; err == nil || !strings.Contains(err.Error(), "has 2 rows, but the server says that the table has 3") {
		t.Errorf("got %v", err)
	}
}

func TestTheQueueIsBoundedUntilACycleTakesIt(t *testing.T) {
	m := New(nil)
	g, n := start(t, m)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	same := Update{Size: 2, batches: []Batch{rows("ab")}}
	for queued := 0; m.Put(impatient, same) == nil; queued++ {
		if queued > 1<<16 {
			t.Fatal("the queue takes any number of updates")
		}
	}
	waiter := make(chan error)
	go func() { waiter <- m.Put(t.Context(), same) }()
	if err := g.Tick(t.Context()); err != nil || <-waiter != nil || n.Status().Size != 2 {
		t.Errorf("%v, %+v", err, n.Status())
	}
}
