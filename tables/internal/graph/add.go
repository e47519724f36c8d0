package graph

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// Add makes a node and runs its first step. Called during a cycle, it brings
// the inputs up to date first, so the node is current when the cycle ends.
func (g *Graph) Add(ctx context.Context, log *work.Log, spec Spec) (*Node, error) {
	if g.ctx.Err() != nil {
		return nil, ErrClosed
	}
	ctx, leave, err := g.enterInputs(ctx, spec)
	if err != nil {
		return nil, err
	}
	defer leave()
	return g.start(ctx, g.newNode(log, spec), spec, g.stepTime(ctx))
}

// start runs the first step of a new node and, unless it is static, joins it.
func (g *Graph) start(ctx context.Context, n *Node, spec Spec, now int64) (*Node, error) {
	n.origin = g.originOf(ctx, n)
	step := &Step{Run: g.Run(ctx, n.Log), First: true, Now: now, node: n, out: n.table.Load(), inputs: spec.Inputs}
	_, err := step.run(spec.Op)
	n.size = n.Table().Len()
	if err == nil && spec.Shape != Static {
		err = g.join(n, spec)
	}
	if err != nil {
		g.abandon(n, err)
		return nil, err
	}
	if spec.Shape == Static {
		g.noteStatic(n)
	}
	return n, nil
}

// abandon fails what a node spawned before its own making failed.
func (g *Graph) abandon(n *Node, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, child := range n.spawned.all() {
		child.fail(err)
	}
}

// enterInputs makes the inputs safe to read until leave is called.
func (g *Graph) enterInputs(ctx context.Context, spec Spec) (_ context.Context, leave func(), err error) {
	live := spec.Shape != Static
	for _, in := range spec.Inputs {
		if in.node.graph != g {
			return nil, nil, errForeign
		}
		live = live || in.Shape != Static
	}
	leave = func() {}
	if stepping := g.frame(ctx).stepping; stepping != nil {
		for _, in := range spec.Inputs {
			if err := g.pull(stepping, in.node); err != nil {
				return nil, nil, err
			}
		}
	} else if live {
		ctx, leave, err = g.Hold(ctx)
		if err != nil {
			return nil, nil, err
		}
	}
	g.mu.Lock()
	err = checkInputs(spec)
	g.mu.Unlock()
	if err != nil {
		leave()
	}
	return ctx, leave, err
}

// checkInputs refuses inputs that have failed, stopped or freed rows. It needs g.mu.
func checkInputs(spec Spec) error {
	for i, in := range spec.Inputs {
		if in.node.err != nil {
			return in.node.err
		}
		wasReplaced := in.node.table.Load().rows != in.rows
		hasStopped := in.Shape != Static && in.node.op == nil
		if wasReplaced || hasStopped {
			return errClosedMidway
		}
		needsAllRows := !spec.Unfiltered || i < len(spec.Inputs)-1
		if needsAllRows && in.node.partial.Load() && in.Shape != Static {
			return errRowsFreed
		}
	}
	return nil
}

// join makes a new node part of later cycles.
func (g *Graph) join(n *Node, spec Spec) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := cmp.Or(checkInputs(spec), n.checkLinks()); err != nil {
		return err
	}
	if g.ctx.Err() != nil {
		return ErrClosed
	}
	n.op = spec.Op
	n.inputs = spec.Inputs
	n.recyclers = spec.Recyclers
	n.doneIn = g.cycles
	n.holds = spec.Holds
	if n.parent != nil {
		n.parent.spawned.add(n)
		n.raiseAbove(n.parent.height)
	}
	for _, in := range n.upstream() {
		if in.op != nil && in != n.parent {
			in.children.add(n)
			n.raiseAbove(in.height)
		}
	}
	if spec.Sink {
		g.sinks[n] = struct{}{}
		n.finish()
	} else {
		g.live.add(n)
	}
	if spec.Source != nil {
		n.source = spec.Source
		g.sources.add(n)
		if spec.Source.Stop != nil {
			n.stopSource = sync.OnceFunc(spec.Source.Stop)
			runtime.AddCleanup(n, func(stop func()) { go stop() }, n.stopSource)
		}
	}
	return nil
}

// Batch gives a static table of columns that have their cells, and records no work.
func (g *Graph) Batch(log *work.Log, fields []column.Field, rows int) *Table {
	n := g.newNode(log, Spec{Fields: fields})
	n.size = rows
	n.Table().rows.n = rows
	return n.Table()
}

// Evaluate is Add for a static node over batches, whose work is part of the caller's run.
func (g *Graph) Evaluate(run *work.Run, log *work.Log, spec Spec) (*Table, error) {
	n := g.newNode(log, spec)
	step := &Step{Run: run, First: true, node: n, out: n.table.Load(), inputs: spec.Inputs}
	if _, err := step.run(spec.Op); err != nil {
		return nil, err
	}
	n.size = n.Table().Len()
	return n.Table(), nil
}
