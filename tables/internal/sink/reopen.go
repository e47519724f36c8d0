package sink

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// A fingerprint tells whether a path still leads to the file that rows were
// appended to, with all that it had then.
type fingerprint struct {
	info  fs.FileInfo
	start []byte
}

func takeFingerprint(g growing) (fingerprint, error) {
	info, err := g.Stat()
	return fingerprint{info: info, start: readStart(g.Name())}, err
}

// readStart gives a file's first bytes, or none if it may be written but not read.
func readStart(path string) []byte {
	const startBytes = 256
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, startBytes))
	return start
}

// change says what became of the file, or gives "" if it has at most grown.
func (p fingerprint) change(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "deleted or renamed", nil
	case err != nil:
		return "", err
	case !os.SameFile(info, p.info):
		return "replaced", nil
	case info.Size() < p.info.Size() || !bytes.HasPrefix(readStart(path), p.start):
		return "truncated", nil
	}
	return "", nil
}

// reopenIfChanged opens the path again if rows would no longer continue the file there.
func (l *lines) reopenIfChanged(ctx context.Context) error {
	isStream := l.afterWrite.info == nil
	hasHeldRows := l.held != nil && l.held.Holds() // which are bound for the present file
	if isStream || hasHeldRows {
		return nil
	}
	change, err := l.afterWrite.change(l.absolutePath)
	if err != nil || change == "" {
		return err
	}
	l.file.notice("the file was " + change + ", and is opened again")
	l.file.place, err = locate(l.absolutePath)
	if err != nil {
		return err
	}
	if l.file.place.kind != regular {
		return errors.New("it is no longer a file")
	}
	return l.open(ctx)
}

// noteHeldEnd is called once held rows have reached the file.
func (l *lines) noteHeldEnd() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		_ = l.noteEnd() // the next rows meet any fault again
	}
}

// noteEnd records how a regular file was left.
func (l *lines) noteEnd() (err error) {
	if g, isFile := l.out.(growing); isFile {
		l.afterWrite, err = takeFingerprint(g)
	}
	return err
}
