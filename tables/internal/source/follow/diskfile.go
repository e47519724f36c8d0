package follow

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/weir/weir/tables/internal/source/file"
)

// errChanged says that a file is no longer what the last scan found.
var errChanged = errors.New("the file has changed")

// A diskFile is one file as the operating system knows it. It stays the same through a
// rename, whatever becomes of its content.
type diskFile struct {
	disk     disk
	path     string // its latest name
	name     file.Rotation
	listed   bool // it still has that name
	matched  bool // the name is a followed one, and not only a rotated form of one
	followed bool // it has had a followed name, so what is written to it is wanted
	lastPass int  // the last listing that had it

	// These are as of the last time that it was examined.
	info        fs.FileInfo
	seen        position // at the end of its content, or at longestHeader if that is compressed and longer
	packed      bool
	mustRecheck bool // it must be examined again, even if info still holds

	cursor *cursor // nil if it is empty, a copy of a file that is still there, or not yet placed

	handle     *os.File      // nil while it is closed
	unpacker   io.ReadCloser // nil unless it is being unpacked
	unpackedTo int64
}

// differsFrom reports whether the content may have changed since it was examined.
func (f *diskFile) differsFrom(info fs.FileInfo) bool {
	return f.mustRecheck || f.info.Size() != info.Size() || !f.info.ModTime().Equal(info.ModTime())
}

// endPosition gives the position at the end of an open file of some size. For a compressed
// file, it reads no further than longestHeader.
func (f *diskFile) endPosition(size int64) (position, error) {
	if f.packed {
		defer f.stopUnpacking()
		start, err := f.readAt(0, longestHeader)
		seen := position{head: headOf(start)}
		seen.advance(start)
		return seen, err
	}
	start, err := f.readExactly(0, min(size, 2*headBytes))
	headIsLonger := min(size, int64(headLength(start))) > int64(len(start))
	if err == nil && headIsLonger {
		start, err = f.readExactly(0, min(size, longestHeader))
	}
	if err != nil {
		return position{}, err
	}
	last, err := f.readExactly(max(size-headBytes, 0), min(size, headBytes))
	return position{offset: size, head: headOf(start), last: last}, err
}

// readExactly gives errChanged if the file has been cut short.
func (f *diskFile) readExactly(offset, n int64) ([]byte, error) {
	data, err := f.readAt(offset, int(n))
	switch {
	case err != nil:
		return nil, file.WithoutPath(err)
	case int64(len(data)) < n:
		return nil, errChanged
	}
	return data, nil
}

// isAsSeen reads an open file, and reports whether it has at most grown since it was examined.
func (f *diskFile) isAsSeen() bool { return f.packed || f.seen.compare(f) == complete }

// stillWanted reports whether a file with no name is open, and may have something to read.
func (f *diskFile) stillWanted() bool {
	switch {
	case f.handle == nil:
		return false
	case f.cursor != nil:
		return f.cursor.reads()
	}
	if len(f.seen.head) == 0 {
		return f.followed && time.Since(f.info.ModTime()) < quietFor
	}
	return f.followed && f.name.IsBase() // any other may have been a copy
}

// mayBeUnderWay reports whether a program may still be copying into the file.
func (f *diskFile) mayBeUnderWay() bool { return time.Since(f.info.ModTime()).Abs() < time.Second }

// tooRecent reports whether a file could change again and keep its modification time,
// since the system's clock for files moves in steps.
func tooRecent(modified time.Time) bool {
	const step = 50 * time.Millisecond
	return time.Since(modified).Abs() < step
}

// readAt gives up to n bytes of the content of an open file, and fewer at its end.
func (f *diskFile) readAt(offset int64, n int) ([]byte, error) {
	return f.fill(make([]byte, n), offset)
}

// fill is readAt into a buffer.
func (f *diskFile) fill(buffer []byte, offset int64) (_ []byte, err error) {
	var n int
	if f.packed {
		n, err = f.unpackAt(buffer, offset)
	} else {
		n, err = f.disk.readAt(f.handle, buffer, offset)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

// unpackAt is ReadAt for a compressed file. It is quick only if it goes on from the last call.
func (f *diskFile) unpackAt(buffer []byte, offset int64) (n int, err error) {
	if f.unpacker == nil || offset < f.unpackedTo {
		f.stopUnpacking()
		unpacker, err := file.Unpack(io.NewSectionReader(f.handle, 0, f.info.Size()), f.path)
		if err != nil {
			return 0, err
		}
		f.unpacker = unpacker
	}
	skipped, err := io.CopyN(io.Discard, f.unpacker, offset-f.unpackedTo)
	for err == nil && n < len(buffer) {
		var more int
		more, err = f.unpacker.Read(buffer[n:])
		n += more
	}
	f.unpackedTo += skipped + int64(n)
	if err != nil {
		f.stopUnpacking()
	}
	return n, err
}

func (f *diskFile) stopUnpacking() {
	if f.unpacker != nil {
		_ = f.unpacker.Close() // it was only read
	}
	f.unpacker = nil
	f.unpackedTo = 0
}
