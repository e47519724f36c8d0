// Package eval compiles a checked formula into kernels, and runs them a chunk
// of rows at a time.
package eval

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// A Caller runs f, which calls out of the engine.
type Caller func(ctx context.Context, script, exclusive bool, f func()) error

// Position stands among a Code's Inputs for the row's position.
const Position = -1

// Code is a compiled formula. It is safe for concurrent use.
type Code struct {
	// Inputs are the fields that it reads, in the order that Run takes them.
	Inputs []int
	// Volatile is set if two runs may differ, or have effects.
	Volatile bool
	// Impure is set if that is so whatever its inputs are.
	Impure bool
	// Clock is its first use of the present time, and Unsolved the first that RunAt cannot follow. Either may be nil.
	Clock, Unsolved *ClockUse

	root *step
	lazy []bool // for each input
	call Caller
	runs sync.Pool

	steps, stateful   int
	tracks            int  // steps that move
	script, exclusive bool // of any step
	writes            bool // set if a stateful step may change what another sees
}

// A step gives a constant, reads an input, or runs a kernel on other steps.
type step struct {
	kind  check.Kind
	value column.Vector
	input int

	op     *builtin.Op
	kernel builtin.Kernel
	args   []*step

	script, exclusive bool
	// delicate is set if it, or a step under it, must run only for rows that need it.
	delicate bool

	rule  *rule // nil unless it is now(), or has an argument that moves
	track int   // its number among the steps that move
}

// Compile compiles a formula that scope has checked. It keeps only the scope's Site.
func Compile(root *check.Node, scope *check.Scope, call Caller) (*Code, error) {
	c := &Code{call: call}
	var err error
	c.root, err = c.compile(root, scope)
	return c, err
}

func (c *Code) compile(n *check.Node, scope *check.Scope) (*step, error) {
	c.steps++
	switch n.Kind {
	case check.Constant:
		return &step{kind: check.Constant, value: n.Value}, nil
	case check.Position:
		return c.read(Position, false), nil
	case check.Column:
		st := c.read(n.Field, scope.Fields[n.Field].Lazy)
		if n.HidesClock {
			c.noteClock(n, st)
		}
		return st, nil
	}
	n = fuse(n)
	constants := n.Constants()
	run, err := n.Op.Bind(scope.Site, constants)
	if err != nil {
		pos := n.Pos
		if bad := (*builtin.SettingError)(nil); errors.As(err, &bad) {
			pos = n.Args[bad.Arg].Pos
		}
		return nil, syntax.Errorf(scope.Formula, pos, "%v", err)
	}
	st := &step{
		kind: check.Apply, op: n.Op, kernel: run, script: n.Script, exclusive: n.Exclusive,
		delicate: n.Script || n.Op.EffectOf(constants) != builtin.Pure,
	}
	c.Impure = c.Impure || n.Script || n.Op.Effect >= builtin.Volatile
	c.Volatile = c.Volatile || c.Impure
	c.script = c.script || n.Script
	c.exclusive = c.exclusive || n.Exclusive
	if n.Stateful {
		c.stateful++
		c.writes = c.writes || !n.OnlyReads
	}
	for _, arg := range n.Args {
		compiled, err := c.compile(arg, scope)
		if err != nil {
			return nil, err
		}
		st.args = append(st.args, compiled)
		st.delicate = st.delicate || compiled.delicate
	}
	c.noteClock(n, st)
	return st, nil
}

func (c *Code) read(field int, lazy bool) *step {
	input := slices.Index(c.Inputs, field)
	if input < 0 {
		input = len(c.Inputs)
		c.Inputs = append(c.Inputs, field)
		c.lazy = append(c.lazy, lazy)
	}
	c.Volatile = c.Volatile || lazy
	return &step{kind: check.Column, input: input, delicate: lazy}
}
