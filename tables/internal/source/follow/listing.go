package follow

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/source/file"
)

// observe brings the files up to date with the disk, and unsettles each log in which a file
// has done anything but grow. It reports whether there was one.
//
// It looks at the bases first. So whatever a rotation had taken from a base by
// then is found among the rotated files, and no older file is seen earlier than a newer.
func (t *tail) observe() (moved bool, err error) {
	t.disk.callHook()
	paths, notices, err := t.target.list()
	if err != nil {
		return false, err
	}
	for _, notice := range notices {
		t.noticeOnce(t.target.path + ": " + notice)
	}
	t.pass++
	clear(t.moved)
	for _, path := range t.basesFirst(paths) {
		if err := t.observePath(path, true); err != nil {
			return false, err
		}
	}
	for _, path := range t.siblings(paths) {
		if err := t.observePath(path, false); err != nil {
			return false, err
		}
	}
	for _, f := range t.files {
		if f.lastPass != t.pass {
			t.observeUnlisted(f)
		}
	}
	for base, l := range t.logs {
		l.unsettled = t.moved[base]
	}
	return len(t.moved) > 0, nil
}

// basesFirst keeps its last answer, since the paths seldom change and their names are slow to parse.
func (t *tail) basesFirst(paths []string) []string {
	if slices.Equal(paths, t.paths) {
		return t.orderedPaths
	}
	var bases, rotated []string
	for _, path := range paths {
		if t.target.nameOf(path).IsBase() {
			bases = append(bases, path)
		} else {
			rotated = append(rotated, path)
		}
	}
	t.paths = paths
	t.orderedPaths = append(bases, rotated...)
	return t.orderedPaths
}

