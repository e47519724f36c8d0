package follow

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/weir/weir/tables/internal/source/file"
)

// A placing gives cursors to the files that have content and no cursor, in three steps:
//
//  1. A copy whose original is still there is set aside. It may be half written.
//  2. Each cursor that may have lost its file takes the oldest file that has all it knows.
//  3. Any other file is the start of a cursor's content, and is passed over, or else is new.
//
// A cursor gives the right bytes in any file that starts with what it has read, however
// little that is. Taking the oldest keeps them in order, since rotation only adds newer files.
//
// A log is left to the next listing as soon as one of its files is not as it was seen.
type placing struct {
	*tail
	ordered []*diskFile            // the listed files to place, with each log's oldest first
	byBase  map[string][]*diskFile // the same files, by the base of their log
	byHead  map[string][]*diskFile // those with distinctive content and no cursor, by its head
	plain   map[string]*diskFile   // every listed file that is not compressed, by path
	copies  map[*diskFile]bool     // the files that are the start of a log's present file
	added   []*cursor              // new content that is to be read, in order
}

// place runs a placing over the logs that are settled.
func (t *tail) place() {
	t.unplaced = false
	isFinished := func(f *diskFile) bool { return !f.listed && !f.stillWanted() && t.settled(f.name) }
	t.dropFiles(isFinished)
	p := t.newPlacing()
	p.findCopies()
	toMatch := p.cursorsToMatch()
	for _, c := range toMatch {
		p.findFile(c)
	}
	for _, c := range toMatch {
		p.findShortCopies(c)
	}
	p.placeNameless()
	for _, f := range p.ordered {
		p.placeNew(f)
	}
	p.rewindRestored()
	p.reportLosses()
	for _, c := range p.added {
		p.start(c)
	}
	p.noteBases()
}

func (t *tail) newPlacing() *placing {
	p := &placing{
		tail:   t,
		byBase: map[string][]*diskFile{},
		byHead: map[string][]*diskFile{},
		plain:  map[string]*diskFile{},
		copies: map[*diskFile]bool{},
	}
	for _, f := range t.files {
		if f.listed && !f.packed {
			p.plain[f.path] = f
		}
	}
	// A base's file is among them, since an older one may take its cursor.
	byPath := map[string]*diskFile{}
	for _, f := range t.files {
		mayBeFree := f.cursor == nil || f.cursor.atBase
		if f.listed && mayBeFree && len(f.seen.head) > 0 && !p.isBeingCompressed(f) {
			byPath[f.path] = f
		}
	}
	for _, f := range t.oldestFirst(byPath) {
		p.ordered = append(p.ordered, f)
		p.byBase[f.name.Base] = append(p.byBase[f.name.Base], f)
		if f.seen.distinctive() && f.cursor == nil {
			p.byHead[string(f.seen.head)] = append(p.byHead[string(f.seen.head)], f)
		}
	}
	return p
}

// oldestFirst puts files in the order in which Read takes them. Read knows a log by its
// base, which is missing in the middle of a rotation, so those known to rotate are sorted again.
func (t *tail) oldestFirst(byPath map[string]*diskFile) []*diskFile {
	paths := slices.Collect(maps.Keys(byPath))
	file.SortRotated(paths)
	files := make([]*diskFile, len(paths))
	logs := map[string][]*diskFile{}
	for i, path := range paths {
		f := byPath[path]
		files[i] = f
		logs[f.name.Base] = append(logs[f.name.Base], f)
	}
	for base, members := range logs {
		if t.logOf(base).rotates {
			slices.SortStableFunc(members, func(a, b *diskFile) int { return a.name.Compare(b.name) })
		}
	}
	for i, f := range files {
		members := logs[f.name.Base]
		files[i] = members[0]
		logs[f.name.Base] = members[1:]
	}
	return files
}

// isBeingCompressed reports whether f is the compressed form of a file that is still there.
func (p *placing) isBeingCompressed(f *diskFile) bool {
	original := p.plain[f.name.Unpacked]
	return f.packed && original != nil && compareBytes(f.seen.head, original.seen.head) != different
}

