package logs

import (
	"bytes"
	"cmp"
	"context"
	"sync"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/window"
)

// recordFrom gives the first offset from target on at which text can be cut, since a
// record starts there and no earlier line has parts after it. It gives -1 if the text
// shows none. NeedsTime is set if the record may take its time from the one before.
func (l *log) recordFrom(text []byte, target int) (offset int, needsTime bool) {
	target = lineFrom(text, target)
	if l.firstW3CLayout() != nil { // each line stands alone
		return target, false
	}
	r := l.newReader(nil)
	for line := range r.lines(text, l.scanStart(text, target)) {
		if line.start < target || line.start < r.reach {
			continue
		}
		f := r.read(line)
		continuesRecord := f == continuing && l.hasMessages()
		if f == blank || continuesRecord {
			continue
		}
		hasOwnTime := f != invalid && (line.time != nil || f == laidOut)
		return line.start, !hasOwnTime && l.hasMessages()
	}
	return -1, false
}

// scanStart gives where to start reading to know the lines from an offset on.
func (s *scheme) scanStart(text []byte, offset int) int {
	if s.wrapper.mayHaveParts(text[:offset]) {
		return 0
	}
	return offset
}

// carryAfter gives the carry for what follows a piece.
func (l *log) carryAfter(p piece, needsTime bool) carry {
	if needsTime {
		next, _ := l.newParser(p).run() // an error comes again when the piece is read
		return next
	}
	if p.carry.w3cLayout == nil {
		return carry{}
	}
	r := l.newReader(p.carry.w3cLayout)
	for start, end := range lines.All(p.text) {
		if text := p.text[start:end]; bytes.IndexByte(text, '#') >= 0 { // it may be a directive
			for line := range r.lines(text, 0) {
				r.read(line)
			}
		}
	}
	return carry{w3cLayout: r.w3cLayout}
}

// cut divides text[start:] into pieces of about size bytes.
func (l *log) cut(text []byte, start, size int, first carry) (pieces []piece) {
	next := first
	for start < len(text) {
		length, needsTime := l.recordFrom(text[start:], size)
		if length < 0 {
			length = len(text) - start
		}
		p := piece{text: text[start : start+length], offset: start, fileOffset: start, carry: next}
		pieces = append(pieces, p)
		start += length
		if start < len(text) {
			next = l.carryAfter(p, needsTime)
		}
	}
	return pieces
}

// settled gives the length of the records of text that no later line can continue.
func (s *scheme) settled(text []byte) int {
	if !s.hasMessages() {
		return len(text)
	}
	r := s.newReader(nil)
	for tail := 1 << 10; ; tail *= 4 {
		from := s.scanStart(text, lineFrom(text, len(text)-tail))
		length := -1
		for l := range r.lines(text, from) {
			f := r.read(l)
			switch {
			case l.start < r.reach || f == blank || f == continuing:
			case r.isClosed(f) && !l.isPart:
				length = l.next
			default:
				length = l.start
			}
		}
		if length >= 0 || from == 0 {
			return max(length, 0)
		}
	}
}

// A cutter is the window.Cutter of a large log. It keeps each window's carry. Cut writes
// those while other workers read them to parse earlier windows, so mu guards carries.
type cutter struct {
	*log
	mu      sync.Mutex
	carries map[int]carry // by the offset of a window
}

// Plain is false, since only the line after some lines shows whether their last record has ended.
func (*cutter) Plain([]byte) bool { return false }

func (c *cutter) Cut(ctx context.Context, w *window.Window) (int, error) {
	target := len(w.Text)
	for more := 4 << 10; ; more *= 4 {
		if err := cmp.Or(ctx.Err(), w.Extend(more)); err != nil {
			return 0, err
		}
		length, needsTime := c.recordFrom(w.Text, target)
		isPastLimit := len(w.Text)-target > cells.MaxRecordBytes
		if length < 0 && !w.AtEnd() && !isPastLimit {
			continue
		}
		if length < 0 {
			length = len(w.Text)
		}
		p := c.pieceOf(w)
		p.text = p.text[:length]
		c.keep(w.Start+length, c.carryAfter(p, needsTime))
		return length, nil
	}
}

func (c *cutter) keep(start int, next carry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.carries[start] = next
}

func (c *cutter) pieceOf(w *window.Window) piece {
	c.mu.Lock()
	defer c.mu.Unlock()
	return piece{text: w.Text, fileOffset: w.Start, carry: c.carries[w.Start]}
}
