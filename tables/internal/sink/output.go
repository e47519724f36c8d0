package sink

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/internal/source/file"
)

// An output is an open file.
type output interface {
	io.Writer
	// commit ends a successful write.
	commit() error
	// abandon undoes what it can, unless commit has succeeded. It may be called
	// from any goroutine, any number of times, and ends a write that is waiting.
	abandon()
}

// A replacement is a temporary file that takes another's place once it is whole.
type replacement struct {
	*os.File
	path string
}

func newReplacement(p place) (output, error) {
	mode := fs.FileMode(0o666)
	if p.info != nil {
		// Renaming needs only the directory's permission, so check the file's as well.
		old, err := os.OpenFile(p.path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		_ = old.Close() // nothing was written
		mode = 0o600
	}
	// os.CreateTemp would not let the umask decide a new file's mode.
	name := filepath.Join(filepath.Dir(p.path), ".weir-"+rand.Text())
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, fmt.Errorf("cannot create a file in its directory: %w", file.WithoutPath(err))
	}
	r := replacement{temporary, p.path}
	if p.info != nil {
		sameGroup := keepOwner(temporary, p.info)
		if err := temporary.Chmod(replacementMode(p.info.Mode(), sameGroup)); err != nil {
			r.abandon()
			return nil, err
		}
	}
	return r, nil
}

// replacementMode keeps a file's mode, but lets a new group do no more than anyone could.
func replacementMode(old fs.FileMode, sameGroup bool) fs.FileMode {
	const group, others = 0o070, 0o007
	if sameGroup {
		return old
	}
	deniedToOthers := ^old & others
	return old &^ (deniedToOthers << 3 & group)
}

func (r replacement) Write(b []byte) (int, error) {
	n, err := r.File.Write(b)
	if n >= spoolBytes {
		startWriteback(r.File)
	}
	return n, err
}

func (r replacement) commit() error {
	if err := errors.Join(r.Sync(), r.Close()); err != nil {
		return err
	}
	if err := os.Rename(r.Name(), r.path); err != nil {
		return errors.Unwrap(err) // without the temporary name
	}
	// The file is in place, so a directory that cannot be synced is no failure.
	if dir, err := os.Open(filepath.Dir(r.path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}

// abandon does nothing after commit, since the temporary file is then closed and has another name.
func (r replacement) abandon() {
	_ = r.Close()
	_ = os.Remove(r.Name())
}

// inPlace is a device or pipe.
type inPlace struct{ *os.File }

func (p inPlace) commit() error { return p.Close() }
func (p inPlace) abandon()      { _ = p.Close() }

// A terminal is a device that must obey nothing in the data.
type terminal struct {
	output
	escaped io.Writer
}

func (t terminal) Write(b []byte) (int, error) { return t.escaped.Write(b) }

func streamTo(f *os.File) output {
	if mayBeTerminal(f) {
		return terminal{output: inPlace{f}, escaped: escape.Writer(f)}
	}
	return inPlace{f}
}

// mayBeTerminal is true of every character device. Escaping does no harm to the others.
func mayBeTerminal(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// borrowed is a writer that stays open.
type borrowed struct{ io.Writer }

func (borrowed) commit() error { return nil }
func (borrowed) abandon()      {}

// openStream waits for a FIFO to have a reader. It polls, as nothing could
// interrupt an open that blocks.
func (f *File) openStream() (output, error) {
	if f.place.kind == stdout {
		return borrowed{f.env.Stdout}, nil
	}
	const pause = 10 * time.Millisecond
	flags := os.O_WRONLY | os.O_APPEND
	isFIFO := f.place.info != nil && f.place.info.Mode()&fs.ModeNamedPipe != 0
	if isFIFO {
		flags |= syscall.O_NONBLOCK
	}
	for {
		opened, err := os.OpenFile(f.place.path, flags, 0)
		if err == nil {
			return streamTo(opened), nil
		}
		lacksReader := isFIFO && errors.Is(err, syscall.ENXIO)
		if !lacksReader {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-f.env.IO.Ctx.Done():
			return nil, f.env.IO.Ctx.Err()
		case <-f.env.closed.Done():
			return nil, errClosed
		}
	}
}

// growing is a regular file, open at its end.
type growing struct{ inPlace }

// Write takes back the part of b that fitted on a full disk, which may end within a line.
func (g growing) Write(b []byte) (int, error) {
	n, err := g.File.Write(b)
	if err == nil || n == 0 {
		return n, err
	}
	if g.takeBack(n) != nil {
		return n, err
	}
	return 0, err
}

// takeBack removes the last n bytes that were written.
func (g growing) takeBack(n int) error {
	end, err := g.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return g.Truncate(end - int64(n))
}

func (g growing) commit() error { return cmp.Or(g.Sync(), g.Close()) }
