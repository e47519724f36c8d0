package repl

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/weir/weir/session/signals"
)

// signalStatus is the exit status that a shell gives for a command that sig ended.
func signalStatus(sig syscall.Signal) int { return 128 + int(sig) }

// onSignal calls f at the first arrival of sig that no script has claimed, and
// ignores later ones until stop is called.
func onSignal(sig os.Signal, f func()) (stop func()) {
	once := sync.OnceFunc(f)
	return signals.Handle(sig, func(isClaimed bool) {
		if !isClaimed {
			once()
		}
	})
}

// untilInterrupt gives a context that Ctrl-C cancels. A script that has claimed
// the signal gets the first to itself, but cannot keep the console from its user.
func untilInterrupt(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	isRepeat := false
	release := signals.Handle(os.Interrupt, func(isClaimed bool) {
		if isRepeat || !isClaimed {
			cancel(signals.Received{Signal: os.Interrupt})
		}
		isRepeat = true
	})
	return ctx, func() {
		release()
		cancel(nil)
	}
}

// onTermination is onSignal for SIGTERM and SIGHUP. Under nohup, SIGHUP stays ignored.
func onTermination(f func(syscall.Signal)) (stop func()) {
	stopTerm := onSignal(syscall.SIGTERM, func() { f(syscall.SIGTERM) })
	if signal.Ignored(syscall.SIGHUP) {
		return stopTerm
	}
	stopHangup := onSignal(syscall.SIGHUP, func() { f(syscall.SIGHUP) })
	return func() {
		stopHangup()
		stopTerm()
	}
}

// restoreDefaultSoon lets a later sig end even a script that is stuck. One that follows at
// once is part of the first: timeout(1) signals its command, and then the whole group.
func restoreDefaultSoon(sig os.Signal) {
	const sameEvent = 250 * time.Millisecond
	time.AfterFunc(sameEvent, func() { signals.Reset(sig) })
}

// endOnSignals calls end with the exit status for a signal that ends the run, until stop is called.
func endOnSignals(end func(error), console, serves bool) (stop func()) {
	stopInterrupts := onSignal(syscall.SIGINT, func() {
		if !console { // there each statement has its own handler
			restoreDefaultSoon(syscall.SIGINT)
			end(exitWith(statusInterrupted))
		}
	})
	stopTermination := onTermination(func(sig syscall.Signal) {
		// A second SIGHUP must not kill the process: the terminal and the shell each send one.
		if !console && sig != syscall.SIGHUP {
			restoreDefaultSoon(sig)
		}
		if serves {
			end(exitWith(statusOK)) // that is how a server is meant to end
		} else {
			end(exitWith(signalStatus(sig)))
		}
	})
	return func() {
		stopTermination()
		stopInterrupts()
	}
}
