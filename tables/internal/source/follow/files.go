package follow

import (
	"context"
	"sync"
	"time"
)

// files is the input for a path, a glob or a folder. It reads in rounds, each of which
// is all that the files had when it began.
type files struct {
	*decoder
	tail *tail

	// Rounds count from 1.
	begun    int   // the latest round
	begunAt  int64 // its start, by the engine's clock
	finished int   // the latest that has been read to its end
	marked   int   // the one at whose end readMarked stops
	// justLoaded is set until the first read after a load that took all there was.
	justLoaded bool

	// These are for a restart.
	replay  []span  // the last run's spans that are yet to be read again
	surplus []*text // the texts that were read past those

	stopScans context.CancelFunc
	scans     sync.WaitGroup
}

func newFiles(d *decoder, target target) *files {
	f := &files{decoder: d, tail: newTail(target, d.env.Period, d.options.FromEnd)}
	if d.resumable {
		d.readOrder = new(readOrder)
	}
	ctx, cancel := context.WithCancel(context.Background())
	f.stopScans = cancel
	f.scans.Go(func() { f.scanUntil(ctx) })
	return f
}

// scanUntil watches for rotations, even while the reader is held back.
func (f *files) scanUntil(ctx context.Context) {
	for {
		f.wait(ctx)
		if ctx.Err() != nil {
			return
		}
		f.tail.scanIfDue()
	}
}

func (f *files) load(ctx context.Context) (backlog bool, err error) {
	if f.saved != nil {
		return f.loadSaved(ctx)
	}
	defer func() { f.skip = false }()
	s := f.newSample(true)
	gather := func() (inputState, error) { return f.gather(s) }
	state, err := s.load(ctx, gather, f.wait)
	if err != nil {
		return false, err
	}
	f.marked = f.begun
	// Then the rest of the first load is left as a backlog, for the table to take in steps.
	everyRowMustPass := f.options.Blink || f.resumable && f.dropsRows()
	if everyRowMustPass && !f.skip {
		return state == hasMore, nil
	}
	if f.skip && len(s.texts) > 0 && s.texts[0].chars.IsUTF8() {
		f.tail.skipAhead()
	}
	err = f.loadRest(ctx, f.readReporting)
	f.justLoaded = true
	return false, err
}

// readReporting is readMarked for a first load, and reports its progress.
func (f *files) readReporting(ctx context.Context) (int, error) {
	if f.env.Loaded != nil {
		f.env.Loaded(f.tail.progress())
	}
	return f.readMarked(ctx)
}

// loadSaved is load for a run that goes on from an earlier one.
func (f *files) loadSaved(ctx context.Context) (backlog bool, err error) {
	f.skip = false
	if err := f.restore(ctx); err != nil {
		return false, err
	}
	f.marked = f.begun
	if f.dropsRows() {
		return true, nil
	}
	err = f.loadRest(ctx, f.readMarked)
	f.justLoaded = true
	return false, err
}

// gather adds a round to a sample, or as much of it as a sample is to have.
func (f *files) gather(s *sample) (inputState, error) {
	if f.finished == f.begun {
		if err := f.beginRound(false); err != nil {
			return caughtUp, err
		}
	}
	for left := f.sampleBytes(); left > 0; {
		b, found, err := f.next(left)
		if !found {
			return caughtUp, err
		}
		s.add(b)
		left -= len(b.data)
	}
	return hasMore, nil
}

// beginRound plans a round. Unless it is thorough, it may look only at the files that are open.
func (f *files) beginRound(thorough bool) error {
	f.begun++
	f.begunAt = f.env.Now()
	return f.tail.beginRound(thorough)
}

// next gives a block of the round, which it reads on the I/O pool.
func (f *files) next(limit int) (b block, found bool, err error) {
	if f.tail.hasBytes() {
		err = f.onIOPool(func() (err error) {
			b, found, err = f.tail.next(limit)
			return err
		})
	} else {
		b, found, err = f.tail.next(limit)
	}
	if found {
		return b, true, nil // even after a stop, since its cursor is past it
	}
	f.finished = f.begun
	return block{}, false, err
}

// readRound is read, but begins no round.
func (f *files) readRound() (int, error) {
	if len(f.replay) > 0 {
		return f.replaySpan()
	}
	b, found, err := f.next(f.blockBytes())
	switch {
	case err != nil:
		return 0, err
	case found:
		return f.take(b)
	}
	return 0, f.releaseDue(f.begunAt)
}

func (f *files) read() (int, error) {
	size, err := f.readRound()
	if size > 0 || err != nil {
		return size, err
	}
	if f.justLoaded { // the next look is due only after a wait
		f.justLoaded = false
		return 0, nil
	}
	if err := f.beginRound(false); err != nil {
		return 0, err
	}
	return f.readRound()
}

func (f *files) wait(ctx context.Context) {
	select {
	case <-time.After(f.tail.period):
	case <-ctx.Done():
	}
}

func (f *files) mark() error {
	f.marked = f.begun + 1
	return f.beginRound(true)
}

func (f *files) readMarked(context.Context) (size int, err error) {
	if f.finished < f.marked { // the background reader may have finished it
		size, err = f.readRound()
	}
	if size > 0 || err != nil {
		return size, err
	}
	return 0, f.releaseWhole()
}

func (f *files) isCurrent() bool { return true }

func (f *files) unfinished() []string { return f.tail.unfinished() }

func (f *files) close() {
	f.stopScans()
	f.scans.Wait()
	f.tail.close()
}
