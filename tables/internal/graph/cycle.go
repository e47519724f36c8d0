package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A cycle carries the changes of woken nodes down the graph, lowest nodes
// first. Its fields are guarded by graph.mu.
type cycle struct {
	number   int64
	now      int64
	queue    map[int][]*Node // by height
	changed  []*Node         // in the order in which they stepped
	grown    []*Node         // those that may hold more than they did
	appended int             // rows, to append-only tables
	failures []error

	adoptedChanges map[*Node][]*Node // by adopter
	callbacks      []callback        // see Step.After

	// These take effect when the cycle is published.
	adoptions []adoption
	stopping  []*Node // see Graph.Stop
	retired   []*Node // see Step.Retire
}

type adoption struct{ input, adopter *Node }

type callback struct {
	node *Node
	call func(context.Context) error
}

// runCycle runs a cycle if anything is due. If ctx is cancelled once the cycle
// has begun, it goes on without its caller, so no table is left half updated.
func (g *Graph) runCycle(ctx context.Context) error {
	select {
	case g.cycleLock <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if !g.due() {
		<-g.cycleLock
		return nil
	}
	if err := g.gate.lock(ctx); err != nil {
		<-g.cycleLock
		return err
	}
	task := g.config.Update.Execute(func() error {
		defer g.endCycle()
		c := g.beginCycle()
		err := g.propagate(c)
		g.publish(c)
		g.sweepIfDue(c)
		g.enforceMemoryLimit(c)
		g.gate.unlock()
		g.afterCycle(c)
		return err
	})
	return g.awaitCycle(ctx, task)
}

// awaitCycle gives back the gate and cycleLock if the pool refused the task.
func (g *Graph) awaitCycle(ctx context.Context, task *exec.Task) error {
	err := task.WaitContext(ctx)
	var panicked *exec.PanicError
	if errors.Is(err, exec.ErrClosed) && !errors.As(err, &panicked) {
		g.gate.unlock()
		g.endCycle()
		return ErrClosed
	}
	return err
}

// due reports whether a cycle would have anything to do.
func (g *Graph) due() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	now := g.Now()
	for _, at := range g.alarms {
		if at <= now {
			return true
		}
	}
	return len(g.woken) > 0
}

// beginCycle queues the nodes that were woken, and those whose alarms are due.
func (g *Graph) beginCycle() *cycle {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cycles++
	c := &cycle{number: g.cycles, now: g.Now(), queue: map[int][]*Node{}, adoptedChanges: map[*Node][]*Node{}}
	g.current = c
	for p, at := range g.alarms {
		if at <= c.now {
			g.woken[p] = struct{}{}
			delete(g.alarms, p)
		}
	}
	for p := range g.woken {
		if n := p.Value(); n != nil {
			c.enqueue(n)
		}
	}
	clear(g.woken)
	return c
}

func (c *cycle) enqueue(n *Node) {
	if n.queuedIn != c.number {
		n.queuedIn = c.number
		c.queue[n.height] = append(c.queue[n.height], n)
	}
}

// propagate steps the queued nodes, those of one height side by side. If the
// graph closes meanwhile, the nodes left behind fail, since their inputs are
// about to recycle slots that they still refer to.
func (g *Graph) propagate(c *cycle) (err error) {
	run := &work.Run{Ctx: g.ctx, Pool: g.config.Update, Workers: g.updateWorkers, OnPool: true}
	for level := g.nextLevel(c); len(level) > 0; level = g.nextLevel(c) {
		closed := run.Tasks(len(level), func(_ *work.Worker, i int) error {
			g.step(c, level[i])
			return nil
		})
		if closed != nil {
			g.failUnstepped(c, level)
			err = ErrClosed
		}
	}
	return err
}

func (g *Graph) failUnstepped(c *cycle, nodes []*Node) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, n := range nodes {
		if n.doneIn != c.number {
			g.fail(c, n, ErrClosed)
		}
	}
}

// nextLevel takes the lowest nodes out of the queue.
func (g *Graph) nextLevel(c *cycle) []*Node {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(c.queue) == 0 {
		return nil
	}
	height := slices.Min(slices.Collect(maps.Keys(c.queue)))
	level := c.queue[height]
	delete(c.queue, height)
	return level
}

