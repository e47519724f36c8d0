package follow

import (
	"maps"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/source/file"
)

// A tail gives the bytes of a path, a glob or a folder, through any rotation. It polls.
//
// Its invariants are:
//   - Each content has one cursor, which gives each byte once. A file is only where
//     content is kept for now, so a rename, a copy or compression moves no cursor.
//   - Cursors are in the order in which their content began, and a round reads them so.
//   - A log is settled if the last listing found that its files had at most grown. Only
//     then is it placed or read, so nothing is decided on half of a rotation.
//   - A cursor gives only bytes that were seen while its log was settled, and checks after
//     each read that they are still there. So it never runs on into what followed a truncation.
//   - Only a placing gives a cursor a file.
//   - mu guards everything, since scans go on while the reader is held back. The methods
//     that an input calls take it, and all the others need it.
//
// A scan makes listings (listing.go) until the logs are settled, and then a placing (placing.go).
type tail struct {
	target  target
	period  time.Duration
	fromEnd bool
	disk    disk

	mu            sync.Mutex
	files         []*diskFile
	index         file.Index[*diskFile]
	opened        openFiles
	cursors       []*cursor
	closed        []*cursor               // the cursors, once the tail is closed; a checkpoint may still want them
	logs          map[string]*rotatingLog // by base
	folders       map[string]*folderListing
	noticed       map[string]bool // the notices that are not to be repeated
	pendingBlocks []block         // notices and ends of parts, which go before the round
	round         []extent        // what is left of it
	rescans       int             // in this round

	paths, orderedPaths []string // of the last listing

	scanned   bool // the first scan is over
	restoring bool // the files have yet to be placed after a restart
	scannedAt time.Time
	scanCosts [2]time.Duration // of the last two
	findings
}

// findings are what listings have shown. Those of a log are kept until it is settled.
type findings struct {
	pass     int             // counts the listings
	moved    map[string]bool // the bases of the logs that the last listing unsettled
	unplaced bool            // a placing may have something to do
	overdue  bool            // weir has been stalled since the last scan
	rotated  map[string]bool // the bases that lost their file or their content
	lostBy   map[*cursor]lossCause
	grown    map[*cursor]bool
}

// A rotatingLog is the files that share a base.
type rotatingLog struct {
	rotates     bool // the base itself is followed, so the others were rotated from it
	baseMissing bool // it rotates, and no file had its base at the last scan
	initial     bool // it was there at the first scan, and has not been placed
	unsettled   bool
	hasCopy     bool    // a rotated file is the start of its base, which may be about to be truncated
	latest      *cursor // of its newest content
	decoding    logState
}

func newTail(target target, period time.Duration, fromEnd bool) *tail {
	return &tail{
		target:  target,
		period:  period,
		fromEnd: fromEnd,
		index:   file.Index[*diskFile]{},
		logs:    map[string]*rotatingLog{},
		noticed: map[string]bool{},
		findings: findings{
			moved:   map[string]bool{},
			rotated: map[string]bool{},
			lostBy:  map[*cursor]lossCause{},
			grown:   map[*cursor]bool{},
		},
	}
}

// logOf gives the log with a base, which it adds if need be.
func (t *tail) logOf(base string) *rotatingLog {
	if t.logs[base] == nil {
		t.logs[base] = &rotatingLog{initial: !t.scanned, decoding: logState{path: base}}
	}
	return t.logs[base]
}

// settled reports whether the log of a file may be placed and read.
func (t *tail) settled(name file.Rotation) bool { return !t.logOf(name.Base).unsettled }

// unsettle keeps the log of a file from being placed or read until after another listing.
func (t *tail) unsettle(name file.Rotation) {
	t.logOf(name.Base).unsettled = true
	t.moved[name.Base] = true
	t.unplaced = true
}

func (t *tail) notice(notice string) {
	t.pendingBlocks = append(t.pendingBlocks, block{notice: notice})
}

// noticeOnce gives a notice unless it has done so before. It gives only so many different ones.
func (t *tail) noticeOnce(notice string) {
	if t.noticed[notice] || len(t.noticed) > mostNotices {
		return
	}
	t.noticed[notice] = true
	if len(t.noticed) > mostNotices {
		notice = t.target.path + ": further notices are left out"
	}
	t.notice(notice)
}

// scanPause is the time between scans. It keeps those of many files to a small share of a core.
func (t *tail) scanPause() time.Duration {
	const share, longest = 50, 10 * time.Second
	return min(share*min(t.scanCosts[0], t.scanCosts[1]), longest)
}

// scan finds out what has become of every file. It lists them until every log is settled, if that is soon.
func (t *tail) scan() error {
	const stall = 2 * time.Second
	began := time.Now()
	t.overdue = t.scanned && began.Sub(t.scannedAt) > t.scanPause()+2*t.period+stall
	for listings := 1; ; listings++ {
		moved, err := t.observe()
		if err != nil {
			return err
		}
		isLast := !mayListAgain(listings, began)
		if !moved || isLast {
			t.decide()
		}
		if listings == 1 && t.scanned {
			t.scanCosts = [2]time.Duration{time.Since(began), t.scanCosts[0]}
		}
		if len(t.moved) == 0 || isLast {
			break
		}
	}
	t.opened.trim()
	t.scanned = true
	t.scannedAt = time.Now()
	return nil
}

// decide acts on the findings of the logs that are settled.
func (t *tail) decide() {
	if t.unplaced {
		t.place()
		t.forget()
	}
	for c := range t.grown {
		if c.file != nil && t.settled(c.name) {
			c.noteChange()
		}
	}
	maps.DeleteFunc(t.grown, func(c *cursor, _ bool) bool { return t.settled(c.name) })
	maps.DeleteFunc(t.lostBy, func(c *cursor, _ lossCause) bool { return t.settled(c.name) })
	maps.DeleteFunc(t.rotated, func(base string, _ bool) bool { return !t.moved[base] })
	retired := t.retire()
	t.unplaced = t.unplaced || retired || len(t.moved) > 0
}

// mayListAgain bounds a scan of files that keep changing.
func mayListAgain(listings int, began time.Time) bool {
	const fewest, most, longest = 3, 50, 500 * time.Millisecond
	return listings < fewest || listings < most && time.Since(began) < longest
}

// scanIfDue scans if the reader has not done so lately, so that rotations cannot take a file away unseen.
func (t *tail) scanIfDue() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.scanned && time.Since(t.scannedAt) >= t.scanPause()+2*t.period {
		_ = t.scan() // if the error lasts, the reader's own scan reports it
	}
}

// progress gives the bytes that have been read and that there are. A compressed
// file counts by its stored size, and only once it has been read.
func (t *tail) progress() (done, total int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.cursors {
		switch {
		case !c.reads() || c.file == nil:
		case !c.file.packed:
			done += c.offset
			total += max(c.size, c.offset)
		case c.unread():
			total += c.file.info.Size()
		default:
			done += c.file.info.Size()
			total += c.file.info.Size()
		}
	}
	return done, total
}

func (t *tail) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.opened) > 0 {
		t.opened.close(t.opened[0])
	}
	t.closed = append(t.closed, t.cursors...)
	t.cursors = nil
	t.round = nil
}
