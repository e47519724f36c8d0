package follow

import (
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/graph"
)

// quietCycles is how long a gate waits for another consumer.
const quietCycles = 3

// A gate keeps a table that drops rows at its first rows for a while, so that all the
// consumers that a program makes one after another see those.
//
// It opens when someone waits for a cycle, or when quietCycles have passed in which no
// consumer was made. Time alone does not open that of a Blink table with no consumer.
// Once open, it stays so. Any goroutine may call its methods.
type gate struct {
	queue  *queue
	blink  bool
	period time.Duration

	mu        sync.Mutex    // guards the rest
	steps     *stepRequests // nil before the table's first step
	isOpen    bool
	consumers int   // that need every row
	counted   int   // consumers as of the last step
	opensAt   int64 // by the engine's clock
}

// begin is called in the table's first step.
func (g *gate) begin(s *graph.Step) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.steps = &stepRequests{nextCycle: s.Waker(), atOnce: s.CycleTrigger()}
	g.queue.setOverflow(holdBack)
	g.postpone(s.Now)
	switch {
	case g.blink: // it waits for a consumer
	case g.queue.keepRows > 0:
		g.steps.nextCycle()
	default:
		g.open()
	}
}

// passes is called in each later step, and reports whether that may take rows.
func (g *gate) passes(s *graph.Step) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.consumers != g.counted {
		g.counted = g.consumers
		g.postpone(s.Now)
	}
	switch {
	case g.isOpen, g.blink && g.consumers == 0:
	case s.Now >= g.opensAt:
		g.open()
	default:
		g.steps.nextCycle()
	}
	return g.isOpen
}

// postpone starts the wait for another consumer. It needs mu.
func (g *gate) postpone(now int64) { g.opensAt = now + int64(quietCycles*g.period) }

// open lets later steps take rows. It needs mu.
func (g *gate) open() {
	if g.isOpen || g.steps == nil {
		return
	}
	g.isOpen = true
	if g.consumers == 0 {
		g.queue.setOverflow(dropOldest)
	}
	g.queue.connect(*g.steps)
}

// awaited is called when someone begins to wait for a cycle.
func (g *gate) awaited() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open()
}

// consume notes a consumer that needs every row.
func (g *gate) consume() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.consumers++
	g.queue.setOverflow(holdBack)
	if !g.isOpen {
		g.steps.nextCycle()
	}
}
