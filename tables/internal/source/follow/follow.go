// Package follow feeds a table from growing files, a pipe, a command or a broker.
//
//	input ──► output ──► queue ──► table
//
// An input finds records and decodes them. The output notes their columns, rejects and
// notices, and the queue holds their rows for the table's next step. Start with Source in
// this file, and then read open.go, load.go and table.go.
//
// The inputs are files, pipe, redirect and topic. All but topic give blocks to a decoder.
// They use these words:
//   - A log is a followed path, which is its base, with the files that were rotated from it.
//   - A content is the bytes written to a file from its start, whichever file has them now.
//     A cursor reads one (cursor.go), and a tail keeps the cursors (tail.go).
//   - A part is a content as the decoder knows it, or all that comes through a pipe.
//   - A block is the next bytes of a part.
//   - The first load is what the input had when it was opened.
//
// # Concurrency
//
// These goroutines touch a source:
//   - The caller of Follow reads the first load, before the table exists.
//   - The background reader, which the table's first step starts, reads what comes later.
//   - A Tick reads what the input has at that moment.
//   - The table's steps take rows from the queue. They never wait for the input.
//   - A checkpoint asks for positions, under the lock of the readOrder or the journal.
//   - An input may have one of its own, which decodes nothing. It scans the files, reads
//     the pipe or polls the broker, under the lock of the tail, the pipe or the poller.
//
// These hold throughout:
//   - One goroutine at a time uses the input and the output: the caller of Follow until
//     that returns, and then whichever holds the source's lock.
//   - Locks are taken in this order: Leftovers, source, readOrder, tail. The queue's comes
//     after any of those, and after the gate's.
//   - Rows are queued in the order in which the input gave them, and each once.
//   - The background reader reads nothing while the queue is full, which is the
//     backpressure on a fast producer.
//   - A first load is read a block at a time. If the table keeps every row, each block
//     goes straight to its columns. Once the table exists, only a step changes those.
package follow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/source/reject"
	"github.com/weir/weir/tables/internal/work"
)

// An input is where a source's rows come from. Only wait may overlap its other methods.
// A method that reads gives io.EOF, perhaps with a last size, once nothing more will come.
type input interface {
	// load waits until the columns are known, and queues the first rows. It reports
	// whether it left a backlog, which readMarked then gives.
	load(ctx context.Context) (backlog bool, err error)
	// read queues the rows of about one block, and gives its size, or 0 if it found none.
	read() (size int, err error)
	// wait returns when read may have something to do.
	wait(ctx context.Context)
	// mark notes how much there is now.
	mark() error
	// readMarked is read for what was there at the last mark, for which it may wait.
	// When it gives 0, none of that is held back.
	readMarked(ctx context.Context) (size int, err error)
	// isCurrent reports whether a read that found nothing shows that the input has caught up.
	isCurrent() bool
	// unfinished gives a notice for each record that has begun and is not a row.
	unfinished() []string
	close()
}

// A Source is a followed file, pipe, command or broker.
type Source struct {
	Rejects *reject.Ledger

	*shared
	input input
	stdin bool

	// reading is the source's lock. It is a channel so that a wait for it can be canceled.
	reading chan struct{}
	// These two are guarded by it.
	ended    bool // the input has ended, failed or been closed
	loadOver bool // all of the first load has been queued

	// backlog is set while the input has more of what was there at its last mark.
	backlog atomic.Bool

	// These are for the background reader.
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// lock takes the source's lock, and reports false if ctx ends first.
func (s *Source) lock(ctx context.Context) bool {
	select {
	case s.reading <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Source) unlock() { <-s.reading }

// start starts the background reader. From now on, the trace counts reading as the work of cycles.
func (s *Source) start() {
	s.env.IO = s.background(s.env.IO)
	s.env.Compute = s.background(s.env.Compute)
	s.running.Go(s.readInBackground)
}

// background gives a copy of a first load's run that lasts as long as the source.
func (s *Source) background(run *work.Run) *work.Run {
	later := *run
	later.Ctx = s.ctx
	later.Phase = work.Tick
	later.OnPool = false
	later.Meter = nil
	return &later
}

// readInBackground is the background reader.
func (s *Source) readInBackground() {
	for {
		if !s.out.queue.awaitRoom(s.ctx) {
			return
		}
		if !s.lock(s.ctx) {
			return
		}
		size := s.attempt(s.readNext)
		ended := s.ended
		s.unlock()
		if ended {
			return
		}
		if size == 0 {
			s.input.wait(s.ctx)
		}
	}
}

// readNext reads no further than the first load while that lasts, so that its end is seen.
func (s *Source) readNext() (int, error) {
	if s.loadOver {
		return s.input.read()
	}
	return s.input.readMarked(s.ctx)
}

// attempt calls read unless the source has ended, and gives the size that was read.
// It tells the queue of the progress, and ends the source at an error. It needs the lock.
func (s *Source) attempt(read func() (int, error)) int {
	if s.ended {
		return 0
	}
	size, err := read()
	s.out.queue.setCurrent(size == 0 && s.input.isCurrent())
	if !s.loadOver && (size == 0 || err != nil) {
		s.loadOver = true
		s.out.queue.endLoad()
	}
	s.endAt(err)
	return size
}

// endAt ends the source unless err is nil. Anything but io.EOF fails the table.
func (s *Source) endAt(err error) {
	switch {
	case err == nil:
		return
	case errors.Is(err, io.EOF):
		s.out.queue.end(nil)
	default:
		s.out.queue.end(fmt.Errorf("%s: %w", s.out.label, err))
	}
	s.ended = true
}

// Stop ends the reading, and any command.
func (s *Source) Stop() {
	s.cancel()
	s.running.Wait()
	s.lock(context.Background())
	defer s.unlock()
	s.ended = true
	s.input.close()
}

// drain queues what the input has now, or the start of it if that is a backlog.
func (s *Source) drain(ctx context.Context) error {
	if !s.lock(ctx) {
		return ctx.Err()
	}
	defer s.unlock()
	if !s.ended {
		s.endAt(s.input.mark())
	}
	s.readMarked(ctx)
	return ctx.Err()
}

// resume queues more of a backlog, and reports whether there was one.
func (s *Source) resume(ctx context.Context) (bool, error) {
	if !s.backlog.Load() {
		return false, nil
	}
	if !s.lock(ctx) {
		return false, ctx.Err()
	}
	defer s.unlock()
	s.readMarked(ctx)
	return true, ctx.Err()
}

// readMarked queues what the input had at its last mark. To bound the queue's memory it
// may leave a backlog, unless the queue drops old rows itself. It needs the lock.
func (s *Source) readMarked(ctx context.Context) {
	bytesLeft := mostLoadedWhole
	if s.out.queue.dropsOldest() {
		bytesLeft = math.MaxInt
	}
	readBlock := func() (int, error) { return s.input.readMarked(ctx) }
	for bytesLeft > 0 && ctx.Err() == nil {
		size := s.attempt(readBlock)
		if size == 0 {
			break
		}
		bytesLeft -= size
	}
	stoppedEarly := bytesLeft <= 0 || ctx.Err() != nil
	s.backlog.Store(stoppedEarly)
	s.out.queue.mark()
}

// loading reports whether rows that the input had when it opened may be yet to come.
func (s *Source) loading() bool {
	return s.options.Blink && (s.backlog.Load() || s.out.queue.behind())
}
