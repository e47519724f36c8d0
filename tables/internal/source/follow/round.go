package follow

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"
)

// A round is one pass over the cursors, which reads all that their files had when it was planned.

// An extent is what a round is to read of one cursor.
type extent struct {
	cursor *cursor
	end    int64
}

// beginRound takes all that the files have now for the next round. Unless it is to be
// thorough, it may look only at the files that are open.
func (t *tail) beginRound(thorough bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rescans = 0
	if thorough || time.Since(t.scannedAt) >= t.scanPause() {
		if err := t.scan(); err != nil {
			return err
		}
	}
	t.planRound()
	return nil
}

// planRound measures the newest content first, so that what a writer put in a
// file before moving on is read before what it wrote next.
func (t *tail) planRound() {
	t.round = nil
	for _, c := range slices.Backward(t.cursors) {
		t.measure(c)
		if c.unread() {
			t.round = append(t.round, extent{c, c.size})
		}
	}
	slices.Reverse(t.round)
}

// measure takes in the growth of a plain file that is open. It leaves anything else, and any error, to a scan.
func (t *tail) measure(c *cursor) {
	f := c.file
	isOpenAndPlain := f != nil && f.handle != nil && !f.packed
	if !c.reads() || !isOpenAndPlain || !t.settled(c.name) {
		return
	}
	info, err := t.disk.statOpen(f.handle)
	if err != nil || info.Size() <= c.size {
		return
	}
	seen, err := f.endPosition(info.Size())
	if err != nil || !f.isAsSeen() || t.mayHaveBegunAgain(c) {
		return
	}
	f.seen = seen
	c.noteChange()
	c.modified = info.ModTime()
}

// mayHaveBegunAgain reports whether c's file may have been copied and truncated
// since the last scan, even though it starts as it did.
func (t *tail) mayHaveBegunAgain(c *cursor) bool {
	if !c.atBase || c.size > longestHeader {
		return false
	}
	folder, _ := filepath.Split(c.name.Base)
	info, err := t.disk.stat(cmp.Or(folder, "."))
	return err != nil || !t.folders[folder].isCurrent(info) || t.logOf(c.name.Base).hasCopy
}

// hasBytes reports whether next will read a file.
func (t *tail) hasBytes() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.round) > 0
}

// next gives up to about limit bytes of the round, and false at its end.
func (t *tail) next(limit int) (block, bool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.pendingBlocks) == 0 && len(t.round) > 0 {
		b, err := t.readExtent(t.round[0], limit)
		if errors.Is(err, errChanged) {
			err = t.rescan()
		}
		if err != nil || b.part != nil {
			return b, err == nil, err
		}
	}
	if len(t.pendingBlocks) == 0 {
		return block{}, false, nil
	}
	b := t.pendingBlocks[0]
	t.pendingBlocks = t.pendingBlocks[1:]
	return b, true, nil
}

// readExtent reads a block of the round's first extent, or none if nothing is left of that.
func (t *tail) readExtent(s extent, limit int) (block, error) {
	c := s.cursor
	if c.part.leftOut {
		c.retired = true
	}
	if !t.settled(c.name) {
		t.round = slices.DeleteFunc(t.round, func(other extent) bool { return other.cursor.name.Base == c.name.Base })
		return block{}, nil
	}
	if !c.unread() {
		t.round = t.round[1:]
		return block{}, nil
	}
	if c.file.packed {
		s.end = unknownSize // it may have been compressed since the round began
	}
	var b block
	err := t.opened.open(c.file)
	if err == nil {
		b, err = c.read(min(s.end, c.size), limit)
	}
	switch {
	case errors.Is(err, errChanged):
		c.file.mustRecheck = true
		return b, err
	case err != nil:
		t.round = t.round[1:]
		return b, t.leaveOut(c.file.path, err)
	case c.offset >= min(s.end, c.size):
		t.round = t.round[1:]
	}
	return b, nil
}

// rescan plans the round again, after a file has changed under it. If files keep
// changing, the round ends, so that nothing is read out of order.
func (t *tail) rescan() error {
	const mostRescans = 5
	t.round = nil
	t.rescans++
	if t.rescans > mostRescans {
		return nil
	}
	if err := t.scan(); err != nil {
		return err
	}
	t.planRound()
	return nil
}

// skipAhead passes over most of what is left of the round in large files.
func (t *tail) skipAhead() {
	const far, near = 64 << 20, 1 << 20
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.round {
		c := s.cursor
		if s.end != unknownSize && s.end-c.offset > far {
			c.jump(s.end - near)
			c.jumped = true
		}
	}
}
