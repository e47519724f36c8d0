// Package tables is weir's engine: tables that update incrementally as their
// sources change, and the operations on them.
//
// A live table always equals the same query run afresh on its sources.
// Operations never change their input. One that fails gives a table whose Err
// is set, which passes down the chain.
//
// Start at New, then take a Table from Engine.Read or Engine.Follow.
// Everything here may be called from any goroutine.
package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"time"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/paged"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

// Config sets up an engine. The zero value has the console's defaults.
type Config struct {
	// ManualClock starts the clock at 2000-01-01T00:00:00Z and moves it only
	// on Advance. Cycles then run only inside calls that wait for one.
	ManualClock bool
	// Cycle is the time between update cycles; 100ms by default.
	Cycle time.Duration
	// The sizes of the pools; the number of CPUs by default.
	ComputeWorkers, IOWorkers, UpdateWorkers int
	// ChunkRows is the number of rows that a worker takes at a time; 4096 by default.
	// The size from which a file is scanned, and not loaded, is in proportion.
	ChunkRows int
	// MaxMemory is a limit in bytes on the whole process's heap. An operation that
	// would pass it fails, and so does a live table that grows past it. By default
	// there is none, since the heap is the program's.
	MaxMemory int64
	// Zone is for times shown, binned or read without one; UTC by default.
	Zone *time.Location
	// Notice is given warnings and the failures of live tables, on any
	// goroutine. By default they go to standard error.
	Notice func(message string)
	// Stdin is what the path "-" reads; os.Stdin by default.
	Stdin io.Reader
	// Stdout is what the path "-" writes; os.Stdout by default. It may be
	// written from several goroutines at once.
	Stdout io.Writer
	// StdoutFormat is the format for "-" when a call names none; "csv" by default.
	StdoutFormat string
	// Formats are file formats besides the text ones, such as parquet.Format().
	Formats []FileFormat
	// Brokers are the clients for Follow and AppendTo of a URL, such as kafka.Broker().
	Brokers []Broker
	// State is a folder in which the engine keeps how far each AppendTo has got, so
	// that a later engine with the same queries goes on from there. If the folder cannot
	// be used, Follow, AppendTo and Wait fail.
	State string

	// Host is set by the console, to run scripts.
	Host host.Host
	// Observer is set by the console, to report operations.
	Observer host.Observer
	// Pools are listed by Engine.Pools after the engine's own.
	Pools []*exec.Pool
}

func (c Config) withDefaults() Config {
	for _, workers := range []*int{&c.ComputeWorkers, &c.IOWorkers, &c.UpdateWorkers} {
		*workers = cmp.Or(*workers, runtime.GOMAXPROCS(0))
	}
	c.Cycle = cmp.Or(max(c.Cycle, 0), 100*time.Millisecond)
	c.ChunkRows = cmp.Or(max(c.ChunkRows, 0), work.DefaultChunkRows)
	c.Zone = cmp.Or(c.Zone, time.UTC)
	if c.Notice == nil {
		c.Notice = func(message string) { fmt.Fprintln(os.Stderr, message) }
	}
	if c.Stdin == nil {
		c.Stdin = os.Stdin
	}
	if c.Stdout == nil {
		c.Stdout = os.Stdout
	}
	c.StdoutFormat = cmp.Or(c.StdoutFormat, "csv")
	if c.Host == nil {
		c.Host = build.NoHost{}
	}
	return c
}

// largeBytes gives the sizes from which files are not loaded at once. That for text is
// greater, as text that is not kept must be parsed again.
func (c Config) largeBytes() (binary, text int64) {
	binary = int64(c.ChunkRows) << 10
	text = 16 * binary
	if c.MaxMemory > 0 {
		text = max(min(text, c.MaxMemory/8), 1)
	}
	return binary, text
}

// noticeFailure tells of a live table's failure, unless a script has only exited.
func (c Config) noticeFailure(err error) {
	if !errors.Is(err, host.ErrExit) {
		c.Notice("a live table failed: " + err.Error())
	}
}

