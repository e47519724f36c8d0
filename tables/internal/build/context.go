package build

import (
	"context"
	"errors"
	"maps"
	"reflect"

	"github.com/weir/weir/tables/host"
)

// A Context says which names formulas see, and for whom they run. The zero
// value is the console's implicit one.
type Context struct {
	User string

	client   host.Client // may be nil
	vars     map[string]reflect.Value
	isolated bool // the script's own names are hidden
	open     bool // by Do, so that formulas made in it may make formulas
	bare     bool // that of a formula made outside Do
	// outer is what the running formula saw, for the calls that it makes itself.
	outer host.Names
}

type contextKey struct{}

var errBare = errors.New("this call has formulas, and is itself inside a formula that was made without an execution context; " +
	"make the outer operation inside CurrentContext().Do(func() { ... })")

// NewContext gives a context with no variables or script functions.
func (e *Engine) NewContext() Context { return e.Context().emptied() }

func (c Context) emptied() Context { return Context{User: c.User, client: c.client, isolated: true} }

// Context gives the context in force on the calling goroutine.
func (e *Engine) Context() Context {
	c, explicit := e.inner().Value(contextKey{}).(Context)
	if !explicit {
		c.client = e.Host.Client()
		if c.client != nil {
			c.User = c.client.User()
		}
	}
	return c
}

// With gives c with one more name.
func (c Context) With(name string, value any) Context {
	vars := map[string]reflect.Value{}
	maps.Copy(vars, c.vars)
	vars[name] = reflect.ValueOf(value)
	c.vars = vars
	return c
}

// into gives ctx with c in force.
func (c Context) into(ctx context.Context) context.Context {
	return context.WithValue(host.WithClient(ctx, c.client), contextKey{}, c)
}

// opened gives c as Do puts it in force.
func (c Context) opened() Context {
	c.open = true
	c.bare = false
	return c
}

// Do calls f with c in force.
func (e *Engine) Do(c Context, f func()) { e.within(c.opened().into(e.caller()), f) }

// forFormula gives the context in which a formula runs that was made in c and saw names.
func (c Context) forFormula(names host.Names) Context {
	if !c.open {
		c = c.emptied()
		c.bare = true
		return c
	}
	c.outer = names
	return c
}

// Names gives what the formulas of a call see, given the locals that a script
// passed, if any, and the call's own variables.
func (e *Engine) Names(locals host.Names, vars map[string]reflect.Value) (host.Names, error) {
	c := e.Context()
	names := locals
	switch {
	case c.bare:
		return nil, errBare
	case names == nil && c.outer != nil:
		names = inTurn{c.outer, e}
	case names == nil:
		names = e.Host.Names()
	}
	if c.isolated && (locals != nil || c.outer == nil) {
		names = provided{names}
	}
	_, inGo := e.Host.(NoHost)
	return withVars(withVars(names, c.vars, !inGo), vars, !inGo), nil
}
