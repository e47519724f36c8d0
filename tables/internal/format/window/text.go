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

// A Text is the segments of one or more files. Each is for one goroutine at a time.
// Once a call of it has succeeded, With is safe for concurrent use.
type Text struct {
	parts []Part
	slots []slot
	isCut bool
	// sharesLines is set if several records may start on one line.
	sharesLines bool
}

// A slot is a range of a file, and once the text is cut, the records that start in it.
type slot struct {
	part     int
	from, to int

	start, end  int
	line, lines int
	nextLine    int // 0 if the slot could not be cut
	sum         uint32
}

// New gives the text of the parts, in segments of about size bytes.
func New(size int, parts ...Part) *Text {
	t := &Text{parts: parts}
	for i, p := range parts {
		end := int(p.File.Size())
		for from := p.Start; from < end || from == p.Start; from += size {
			t.slots = append(t.slots, slot{part: i, from: from, to: min(from+size, end)})
		}
	}
	return t
}

// Len gives the number of segments, of which some may be empty.
func (t *Text) Len() int { return len(t.slots) }

// File gives the index of the part that holds a segment.
func (t *Text) File(segment int) int { return t.slots[segment].part }

// Size gives the number of bytes in the files.
func (t *Text) Size() int {
	size := 0
	for _, p := range t.parts {
		size += int(p.File.Size())
	}
	return size
}

// A pass is one call of Each. Segments are begun in order, so a worker that waits
// for an earlier one waits for work that is under way.
type pass struct {
	*Text
	ctx       context.Context
	next      atomic.Int64
	cut, done []chan struct{} // by segment; closed however its work ends
	allDone   atomic.Int64    // the segments before this one are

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
		return p.note(i, p.visit(i, func(window *Window) error {
			if !isWanted {
				return nil
			}
			return f(w, window)
		}))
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

// note keeps the earliest error, and gives err if it is one to stop for.
func (p *pass) note(segment int, err error) error {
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

// With calls f for one segment, on this goroutine.
func (t *Text) With(segment int, f func(*Window) error) error {
	w := t.window(segment)
	defer w.buffer.release()
	if err := t.reread(w); err != nil {
		return w.part.Named(err)
	}
	return w.part.Named(f(w))
}

func (t *Text) window(segment int) *Window {
	s := &t.slots[segment]
	part := &t.parts[s.part]
	return &Window{Segment: segment, File: s.part, part: part, buffer: newBuffer(part.File, s.from)}
}

func (t *Text) reread(w *Window) error {
	s := &t.slots[w.Segment]
	w.buffer.offset = s.start
	if err := w.buffer.fill(s.end); err != nil {
		return err
	}
	w.Text = w.buffer.data
	w.Start = s.start
	w.Line = s.line
	w.Lines = s.lines
	if crc32.ChecksumIEEE(w.Text) != s.sum {
		return ErrRewritten
	}
	return nil
}

// read loads a window for the first time.
func (p *pass) read(w *Window) error {
	if err := p.find(w); err != nil {
		return err
	}
	p.slots[w.Segment].sum = crc32.ChecksumIEEE(w.Text)
	return w.part.check(w.Text, w.Line)
}

// find cuts a slot. It surveys the slot's lines as if the first began a record, and
// only then waits to hear where the segment before it ends.
func (p *pass) find(w *Window) error {
	defer close(p.cut[w.Segment])
	s := &p.slots[w.Segment]
	cutter := w.part.Cutter
	s.nextLine = 0
	guess, end, readErr := s.wholeLines(w.buffer, w.part.Start)
	var ends int
	var plain bool
	if readErr == nil {
		lines := w.buffer.at(guess, end)
		ends = charset.Lines(lines)
		plain = cutter == nil || cutter.Plain(lines)
	}
	if err := p.follow(w); err != nil {
		return err
	}
	if readErr != nil {
		return placed(w.part.File, readErr)
	}
	switch {
	case w.Start >= end:
		ends = 0
	case w.Start == guess && plain:
		w.Text = w.buffer.at(guess, end)
	default:
		w.Text = w.buffer.at(w.Start, end)
		length, err := cutter.Cut(p.ctx, w)
		if err != nil {
			return err
		}
		w.Text = w.Text[:length]
		if w.Start != guess || w.Start+length != end {
			ends = charset.Lines(w.Text)
		}
	}
	w.Lines = lineCount(w.Text, ends)
	s.start = w.Start
	s.end = w.Start + len(w.Text)
	s.line = w.Line
	s.lines = w.Lines
	s.nextLine = w.Line + ends
	return nil
}

// follow starts a window where the one before it ends.
func (p *pass) follow(w *Window) (err error) {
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
