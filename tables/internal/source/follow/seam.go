package follow

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
)

// A seam is where a part follows the one before it in its log.
type seam struct {
	before *part // nil once the seam has been closed
	ended  bool  // before will have no more bytes
	joins  bool  // the rotation came while the log was followed, and may have cut a line
}

// closeSeam deals with what is pending in the part before t, once t has a line.
//
// Most writers rotate between lines, so an unfinished line counts as the last of its part,
// as it does for Read. Some writers cut anywhere. So if t has no header, and that line
// makes a record together with t's first, the two are joined.
func (d *decoder) closeSeam(t *text, hasHeader bool) error {
	old, ended := unfinishedBefore(t)
	mayJoin := t.seam.joins && !hasHeader
	t.seam = seam{}
	if old == nil {
		return nil
	}
	if old.hold.whole && old.hold.bytes > 0 {
		if err := d.release(old); err != nil {
			return err
		}
	}
	if len(old.pending) == 0 {
		return nil
	}
	stream := old.stream
	if stream == nil {
		stream = t.log.stream
	}
	if mayJoin {
		joined := slices.Concat(old.pending, t.pending)
		if d.accepts(t, stream, firstRecord(stream, joined)) {
			return d.join(old, t, joined)
		}
	}
	line := append(slices.Clip(old.pending), '\n')
	if !ended && (stream.Whole(line) < len(line) || !d.accepts(t, stream, line)) {
		return nil // its writer may yet finish it
	}
	old.pending = line
	old.stream = stream
	old.finished = ended
	if err := d.decode(old, stream.Whole(line)); err != nil {
		return err
	}
	return d.advance(old)
}

// join moves what is pending in old to the front of t. Joined is the two together.
func (d *decoder) join(old, t *text, joined []byte) error {
	d.out.queue.notice(t.name + ": a line that was unfinished when the file was replaced is joined to the first of the new file")
	t.line = max(t.line-charset.Lines(old.pending), 0)
	t.pending = joined
	return d.takeSpan(old, carried, func() error {
		old.drop(len(old.pending))
		return nil
	})
}

// unfinishedBefore gives the latest text before t that has something pending, or nil, and
// reports whether that text has ended. It moves into it what is pending in any earlier text.
func unfinishedBefore(t *text) (old *text, ended bool) {
	for s := t.seam; s.before != nil; {
		p := s.before
		earlier := p.text
		if earlier != nil && earlier.stream == nil {
			earlier.pending = append(earlier.pending, earlier.chars.Next(nil, true)...)
		}
		switch {
		case earlier == nil || len(earlier.pending) == 0:
		case old == nil:
			old = earlier
			ended = s.ended
		default:
			old.pending = slices.Concat(earlier.pending, old.pending)
			earlier.drop(len(earlier.pending))
		}
		s = p.seam
		p.seam = seam{}
	}
	return old, ended
}

// accepts reports whether a record would be taken without a reject. One whose
// quote is still open may yet be.
func (d *decoder) accepts(t *text, stream codec.Stream, record []byte) bool {
	if charset.Invalid(record) >= 0 {
		return false
	}
	trial := d.jobFor(t)
	trial.Typing.History = nil
	table, err := stream.Decode(trial, record[:stream.Whole(record)])
	return err == nil && len(table.Rejects) == 0
}
