package work

import "sync/atomic"

// A tally counts the pieces of one job. A nil one counts nothing.
type tally struct {
	pass         int64
	pieces, done atomic.Int64
}

// newTally makes a job of so many pieces the one that Progress reports, if it
// is part of a first evaluation.
func (r *Run) newTally(pieces int) *tally {
	if r.Log == nil || r.Phase != Init || r.Nested || pieces == 0 {
		return nil
	}
	t := &tally{pass: r.Log.passes.Add(1)}
	t.expect(pieces)
	r.Log.tally.Store(t)
	return t
}

// Count makes a job of so many pieces, which the caller spreads itself, the one that
// Progress reports. It gives the function to call after each.
func (r *Run) Count(pieces int) (done func()) { return r.newTally(pieces).count }

func (t *tally) expect(pieces int) {
	if t != nil {
		t.pieces.Add(int64(pieces))
	}
}

func (t *tally) count() {
	if t != nil {
		t.done.Add(1)
	}
}

// Progress tells how many jobs the first evaluation has begun, and how many of
// the latest one's pieces are done.
func (l *Log) Progress() (pass, done, pieces int64) {
	t := l.tally.Load()
	if t == nil {
		return 0, 0, 0
	}
	return t.pass, t.done.Load(), t.pieces.Load()
}

// Report tells Progress how far the only task of a job has come, in any unit.
func (w *Worker) Report(done, total int64) {
	if w.tally != nil {
		w.tally.pieces.Store(total + 1) // the task's own end counts too
		w.tally.done.Store(min(done, total))
	}
}