func isTableType(t reflect.Type) bool {
	return t == reflect.TypeFor[*Table]() || t == reflect.TypeFor[*Partitioned]()
}

// An Engine owns pools, a clock and an update graph, which all its tables
// share. Two engines share nothing.
type Engine handle.Engine

// New starts an engine, which runs until Close. It panics if a pool's size is
// one that exec.NewPool refuses.
func New(config Config) *Engine {
	c := config.withDefaults()
	compute := exec.NewPool("compute", c.ComputeWorkers)
	update := exec.NewPool("update", c.UpdateWorkers)
	ioPool := exec.NewPool("io", c.IOWorkers)
	core := &build.Engine{
		Host:         c.Host,
		Observer:     c.Observer,
		Compute:      compute,
		Update:       update,
		IO:           ioPool,
		Pools:        append([]*exec.Pool{compute, update, ioPool}, c.Pools...),
		Zone:         c.Zone,
		Notice:       c.Notice,
		Stdin:        c.Stdin,
		Stdout:       c.Stdout,
		StdoutFormat: c.StdoutFormat,
		Outputs:      sink.NewOutputs(),
		Formats:      formatSet(c.Formats),
		Brokers:      brokerSet(c.Brokers),
		ChunkRows:    c.ChunkRows,
		Cycle:        c.Cycle,
		HoldsTables:  isTableType,
	}
	core.Graph = graph.New(graph.Config{
		Compute:     compute,
		Update:      update,
		ChunkRows:   c.ChunkRows,
		ManualClock: c.ManualClock,
		Cycle:       c.Cycle,
		MaxMemory:   c.MaxMemory,
		Release:     func() { core.Pages.Release() },
		Failed:      c.noticeFailure,
	})
	if c.State != "" {
		core.State = state.Begin(c.State, c.Notice)
	}
	core.Pages = paged.NewCache(core.Graph, c.ComputeWorkers)
	core.LargeBytes, core.LargeTextBytes = c.largeBytes()
	args := func(formulas []any) (build.Args, error) { return readArgs(core, formulas) }
	return (*Engine)(handle.NewEngine(core, args))
}

// Close gives each AppendTo its last rows, stops every live table and joins the
// engine's goroutines.
func (e *Engine) Close() {
	core := e.core()
	core.CloseOutputs()
	core.Graph.Close()
	core.Update.Close()
	core.CloseState()
	core.Compute.Close()
	core.IO.Close()
}

// ComputePool gives the pool on which operations are first evaluated.
func (e *Engine) ComputePool() *exec.Pool { return e.core().Compute }

// IOPool gives the pool on which files are read and written.
func (e *Engine) IOPool() *exec.Pool { return e.core().IO }

// Pools gives a static table of the pools: Pool, Workers, Busy, Queued, Done.
func (e *Engine) Pools() *Table { return e.make("Pools", (*build.Op).Pools) }

// Tick takes in all that the sources have now and runs a cycle. It returns when
// the cycle and its listeners are done.
func (e *Engine) Tick() error { return named("Tick", e.core().Wait(e.core().Graph.Tick)) }

// Advance moves the manual clock by a time.Duration or text such as "3s", then ticks.
func (e *Engine) Advance(duration any) error {
	d, err := toDuration(duration)
	if err == nil {
		err = e.core().Wait(func(ctx context.Context) error { return e.core().Graph.Advance(ctx, d) })
	}
	return named("Advance", err)
}

// Hold calls f while no cycle runs, so that its reads agree and its writes land
// together. It nests.
func (e *Engine) Hold(f func()) error { return named("Hold", e.core().Hold(f)) }

// Wait returns when every source has ended and the last cycle's listeners are
// done, or with the error of a table that fails meanwhile.
func (e *Engine) Wait() error {
	if err := e.core().CheckState(); err != nil {
		return named("Wait", err)
	}
	return named("Wait", e.core().WaitForSources())
}

// named says which call an error, if any, came from.
func named(call string, err error) error { return build.Named(call, err) }
