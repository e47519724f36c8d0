package follow

import (
	"bytes"
	"math"
	"time"

	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/source/file"
)

// unknownSize is that of compressed content that has not been read to its end.
const unknownSize = math.MaxInt64

// A cursor reads one content once, from whichever file has it now.
type cursor struct {
	position
	part *part         // nil if the content is only known, so that no copy of it is taken for new
	file *diskFile     // nil if no file is known to have the content
	name file.Rotation // of the file that had it last
	size int64         // of the content, as last measured

	modified  time.Time // by the file's own account
	active    time.Time // when it last grew, or lost its file
	atBase    bool      // its file was its log's base when that log was last placed
	copied    bool      // it has lost its file, and a copy has been found that it need not read
	retired   bool      // its part has been ended, and nothing more is read
	continued bool      // the next file of its log may finish its last line
	jumped    bool      // the next block follows a gap
	loss      string    // the notice to give unless a file turns out to have the content
	joins     bool      // its first line may finish the last of the content before it

	// These are for a cursor of the last run. Once it has been placed, saved and follows are nil.
	saved   *savedContent
	follows *cursor // the part before it in its log
	gone    bool    // no file had its content
}

// reads reports whether the content goes to the table.
func (c *cursor) reads() bool { return c.part != nil && !c.retired }

// unread reports whether there is something to read.
func (c *cursor) unread() bool { return c.reads() && c.file != nil && c.size > c.offset }

// lost reports whether the content's file has gone, or is open and has no name.
func (c *cursor) lost() bool { return c.file == nil || !c.file.listed }

// attach has c go on in f, which has all that c has read.
func (c *cursor) attach(f *diskFile) {
	c.detach()
	c.file = f
	c.name = f.name
	c.loss = ""
	f.cursor = c
	c.noteChange()
}

func (c *cursor) detach() {
	if c.file != nil {
		c.file.cursor = nil
	}
	c.file = nil
	c.active = time.Now()
}

// comeAfter makes the seam between c's part and that of the content before it in its log.
func (c *cursor) comeAfter(before *cursor) {
	before.continued = c.joins
	ended := before.file == nil || before.file.packed
	c.part.seam = seam{before: before.part, ended: ended, joins: c.joins}
}

// noteChange updates c from what was last seen in its file.
func (c *cursor) noteChange() {
	seen := c.file.seen
	if c.part == nil {
		c.position = seen
	} else if bytes.HasPrefix(seen.head, c.head) {
		c.head = seen.head
	}
	c.size = seen.offset
	c.modified = c.file.info.ModTime()
	c.active = time.Now()
	if c.file.packed {
		c.size = unknownSize
	}
}

// read gives the next bytes of the open file, up to limit of them and no further than end.
func (c *cursor) read(end int64, limit int) (block, error) {
	n := int(min(max(end-c.offset, 0), int64(limit)))
	if c.file.packed {
		return c.readPacked(n), nil
	}
	// The last bytes are read again in one call with the new ones, and then
	// what the scan saw, so that a truncation at any moment shows.
	window, err := c.file.fill(pages.Dirty[byte](len(c.last)+n), c.offset-int64(len(c.last)))
	if err != nil {
		return block{}, file.WithoutPath(err)
	}
	data, continues := bytes.CutPrefix(window, c.last)
	if !continues || len(data) < n {
		return block{}, errChanged
	}
	if !c.file.isAsSeen() {
		return block{}, errChanged
	}
	c.advance(window)
	return c.block(data), nil
}

// readPacked is read for a compressed file. If the data is damaged, the content counts as
// ending there until the file changes.
func (c *cursor) readPacked(n int) block {
	const leastBytes, mostBytes, likelyRatio = 64 << 10, 4 << 20, 16
	likelySize := max(likelyRatio*int(c.file.info.Size()), leastBytes)
	n = min(n, mostBytes, likelySize)
	window := pages.Dirty[byte](len(c.last) + n)
	known := copy(window, c.last)
	data, err := c.file.fill(window[known:], c.offset)
	c.advance(window[:known+len(data)])
	b := c.block(data)
	switch {
	case err != nil:
		c.size = c.offset
		b.notice = c.part.name + ": " + err.Error() + "; the rest is read if the file changes"
	case len(data) < n:
		c.size = c.offset
		b.last = !c.continued
	}
	return b
}

// block wraps the data that c has just read.
func (c *cursor) block(data []byte) block {
	b := block{part: c.part, data: data, end: c.offset, modified: c.modified, gap: c.jumped}
	c.jumped = c.jumped && len(data) == 0
	return b
}
