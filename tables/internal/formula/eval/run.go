package eval

import (
	"cmp"
	"context"
	"errors"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/memory/budget"
)

// A Failure is the formula's own failure at a slot, as opposed to an input's.
type Failure struct {
	Slot int
	Err  error
}

func (f *Failure) Error() string { return f.Err.Error() }

// A run is the state of one call of Run. Its steps work on positions in rows.
type run struct {
	code     *Code
	columns  []column.Column
	rows     column.Rows
	kept     *column.Scratch // holds the inputs and the result
	s        *column.Scratch // holds temporaries
	room     column.Vector
	forecast *forecast // nil unless it is a call of RunAt

	inputs []input
	stack  []column.Vector
	batch  builtin.Batch
	inCall bool
	// cautious is set once a try has failed. Nested guards would otherwise each try twice.
	cautious bool
}

// Run gives the formula's value, of type t, at each of rows. columns holds one
// column for each of c.Inputs. The last kernel writes to room, if that is given.
func (c *Code) Run(s *column.Scratch, t column.Type, columns []column.Column, rows column.Rows, room column.Vector) (column.Vector, error) {
	return c.run(s, t, columns, rows, room, nil)
}

func (c *Code) run(s *column.Scratch, t column.Type, columns []column.Column, rows column.Rows, room column.Vector, f *forecast) (column.Vector, error) {
	if rows.N == 0 {
		return column.Vector{Type: t}, nil
	}
	r, _ := c.runs.Get().(*run)
	if r == nil {
		r = &run{inputs: make([]input, len(c.Inputs))}
	}
	r.code = c
	r.columns = columns
	r.rows = rows
	r.kept = s
	r.s = s
	r.room = room
	r.forecast = f
	out, err := r.all(t)
	clear(r.inputs)
	clear(r.stack[:cap(r.stack)])
	*r = run{inputs: r.inputs, stack: r.stack[:0]}
	c.runs.Put(r)
	if err != nil {
		return column.Vector{}, err
	}
	if !kernel.Any(out.Nulls) {
		out.Nulls = nil
	}
	return out, nil
}

func (r *run) all(t column.Type) (column.Vector, error) {
	const manySteps, cells = 256, 1 << 20
	switch c := r.code; {
	case c.stateful > 1:
		// Calls that may share state must happen in the order of the rows.
		size := 1
		if !c.writes && c.steps <= manySteps {
			size = r.rows.N
		}
		var out column.Vector
		var err error
		everything := column.Range(0, r.rows.N)
		failed := r.callOut(everything, c.script, c.exclusive, func() { out, err = r.inPieces(t, size) })
		return out, cmp.Or(failed, err)
	case c.steps > manySteps:
		return r.inPieces(t, max(1, cells/c.steps))
	}
	out, err := r.eval(r.code.root, column.Range(0, r.rows.N))
	if r.mayFitRowByRow(t, err) {
		clear(r.stack)
		r.stack = r.stack[:0]
		return r.inPieces(t, 1)
	}
	if err != nil {
		return out, err
	}
	return builtin.Spread(r.s, out, r.rows.N), nil
}

// mayFitRowByRow reports whether err is a lack of memory for temporaries, in a run that can be repeated.
func (r *run) mayFitRowByRow(t column.Type, err error) bool {
	smallResult := t != column.String && t != column.Any
	return errors.Is(err, budget.ErrExceeded) && smallResult && r.rows.N > 1 && !r.code.Volatile
}

// inPieces evaluates size rows at a time, reusing the memory for temporaries.
func (r *run) inPieces(t column.Type, size int) (column.Vector, error) {
	out := r.kept.AllNull(t, r.rows.N)
	r.s = r.kept.Branch()
	for from := 0; from < r.rows.N; from += size {
		at := column.Range(from, min(from+size, r.rows.N))
		piece, err := r.eval(r.code.root, at)
		if err != nil {
			return out, err
		}
		piece = builtin.Spread(r.s, piece, at.N)
		out.Put(r.s, at, &piece)
		r.s.Reset()
	}
	return out, nil
}

