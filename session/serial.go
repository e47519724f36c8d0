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
// A job runs only while it holds the token. One that sits in a long wait gives the
// token up (see idle), and so lets the next go ahead. That one runs on a temporary
// goroutine of the same name rather than on the waiter's stack, where it would
// keep the waiter from ending if it came to wait too.
type serial struct {
	token   chan struct{} // a lock, taken by sending, whose waiters are served in order
	jobs    chan func()   // for the permanent goroutine
	stopped chan struct{} // closed when that has ended
	busy    bool          // it has a job; guarded by the token

	// life ends when the process is to exit, and clients' jobs with it, since the
	// console's job may need the token back before it can end.
	life    context.Context
	endLife context.CancelFunc

	// Clients may queue once admitClients has closed clientsAdmitted.
	clientsAdmitted chan struct{}
	admitClients    func()

	mu    sync.Mutex // guards begun, and the idle of each job
	begun []*job     // those not yet over; the last was the latest to take the token
}

type job struct {
	goroutine int64
	cancel    context.CancelCauseFunc
	client    host.Client // may be nil
	idle      bool
}

// startSerial keeps clients waiting for the first job of the session's own if ownFirst is set.
func startSerial(ownFirst bool) *serial {
	s := &serial{token: make(chan struct{}, 1), jobs: make(chan func()), stopped: make(chan struct{})}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.clientsAdmitted = make(chan struct{})
	s.admitClients = sync.OnceFunc(func() { close(s.clientsAdmitted) })
	if !ownFirst {
		s.admitClients()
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

// run calls f on serial-1, and waits for it. The context of f is cancelled if caller
// is meanwhile. Otherwise it stays live, for the goroutines that f has started.
func (s *serial) run(caller context.Context, f func(context.Context) error) error {
	if host.ClientIn(caller) != nil {
		select {
		case <-s.clientsAdmitted:
		case <-caller.Done():
			return interruption{"", caller.Err()}
		}
	}
	select {
	case s.token <- struct{}{}:
		s.admitClients()
	case <-caller.Done():
		return interruption{"", caller.Err()}
	}
	done := make(chan error)
	perform := func() { done <- s.perform(caller, f) }
	defer func() { <-s.token }()
	if s.busy { // with a job that is idle
		go exec.RunAs(serialName, perform)
		return <-done
	}
	s.busy = true
	s.jobs <- perform
	err := <-done
	s.busy = false
	return err
}

func (s *serial) perform(caller context.Context, f func(context.Context) error) error {
	j := &job{goroutine: goid.Get(), client: host.ClientIn(caller)}
	ctx, cancel := rt.StatementContext(host.WithClient(context.Background(), j.client))
	j.cancel = cancel
	defer context.AfterFunc(caller, func() {
		cancel(caller.Err())
		s.endLifeIfExit(j.client, context.Cause(caller))
	})()
	if j.client != nil {
		defer context.AfterFunc(s.life, func() { cancel(context.Canceled) })()
	}
	s.makeLatest(j, false)
	err := caller.Err()
	if err == nil {
		err = f(ctx)
	}
	s.mu.Lock()
	s.begun = s.begun[:len(s.begun)-1]
	s.mu.Unlock()
	return outcome(err, context.Cause(ctx))
}

func (s *serial) endLifeIfExit(client host.Client, cause error) {
	if client == nil && errors.Is(cause, host.ErrExit) {
		s.endLife()
	}
}

// makeLatest puts j at the end of s.begun.
func (s *serial) makeLatest(j *job, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.idle = idle
	s.begun = slices.DeleteFunc(s.begun, func(other *job) bool { return other == j })
	s.begun = append(s.begun, j)
}

// idle calls wait, and lets other jobs run meanwhile if the caller is the running one.
func (s *serial) idle(wait func()) {
	if j := s.own(); j != nil {
		s.makeLatest(j, true)
		<-s.token
		defer func() {
			s.token <- struct{}{}
			s.makeLatest(j, false)
		}()
	}
	wait()
}

// own gives the calling goroutine's job, unless that is idle. Its name would not
// tell, since a script may call a pool "serial".
func (s *serial) own() *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.begun {
		if j.goroutine == goid.Get() && !j.idle {
			return j
		}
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
		s.endLifeIfExit(client, cause)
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
