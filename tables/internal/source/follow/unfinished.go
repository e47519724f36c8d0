package follow

import (
	"bytes"
	"fmt"

	"github.com/weir/weir/tables/internal/format/codec"
)

// unfinished gives the notices that are waiting, and one for each file whose last line
// is not yet a row. It needs the source's lock, for the texts.
func (t *tail) unfinished() (notices []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, b := range t.pendingBlocks {
		if b.notice != "" {
			notices = append(notices, b.notice)
		}
	}
	for _, c := range t.cursors {
		var read *text
		if c.part != nil {
			read = c.part.text
		}
		switch {
		case !c.reads() || c.part.leftOut:
		case c.loss != "":
			notices = append(notices, c.part.name+": "+c.loss)
		case read != nil && read.waitsForQuote():
			notices = append(notices, c.part.name+": "+read.openQuoteNotice())
		case c.endsUnfinished(read):
			notices = append(notices, c.part.name+": the last line is unfinished, so it is not in the table; Read takes a line that has no line end")
		}
	}
	return notices
}

// waitsForQuote reports whether whole lines are pending, as they are behind an open quote.
func (t *text) waitsForQuote() bool {
	lines := t.pending[:codec.WholeLines(t.pending)]
	_, canStall := t.stream.(codec.Staller)
	_, joinsLines := t.stream.(codec.Joiner)
	return canStall && !joinsLines && bytes.ContainsRune(lines, '"') && t.stream.Whole(lines) == 0
}

// endsMidLine reports whether anything is pending after the last line end. Whole lines
// may be pending too, if the source was stopped.
func (t *text) endsMidLine() bool {
	lastEnd := bytes.LastIndexAny(t.pending, "\r\n")
	return len(bytes.TrimSpace(t.pending[lastEnd+1:])) > 0
}

func (t *text) openQuoteNotice() string {
	place := "a line"
	if t.line > 0 {
		place = fmt.Sprintf("line %d", t.line)
	}
	return place + " opens a quote that has not closed, so neither it nor any later line is in the table"
}

// endsUnfinished reports whether the content's last line has no line end. Read is the text
// that has been read so far, or nil. If that is not all the content, it looks in the file.
func (c *cursor) endsUnfinished(read *text) bool {
	size := c.size
	if c.file != nil && c.file.handle != nil && !c.file.packed {
		info, err := c.file.handle.Stat()
		if err == nil {
			size = info.Size()
		}
	}
	if c.file == nil || size == c.offset {
		return read != nil && read.endsMidLine()
	}
	if c.file.handle == nil || c.file.packed {
		return false
	}
	// These cover a line end in any encoding, whose other bytes are zero.
	const lineEndBytes = 4
	last, _ := c.file.readAt(max(size-lineEndBytes, 0), lineEndBytes)
	last = bytes.TrimRight(last, "\x00")
	return len(last) > 0 && last[len(last)-1] != '\n' && last[len(last)-1] != '\r'
}
