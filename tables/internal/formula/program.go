package formula

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/numerals"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/formula/eval"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/memory/budget"
)

// Env is what a formula can see and use. Any part may be left out.
type Env struct {
	Fields []column.Field
	// Positions gives each row's position. Without it, i and ii may not be used.
	Positions column.Column
	// FirstPosition is added to each position, in a table that goes on from an earlier run.
	FirstPosition int64
	// Names is used only during Compile, which captures the variables.
	Names host.Names
	Zone  *time.Location
	Now   func() int64
	Clock ClockPolicy
	// Call wraps each chunk's calls out of the engine and reads of script
	// memory. Compile uses it too, to read the slice of in(x, slice).
	Call   func(ctx context.Context, script, exclusive bool, f func()) error
	Notice func(string)
	// Ordering gives the Watch for text that the formula orders. name is a
	// column's, or else is the formula.
	Ordering func(name string, isColumn bool) *numerals.Watch
	// Prunable is set if MayBeTrue will be called.
	Prunable bool
	// Meter limits the memory that working out constants may take.
	Meter *budget.Meter
	// Kept is set if the reader will copy the formula's text without asking for
	// the memory, as grouping does. The formula then asks for it.
	Kept bool
	// Function is told of each script function called, and how it runs.
	Function func(name, how string)
	// Unknown may replace the error for a name that resolves to nothing. It is
	// also asked about min and max of one argument, and i without Positions.
	Unknown func(name string, isFunc bool) (message string, ok bool)
	// OtherFunctions, if set, gives more names for the hint at an unknown function to offer.
	OtherFunctions func() []string
}

// A Program is a compiled formula: a column over the slots of its Env's fields.
type Program struct {
	text     string
	t        column.Type
	goType   reflect.Type
	field    int            // the field that it merely names, or -1
	constant *column.Vector // its value, if that is fixed
	kept     bool           // Env.Kept
	code     *eval.Code
	columns  []column.Column // for code.Inputs
	position column.Column   // Env.Positions
	oddTimes *oddTimes
	test     test // nil unless it is a condition, compiled as Prunable
	demands  []demand
	varies   bool // see Varies
}

// Compile checks e and compiles it. A fault in e is an *Error.
func Compile(e *Expr, env Env) (*Program, error) {
	scope, call, odd := newScope(e, env)
	root, err := scope.Check(e.root)
	if err != nil {
		return nil, err
	}
	p := &Program{text: e.text, t: root.Type, field: -1, kept: env.Kept, oddTimes: odd, varies: varies(root)}
	p.code, err = eval.Compile(root, scope, call)
	if err != nil {
		return nil, err
	}
	if err := p.checkClock(env.Clock); err != nil {
		return nil, err
	}
	if root.Type == column.Any {
		p.goType = root.GoType
	}
	switch root.Kind {
	case check.Column:
		p.field = root.Field
	case check.Constant:
		p.constant = &root.Value
	case check.Apply:
		odd.wallZone = builtin.WallZone(scope.Site, root.Name, root.Constants())
	}
	if env.Prunable && root.Type == column.Bool && !p.code.Impure {
		p.test = newTest(root, scope, call)
		p.demands = demandsOf(root)
	}
	p.position = positionsFrom(env.Positions, env.FirstPosition)
	return p.Over(env.Fields), nil
}

// Over gives the formula, with the values that it captured, over other fields of the same types.
func (p *Program) Over(fields []column.Field) *Program {
	rebound := *p
	rebound.columns = make([]column.Column, len(p.code.Inputs))
	for i, field := range p.code.Inputs {
		switch {
		case field == eval.Position:
			rebound.columns[i] = p.position
		case late.IsCarrier(fields[field]):
			rebound.columns[i] = late.Later(fields, field)
		default:
			rebound.columns[i] = fields[field].Data
		}
	}
	return &rebound
}

// Check gives e with its names and types resolved, for a translator.
func Check(e *Expr, env Env) (*check.Node, error) {
	scope, _, _ := newScope(e, env)
	return scope.Check(e.root)
}

