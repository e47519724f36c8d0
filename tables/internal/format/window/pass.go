package window

import (
	"context"
	"errors"
	"hash/crc32"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/work"
)

// Invariants of a pass:
//   - Segments are begun in order, so a worker that waits for an earlier one waits for
//     work that is under way.
//   - Only a segment's own worker writes its slot. The next segment's worker reads that
//     slot once the segment's cut channel is closed.
//   - mu guards err and failedAt.

// A pass is one call of Each.
type pass struct {
	*Text
	ctx  context.Context
	next atomic.Int64
	// By segment, cut is closed once its bounds are known, and done once it has been
	// visited. Both are closed after a failure too.
	cut, done []chan struct{}
	allDone   atomic.Int64 // every segment before this one is done

	mu       sync.Mutex
	err      error
	failedAt int
}

// errEarlier ends the work on a segment that follows one that failed.
var errEarlier = errors.New("an earlier segment could not be read")

// Each calls f in parallel for the segments that are wanted, which is all if wanted is nil.
// Of several errors it gives the earliest.
func (t *Text) Each(run *work.Run, wanted func(segment int) bool, f func(*work.Worker, *Window) error) error {
	p := &pass{Text: t, ctx: run.Ctx}
	for range t.slots {
		p.cut = append(p.cut, make(chan struct{}))
		p.done = append(p.done, make(chan struct{}))
	}
	// A task may be claimed and never run, so each takes its own number.
	err := run.Tasks(len(t.slots), func(w *work.Worker, _ int) error {
		i := int(p.next.Add(1) - 1)
		defer close(p.done[i])
		isWanted := wanted == nil || wanted(i)
		if t.isCut && !isWanted {
			return nil
		}
		err := p.visit(i, func(window *Window) error {
			if !isWanted {
				return nil
			}
			return f(w, window)
		})
		return p.noteError(i, err)
	})
	if p.err != nil && run.Ctx.Err() == nil {
		return p.err
	}
	t.isCut = t.isCut || err == nil
	return err
}

func (p *pass) awaitBefore(segment int) {
	for i := int(p.allDone.Load()); i < segment; i++ {
		<-p.done[i]
	}
	p.allDone.Store(int64(segment))
}

// noteError keeps the earliest error, and gives err if it is one to stop for.
func (p *pass) noteError(segment int, err error) error {
	if err == nil || errors.Is(err, errEarlier) {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil || segment < p.failedAt {
		p.err = p.parts[p.slots[segment].part].Named(err)
		p.failedAt = segment
	}
	return err
}

// visit loads a segment's window, and calls f with it.
func (p *pass) visit(segment int, f func(*Window) error) error {
	w := p.window(segment)
	defer w.buffer.release()
	w.pass = p
	load := p.reread
	if !p.isCut {
		load = p.read
	}
	if err := load(w); err != nil {
		return err
	}
	return f(w)
}

// read loads a window for the first time.
func (p *pass) read(w *Window) error {
	if err := p.findBounds(w); err != nil {
		return err
	}
	p.slots[w.Segment].sum = crc32.ChecksumIEEE(w.Text)
	return w.part.check(w.Text, w.Line)
}

// findBounds sets the bounds of a segment. It counts the slot's lines as if the first began a
// record, and only then waits to hear where the segment before it ends.
func (p *pass) findBounds(w *Window) error {
	defer close(p.cut[w.Segment])
	s := &p.slots[w.Segment]
	cutter := w.part.Cutter
	s.nextLine = 0
	guessedStart, end, readErr := s.wholeLines(w.buffer, w.part.Start)
	var lineEnds int
	var isPlain bool
	if readErr == nil {
		lines := w.buffer.at(guessedStart, end)
		lineEnds = charset.Lines(lines)
		isPlain = cutter == nil || cutter.Plain(lines)
	}
	if err := p.startAfterPrevious(w); err != nil {
		return err
	}
	if readErr != nil {
		return withLineNumber(w.part.File, readErr)
	}
	switch {
	case w.Start >= end:
		lineEnds = 0
	case w.Start == guessedStart && isPlain:
		w.Text = w.buffer.at(guessedStart, end)
	default:
		w.Text = w.buffer.at(w.Start, end)
		length, err := cutter.Cut(p.ctx, w)
		if err != nil {
			return err
		}
		w.Text = w.Text[:length]
		if w.Start != guessedStart || w.Start+length != end {
			lineEnds = charset.Lines(w.Text)
		}
	}
	w.Lines = lineCount(w.Text, lineEnds)
	s.start = w.Start
	s.end = w.Start + len(w.Text)
	s.line = w.Line
	s.lines = w.Lines
	s.nextLine = w.Line + lineEnds
	return nil
}

// startAfterPrevious starts a window where the one before it ends.
func (p *pass) startAfterPrevious(w *Window) (err error) {
	if p.slots[w.Segment].from == w.part.Start {
		w.Start = w.part.Start
		w.Line, err = w.part.firstLine()
		return err
	}
	<-p.cut[w.Segment-1]
	previous := &p.slots[w.Segment-1]
	if previous.nextLine == 0 {
		return errEarlier
	}
	w.Start = previous.end
	w.Line = previous.nextLine
	return nil
}

// wholeLines reads the lines that start in the slot, of a file whose first is at first.
func (s *slot) wholeLines(b *buffer, first int) (start, end int, err error) {
	start = s.from
	if s.from > first {
		// Some processors copy four times more slowly to an address just past the source's.
		const cacheLine = 64
		last := s.from - 1
		b.offset = max(last-last%cacheLine, first)
		if err := b.fill(s.to + overrun); err != nil {
			return 0, 0, err
		}
		start = last + lineLength(b.at(last, s.to))
		start += endLength(b.at(start, b.end()))
	}
	if start >= s.to {
		return s.to, s.to, nil
	}
	end, err = b.endOfLine(s.to - 1)
	return start, end, err
}
