// Package graph keeps tables up to date. It holds each table's rows, runs
// operators in cycles, and lets readers in between two cycles.
package graph

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/memory/budget"
	"github.com/weir/weir/tables/internal/work"
)

// ErrClosed is the error of work asked of a closed engine.
var ErrClosed = errors.New("the engine is closed")

var (
	errForeign      = errors.New("the tables belong to different engines")
	errClosedMidway = errors.New("the table was closed while the operation was being made")
)

// Config is what a graph needs. Every field but MaxMemory, Release and History must be set.
type Config struct {
	Compute, Update *exec.Pool
	ChunkRows       int
	ManualClock     bool
	Cycle           time.Duration
	MaxMemory       int64
	// Release, which may be nil, is called to drop caches before work is refused for want of memory.
	Release func()
	// History has the limits on the segments of append-only tables. Only tests set it.
	History column.HistoryConfig
	// Failed is told, after the cycle, of each node whose own step failed.
	Failed func(error)
}

// A Graph is an engine's tables.
//
// A node holds its inputs, and the graph holds nodes only weakly, so the
// garbage collector decides which tables are still wanted.
type Graph struct {
	config                        Config
	computeWorkers, updateWorkers int
	budget                        *budget.Budget // nil if there is no limit
	history                       *column.History
	maxSlots                      int // of an append-only table

	ctx    context.Context // of every cycle
	cancel context.CancelFunc
	ticker sync.WaitGroup

	manualNow atomic.Int64
	sequence  atomic.Int64
	visits    atomic.Int64
	collect   atomic.Bool // a table may have been dropped since the last Tick
	orphans   atomic.Bool // a part has been retired since the last Live

	turn      chan struct{} // held for a whole cycle, listeners included
	gate      gate
	triggered chan struct{}

	unswept   int // rows appended since the last sweep; guarded by turn
	sweepCost int // of the last sweep; guarded by turn

	mu      sync.Mutex
	live    nodeList
	large   []weak.Pointer[Node] // static
	sources nodeList
	sinks   map[*Node]struct{}
	woken   map[weak.Pointer[Node]]struct{}
	alarms  map[weak.Pointer[Node]]int64
	cycles  int64
	current *cycle
	news    chan struct{} // closed and replaced when a waiter should look again

	failures    int
	lastFailure error
}

// New gives an empty graph. With a real clock it cycles until Close.
func New(config Config) *Graph {
	g := &Graph{
		config:         config,
		history:        newHistory(config),
		maxSlots:       column.MaxRows,
		computeWorkers: config.Compute.Stats().Workers,
		updateWorkers:  config.Update.Stats().Workers,
		turn:           make(chan struct{}, 1),
		triggered:      make(chan struct{}, 1),
		sinks:          map[*Node]struct{}{},
		woken:          map[weak.Pointer[Node]]struct{}{},
		alarms:         map[weak.Pointer[Node]]int64{},
		news:           make(chan struct{}),
	}
	if config.MaxMemory > 0 {
		g.budget = &budget.Budget{Limit: config.MaxMemory, Largest: g.largest, Release: config.Release}
	}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	g.manualNow.Store(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).UnixNano())
	if !config.ManualClock {
		g.ticker.Go(g.cycleOnTime)
	}
	return g
}

// Close ends cycles and stops every source.
func (g *Graph) Close() {
	g.cancel()
	g.ticker.Wait()
	g.mu.Lock()
	sources := g.sources.all()
	g.mu.Unlock()
	for _, n := range sources {
		if n.stopSource != nil {
			n.stopSource()
		}
	}
}

// NewLog starts the record of an operation.
func (g *Graph) NewLog(name, arguments string) *work.Log {
	return &work.Log{Name: name, Arguments: arguments, Sequence: g.sequence.Add(1)}
}

// Run gives the Run for an operation's first evaluation. During a cycle that
// is on the update pool, as compute workers may be waiting for the cycle.
func (g *Graph) Run(ctx context.Context, log *work.Log) *work.Run {
	run := &work.Run{Ctx: ctx, Pool: g.config.Compute, Workers: g.computeWorkers, ChunkRows: g.config.ChunkRows, Log: log}
	inCycle := g.frame(ctx).stepping != nil
	run.Meter = g.budget.Meter(inCycle)
	if inCycle {
		run.Pool = g.config.Update
		run.Workers = g.updateWorkers
		run.OnPool = true
	}
	return run
}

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
	} else if err == nil {
		g.noteStatic(n)
	}
	if err != nil {
		g.abandon(n, err)
		return nil, err
	}
	return n, nil
}

// abandon fails what a node spawned before its own making failed.
func (g *Graph) abandon(n *Node, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, child := range n.offspring.all() {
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

// checkInputs needs g.mu.
func checkInputs(spec Spec) error {
	for i, in := range spec.Inputs {
		if in.node.err != nil {
			return in.node.err
		}
		if in.node.table.Load().rows != in.rows || in.Shape != Static && in.node.op == nil {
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
	if err := cmp.Or(checkInputs(spec), n.checkTies()); err != nil {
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
		n.parent.offspring.add(n)
		n.raise(n.parent.height)
	}
	for _, in := range n.upstream() {
		if in.op != nil && in != n.parent {
			in.children.add(n)
			n.raise(in.height)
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

// Live gives the nodes that are still updating, oldest first.
func (g *Graph) Live() []*Node {
	g.collectOrphans()
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.live.all()
}

// Failure gives the latest failure in any cycle, or nil.
func (g *Graph) Failure() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.lastFailure
}

// Dropped says that a table may have become unreachable, so the next Tick
// should collect garbage before its cycle.
func (g *Graph) Dropped() { g.collect.Store(true) }
