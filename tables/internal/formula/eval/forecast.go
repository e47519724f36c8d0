package eval

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/graph/clock"
)

// A ClockUse is a place in a formula that depends on the present time.
type ClockUse struct {
	Pos  int
	Name string // of the function, operator or column
	// Hidden is set if it reads a clock by itself, rather than being given now().
	Hidden bool
}

// noteClock gives st a rule if it needs one. Its arguments are compiled.
func (c *Code) noteClock(n *check.Node, st *step) {
	use := ClockUse{Pos: n.Pos, Name: n.Name, Hidden: n.HidesClock}
	if c.Clock == nil && n.ReadsClock {
		c.Clock = &use
	}
	needsRule := n.HidesClock
	switch {
	case n.HidesClock:
	case n.Op.GivesNow:
		st.rule = linear(func(_, _ operand) motion { return motion{rate: 1} })
	case slices.ContainsFunc(st.args, (*step).moves):
		needsRule = true
		if !n.CallsOut {
			st.rule = ruleFor(n, st.args)
		}
	}
	if st.moves() {
		st.track = c.tracks
		c.tracks++
	}
	if needsRule && st.rule == nil && c.Unsolved == nil {
		c.Unsolved = &use
	}
}

func (st *step) moves() bool { return st.rule != nil && st.rule.moves }

// A forecast finds, during a run, how long each row's value will last.
type forecast struct {
	now    int64
	until  []int64 // by position
	tracks []track // one for each step that moves
}

// A track is a step's motion at each position. It is zero where the step is null or was not needed.
type track struct{ rates, slacks []float64 }

// RunAt is Run with now() at a given time, for Code with nothing Unsolved. It lowers
// each row's until to a later time before which that row's value will not change.
func (c *Code) RunAt(s *column.Scratch, t column.Type, columns []column.Column, rows column.Rows, now int64, until []int64) (column.Vector, error) {
	f := &forecast{now: now, until: until, tracks: make([]track, c.tracks)}
	for i := range f.tracks {
		f.tracks[i] = track{rates: s.Floats(rows.N), slacks: s.Floats(rows.N)}
		clear(f.tracks[i].rates)
		clear(f.tracks[i].slacks)
	}
	return c.run(s, t, columns, rows, column.Vector{}, f)
}

// follow applies the rule of a step that has just given out, from args, at some positions.
func (f *forecast) follow(st *step, at column.Rows, args []column.Vector, out *column.Vector) {
	if st.op.GivesNow {
		kernel.Fill(out.Ints, f.now)
	}
	for i := range at.N {
		position := at.At(i)
		cell := min(i, out.N-1)
		if out.IsNull(cell) {
			continue
		}
		x := f.operand(st, args, st.rule.first, i, position)
		y := f.operand(st, args, st.rule.first+1, i, position)
		m, lasts := st.rule.of(x, y)
		if lasts != forever {
			f.until[position] = min(f.until[position], f.after(lasts))
		}
		if st.rule.moves && m != (motion{}) {
			f.tracks[st.track].rates[position] = m.rate
			f.tracks[st.track].slacks[position] = m.slack + st.rule.roundingOf(out, cell)
		}
	}
}

// operand gives row i of argument k, or zero if that is not a number of some kind.
func (f *forecast) operand(st *step, args []column.Vector, k, i, position int) (x operand) {
	if k >= len(args) {
		return x
	}
	v := &args[k]
	switch cell := min(i, v.N-1); v.Type.Storage() {
	case column.InInts:
		x = operand{value: float64(v.Ints[cell]), whole: v.Ints[cell], isWhole: true}
	case column.InFloats:
		x.value = v.Floats[cell]
	case column.InDecimals:
		x.value = v.Decimals[cell].Float(v.Type.Scale())
	case column.InBools, column.InStrings, column.InAnys:
	}
	if arg := st.args[k]; arg.moves() {
		x.rate = f.tracks[arg.track].rates[position]
		x.slack = f.tracks[arg.track].slacks[position]
	}
	return x
}

// roundingOf bounds the error that the step itself made in a cell.
func (r *rule) roundingOf(out *column.Vector, cell int) float64 {
	const precision = 0x1p-51
	switch {
	case out.Type == column.Float:
		return math.Abs(out.Floats[cell]) * precision
	case r.rounds:
		return math.Abs(float64(out.Ints[cell]))*precision + 1
	}
	return 0
}

// after gives a time that is later than now, and otherwise a little less than nanos from it.
func (f *forecast) after(nanos float64) int64 {
	const margin, longest = 1 - 0x1p-40, 0x1p62
	if !(nanos > 2) {
		return clock.Add(f.now, 1)
	}
	return clock.Add(f.now, int64(min(nanos*margin, longest)))
}
