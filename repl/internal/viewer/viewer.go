// Package viewer explores a table by keys. Each key that changes the rows adds a
// call to a chain of Go, and the table on the screen is made from those very calls.
//
// Start at [Viewer.Press] and [Viewer.Draw]. A sheet is one table with its cursor, and
// steps.go makes new ones. Package layout turns their rows into lines.
//
// One goroutine calls a Viewer's methods and owns all its state. Whatever may be
// slow runs as a task, which shares nothing but its result.
package viewer

import (
	"context"
	"slices"
	"sync"

	"github.com/weir/weir/repl/internal/complete"
	"github.com/weir/weir/tables/host"
)

// Config says what to view.
type Config struct {
	Table host.Explorer
	// Name is the Go expression that gives Table. Each chain begins with it.
	Name string
	// KeepName is called if the viewer closes with a chain. It may be nil.
	KeepName func()
	Colour   bool
	// Complete completes the end of a formula. It may be nil.
	Complete func(formula string, columns []string) complete.Result
	// History may be nil, or shared with earlier viewers.
	History *History
}

// A Viewer is a watch.View of a table.
type Viewer struct {
	config Config
	ctx    context.Context
	stop   context.CancelFunc
	redraw func()
	tasks  sync.WaitGroup

	sheets []*sheet // the first has Config.Table, the last is shown, and u removes it
	job    *job     // the step or search under way, or nil
	input  *input   // the line being typed, or nil
	popup  *popup   // what covers the grid, or nil

	search  string // marked, and looked for by n and N
	notice  string // shown until the next key
	problem error  // likewise
}

// New gives a viewer that does nothing until Start.
func New(config Config) *Viewer {
	if config.History == nil {
		config.History = &History{}
	}
	return &Viewer{config: config}
}

// Start implements watch.View.
func (v *Viewer) Start(ctx context.Context, redraw func()) {
	v.ctx, v.stop = context.WithCancel(ctx)
	v.redraw = redraw
	v.push(&sheet{table: v.config.Table, cursor: cursor{undecided: true}})
}

// Close implements watch.View. It gives the chain, if that has steps.
func (v *Viewer) Close() (prompt string) {
	v.cancelJob()
	v.stop()
	v.tasks.Wait()
	prompt = v.prompt()
	if prompt != "" && v.config.KeepName != nil {
		v.config.KeepName()
	}
	for _, s := range slices.Backward(v.sheets) {
		s.drop()
	}
	v.sheets = nil
	return prompt
}

// sheet gives the sheet that is shown.
func (v *Viewer) sheet() *sheet { return v.sheets[len(v.sheets)-1] }

// chain gives the Go for the table that is shown.
func (v *Viewer) chain() string { return v.config.Name + spell(v.sheet().steps) }

// prompt gives the chain, or "" if it has no steps.
func (v *Viewer) prompt() string {
	if len(v.sheet().steps) == 0 {
		return ""
	}
	return v.chain()
}

func spell(steps []host.Step) (calls string) {
	for _, step := range steps {
		calls += step.String()
	}
	return calls
}
