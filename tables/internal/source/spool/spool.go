// Package spool keeps streams on disk, so that they can be read at any offset. It is for
// input that is too large for memory and cannot be read twice. Start with Spool.Add.
package spool

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

const blockBytes = 1 << 20

var blocks = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// A Spool is one private file with no name, which holds any number of streams. The
// system frees it once it is closed or collected, or the process ends. It is safe for
// concurrent use. The zero value is empty, and has no file yet.
type Spool struct {
	create sync.Once
	file   *os.File
	err    error        // from creating file
	end    atomic.Int64 // each Add reserves its blocks here, so none needs a lock
}

// Add copies r to its end, and gives the copy.
func (s *Spool) Add(r io.Reader) (*io.SectionReader, error) {
	s.create.Do(func() { s.file, s.err = Create() })
	if s.err != nil {
		return nil, copyError(os.TempDir(), s.err)
	}
	block := blocks.Get().(*[blockBytes]byte)
	defer blocks.Put(block)
	copied := &stream{file: s.file}
	for size := int64(0); ; {
		n, err := fill(r, block[:])
		if err != nil {
			return nil, err
		}
		end := s.end.Add(int64(n))
		start := end - int64(n)
		if _, err := s.file.WriteAt(block[:n], start); err != nil {
			return nil, copyError(filepath.Dir(s.file.Name()), err)
		}
		copied.starts = append(copied.starts, start)
		size += int64(n)
		if n < blockBytes {
			return io.NewSectionReader(copied, 0, size), nil
		}
	}
}

// fill reads until block is full or r ends. Unlike io.ReadFull, it tells that end
// from an r that fails with io.ErrUnexpectedEOF.
func fill(r io.Reader, block []byte) (int, error) {
	filled := 0
	for filled < len(block) {
		n, err := r.Read(block[filled:])
		filled += n
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return 0, err
		}
	}
	return filled, nil
}

// Close frees the streams without waiting for the collector. No Add may be running.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
}

// Create gives a private file with no name. It prefers the user's cache directory, as
// the temporary one may be memory.
func Create() (*os.File, error) {
	file, err := createInCache()
	if err == nil {
		return file, nil
	}
	return createNameless(os.TempDir())
}

func createInCache() (*os.File, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache, "weir")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	return createNameless(folder)
}

func copyError(folder string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return fmt.Errorf("it is large, and must be copied to disk to be read, but the copy in %s failed: %w", folder, err)
}

// A stream lies in blocks, which may be among those of others. All but the last are full.
type stream struct {
	file   *os.File
	starts []int64
}

// ReadAt is for a SectionReader, which keeps it within the size.
func (s *stream) ReadAt(p []byte, offset int64) (int, error) {
	done := 0
	for done < len(p) {
		within := offset % blockBytes
		end := min(len(p), done+int(blockBytes-within))
		n, err := s.file.ReadAt(p[done:end], s.starts[offset/blockBytes]+within)
		done += n
		offset += int64(n)
		if err != nil {
			return done, err
		}
	}
	return done, nil
}