// eval gives a cell for each of at, or one for all of them.
func (r *run) eval(st *step, at column.Rows) (column.Vector, error) {
	switch st.kind {
	case check.Constant:
		return st.value, nil
	case check.Column:
		return r.read(st.input, at)
	}
	base := len(r.stack)
	for k, arg := range st.args {
		var value column.Vector
		var err error
		if k > 0 && st.op.Guard != nil {
			value, err = r.evalGuarded(st, k, at)
		} else {
			value, err = r.eval(arg, at)
		}
		if err != nil {
			return value, err
		}
		r.stack = append(r.stack, value)
	}
	r.batch.S = r.s
	r.batch.Args = r.stack[base:]
	r.batch.Room = nil
	if st == r.code.root && at.N == r.room.N {
		r.batch.Room = &r.room
	}
	err := r.apply(st, at)
	if r.forecast != nil && st.rule != nil && err == nil {
		r.forecast.follow(st, at, r.stack[base:], &r.batch.Out)
	}
	r.stack = r.stack[:base]
	return r.batch.Out, err
}

// evalGuarded evaluates argument k of st, whose earlier ones are on the stack.
// Picking out the rows that need it costs more than most kernels do, so one that
// is not delicate is first tried on them all.
func (r *run) evalGuarded(st *step, k int, at column.Rows) (column.Vector, error) {
	arg := st.args[k]
	height := len(r.stack)
	if !arg.delicate && !r.cautious {
		value, err := r.eval(arg, at)
		if err == nil {
			return value, nil
		}
		r.stack = r.stack[:height]
		r.cautious = true
	}
	return r.evalWhere(arg, st.op.Params[k], at, st.op.Guard(r.s, r.stack[height-k:]))
}

// evalWhere is eval for the rows that need marks. The others are arbitrary.
func (r *run) evalWhere(st *step, t column.Type, at column.Rows, need []bool) (column.Vector, error) {
	positions := kernel.Positions(r.s.Slots(len(need)), need)
	switch len(positions) {
	case 0:
		return r.s.AllNull(t, 1), nil
	case len(need):
		return r.eval(st, at)
	}
	value, err := r.eval(st, at.Pick(r.s, positions))
	if err != nil || value.N == 1 {
		return value, err
	}
	return column.Spread(r.s, &value, positions, at.N), nil
}

// apply runs st's kernel on the batch in hand.
func (r *run) apply(st *step, at column.Rows) error {
	if r.inCall || !st.script && st.op.Effect != builtin.External {
		return r.failure(at, r.batch.Run(st.op, st.kernel, at.N))
	}
	var err error
	failed := r.callOut(at, st.script, st.exclusive, func() { err = r.batch.Run(st.op, st.kernel, at.N) })
	return cmp.Or(failed, r.failure(at, err))
}

// callOut runs f through the Caller. A script that is interrupted may return
// anything, so what f gave does not count once the work is cancelled.
func (r *run) callOut(at column.Rows, script, exclusive bool, f func()) error {
	ctx := r.kept.Context()
	watched := ctx
	if script && r.kept != nil && r.kept.Meter != nil {
		var stop func()
		watched, stop = watchMemory(ctx, r.kept.Meter)
		defer stop()
	}
	r.inCall = true
	r.batch.Row = 0
	err := r.code.call(watched, script, exclusive, f)
	r.inCall = false
	if cause := context.Cause(watched); errors.Is(cause, budget.ErrExceeded) {
		return cause
	}
	return cmp.Or(ctx.Err(), r.failure(at, err))
}

func (r *run) failure(at column.Rows, err error) error {
	if err == nil || errors.Is(err, budget.ErrExceeded) { // no one row is to blame
		return err
	}
	return &Failure{Slot: r.rows.At(at.At(r.batch.Row)), Err: err}
}
