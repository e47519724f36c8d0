package follow

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// A writer may go on with a file that was renamed or deleted. It is given up once
// it has been quiet so long, or when too many pile up.
const (
	quietFor    = time.Minute
	mostLeaving = 16
)

// A parting is how a cursor lost its file.
type parting int

const (
	byTruncation parting = iota + 1
	byRemoval            // of a file that was not open
	byUnlinking          // of a file that is still open
)

// tellLosses gives a notice wherever a scan shows that lines may be gone.
func (p *placing) tellLosses() {
	// By base: whether a log has a new file, and whether one came and was rotated unseen.
	renewed := map[string]bool{}
	missed := map[string]bool{}
	for _, c := range p.added {
		renewed[c.name.Base] = true
		missed[c.name.Base] = missed[c.name.Base] || !c.name.IsBase()
	}
	for _, c := range p.cursors {
		if !c.reads() || !c.lost() || c.copied || !p.settled(c.name) {
			continue
		}
		base := c.name.Base
		wasAtBase := c.atBase || c.file != nil && c.name.IsBase()
		justRotated := wasAtBase && p.rotated[base] && p.logs[base] != nil && p.logs[base].latest == c
		switch how := p.parted[c]; {
		case how == byTruncation:
			c.loss = "the file was truncated, and is read again from its start; lines written just before that may be lost"
		case how == byRemoval && c.size > c.offset:
			c.loss = fmt.Sprintf("the file was removed when only %d bytes of it had been read, so the lines after those are lost", c.offset)
		case justRotated && (missed[base] || renewed[base] && (p.overdue || how == byRemoval)):
			c.loss = "the file was rotated out of reach between two looks, so lines that were written meanwhile may be lost"
		}
		mayBeRewritten := p.parted[c] == byTruncation && c.distinctive() && c.size <= c.offset
		if p.parted[c] != 0 && !mayBeRewritten || c.file != nil {
			p.tellLoss(c)
		}
	}
}

func (t *tail) tellLoss(c *cursor) {
	if c.loss != "" {
		t.say(c.part.name + ": " + c.loss)
	}
	c.loss = ""
}

// retire ends the parts that no followed path has any longer, and reports whether there were any.
func (t *tail) retire() (retired bool) {
	var leaving []*cursor
	for _, c := range t.cursors {
		if c.reads() && t.settled(c.name) && (c.file == nil || !c.file.matched) {
			leaving = append(leaving, c)
		}
	}
	excess := len(leaving) - mostLeaving
	for _, c := range leaving {
		awaitsSuccessor := !t.target.many && t.logOf(t.target.path).latest == c
		quiet := time.Since(c.active) >= quietFor && !awaitsSuccessor
		if c.unread() || !quiet && excess <= 0 {
			continue
		}
		excess--
		retired = true
		c.retired = true
		t.tellLoss(c)
		t.news = append(t.news, block{part: c.part, last: true, modified: c.modified})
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
			t.parted[c] = byRemoval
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
	t.cursors = slices.DeleteFunc(t.cursors, func(c *cursor) bool { return c.file == nil && !c.reads() && t.settled(c.name) })
	inUse := map[string]bool{t.target.path: true}
	for _, c := range t.cursors {
		inUse[c.name.Base] = true
	}
	for _, f := range t.files {
		inUse[f.name.Base] = true
	}
	maps.DeleteFunc(t.logs, func(base string, l *rotatingLog) bool { return !inUse[base] && !l.unsettled })
}
