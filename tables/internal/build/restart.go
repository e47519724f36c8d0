package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/host/secret"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/sink/webhook"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/follow"
	restart "github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

// CheckState is for a script that will make no more sinks. It gives the state folder's
// failure, or an error if the last run had sinks that this one lacks.
func (e *Engine) CheckState() error {
	if e.State == nil {
		return nil
	}
	return e.State.Complete()
}

// CloseState gives up the state folder, once no cycle can run.
func (e *Engine) CloseState() {
	if e.State == nil {
		return
	}
	if err := e.State.Close(); err != nil {
		e.Notice(err.Error())
	}
}

// resumeSource tells a source where to start, and gives its key. That is "" if nothing is to be saved.
func (o *Op) resumeSource(env *follow.Env, options codec.Options) (key string, _ error) {
	e := o.engine
	if e.State == nil || o.log.Source.Kind == work.NoSource {
		return "", nil
	}
	name, _ := nameOf(o.log.Source.Name)
	key = e.State.SourceKey(restart.Key(name, options, e.Zone.String()))
	env.Resumable = true
	env.Saved = e.State.Position(key)
	return key, e.State.Err()
}

// nameOf gives the name by which runs know a path or a URL, and a label with no secret.
func nameOf(path string) (name, label string) {
	switch {
	case download.IsURL(path):
		return download.Mask(path), webhook.Label(path)
	case broker.IsURL(path):
		label = secret.Redact(path)
		return label, label
	}
	return filepath.Clean(path), path
}

// A checkpointing source has a checkpoint follow each cycle in which it steps.
type checkpointing struct {
	source graph.Operator
	run    *restart.Run
	step   atomic.Pointer[restart.Step] // nil until its table has been made
}

// Step implements graph.Operator.
func (c *checkpointing) Step(s *graph.Step) error {
	if !s.First {
		s.After(c.afterCycle)
	}
	return c.source.Step(s)
}

func (c *checkpointing) afterCycle(context.Context) error {
	c.run.AfterCycle()
	if step := c.step.Load(); step != nil {
		c.run.Trim(step)
	}
	return nil
}

// noteSource gives a followed table its step.
func (o *Op) noteSource(key string, source restart.Source, t *graph.Table) {
	step := &restart.Step{Key: key, Call: o.log.String(), Source: source, Journal: source}
	describeRows(step, t)
	keeper := sourceRows{step.Rows, t.Passing}
	step.Keeper = keeper
	step.Rows = func() int64 { return keeper.Progress().Taken }
	if t.Passing != nil && !t.Passing.Blink {
		t.Passing.Consume() // a row that never entered the table would upset the count
	}
	o.log.Step = step
}

// sourceRows is the Keeper of a source, which needs the rows that its table holds.
type sourceRows struct {
	size    func() int64
	passing *graph.Passing // nil if it keeps all
}

// Progress implements restart.Keeper.
func (r sourceRows) Progress() restart.Progress {
	if r.passing == nil {
		return restart.Progress{Taken: r.size()}
	}
	arrived, dropped := r.passing.Counts()
	return restart.Progress{Taken: int64(arrived), Oldest: int64(dropped)}
}

// NoticeMissingPast is for a caller that takes n's rows for all there are. It
// gives a notice if n lacks some that an unbroken run would have had.
func (e *Engine) NoticeMissingPast(n *graph.Node) {
	if e.State == nil {
		return
	}
	if step := n.Log.Step; step != nil {
		e.State.NoticeMissingPast(n.Log.String(), step)
		return
	}
	var steps []*restart.Step
	for _, log := range n.Log.Lineage() {
		if log.Step != nil {
			steps = append(steps, log.Step)
		}
	}
	e.State.NoticeMissingPast(n.Log.String(), steps...)
}

// prepareSink gives nil if there is no state folder.
func (e *Engine) prepareSink(ctx context.Context, in *graph.Node, path string, options codec.Options) (*restart.Sink, error) {
	if e.State == nil {
		return nil, nil
	}
	t := in.Table()
	step := e.stepOf(t)
	if step == nil {
		e.State.Refuse()
		return nil, fmt.Errorf("%s cannot be read again, so a restart would lose rows or repeat them; "+
			"with a state folder, append only what comes from followed files, Kafka or JetStream", firstWithoutStep(in))
	}
	target := restart.Target{Options: restart.Key(options), Columns: column.Names(t.Shown())}
	target.Name, target.Label = nameOf(path)
	if !sink.IsQueued(path) {
		target.Path = sink.RegularPath(path)
	}
	return e.State.Prepare(ctx, step, target)
}

// firstWithoutStep names the earliest call behind n that has none.
func firstWithoutStep(n *graph.Node) string {
	first := n.Log
	for _, in := range n.Needs() {
		if isLive(in.Table()) && in.Log.Step == nil && in.Log.Sequence < first.Sequence {
			first = in.Log
		}
	}
	return first.String()
}

// checkNoneDropped refuses a sink that has missed rows, which a restart would then give it. No cycle may be running.
func checkNoneDropped(n *graph.Node) error {
	hasDropped := func(in *graph.Node) bool {
		step := in.Log.Step
		return step != nil && step.Source != nil && step.Keeper.Progress().Oldest > 0
	}
	if slices.ContainsFunc(n.Needs(), hasDropped) {
		return errors.New("its source has already dropped rows; with a state folder, call AppendTo straight after Follow")
	}
	return nil
}

// firstColumns gives those of a table's fields that it had when a sink first started, in that order.
func firstColumns(fields []column.Field, saved *restart.Sink) []column.Field {
	var first []column.Field
	for _, name := range saved.Columns() {
		at := column.IndexOf(fields, name)
		if at < 0 {
			return fields
		}
		first = append(first, fields[at])
	}
	return first
}

// warnOfRepeats is for a sink with no state folder.
func (e *Engine) warnOfRepeats(a *appender, path string) {
	to, isFile := a.to.(sink.FileDestination)
	at := slices.IndexFunc(a.sources, func(s work.Source) bool { return s.FromStart })
	if isFile && to.HadRows() && at >= 0 {
		e.Notice(fmt.Sprintf("AppendTo: %s already has rows, and %s is followed from its start, so rows may be repeated; "+
			"weir --state DIR goes on where the last run stopped", path, a.sources[at].Name))
	}
}
