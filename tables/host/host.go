// Package host is the interface between an engine and the console that runs scripts
// over it. Programs that only use package tables never need it, and it may
// change in any release.
//
// Start at [Host], which is the console as the engine sees it, and at [Engine] and
// [Table], which are the engine as the console sees it. [Explorer] serves the viewer.
package host

import (
	"context"
	"reflect"
)

// A Host runs the scripts that call an engine, and the script code that the
// engine calls back. Every method is called on the goroutine concerned.
type Host interface {
	// Names gives the script's top-level names. The engine uses the result
	// only before it calls Yield, so the caller still has its turn.
	Names() Names

	// Yield begins an engine call that waits or evaluates. It ends the
	// caller's turn, if it has one, until resume is called. The context is
	// cancelled when the caller's statement is interrupted.
	Yield() (ctx context.Context, resume func())

	// Idle calls wait, which may take any time, and may run others' statements
	// meanwhile. The caller has yielded, and holds nothing up.
	Idle(wait func())

	// Client gives whoever the calling goroutine's script code runs for, or nil
	// if that is the host's own user.
	Client() Client

	// Place gives the file and line that the calling script code has reached, or "".
	Place() string

	// Call runs f, which calls script code, taking a turn first if exclusive
	// is set. The script stops when ctx is cancelled. A panic is returned as
	// an error. Calls nest.
	Call(ctx context.Context, exclusive bool, f func()) error

	// Fail reports a failed table operation to its caller, after resume. It
	// may panic to stop the statement.
	Fail(err error)

	// Interactive reports whether someone is at a prompt, and so should not be
	// kept waiting for an input to end.
	Interactive() bool

	// Show prints the first n rows of t, or all if n < 0. The caller has
	// yielded, and ctx must be passed on to t.
	Show(ctx context.Context, t Table, n int) error

	// Watch shows t as it changes, and is called as Show is.
	Watch(ctx context.Context, t Table) error
}

// Names resolves what a formula mentions besides columns and built-ins.
//
// A Names value may also be passed among the formulas of a call, to stand in
// for Host.Names there: that is how a script hands over its locals.
type Names interface {
	// Lookup finds a variable, constant or function, with its present value.
	Lookup(name string) (Binding, bool)
	// Member finds a function, constant or variable of a package.
	Member(pkg, name string) (Binding, bool)
	// Method finds a method that reflection cannot see, because a script
	// declared it. The binding is a function whose first argument is the receiver.
	Method(receiver reflect.Type, name string) (Binding, bool)
	// List gives the names that Lookup finds, for spelling hints.
	List() []string
}

// A Binding is the value of a name at the time it was looked up.
type Binding struct {
	Value reflect.Value
	// Script is set when using Value may run script code or read a script's
	// memory, so it must happen inside Host.Call.
	Script bool
	// Pure is set for a script function that needs no turn.
	Pure bool
	// WhyTurns says why any other script function needs one, as in "uses rates".
	WhyTurns string
	// Code is set for a script function that is compiled. It writes none of the script's memory.
	Code *Code
	// ReadsClock is set for a script function that is known to read the computer's clock.
	ReadsClock bool
	// Generic is set for a function with type parameters, which has no Value.
	Generic bool
	// Provided is set for a name that the script did not declare itself, such
	// as EmptyTable. It is visible in every execution context.
	Provided bool
}

// An Engine is what a host may ask of its engine.
type Engine interface {
	// Collect says that a table may have been dropped, so that the next Tick
	// collects garbage first.
	Collect()
	// HasDeferred reports whether an operation has been deferred since it was last called.
	HasDeferred() bool
	// Keep evaluates a variable's value if that is a table which was deferred.
	Keep(value any) error
	// Settle runs f, and then evaluates the tables that it deferred and nothing has used.
	Settle(f func()) error
	// Failure gives the latest failure of a live table, or nil.
	Failure() error
	// Finish waits for what a script that has ended still has under way.
	Finish(ctx context.Context) error
	// InterruptListener fails the listener whose call is under way, if that call becomes overdue.
	InterruptListener()
	// LimitListeners is InterruptListener for the present call and all later ones.
	LimitListeners()
	// Drain gives every AppendTo the rows queued in any source, and leaves it open.
	Drain(ctx context.Context) error
	// Flush ends every AppendTo, once it has the rows queued in any source.
	Flush(ctx context.Context) error
	// StopAll stops every live table and listener.
	StopAll(ctx context.Context) error
	// Announced reports whether err is a failure that a notice has told of.
	Announced(err error) bool
	// Functions lists what is built into formulas.
	Functions() Functions
	// Columns names the columns of a table, grouping or input, and of nothing else. It never waits.
	Columns(value any) []string
	// Memory estimates the bytes that t, from tables.Inspect, holds, with what keeps it up to date.
	// What two tables share counts for each. It waits for a cycle to end.
	Memory(ctx context.Context, t Table) (resident, disk int64, err error)
}
