package window

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// overrun is how far past a slot is read at first, in the hope of a line end.
const overrun = 4 << 10

// A buffer holds one range of a file.
type buffer struct {
	file   *io.SectionReader
	offset int
	data   []byte
}

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// newBuffer gives an empty buffer whose range starts at offset.
func newBuffer(file *io.SectionReader, offset int) *buffer {
	b := buffers.Get().(*buffer)
	*b = buffer{file: file, offset: offset, data: b.data[:0]}
	return b
}

func (b *buffer) release() {
	const mostPooledBytes = 16 << 20
	b.file = nil
	if cap(b.data) <= mostPooledBytes {
		buffers.Put(b)
	}
}

func (b *buffer) size() int { return int(b.file.Size()) }

func (b *buffer) end() int { return b.offset + len(b.data) }

func (b *buffer) at(start, end int) []byte { return b.data[start-b.offset : end-b.offset] }

// fill reads on to an offset, or to the end of the file.
func (b *buffer) fill(end int) error {
	have := len(b.data)
	need := min(end, b.size()) - b.offset
	if need <= have {
		return nil
	}
	if need > cap(b.data) {
		b.data = append(pages.Dirty[byte](need + need/16)[:0], b.data...)
	}
	n, err := b.file.ReadAt(b.data[have:need], int64(b.offset+have))
	switch {
	case n == need-have:
		b.data = b.data[:need]
		return nil
	case errors.Is(err, io.EOF):
		return ErrRewritten
	}
	return err
}

// A longLineError is a line past the limit for a record.
type longLineError struct{ start int }

func (longLineError) Error() string { return cells.ErrLongRecord.Error() }

// endOfLine reads through the line that holds an offset, and gives where the next starts.
func (b *buffer) endOfLine(at int) (int, error) {
	if at >= b.size() {
		return b.size(), b.fill(b.size())
	}
	if err := b.fill(at + 1 + overrun); err != nil {
		return 0, err
	}
	start := b.offset + bytes.LastIndexAny(b.at(b.offset, at), "\r\n") + 1
	for {
		end := at + lineLength(b.at(at, b.end()))
		if end-start > cells.MaxRecordBytes {
			return 0, longLineError{start}
		}
		mayBeHalf := end+1 >= b.end() // of a line, or of a CRLF
		if !mayBeHalf || b.end() == b.size() {
			return end + endLength(b.at(end, b.end())), nil
		}
		at = end
		if err := b.fill(min(end+(end-start), start+cells.MaxRecordBytes) + overrun); err != nil {
			return 0, err
		}
	}
}

// lineLength gives the length of the first line of text, without its line end.
func lineLength(text []byte) int {
	if at := bytes.IndexAny(text, "\r\n"); at >= 0 {
		return at
	}
	return len(text)
}

// endLength gives the length of the line end that text starts with, unless it is empty.
func endLength(text []byte) int {
	if bytes.HasPrefix(text, []byte("\r\n")) {
		return 2
	}
	return min(len(text), 1)
}
