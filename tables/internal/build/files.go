package build

import (
	"context"
	"errors"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/source/follow"
	"github.com/weir/weir/tables/internal/source/reject"
	"github.com/weir/weir/tables/internal/source/rejected"
	"github.com/weir/weir/tables/internal/work"
)

// Load gives a static table of what fetch brings from outside. fetch runs on the
// caller's goroutine, and is given the compute pool.
func (o *Op) Load(fetch func(*work.Run) (codec.Table, error)) (*graph.Table, error) {
	var loaded codec.Table
	err := o.withFiles(func(env file.Env) (err error) {
		loaded, err = fetch(env.Compute)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, notice := range loaded.Notices {
		o.engine.Notice(o.log.Name + ": " + notice)
	}
	return o.static(loaded.Fields, loaded.Rows)
}

// Follow loads a file, and then what is added to it.
func (o *Op) Follow(path string, options codec.Options) (*graph.Table, error) {
	o.describe(download.Mask(path))
	if download.IsURL(path) {
		return nil, errors.New("an http or https URL cannot be followed: use Read")
	}
	if broker.IsURL(path) {
		o.log.Source = newSource(work.FollowedTopic, path)
		return o.follow(options, func(env follow.Env) (*follow.Source, error) {
			return follow.Broker(env, o.engine.Brokers, path, options)
		})
	}
	o.log.Source = newSource(work.FollowedFile, path)
	return o.follow(options, func(env follow.Env) (*follow.Source, error) { return follow.File(env, path, options) })
}

// FollowCommand follows the output of a command. Its arguments, which may hold
// a password, stay out of reports.
func (o *Op) FollowCommand(argv []string, options codec.Options) (*graph.Table, error) {
	o.describe(argv[:min(len(argv), 1)]...)
	return o.follow(options, func(env follow.Env) (*follow.Source, error) { return follow.Command(env, argv, options) })
}

func (o *Op) follow(options codec.Options, open func(follow.Env) (*follow.Source, error)) (*graph.Table, error) {
	const longestPeriod = time.Second
	env := follow.Env{Period: min(o.engine.Cycle, longestPeriod), NewHolding: o.engine.Graph.NewHolding}
	env.Loaded = func(done, total int64) { o.loaded.Store(&host.Progress{Done: done, Total: total}) }
	key, err := o.resumeSource(&env, options)
	if err != nil {
		return nil, err
	}
	var source *follow.Source
	err = o.withFiles(func(files file.Env) (err error) {
		env.Env = files
		source, err = open(env)
		return err
	})
	if err != nil {
		return nil, err
	}
	o.log.Rejects = source.Rejects
	o.log.Source.FromStart = source.HasFiles() && !options.FromEnd
	spec := source.Spec(&o.engine.leftovers)
	rereadable := source.Rereadable()
	saving := &checkpointing{source: spec.Op, run: o.engine.State}
	if rereadable != nil {
		spec.Op = saving
	}
	t, err := o.add(spec)
	if err != nil {
		spec.Source.Stop()
		return nil, err
	}
	if rereadable != nil {
		o.noteSource(key, rereadable, t)
		saving.step.Store(o.log.Step)
	}
	return t, nil
}

// Rejects gives what the sources behind a table could not read.
func (o *Op) Rejects(of *graph.Table) (*graph.Table, error) {
	var ledgers []*reject.Ledger
	for _, log := range of.Node().Log.Lineage() {
		if log.Rejects != nil {
			ledgers = append(ledgers, log.Rejects)
		}
	}
	return o.add(rejected.New(of, ledgers))
}

// withFiles runs f, and counts its time as the operation's.
func (o *Op) withFiles(f func(file.Env) error) error {
	e := o.engine
	return e.Wait(func(ctx context.Context) error {
		start := time.Now()
		defer func() { o.log.Elapse(time.Since(start)) }()
		compute := e.Graph.Run(ctx, o.log)
		io := &work.Run{Ctx: ctx, Pool: e.IO, Workers: e.IO.Stats().Workers, ChunkRows: e.ChunkRows, Log: o.log, Meter: compute.Meter}
		return f(file.Env{
			IO: io, Compute: compute, Formats: e.Formats, Zone: e.Zone, Now: e.Graph.Now, Notice: e.Notice, Stdin: e.Stdin,
			LargeBytes: e.LargeBytes, LargeTextBytes: e.LargeTextBytes,
		})
	})
}
