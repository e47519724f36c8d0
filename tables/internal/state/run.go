package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// sealAfter is how long after its last sink a script that has not waited is taken to have made them all.
const sealAfter = 5 * time.Second

// A Run is one engine's use of a state folder.
type Run struct {
	path   string
	notice func(string)
	folder *folder     // nil if it could not be opened
	saved  *checkpoint // by the last run

	mu       sync.Mutex // guards the rest
	failure  error      // of the folder or an output; no checkpoint follows it
	closed   bool
	calls    map[string]int // how often each source has been made
	prepared []*Sink        // the sinks that have been prepared, and not abandoned
	sinks    []*Sink        // those of them that have started
	refused  bool           // a sink has had an error of its own
	warned   bool           // that rows are held

	lacking map[string]bool // the calls that have had a notice of missing rows

	cuts      []*cut // oldest first
	cutsTaken int
	sealed    bool      // no more sinks are expected; see checkpoint.Sealed
	unsaved   bool      // it has been sealed since the last checkpoint
	lastStart time.Time // of a sink
}

// Begin locks and reads a folder, which it makes if need be. If that fails, Err says why.
func Begin(path string, notice func(string)) *Run {
	r := &Run{
		path:    path,
		notice:  notice,
		saved:   new(checkpoint),
		calls:   map[string]int{},
		lacking: map[string]bool{},
		cuts:    []*cut{new(cut)},
	}
	folder, saved, err := openFolder(path)
	if err != nil {
		r.failure = r.named(err)
		return r
	}
	r.folder = folder
	r.saved = saved
	r.sealed = saved.Sealed
	return r
}

func (r *Run) named(err error) error { return fmt.Errorf("the state folder %s: %w", r.path, err) }

func (r *Run) changed(how string) error {
	return fmt.Errorf("the query has changed since %s was written: %s; restore the query, or %s", r.path, how, startAfresh)
}

// Err gives the failure after which nothing is saved or written.
func (r *Run) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failure
}

// SourceKey gives the key of the next source that a call makes. Each gets its own, since
// two sources that are made alike may give different rows.
func (r *Run) SourceKey(call string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls[call]++
	return Key(call, r.calls[call])
}

// Position gives where a source is to start, or nil if the last run does not say.
func (r *Run) Position(key string) *Position {
	if p, known := r.saved.Sources[key]; known {
		return &p
	}
	return nil
}

// resumes reports whether s is a source that goes on from the last run.
func (r *Run) resumes(s *Step) bool { return r.Position(s.Key) != nil }

// Resume gives what a Keeper is to start from.
func (r *Run) Resume(key string) Resume { return r.saved.Keepers[key] }

// FirstRow gives the position that a step's first row would have had in an unbroken run.
func (r *Run) FirstRow(key string) int64 { return r.saved.Rows[key] }

// Seal says that the script has come to wait, and so has most likely made all its sinks.
func (r *Run) Seal() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sealed || len(r.sinks) == 0 {
		return
	}
	r.sealed = true
	r.unsaved = true
	r.wakeSinks()
}

func (r *Run) wakeSinks() {
	for _, s := range r.sinks {
		s.wake()
	}
}

// Refuse says that a sink has had an error, which explains why it is missing.
func (r *Run) Refuse() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refused = true
}

// Complete says that the script will make no more sinks. It is an error if the last run had others.
func (r *Run) Complete() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure != nil {
		return r.failure
	}
	return r.checkComplete()
}

func (r *Run) checkComplete() error {
	if missing := r.missing(); missing != "" {
		r.refused = true
		return r.changed("the last run also appended to " + missing)
	}
	return nil
}

// missing lists the sinks of the last run that have not started in this one.
func (r *Run) missing() string {
	absent := maps.Clone(r.saved.Sinks)
	for _, s := range r.sinks {
		delete(absent, s.key)
	}
	var labels []string
	for _, s := range absent {
		labels = append(labels, s.Label)
	}
	slices.Sort(labels)
	return strings.Join(labels, ", ")
}

// AfterCycle writes a checkpoint and then the files, if the cycle has moved anything.
// The next cycle must wait for it. After a failure it wakes the sinks, whose steps then find Err.
func (r *Run) AfterCycle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.sinks) == 0 || r.failure != nil {
		return
	}
	moved := r.addCut()
	if !moved && !r.unsaved {
		return
	}
	if err := r.commit(); err != nil {
		r.wakeSinks()
	}
}

// Finish writes a last checkpoint, once every sink has stopped.
func (r *Run) Finish() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(r.sinks) == 0 || r.failure != nil:
		return nil
	case !r.refused && r.missing() != "":
		return r.checkComplete()
	}
	return r.commit()
}

// Close gives up the folder.
func (r *Run) Close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.folder == nil || r.closed {
		return nil
	}
	r.closed = true
	r.failure = cmp.Or(r.failure, errors.New("the engine is closed"))
	for _, s := range r.sinks {
		if s.File != nil {
			err = cmp.Or(err, s.File.close())
		}
	}
	return cmp.Or(err, r.folder.close())
}
