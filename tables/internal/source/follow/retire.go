package follow

import (
	"maps"
	"slices"
	"time"
)

// A writer may go on with a file that was renamed or deleted. Such a file is given up once
// it has not grown for quietFor, or when there are more than mostLeaving of them.
const (
	quietFor    = time.Minute
	mostLeaving = 16
)

// retire ends the parts that no followed path has any longer, and reports whether there were any.
func (t *tail) retire() (retired bool) {
	var leaving []*cursor
	for _, c := range t.cursors {
		isAtFollowedPath := c.file != nil && c.file.matched
		if c.reads() && t.settled(c.name) && !isAtFollowedPath {
			leaving = append(leaving, c)
		}
	}
	excess := len(leaving) - mostLeaving
	for _, c := range leaving {
		awaitsSuccessor := !t.target.many && t.logOf(t.target.path).latest == c
		quiet := time.Since(c.active) >= quietFor && !awaitsSuccessor
		mayGiveUp := quiet || excess > 0
		if c.unread() || !mayGiveUp {
			continue
		}
		excess--
		retired = true
		c.retired = true
		t.reportLoss(c)
		t.pendingBlocks = append(t.pendingBlocks, block{part: c.part, last: true, modified: c.modified})
	}
	return retired
}

// dropFiles closes and forgets some files.
func (t *tail) dropFiles(drop func(*diskFile) bool) {
	before := len(t.files)
	t.files = slices.DeleteFunc(t.files, func(f *diskFile) bool {
		if !drop(f) {
			return false
		}
		if c := f.cursor; c != nil {
			c.detach()
			t.lostBy[c] = byRemoval
		}
		t.opened.close(f)
		return true
	})
	if len(t.files) < before {
		clear(t.index)
		for _, f := range t.files {
			t.index.Add(f.info, f)
		}
	}
}

// forget drops the cursors that have neither a file nor a part to end, and the logs that have nothing left.
func (t *tail) forget() {
	isFinished := func(c *cursor) bool { return c.file == nil && !c.reads() && t.settled(c.name) }
	t.cursors = slices.DeleteFunc(t.cursors, isFinished)
	inUse := map[string]bool{t.target.path: true}
	for _, c := range t.cursors {
		inUse[c.name.Base] = true
	}
	for _, f := range t.files {
		inUse[f.name.Base] = true
	}
	maps.DeleteFunc(t.logs, func(base string, l *rotatingLog) bool { return !inUse[base] && !l.unsettled })
}