func newScope(e *Expr, env Env) (*check.Scope, eval.Caller, *oddTimes) {
	call := env.Call
	if call == nil {
		call = func(_ context.Context, _, _ bool, f func()) error {
			f()
			return nil
		}
	}
	scope := &check.Scope{
		Formula: e.text, Spellings: e.spellings, Fields: env.Fields, Positions: env.Positions != nil,
		Names: env.Names, Site: newSite(e.text, env), Unknown: env.Unknown, OtherFunctions: env.OtherFunctions,
		Turn: func(f func()) error { return call(context.Background(), true, true, f) },
	}
	odd := &oddTimes{formula: e.text, notice: env.Notice}
	scope.Site.OddTime = odd.note
	return scope, call, odd
}

func newSite(text string, env Env) *builtin.Site {
	notice := env.Notice
	told := new(atomic.Bool)
	site := &builtin.Site{Zone: cmp.Or(env.Zone, time.UTC), Now: env.Now, Meter: env.Meter, Ran: env.Function}
	site.Unreadable = func(value, wanted string) {
		again := told.Swap(true)
		if notice != nil && !again {
			notice(fmt.Sprintf("cannot read %s as %s in %q; such values give null", value, wanted, text))
		}
	}
	if env.Ordering != nil {
		site.Ordering = func(name string) *numerals.Watch {
			if name == "" {
				return env.Ordering(text, false)
			}
			return env.Ordering(name, true)
		}
	}
	if site.Ran == nil {
		site.Ran = func(_, _ string) {}
	}
	if site.Now == nil {
		site.Now = func() int64 { return time.Now().UnixNano() }
	}
	return site
}

// Read evaluates the formula at rows, reading no cell of an input twice. Its
// own failure is a *column.CellError; that of an input or the context is
// returned as it is.
func (p *Program) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	return p.ReadInto(s, rows, column.Vector{})
}

// ReadInto implements column.Filler.
func (p *Program) ReadInto(s *column.Scratch, rows column.Rows, room column.Vector) (column.Vector, error) {
	cells, err := p.code.Run(s, p.t, p.columns, rows, room)
	if err == nil && p.kept {
		err = s.AffordCopy(&cells)
	}
	if err == nil {
		return cells, nil
	}
	return cells, p.blame(err)
}

// blame gives the formula's own failure as a *column.CellError, and any other as it is.
func (p *Program) blame(err error) error {
	if failure, isOwn := errors.AsType[*eval.Failure](err); isOwn {
		return &column.CellError{Source: p, Row: failure.Slot, Formula: p.text, Err: failure.Err}
	}
	return err
}

// Snapshot implements column.Column.
func (p *Program) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	rebound := *p
	rebound.columns = make([]column.Column, len(p.columns))
	for i, c := range p.columns {
		rebound.columns[i] = c.Snapshot(taken, rows)
	}
	return &rebound
}

// Type gives the type of the formula's values.
func (p *Program) Type() column.Type { return p.t }

// GoType gives the Go type of an Any formula's values, or nil if they vary.
func (p *Program) GoType() reflect.Type { return p.goType }

// Volatile reports whether two reads of a cell may differ, or have effects.
func (p *Program) Volatile() bool { return p.code.Volatile }

// RowByRow reports whether a row's value depends on that row's cells alone, so that
// nobody can tell when, where or how often it is worked out.
func (p *Program) RowByRow() bool {
	followsOrder := p.oddTimes.wallZone != nil
	return !p.code.Impure && !followsOrder && !slices.Contains(p.code.Inputs, eval.Position)
}

// Reads gives the positions in Env.Fields of the fields that it reads, ascending.
func (p *Program) Reads() []int {
	return slices.DeleteFunc(slices.Sorted(slices.Values(p.code.Inputs)), func(field int) bool { return field == eval.Position })
}

// Column gives the field that the formula is, if it is just one.
func (p *Program) Column() (int, bool) { return p.field, p.field >= 0 }

// Constant gives the formula's value as one cell, if it is fixed.
func (p *Program) Constant() (column.Vector, bool) {
	if p.constant == nil {
		return column.Vector{}, false
	}
	return *p.constant, true
}
