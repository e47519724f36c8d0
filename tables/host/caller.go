package host

import (
	"context"
	"io"
)

// A Caller is someone outside the process who asked for a statement. It stays
// with the formulas and listeners that the statement makes.
type Caller interface{ User() string }

// A Receiver is a Caller with a standard output of their own.
type Receiver interface {
	// Data gives what the path "-" writes, and its format when a call names none.
	Data() (w io.Writer, format string)
}

type callerKey struct{}

// WithCaller gives ctx with c in it, unless c is nil.
func WithCaller(ctx context.Context, c Caller) context.Context {
	if c == nil {
		return ctx
	}
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerIn gives the Caller of ctx, or nil.
func CallerIn(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