// observePath brings the file at a path up to date. Matched is false for a sibling.
func (t *tail) observePath(path string, matched bool) error {
	info, err := t.disk.stat(path)
	if err != nil {
		return t.cannotFind(path, matched, err)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	f, known := t.index.Find(info)
	if !known {
		f = &diskFile{disk: t.disk, info: info, mustRecheck: true}
		t.index.Add(info, f)
		t.files = append(t.files, f)
	}
	if f.lastPass == t.pass {
		t.checkOtherName(f)
		return nil
	}
	f.lastPass = t.pass
	if f.path != path || f.matched != matched || !f.listed {
		t.rename(f, path, matched)
	}
	if !f.differsFrom(info) {
		return nil
	}
	err = t.examine(f)
	// In the middle of a rotation, a new file's owner and mode may not be set yet.
	mayBeJustMade := info.Size() == 0 && t.scanned
	if err == nil || mayBeJustMade || !matched {
		return nil
	}
	return t.leaveOut(path, err)
}

// checkOtherName is for a file that a listing has found twice. It may have two names. If not,
// it has just been renamed over another file, which the listing has then missed.
func (t *tail) checkOtherName(f *diskFile) {
	info, err := t.disk.stat(f.path)
	if err != nil || !os.SameFile(info, f.info) {
		t.unsettle(f.name)
	}
}

// cannotFind deals with the error from a path's stat, and gives one only if the source must fail.
func (t *tail) cannotFind(path string, matched bool, err error) error {
	missing := errors.Is(err, fs.ErrNotExist)
	_, linkErr := os.Readlink(path)
	dangles := missing && linkErr == nil
	isTheOnePath := matched && !t.target.many
	switch {
	case isTheOnePath && missing && t.scanned: // it may be in the middle of a rotation
	case isTheOnePath || matched && !missing:
		return t.leaveOut(path, file.WithoutPath(err))
	case matched && dangles:
		t.noticeOnce(path + " is left out, as it is a link to a file that does not exist")
	case missing && !dangles: // since it was listed
		t.unsettle(t.target.nameOf(path))
	}
	return nil
}

// leaveOut turns the error of one file among many into a notice. It gives back that of the only file.
func (t *tail) leaveOut(path string, err error) error {
	if !t.target.many {
		return err
	}
	t.noticeOnce(path + " is left out: " + err.Error())
	return nil
}

// rename records a file's new name, or its first.
func (t *tail) rename(f *diskFile, path string, matched bool) {
	if f.path != "" {
		t.unsettle(f.name)
	}
	t.noteRotation(f)
	comesToBeFollowed := matched && !f.matched
	if c := f.cursor; c != nil && comesToBeFollowed {
		c.retired = false
		if c.part == nil && !f.followed { // it was passed over as a sibling
			c.detach()
			c.copied = true
			f.mustRecheck = true
		}
	}
	f.path = path
	f.name = t.target.nameOf(path)
	t.unsettle(f.name)
	f.listed = true
	f.matched = matched
	f.followed = f.followed || matched
	if f.cursor != nil {
		f.cursor.name = f.name
	}
	if matched && f.name.IsBase() {
		t.logOf(f.name.Base).rotates = true
	}
}

// noteRotation is for a file that is losing its name or its content. If it is a base, its log has rotated.
func (t *tail) noteRotation(f *diskFile) {
	if f.matched && f.name.IsBase() {
		t.rotated[f.name.Base] = true
	}
}

// observeUnlisted brings up to date a file that the listing did not have. If it is open, it can still be read.
func (t *tail) observeUnlisted(f *diskFile) {
	if f.listed {
		t.unsettle(f.name)
		t.noteRotation(f)
	}
	if f.listed && f.cursor != nil {
		t.lostBy[f.cursor] = byUnlinking
	}
	f.listed = false
	f.matched = false
	if f.handle == nil {
		return
	}
	info, err := t.disk.statOpen(f.handle)
	if err == nil && f.differsFrom(info) {
		err = t.examine(f)
	}
	if err != nil {
		t.opened.close(f)
	}
}

// examine looks at the content of a file that is new or has changed.
func (t *tail) examine(f *diskFile) error {
	before := f.seen
	err := t.refresh(f)
	if errors.Is(err, errChanged) {
		t.unsettle(f.name)
		return nil
	} else if err != nil {
		return err
	}
	c := f.cursor
	hasOnlyGrown := before.compare(f) == complete && (c == nil || c.compare(f) == complete)
	if c != nil && hasOnlyGrown {
		t.grown[c] = true
		t.unplaced = t.unplaced || t.logOf(f.name.Base).hasCopy
		return nil
	}
	t.unplaced = t.unplaced || len(f.seen.head) > 0
	t.noteRotation(f)
	if !hasOnlyGrown {
		t.unsettle(f.name)
	}
	if c != nil {
		c.detach()
		t.lostBy[c] = byTruncation
		f.followed = f.matched
	}
	return nil
}

// refresh opens a file and reads its start and end. If that fails, the file is examined again at the next listing.
func (t *tail) refresh(f *diskFile) error {
	f.mustRecheck = true
	ext := filepath.Ext(f.path)
	if file.IsPacked(f.path) && ext != ".gz" && ext != ".zst" {
		return errors.New("of compressed files, only gzip and zstd can be read")
	}
	if err := t.opened.open(f); err != nil {
		return err
	}
	info, err := t.disk.statOpen(f.handle)
	if err != nil {
		return file.WithoutPath(err)
	}
	f.stopUnpacking()
	f.info = info
	f.packed = false
	seen, err := f.endPosition(info.Size())
	if err != nil {
		return err
	}
	f.seen = seen
	mayBePacked := t.target.many || !f.matched
	f.packed = mayBePacked && (file.StartsPacked(seen.head) || file.IsPacked(f.path))
	if !f.packed {
		f.mustRecheck = tooRecent(info.ModTime())
		return nil
	}
	f.seen, err = f.endPosition(info.Size())
	f.mustRecheck = err != nil && len(f.seen.head) == 0
	// A file that is being compressed has no content yet.
	const longestStart = 10 * time.Second
	mayBeUnderWay := t.scanned && time.Since(info.ModTime()) <= longestStart
	if f.mustRecheck && !mayBeUnderWay {
		return err
	}
	return nil
}
