package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/petermattis/goid"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables/host"
)

const serialName = "serial-1"

// serial runs jobs one at a time, in the order that they were asked for.
//
// A job that sits in a long wait lets the next go ahead. That one runs on a
// stand-in goroutine of the same name rather than on the waiter's stack, where
// it would keep the waiter from ending if it came to wait too.
type serial struct {
	baton   chan struct{} // holds a token while a job runs; waiters are served in order
	jobs    chan func()   // for the resident goroutine
	stopped chan struct{}
	engaged bool // the resident has a job; guarded by the baton

	// life ends when the process is to exit, and clients' jobs with it, since the
	// console's job may need the baton back before it can end.
	life context.Context
	shut context.CancelFunc

	// opened is closed, by letIn, once clients may queue.
	opened <-chan struct{}
	letIn  context.CancelFunc

	mu    sync.Mutex
	begun []*job // those not yet over; the last was the latest to take the baton
}

type job struct {
	goroutine int64
	cancel    context.CancelCauseFunc
	client    host.Client // may be nil
	idle      bool
}

func startSerial(ownFirst bool) *serial {
	s := &serial{baton: make(chan struct{}, 1), jobs: make(chan func()), stopped: make(chan struct{})}
	s.life, s.shut = context.WithCancel(context.Background())
	closed, letIn := context.WithCancel(context.Background())
	s.opened = closed.Done()
	s.letIn = letIn
	if !ownFirst {
		letIn()
	}
	go exec.RunAs(serialName, func() {
		defer close(s.stopped)
		for job := range s.jobs {
			job()
		}
	})
	return s
}

// stop must not overlap run.
func (s *serial) stop() {
	close(s.jobs)
	<-s.stopped
}

// run calls f on serial-1, with a context that outlives it unless it is cut short.
func (s *serial) run(asker context.Context, f func(context.Context) error) error {
	if host.ClientIn(asker) != nil {
		select {
		case <-s.opened:
		case <-asker.Done():
			return interruption{"", asker.Err()}
		}
	}
	select {
	case s.baton <- struct{}{}:
		s.letIn()
	case <-asker.Done():
		return interruption{"", asker.Err()}
	}
	done := make(chan error)
	perform := func() { done <- s.perform(asker, f) }
	resident := !s.engaged
	s.engaged = true
	if resident {
		s.jobs <- perform
	} else {
		go exec.RunAs(serialName, perform)
	}
	err := <-done
	s.engaged = s.engaged && !resident
	<-s.baton
	return err
}

func (s *serial) perform(asker context.Context, f func(context.Context) error) error {
	j := &job{goroutine: goid.Get(), client: host.ClientIn(asker)}
	ctx, cancel := rt.StatementContext(host.WithClient(context.Background(), j.client))
	j.cancel = cancel
	defer context.AfterFunc(asker, func() {
		cancel(asker.Err())
		s.shutIfExit(j.client, context.Cause(asker))
	})()
	if j.client != nil {
		defer context.AfterFunc(s.life, func() { cancel(context.Canceled) })()
	}
	s.note(j, false)
	err := asker.Err()
	if err == nil {
		err = f(ctx)
	}
	s.mu.Lock()
	s.begun = s.begun[:len(s.begun)-1]
	s.mu.Unlock()
	return outcome(err, context.Cause(ctx))
}

func (s *serial) shutIfExit(client host.Client, cause error) {
	if client == nil && errors.Is(cause, host.ErrExit) {
		s.shut()
	}
}

// note makes j the latest job.
func (s *serial) note(j *job, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.idle = idle
	s.begun = append(slices.DeleteFunc(s.begun, func(other *job) bool { return other == j }), j)
}

// idle calls wait, and lets other jobs run meanwhile if the caller is the running one.
func (s *serial) idle(wait func()) {
	if j := s.own(); j != nil {
		s.note(j, true)
		<-s.baton
		defer func() {
			s.baton <- struct{}{}
			s.note(j, false)
		}()
	}
	wait()
}

// own gives the calling goroutine's job, unless that is idle. Its name would not
// tell, since a script may call a pool "serial".
func (s *serial) own() *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.begun, func(j *job) bool { return j.goroutine == goid.Get() && !j.idle }); i >= 0 {
		return s.begun[i]
	}
	return nil
}

// interrupt stops the job that a client has under way, if there is one.
func (s *serial) interrupt(client host.Client, cause error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.begun, func(j *job) bool { return j.client == client })
	if i >= 0 {
		s.begun[i].cancel(cause)
		s.shutIfExit(client, cause)
	}
	return i >= 0
}

// latest gives the job that is running or, failing that, one that is idle.
func (s *serial) latest() (j job, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.begun) == 0 {
		return job{}, false
	}
	return *s.begun[len(s.begun)-1], true
}