// isFree reports whether f may be given a cursor now.
func (p *placing) isFree(f *diskFile) bool { return f.cursor == nil && p.settled(f.name) }

// compare is known.compare(f), but unsettles f's log if f is no longer as it was seen.
func (p *placing) compare(known *position, f *diskFile) match {
	if compareBytes(f.seen.head, known.head) == different {
		return different
	}
	err := p.opened.open(f)
	if err != nil && !errors.Is(err, errChanged) {
		return different
	}
	if err == nil {
		found := known.compare(f)
		if f.isAsSeen() {
			return found
		}
	}
	f.mustRecheck = true
	p.unsettle(f.name)
	return different
}

// has reports whether f starts with all that was seen in other.
func (p *placing) has(f, other *diskFile) bool { return p.compare(&other.seen, f) == complete }

// findCopies is step 1. A short file that was there at the first scan is not taken for a copy,
// since a log may repeat itself.
func (p *placing) findCopies() {
	for _, base := range p.ordered {
		if !base.name.IsBase() {
			continue
		}
		l := p.logOf(base.name.Base)
		l.hasCopy = false
		for _, f := range p.candidates(base.name, &base.seen) {
			sameName := filepath.Base(f.name.Base) == filepath.Base(base.path) // perhaps in a folder for old logs
			mayRepeat := l.initial && !f.seen.distinctive()
			if !f.name.IsBase() && sameName && !mayRepeat && p.has(base, f) {
				p.copies[f] = true
				l.hasCopy = true
			}
		}
	}
}

// candidates gives the files without a cursor that may have some content. Equal bytes alone
// do not make it so: a file must be of the same log, unless the content is distinctive.
func (p *placing) candidates(name file.Rotation, known *position) (files []*diskFile) {
	for _, f := range p.byBase[name.Base] {
		if p.isFree(f) {
			files = append(files, f)
		}
	}
	for _, f := range p.byHead[string(known.head)] {
		if p.isFree(f) && f.name.Base != name.Base {
			files = append(files, f)
		}
	}
	return files
}

// cursorsToMatch gives the cursors that may have lost their file. That of a base always may have,
// since a truncated log can begin again as before. Those that know most come first,
// so that one that knows only a header takes no other's file.
func (p *placing) cursorsToMatch() (toMatch []*cursor) {
	for _, c := range p.cursors {
		isMissing := c.lost() && !c.copied && (p.lostBy[c] != notLost || c.distinctive())
		if c.atBase || isMissing {
			toMatch = append(toMatch, c)
		}
	}
	slices.SortStableFunc(toMatch, func(a, b *cursor) int { return cmp.Compare(b.known(), a.known()) })
	return toMatch
}

// findFile is step 2. A comparison can unsettle the log, so that is checked for each file.
func (p *placing) findFile(c *cursor) {
	candidates := p.candidates(c.name, &c.position)
	for _, f := range candidates {
		if !p.settled(c.name) || !p.mayTake(c, f) {
			continue
		}
		if p.compare(&c.position, f) != complete {
			continue
		}
		switch p.chooseBetween(c, f, candidates) {
		case takeFile:
			p.move(c, f)
			return
		case markAsCopy:
			p.ignoreCopy(c, f)
			return
		case tryNext:
		}
	}
}

// A choice is what a cursor does about a file that has all that it knows.
type choice int

const (
	tryNext choice = iota
	takeFile
	markAsCopy // the cursor stays in its own file, and the other is not read
)

// chooseBetween compares c's own file with f, one of the candidates.
func (p *placing) chooseBetween(c *cursor, f *diskFile, candidates []*diskFile) choice {
	own := c.file
	if own == nil {
		return takeFile
	}
	if f.name.IsBase() && p.has(f, own) {
		return takeFile
	}
	if p.has(own, f) {
		if own.listed || !p.has(f, own) {
			return tryNext
		}
		return markAsCopy // a writer can go on with a file that was deleted
	}
	// From here on, f has something that own lacks.
	if own.listed || p.has(f, own) {
		return takeFile
	}
	isRotatedFromBase := c.atBase && !f.name.IsBase()
	if isRotatedFromBase && p.anyHas(candidates, own) {
		return takeFile
	}
	return tryNext
}

