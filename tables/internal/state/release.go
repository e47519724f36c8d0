package state

import (
	"fmt"
	"slices"
	"time"
)

// Tests lower these.
var (
	// releaseAfter is how long after the last sink journals are kept whole, in case another sink comes.
	releaseAfter = time.Minute
	// mostNotedBytes is how large a journal may stay while its step feeds no sink.
	mostNotedBytes = 4 << 20
)

// Trim releases the journal of a step that feeds no sink, once it has been too large for a while.
// Checkpoints release the others. It is called between cycles.
func (r *Run) Trim(s *Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.feedsSink(s) || s.Journal.NotedBytes() <= mostNotedBytes {
		return
	}
	if s.tooLargeAt.IsZero() {
		s.tooLargeAt = time.Now()
	}
	if time.Since(s.tooLargeAt) >= releaseAfter {
		s.release(s.Keeper.Progress().Taken)
	}
}

func (r *Run) feedsSink(s *Step) bool {
	return r.failure == nil && slices.ContainsFunc(r.prepared, func(sink *Sink) bool { return slices.Contains(sink.steps, s) })
}

// mayRelease reports whether no other sink is expected.
func (r *Run) mayRelease() bool {
	allStarted := len(r.prepared) == len(r.sinks)
	return allStarted && time.Since(r.lastStart) >= releaseAfter
}

// release lets s's journal forget the input rows before one.
func (s *Step) release(row int64) {
	if row > s.released {
		s.released = row
		s.Journal.Release(row)
	}
}

func hasReleased(steps []*Step) bool {
	return slices.ContainsFunc(steps, func(s *Step) bool { return s.released > 0 })
}

// checkNoneReleased is given the sinks that there would be with a new one. Adding one drops
// the cuts. Any sink that needs old rows, or has stopped, then needs them from the start of the run.
func checkNoneReleased(sinks []*Sink) error {
	reread := rereadBy(sinks)
	for _, sink := range sinks {
		stopped := sink.live != nil && !sink.live()
		for _, s := range sink.steps {
			needsFirstRows := stopped || reread[s.Key] != nil
			if s.released > 0 && needsFirstRows {
				return fmt.Errorf("it comes too late: a restart would need the first rows of %s, which are no longer noted; "+
					"with a state folder, make every AppendTo together, straight after its Follow", s.Call)
			}
		}
	}
	return nil
}
