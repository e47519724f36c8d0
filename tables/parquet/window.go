package parquet

import (
	"errors"
	"io"

	"github.com/weir/weir/tables/internal/memory/pages"
)

// A window is the part of a file that is in memory.
type window struct {
	file  io.ReaderAt // nil if bytes is all of it
	size  int64       // of the file
	start int64
	bytes []byte
	// A read goes on to ahead, and keeps what the window has from keep onwards.
	keep, ahead int64
}

func wholeWindow(data []byte) *window { return &window{size: int64(len(data)), bytes: data} }

func windowOn(file *io.SectionReader) *window { return &window{file: file, size: file.Size()} }

// another gives a window on the same file, for another goroutine. It keeps nothing that it has passed.
func (w *window) another() window {
	if w.file == nil {
		return *w
	}
	return window{file: w.file, size: w.size, keep: w.size}
}

func (w *window) holds(at int64, n int) bool {
	return at >= w.start && at+int64(n) <= w.start+int64(len(w.bytes))
}

// from gives at least n bytes from an offset, valid until the next call. They
// must be within the file.
func (w *window) from(at int64, n int) ([]byte, error) {
	const mostAhead = 8 << 20
	end := w.start + int64(len(w.bytes))
	if w.holds(at, n) {
		return w.bytes[at-w.start:], nil
	}
	start := at
	var kept []byte
	if at >= w.start && at <= end {
		start = max(w.start, min(w.keep, at))
		kept = w.bytes[start-w.start:]
	}
	size := int(max(at+int64(n), min(w.ahead, at+mostAhead, w.size)) - start)
	buffer := w.bytes
	if cap(buffer) < size+slack {
		buffer = pages.Dirty[byte](size + size/4 + slack)
	}
	buffer = buffer[:size]
	copy(buffer, kept)
	w.start = start
	w.bytes = buffer[:len(kept)]
	got, err := w.file.ReadAt(buffer[len(kept):], start+int64(len(kept)))
	switch {
	case got == size-len(kept):
		w.bytes = buffer
		return buffer[at-start:], nil
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file has been cut short since it was opened")
	}
	return nil, err
}