// step brings n up to date, given that its inputs are, unless another
// goroutine has begun to.
func (g *Graph) step(c *cycle, n *Node) {
	op, inputs := g.claimStep(c, n)
	if op == nil {
		return
	}
	n.Log.BeginCycle(c.number)
	run := g.Run(g.withFrame(g.ctx, frame{stepping: n}), n.Log)
	run.Phase = work.Tick
	s := &Step{Run: run, Now: c.now, node: n, out: n.table.Load(), inputs: inputs}
	change, err := s.run(op)

	g.mu.Lock()
	defer g.mu.Unlock()
	if err != nil {
		g.fail(c, n, fmt.Errorf("%s: %w", n.Log.Name, err))
	} else {
		c.passOn(n, change)
		if g.budget != nil && n.noteGrowth(inputs, change.made) {
			c.grown = append(c.grown, n)
		}
	}
	close(n.running)
	n.running = nil
	n.doneIn = c.number
}

// claimStep marks n as running. It gives no operator if n has nothing to do
// in this cycle, or another goroutine has claimed it.
func (g *Graph) claimStep(c *cycle, n *Node) (Operator, []*Table) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if n.running != nil || n.doneIn == c.number {
		return nil, nil
	}
	if n.op == nil || n.queuedIn != c.number {
		n.doneIn = c.number
		return nil, nil
	}
	n.running = make(chan struct{})
	return n.op, n.inputs
}

// passOn queues the children of a node that has changed. It needs graph.mu.
func (c *cycle) passOn(n *Node, change delta) {
	if change.made.Empty() {
		return
	}
	n.change = change
	c.changed = append(c.changed, n)
	for _, child := range n.children.all() {
		c.enqueue(child)
		if child.adopted[n] > 0 {
			c.adoptedChanges[child] = append(c.adoptedChanges[child], n)
		}
	}
}

// fail ends the updates of n and its dependants, and notes the failure for after the cycle. It needs g.mu.
func (g *Graph) fail(c *cycle, n *Node, err error) {
	announce, err := n.prepareFailure(c, err)
	n.fail(err)
	if announce && g.ctx.Err() == nil {
		c.failures = append(c.failures, err)
		g.failures++
		g.lastFailure = err
	}
}

// publish frees the slots of removed rows and shows the new sizes.
func (g *Graph) publish(c *cycle) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// Inputs come first in c.changed, so the owner of a set of rows has freed
	// its slots before those that share them look at the limit.
	for _, n := range c.changed {
		t := n.Table()
		if removed := n.change.made.Removed.Slots; removed.N > 0 {
			if !n.sameRows {
				t.rows.slots.release(removed)
				t.rows.leaving = column.Rows{}
			}
			for _, r := range n.recyclers {
				r.Recycle(removed, t.rows.slots.limit)
			}
		}
		if t.Shape == AppendOnly && !n.sameRows {
			c.appended += n.change.made.Added.Len()
		}
		n.change = delta{}
		n.size = t.Len()
		n.version++
	}
	for _, a := range c.adoptions {
		a.adopter.raiseAbove(a.input.height)
	}
	g.stopRetired(c.retired)
	g.freeze(c.stopping)
	g.current = nil
}

// afterCycle runs the listeners and reports failures.
func (g *Graph) afterCycle(c *cycle) {
	oldestFirst := func(a, b callback) int { return cmp.Compare(a.node.Log.Sequence, b.node.Log.Sequence) }
	slices.SortStableFunc(c.callbacks, oldestFirst)
	for _, cb := range c.callbacks {
		if err := cb.call(g.Inside(g.ctx, "a listener")); err != nil {
			g.mu.Lock()
			g.fail(c, cb.node, fmt.Errorf("%s: %w", cb.node.Log.Name, err))
			g.mu.Unlock()
		}
	}
	for _, err := range c.failures {
		g.config.Failed(err)
	}
}

// endCycle wakes the waiters and lets the next cycle begin.
func (g *Graph) endCycle() {
	g.mu.Lock()
	g.wakeWaiters()
	g.mu.Unlock()
	<-g.cycleLock
}
