package graph

import (
	"context"
	"errors"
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
	cycler sync.WaitGroup // the goroutine that runs cycles on a real clock

	manualNow atomic.Int64
	sequence  atomic.Int64 // numbers the operations
	visits    atomic.Int64 // see Visits
	dropped   atomic.Bool  // a table may have been dropped since the last Tick
	orphans   atomic.Bool  // a part has been retired since the last Live

	cycleLock chan struct{} // a mutex whose wait can be cancelled: send to lock, receive to unlock
	gate      gate
	triggered chan struct{} // see Step.CycleTrigger

	unswept   int // rows appended since the last sweep; guarded by cycleLock
	sweepCost int // of the last sweep; guarded by cycleLock

	mu      sync.Mutex           // guards the rest
	live    nodeList             // all that are updating, except sinks
	large   []weak.Pointer[Node] // static tables that a memory error may name
	sources nodeList
	sinks   map[*Node]struct{}              // held strongly, since nothing else need refer to them
	woken   map[weak.Pointer[Node]]struct{} // to be stepped in the next cycle
	alarms  map[weak.Pointer[Node]]int64    // to be woken at a time
	cycles  int64                           // how many have begun
	current *cycle                          // nil unless one is propagating
	recheck chan struct{}                   // closed and replaced when a waiter should look again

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
		cycleLock:      make(chan struct{}, 1),
		triggered:      make(chan struct{}, 1),
		sinks:          map[*Node]struct{}{},
		woken:          map[weak.Pointer[Node]]struct{}{},
		alarms:         map[weak.Pointer[Node]]int64{},
		recheck:        make(chan struct{}),
	}
	if config.MaxMemory > 0 {
		g.budget = &budget.Budget{Limit: config.MaxMemory, Largest: g.largest, Release: config.Release}
	}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	g.manualNow.Store(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).UnixNano())
	if !config.ManualClock {
		g.cycler.Go(g.cycleOnTime)
	}
	return g
}

// Close ends cycles and stops every source.
func (g *Graph) Close() {
	g.cancel()
	g.cycler.Wait()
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
func (g *Graph) Dropped() { g.dropped.Store(true) }
