package follow

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// Leftovers collects the notices that an engine's sources have yet to give, such as of an
// unfinished last line, for the end of the run. The zero value is ready, and any goroutine may use it.
//
// A source may be stopped at any moment by the garbage collector. It then leaves
// its notices here, so that they do not come at a time that varies from run to run.
type Leftovers struct {
	mu      sync.Mutex
	sources []*Source
	notices []string // of stopped sources
	omitted int
}

// Track adds a source, and gives the function that must stop it.
func (l *Leftovers) Track(s *Source) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sources = append(l.sources, s)
	return func() {
		s.cancel() // so that collect waits for no read
		l.collect(context.Background(), s)
		s.Stop()
	}
}

// collect takes the notices of a source that is still tracked, and ends its tracking.
func (l *Leftovers) collect(ctx context.Context, s *Source) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := slices.Index(l.sources, s)
	if at < 0 {
		return
	}
	l.sources = slices.Delete(l.sources, at, at+1)
	notices := s.out.queue.takeNotices()
	notices = append(notices, s.out.untoldRejects()...)
	notices = append(notices, s.unfinishedRecords(ctx)...)
	kept := min(len(notices), mostNotices-len(l.notices))
	l.notices = append(l.notices, notices[:kept]...)
	l.omitted += len(notices) - kept
}

// Take gives the notices for the end of a run, once.
func (l *Leftovers) Take(ctx context.Context) []string {
	l.mu.Lock()
	sources := slices.Clone(l.sources)
	l.mu.Unlock()
	for _, s := range sources {
		l.collect(ctx, s)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	notices := l.notices
	if l.omitted > 0 {
		notices = append(notices, fmt.Sprintf("%d more notices of rejected and unfinished lines are left out", l.omitted))
	}
	l.notices = nil
	l.omitted = 0
	return notices
}

func (s *Source) unfinishedRecords(ctx context.Context) []string {
	if !s.lock(ctx) {
		return nil
	}
	defer s.unlock()
	return s.input.unfinished()
}
