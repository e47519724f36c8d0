package state

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// addCut takes a cut, and keeps it if anything has moved since the last.
func (r *Run) addCut() (moved bool) {
	c := takeCut(r.sinks)
	if len(r.cuts) > 1 && c.equal(r.cuts[len(r.cuts)-1]) {
		return false
	}
	r.cutsTaken++
	c.number = r.cutsTaken
	r.cuts = append(r.cuts, c)
	for s := range c.sinks {
		s.lastLive = c
	}
	return true
}

// commit saves a checkpoint, and then lets the files have their rows. It does neither while
// a sink of the last run is missing. Any error becomes the run's failure.
func (r *Run) commit() error {
	if r.failure != nil {
		return r.failure
	}
	r.sealed = r.sealed || time.Since(r.lastStart) > sealAfter
	p := newSchedule(r.cuts)
	inUse := map[*cut]bool{}
	for _, s := range r.sinks {
		inUse[s.lastLive] = true
		at := 0 // until the run is sealed, a restart starts from the first row
		if r.sealed {
			at = slices.Index(r.cuts, s.lastLive)
		}
		p.require(s.step, at, false)
	}
	r.cuts = p.thinned(inUse)
	if missing := r.missing(); missing != "" {
		r.warnOfHeld(missing)
		return nil
	}
	r.unsaved = false
	r.failure = r.write(p)
	return r.failure
}

func (r *Run) warnOfHeld(missing string) {
	if !r.warned && time.Since(r.lastStart) > sealAfter {
		r.warned = true
		r.notice("AppendTo: no file is written until the script appends to " + missing + ", as the last run did")
	}
}

// write saves the checkpoint of a schedule, and then appends to the files.
func (r *Run) write(p *schedule) error {
	c, err := r.checkpointOf(p)
	if err != nil {
		return err
	}
	if err := r.folder.save(c); err != nil {
		return r.named(err)
	}
	for _, s := range r.sinks {
		if s.File == nil {
			continue
		}
		if err := s.File.release(); err != nil {
			return fmt.Errorf("%s: %w", s.target.Label, err)
		}
	}
	return nil
}

// checkpointOf also stages the files, and releases the journals' entries that it does not need.
func (r *Run) checkpointOf(p *schedule) (*checkpoint, error) {
	c := &checkpoint{
		Sealed:  r.sealed,
		Sources: map[string]Position{},
		Keepers: map[string]Resume{},
		Rows:    map[string]int64{},
		Sinks:   map[string]savedSink{},
	}
	for _, s := range r.sinks {
		start := p.cuts[p.start(s.step)]
		saved, err := s.save(start)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.target.Label, err)
		}
		c.Sinks[s.key] = saved
		for _, step := range s.steps {
			if err := r.saveStep(c, p, step); err != nil {
				return nil, fmt.Errorf("%s: %w", step.Call, err)
			}
		}
	}
	return c, nil
}

// saveStep adds to c where a step is to start.
func (r *Run) saveStep(c *checkpoint, p *schedule, s *Step) (err error) {
	m := p.cuts[p.start(s)].steps[s.Key]
	if m.Taken < s.released {
		return errors.New("a restart would need rows that are no longer noted, since an AppendTo stopped as another was made")
	}
	if s.Journal != nil && r.mayRelease() {
		s.release(m.Taken)
	}
	if rows := r.FirstRow(s.Key) + m.rows; rows > 0 {
		c.Rows[s.Key] = rows
	}
	_, hasPosition := c.Sources[s.Key]
	switch {
	case s.Source != nil && !hasPosition:
		c.Sources[s.Key], err = s.Source.Position(m.Taken)
	case s.Need == Open:
		c.Keepers[s.Key] = r.nextResume(p, s)
	}
	return err
}

// nextResume gives what the Keeper of s is to start from in the next run.
func (r *Run) nextResume(p *schedule, s *Step) Resume {
	at := p.start(s)
	m := p.cuts[at].steps[s.Key]
	inputStart := p.cuts[p.start(s.Inputs[0])]
	leftOut := inputStart.steps[s.Key].Taken // the input rows that will not come again

	resume := r.Resume(s.Key) // at the first cut, it starts as it did in this run
	if at > 0 {
		resume = Resume{State: m.State, Replayed: max(m.Taken, resume.Replayed) - leftOut}
	}
	latest := p.latest(s)
	if latest.LoadEnd != nil {
		resume.LoadEnd = new(max(*latest.LoadEnd-leftOut, 0))
		resume.Raises = latest.raisesFrom(m.Taken, leftOut)
	}
	return resume
}
