package follow

import "slices"

// placeNameless places the files that were written and deleted between two placings.
func (p *placing) placeNameless() {
	for _, f := range p.files {
		hasWantedContent := f.followed && len(f.seen.head) > 0
		if f.listed || !hasWantedContent || !p.isFree(f) {
			continue
		}
		isKept := slices.ContainsFunc(p.byBase[f.name.Base], func(other *diskFile) bool {
			if p.has(other, f) {
				return true
			}
			// Only the start of a compressed file has been seen.
			return other.packed && other.cursor == nil && p.has(f, other)
		})
		if isKept {
			p.abandon(f)
		} else {
			p.placeNew(f)
		}
	}
}

// placeNew gives a file a cursor of its own.
func (p *placing) placeNew(f *diskFile) {
	switch {
	case !p.isFree(f) || p.copies[f]:
	case p.isBeingRewritten(f) || !p.settled(f.name):
		p.unplaced = true
	case p.isWanted(f):
		l := p.logOf(f.name.Base)
		c := &cursor{}
		c.part = &part{name: f.path, log: &l.decoding, cursor: c}
		if p.restoring && l.rotates { // an unbroken run would have found it at the base
			c.part.name = f.name.Base
		}
		c.attach(f)
		p.added = append(p.added, c)
	default:
		p.reportUnexplained(f)
		p.ignore(f)
	}
}

// isBeingRewritten reports whether f may be on its way to having its former content again.
func (p *placing) isBeingRewritten(f *diskFile) bool {
	c := p.logOf(f.name.Base).latest
	if c == nil || c.file != nil || c.copied || c.name != f.name {
		return false
	}
	return f.seen.distinctive() && f.mayBeUnderWay() && p.compare(&c.position, f) == shorter
}

// isWanted reports whether new content is to be read. A sibling's is, if it can only
// have come from its log's own path since the last scan.
func (p *placing) isWanted(f *diskFile) bool {
	l := p.logOf(f.name.Base)
	if l.initial {
		isPast := f.packed && p.fromEnd
		return f.matched && !isPast
	}
	return f.followed || p.rotated[f.name.Base] || l.baseMissing || p.restoring
}

// reportUnexplained gives a notice of new content under a rotated name, when the log was not rotated.
func (p *placing) reportUnexplained(f *diskFile) {
	isNewSibling := !p.logOf(f.name.Base).initial && !f.matched
	if isNewSibling && !f.packed && f.mayBeUnderWay() {
		p.noticeOnce(f.path + " has appeared with lines that were not seen in " + f.name.Base + ", and is not read; follow a glob to read it too")
	}
}

// ignore places a file whose content is not to be read.
func (p *placing) ignore(f *diskFile) {
	c := &cursor{}
	c.attach(f)
	p.cursors = append(p.cursors, c)
}

// start puts new content after what came before it in its log.
func (p *placing) start(c *cursor) {
	l := p.logOf(c.name.Base)
	p.cursors = append(p.cursors, c)
	before := l.latest
	bothHaveNames := before != nil && !before.lost() && !c.lost()
	if bothHaveNames && before.name.Compare(c.name) > 0 {
		return // c is older than the log's latest
	}
	l.latest = c
	if before == nil || !l.rotates {
		return
	}
	p.reportLoss(before)
	c.joins = !l.initial
	c.comeAfter(before)
}
