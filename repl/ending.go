package repl

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/weir/weir/tables/host"
)

// gracePeriod is how long each step of ending may take once a signal has come.
const gracePeriod = 5 * time.Second

// withGracePeriod runs a step of ending, however the run has ended. Its context ends
// a while after ctx does, or at a console's Ctrl-C.
func (l *loop) withGracePeriod(ctx context.Context, step func(context.Context) error) error {
	stepCtx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, giveUp) })()
	if l.console {
		var stop func()
		stepCtx, stop = signal.NotifyContext(stepCtx, os.Interrupt)
		defer stop()
	}
	return step(stepCtx)
}

// end makes the deferred calls of a run that ended with err, and closes its
// transcript. It gives the run's error as it then stands.
func (l *loop) end(ctx context.Context, err error) error {
	l.out.record.resume()
	failed := err != nil && ctx.Err() == nil && !l.console
	var recovered bool
	failure := l.withGracePeriod(ctx, func(ctx context.Context) (err error) {
		recovered, err = l.session.runDeferred(ctx, failed)
		return err
	})
	if recovered {
		err = nil
	}
	switch {
	case errors.Is(failure, host.ErrExit): // a deferred call chose the status
		err = failure
	case failure != nil:
		l.report(failure)
		err = cmp.Or(err, exitWith(statusFailed))
	}
	return cmp.Or(err, l.out.record.stop())
}

// close closes the session. It leaves behind script code that nothing can stop,
// such as a listener that prints to a reader who does not read.
func (l *local) close(ctx context.Context) error {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		l.session.Close()
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return errors.New("weir: a listener or task would not stop")
	}
}

// report prints the error that ended the run, unless a notice has.
func (l *loop) report(err error) {
	if !l.session.announced(err) {
		l.out.fail(err)
	}
}
