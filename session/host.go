package session

import (
	"context"
	"errors"

	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables/host"
)

// engineHost is a session as its engine sees it.
type engineHost struct{ s *Session }

func (h engineHost) Names() host.Names {
	if offered, ok := h.s.runtime.Offered().(names); ok {
		return offered
	}
	return names{s: h.s}
}

func (h engineHost) Yield() (context.Context, func()) { return h.s.runtime.YieldToEngine() }

func (h engineHost) Idle(wait func()) { h.s.serial.idle(wait) }

func (h engineHost) Client() host.Client { return host.ClientIn(h.s.runtime.Context()) }

func (h engineHost) Place() string { return h.s.runtime.Place() }

func (h engineHost) Call(ctx context.Context, exclusive bool, f func()) error {
	mode := rt.Pure
	if exclusive {
		mode = rt.Exclusive
	}
	return h.s.passOnExit(ctx, h.s.runtime.Callback(ctx, mode, f))
}

// passOnExit ends the script if err is that of os.Exit, called away from serial-1.
func (s *Session) passOnExit(ctx context.Context, err error) error {
	if exit, ok := errors.AsType[*ExitError](err); ok {
		s.crash(ctx, exit)
	}
	return err
}

func (h engineHost) Fail(err error) {
	if h.s.runtime.InScript() {
		h.s.runtime.Fail(err)
	}
}

func (h engineHost) Interactive() bool { return h.s.interactive || h.Client() != nil }

func (h engineHost) Show(ctx context.Context, t host.Table, n int) error {
	return h.s.concurrently(func() error { return h.s.displayFor(ctx).Show(ctx, t, n) })
}

func (h engineHost) Watch(ctx context.Context, t host.Table) error {
	return h.s.displayFor(ctx).Watch(noteWatched(ctx, t), h.s.readConcurrently(t))
}