// mayTake reports whether rotation could have put c's content in f.
func (p *placing) mayTake(c *cursor, f *diskFile) bool {
	truncated := p.lostBy[c] == byTruncation
	isSame := !c.distinctive() && compareBytes(c.head, f.seen.head) == complete
	switch {
	case p.copies[f]: // f looks like a copy of the base, but the log may have begun again with the same few lines
		wasMovedByCopying := truncated || f.packed
		return c.lost() && isSame && wasMovedByCopying
	case !c.lost():
		isOlderInSameLog := f.name.Base == c.name.Base && f.name.Compare(c.name) < 0
		return !f.name.IsBase() && isOlderInSameLog
	case c.distinctive():
		return true
	case f.name.IsBase():
		// If a truncated log's copy is the start of its base, the base has all those lines too.
		return c.atBase && (!truncated || p.logOf(f.name.Base).hasCopy)
	case !c.reads(): // it had ended, so a longer file is another
		return isSame
	}
	return p.logOf(c.name.Base).rotates || c.name.Unpacked == f.name.Unpacked
}

// anyHas reports whether one of the files starts with all that was seen in other.
func (p *placing) anyHas(files []*diskFile, other *diskFile) bool {
	return slices.ContainsFunc(files, func(f *diskFile) bool { return p.has(f, other) })
}

// move has c go on in f. If c's file still has a name, it was truncated, and its content is new.
func (p *placing) move(c *cursor, f *diskFile) {
	if !p.settled(c.name) {
		return
	}
	if !c.lost() {
		p.rotated[c.name.Base] = true
		p.lostBy[c] = byTruncation
	} else if c.file != nil {
		p.abandon(c.file)
	}
	p.reportCopying(c, f)
	c.attach(f)
}

// abandon has the next placing close a file that has no name.
func (p *placing) abandon(f *diskFile) {
	f.followed = false
	p.unplaced = true
}

// reportCopying gives a notice if f is the copy that was made of c's file before that was truncated.
func (p *placing) reportCopying(c *cursor, f *diskFile) {
	if p.lostBy[c] == byTruncation && c.reads() && !f.name.IsBase() {
		p.noticeOnce(p.target.path + ": a log is rotated by copying and truncating it, which loses any line written between the two")
	}
}

// findShortCopies finds the rotated files that were copied from c's content before its end was written.
func (p *placing) findShortCopies(c *cursor) {
	for _, f := range p.candidates(c.name, &c.position) {
		mayBeCopy := !f.name.IsBase() && (c.atBase || f.packed && c.lost())
		if !mayBeCopy || !p.settled(c.name) || !p.startsWith(c, f) {
			continue
		}
		hasUnread := c.file == nil && !f.seen.distinctive() && f.seen.offset > c.offset
		if hasUnread {
			c.head = f.seen.head
			p.move(c, f)
		} else if !p.copies[f] {
			p.ignoreCopy(c, f)
		}
	}
}

// startsWith reports whether c's content starts with f's.
func (p *placing) startsWith(c *cursor, f *diskFile) bool {
	if c.file != nil {
		return p.has(c.file, f)
	}
	return p.compare(&c.position, f) == shorter
}

// ignoreCopy places f as a copy of c's content, which is not to be read again.
func (p *placing) ignoreCopy(c *cursor, f *diskFile) {
	if c.lost() {
		c.copied = true
		p.reportCopying(c, f)
	}
	p.ignore(f)
}

// noteBases records what each settled log has at its base, for the next placing.
func (p *placing) noteBases() {
	for _, c := range p.cursors {
		if p.settled(c.name) {
			c.atBase = !c.lost() && c.name.IsBase()
		}
	}
	for base, l := range p.logs {
		if !l.unsettled {
			l.baseMissing = l.rotates && p.plain[base] == nil
			l.initial = false
		}
	}
}
