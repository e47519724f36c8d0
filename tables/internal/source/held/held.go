// Package held keeps a file open, so that its bytes can be read long after it has
// been appended to, renamed, replaced or deleted.
//
// Nothing can stop a writer from changing those bytes in place. But a write sets the
// file's time before it changes a byte, so each read looks at the file afterwards.
// A file that has shrunk, or has been written to and not grown, is rewritten. One
// that has grown is taken as appended to if its fingerprint is the same.
package held

import (
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// ErrRewritten is the error of every read from the time that a change is seen.
var ErrRewritten = errors.New("the file was rewritten or truncated after it was read, and the table needs rows that it no longer has; Read it again")

// count is how many files are held. Like the limit on descriptors, it is the process's.
var count atomic.Int64

// Room gives how many more files may be held. Half of the process's descriptors
// are left for other uses.
func Room() int { return int(max(0, descriptorLimit()/2-count.Load())) }

// A File is the bytes that a file had when it was opened. It is safe for concurrent
// use, and closes itself when it is collected.
type File struct {
	file        *os.File
	size        int64
	seed        maphash.Seed
	fingerprint uint64
	checksummed atomic.Bool

	// mu guards the fields after it, and is held for the whole of a Check.
	mu sync.Mutex
	// seen is the file as it was when its bytes were last found unchanged.
	seen fs.FileInfo
	// seenTooSoon is set if a later write could have left the file's time the same.
	seenTooSoon bool
	rewritten   bool
}

// Open holds a regular file.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	count.Add(1)
	f := &File{file: file, seed: maphash.MakeSeed()}
	runtime.AddCleanup(f, release, file)
	f.seen, err = file.Stat()
	if err == nil {
		f.size = f.seen.Size()
		f.seenTooSoon = isFresh(f.seen)
		f.fingerprint, err = f.sample()
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func release(file *os.File) {
	err := file.Close()
	if !errors.Is(err, fs.ErrClosed) {
		count.Add(-1)
	}
}

// Close lets go of the file without waiting for the collector.
func (f *File) Close() { release(f.file) }

// Section gives the bytes.
func (f *File) Section() *io.SectionReader { return io.NewSectionReader(f, 0, f.size) }

// TrustChecksums says that the reader checks all that it reads from now on, so a
// new time alone, as from touch, need not count as a change.
func (f *File) TrustChecksums() { f.checksummed.Store(true) }

// ReadAt is for Section, which keeps it within the size.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		return 0, ErrRewritten
	}
	if err != nil {
		return n, err
	}
	if err := f.Check(); err != nil {
		return 0, err
	}
	return n, nil
}

// Check gives ErrRewritten if the bytes are not as they were.
func (f *File) Check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.rewritten {
		return ErrRewritten
	}
	err := f.compare()
	f.rewritten = errors.Is(err, ErrRewritten)
	return err
}

// compare does the work of Check, under the lock.
func (f *File) compare() error {
	now, err := f.file.Stat()
	if err != nil {
		return err
	}
	sameSize := now.Size() == f.seen.Size()
	sameTime := now.ModTime().Equal(f.seen.ModTime())
	isUntouched := sameSize && sameTime && changeTime(now) == changeTime(f.seen)
	switch {
	case now.Size() < f.size:
		return ErrRewritten
	case isUntouched && !f.seenTooSoon:
		return nil
	case sameSize && !sameTime && !f.checksummed.Load():
		now, err = f.awaitGrowth()
		if err != nil {
			return err
		}
	}
	tooSoon := isFresh(now)
	fingerprint, err := f.sample()
	if err != nil {
		return err
	}
	if fingerprint != f.fingerprint {
		return ErrRewritten
	}
	f.seen = now
	f.seenTooSoon = tooSoon
	return nil
}

// awaitGrowth allows for an append that has set the time and not yet the size.
func (f *File) awaitGrowth() (fs.FileInfo, error) {
	const longestPause = 128 * time.Millisecond
	for pause := time.Millisecond; pause <= longestPause; pause *= 2 {
		time.Sleep(pause)
		now, err := f.file.Stat()
		if err != nil || now.Size() > f.seen.Size() {
			return now, err
		}
	}
	return nil, ErrRewritten
}

// isFresh reports whether the file system's clock may not have ticked since the
// file was written.
func isFresh(info fs.FileInfo) bool {
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return time.Since(info.ModTime()).Abs() < tick
}

// sample hashes the first and last bytes, and some at even steps between.
func (f *File) sample() (uint64, error) {
	const sampleBytes, leastStep, mostSteps = 4 << 10, 256 << 10, 64
	var hash maphash.Hash
	hash.SetSeed(f.seed)
	block := make([]byte, min(sampleBytes, f.size))
	last := f.size - int64(len(block))
	steps := min(1+last/leastStep, mostSteps)
	for step := range steps + 1 {
		_, err := f.file.ReadAt(block, last*step/steps)
		if errors.Is(err, io.EOF) {
			return 0, ErrRewritten
		}
		if err != nil {
			return 0, err
		}
		_, _ = hash.Write(block) // it never fails
	}
	return hash.Sum64(), nil
}
