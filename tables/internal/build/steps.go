package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"
	"weak"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/watermark"
	"github.com/weir/weir/tables/internal/plan"
	restart "github.com/weir/weir/tables/internal/state"
)

// With a state folder, each call on live tables that can be read again gets a restart.Step, which
// its log holds. A step refers to nodes only weakly, since a source's log outlives its node.

// beginStep is called before the operation is built.
func (o *Op) beginStep(op plan.Operation, inputs []*graph.Table) {
	if o.engine.State == nil || !slices.ContainsFunc(inputs, isLive) {
		return
	}
	step := &restart.Step{Call: op.Call().String(), Values: []string{restart.Key(op.Call().Name, op)}}
	for _, in := range inputs {
		behind := o.engine.stepOf(in)
		if behind == nil {
			return
		}
		step.Inputs = append(step.Inputs, behind)
	}
	switch op.Restart() {
	case plan.SameRows:
		step.KeepsRows = true
	case plan.EachRow:
		step.Chance = slices.ContainsFunc(inputs[1:], isLive) // a row sees what the other had in its cycle
	case plan.Interleaved:
		step.Need = restart.LaterOfEach
		step.Chance = true
	case plan.AllRows, plan.OpenRows: // until the operator has said which rows it keeps
		step.Need = restart.All
	case plan.ByChance:
		step.Need = restart.All
		step.Chance = true
	}
	o.log.Step = step
}

// endStep is given the operation's result.
func (o *Op) endStep(made *graph.Table) {
	step := o.log.Step
	if step == nil {
		return
	}
	step.Settle()
	describeRows(step, made)
}

func describeRows(step *restart.Step, t *graph.Table) {
	step.Grows = t.Shape == graph.AppendOnly || blinks(t)
	if t.Shape != graph.AppendOnly {
		return
	}
	node := weak.Make(t.Node())
	step.Rows = func() int64 {
		if n := node.Value(); n != nil {
			return int64(n.Status().Size)
		}
		return 0
	}
}

// stepOf gives nil if a source behind t cannot be read again.
func (e *Engine) stepOf(t *graph.Table) *restart.Step {
	if isLive(t) {
		return t.Node().Log.Step
	}
	node := weak.Make(t.Node())
	return &restart.Step{
		Key: restart.Key(column.Names(t.Shown())), Call: t.Node().Log.String(),
		Digest: func(ctx context.Context) (string, error) { return e.digest(ctx, node.Value()) },
	}
}

// digest sums up a static table's size and its first cells.
func (e *Engine) digest(ctx context.Context, n *graph.Node) (string, error) {
	const mostRows = 1 << 20
	if n == nil { // no live table reads it any longer
		return "", nil
	}
	t := n.Table()
	rows := min(t.Len(), mostRows)
	sum := sha256.New()
	fmt.Fprintln(sum, t.Len())
	var text []byte
	for _, f := range t.Shown() {
		for from := 0; from < rows && ctx.Err() == nil; from += e.ChunkRows {
			cells, err := f.Data.Read(nil, column.Range(from, min(from+e.ChunkRows, rows)))
			if err != nil {
				return "", err
			}
			for i := range cells.N {
				if !cells.IsNull(i) {
					text = append(cells.AppendText(text, i, time.UTC), 1)
				}
				text = append(text, 0)
			}
			sum.Write(text)
			text = text[:0]
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), ctx.Err()
}

// compileFormula is formula.Compile, and tells the operation's step what the formula depends on.
func (o *Op) compileFormula(expr *formula.Expr, env formula.Env) (*formula.Program, error) {
	step := o.log.Step
	if step == nil || step.Key != "" {
		return formula.Compile(expr, env)
	}
	if env.Names != nil {
		env.Names = notedNames{env.Names, step}
	}
	env.FirstPosition = o.engine.State.FirstRow(step.Inputs[0].Key)
	p, err := formula.Compile(expr, env)
	step.Varies = step.Varies || err == nil && p.Varies()
	return p, err
}

// notedNames adds to a step the values that its formulas capture.
type notedNames struct {
	host.Names
	step *restart.Step
}

func (n notedNames) Lookup(name string) (host.Binding, bool) {
	b, found := n.Names.Lookup(name)
	if !found || b.Provided {
		return b, found
	}
	var value any
	if b.Value.IsValid() && b.Value.CanInterface() && isData(b.Value.Type()) {
		value = b.Value.Interface()
	}
	n.step.Values = append(n.step.Values, restart.Key(name, value, b.Code))
	return b, true
}

// isData reports whether a type is plain values, or lists and maps of them. Any other may hold what differs in each run.
func isData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice:
		return t.Elem() == reflect.TypeFor[any]() || t.Elem() != t && isData(t.Elem())
	case reflect.Map:
		return isSelfContained(t.Key()) && t.Elem() != t && isData(t.Elem())
	}
	return isSelfContained(t)
}

// keepWith makes an operator its step's Keeper.
func (o *Op) keepWith(op graph.Operator) {
	if keeper, keeps := op.(restart.Keeper); keeps && o.log.Step != nil {
		o.log.Step.Need = restart.Open
		o.log.Step.Keeper = keeper
	}
}

// closedWindows is the Keeper of windows that close.
type closedWindows struct {
	closer    watermark.Closer
	watermark *watermark.Watermark
}

// Progress implements restart.Keeper.
func (c *closedWindows) Progress() restart.Progress {
	saved := c.closer.Save()
	progress := restart.Progress{Taken: c.watermark.Rows(), Oldest: saved.Needed, LoadEnd: c.watermark.LoadedRows()}
	progress.Mark = saved.Mark
	progress.Raises = c.watermark.Raises
	saved.Rows = 0
	saved.Needed = 0
	progress.State, _ = json.Marshal(saved) // it is only numbers
	return progress
}

// Release implements restart.Journal.
func (c *closedWindows) Release(row int64) { c.watermark.Release(row) }

// NotedBytes implements restart.Journal.
func (c *closedWindows) NotedBytes() int {
	const raiseBytes = 16
	return len(c.watermark.Raises) * raiseBytes
}

// resumeWindows tells the config of closed windows over in what to start from. Their formulas must have been compiled.
func (o *Op) resumeWindows(in *graph.Table, keeper *closedWindows, config *watermark.Config) error {
	step := o.log.Step
	if step == nil {
		return nil
	}
	step.Timed = true
	if in.Shape == graph.General && in.Passing == nil {
		step.Chance = true
		return nil
	}
	step.Need = restart.Open
	step.Keeper = keeper
	step.Journal = keeper
	step.Grows = true
	step.Settle()
	// What is worked out from the windows may capture more values.
	o.log.Step = &restart.Step{Call: step.Call, Inputs: []*restart.Step{step}, KeepsRows: true}
	run := o.engine.State
	resume := run.Resume(step.Key)
	config.Resumable = true
	config.Trim = func() { run.Trim(step) }
	config.LoadEnd = resume.LoadEnd
	config.Raises = slices.Clip(resume.Raises)
	if resume.State == nil {
		return nil
	}
	saved := new(watermark.Saved)
	err := json.Unmarshal(resume.State, saved)
	saved.Rows = resume.Replayed
	config.Resume = saved
	return err
}
