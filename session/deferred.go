package session

import (
	"context"
	"time"

	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
)

// postpone keeps the call of a defer at the top level for the end of the script that it is in.
func (s *Session) postpone(f *rt.Frame, call func()) {
	inputs := s.inputsOf(s.runtime.Context())
	inputs.deferred = append(inputs.deferred, f.Postpone(call))
}

// RunDeferred makes the calls that the caller's script deferred at the top level,
// unless it has called os.Exit. If failed is set, the script ended with its latest
// input's error, and recovered says whether one of the calls has recovered from that.
// It must not overlap the same caller's Eval.
func (s *Session) RunDeferred(ctx context.Context, failed bool) (recovered bool, err error) {
	if len(s.inputsOf(ctx).deferred) == 0 {
		return false, nil
	}
	err = s.serial.run(ctx, func(ctx context.Context) (err error) {
		recovered, err = s.runDeferred(ctx, failed)
		return err
	})
	return recovered, err
}

func (s *Session) runDeferred(ctx context.Context, failed bool) (recovered bool, err error) {
	inputs := s.inputsOf(ctx)
	calls := inputs.deferred
	inputs.deferred = nil
	if inputs.exited.Load() {
		return false, nil
	}
	if host.ClientIn(ctx) == nil {
		// A call may close an AppendTo, which must have its rows first. Flush reports a failure to get them.
		_ = tables.Control(s.engine).Drain(ctx)
	}
	var ending *rt.Panic
	if failed {
		ending = inputs.stoppedBy
	}
	runErr := s.run(ctx, split.Piece{}, func() { recovered, err = s.runtime.RunDeferred(calls, ending) })
	if runErr != nil {
		return false, runErr
	}
	return recovered, err
}

// unattendedLimit bounds the deferred calls of a client who is no longer there to interrupt them.
const unattendedLimit = 5 * time.Second

// runUnattended makes the deferred calls that c has left behind, even while the process is exiting.
func (c *Client) runUnattended() {
	if len(c.inputs.deferred) == 0 {
		return
	}
	s := c.session
	var failure error
	_ = s.serial.run(c.Context(context.Background()), func(ctx context.Context) error { // it has no error of its own
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unattendedLimit)
		defer cancel()
		_, failure = s.runDeferred(ctx, false)
		return nil
	})
	if failure != nil {
		s.notice("a call that " + c.user + " deferred: " + failure.Error())
	}
}
