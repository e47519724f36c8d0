package repl

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/weir/weir/repl/internal/transcript"
	"github.com/weir/weir/tables/host/secret"
)

// A recorder writes a transcript, each entry as soon as it has ended, so that
// the file can be replayed however the process ends. A nil one does nothing.
// Its methods are for any goroutine, and mu guards all its fields.
type recorder struct {
	mu   sync.Mutex
	file *os.File // nil once stopped
	err  error
	// paused is set while what is printed is left out.
	paused bool
	// secrets are those that the code has spelled out, and so may print.
	secrets secret.Set
	// places matches the files and lines in errors that a replay would name otherwise.
	places *regexp.Regexp
	steps  int

	entry recordedEntry
}

// A recordedEntry is what is known of the entry under way. Between entries it
// has what has been printed since the last one.
type recordedEntry struct {
	output []byte

	// What to record instead, if the entry turns out not to be replayable: the
	// statements that succeeded, and what they printed.
	statements      []string
	printed         []byte
	settled         int    // how much of output is from statements that have ended
	plain           []byte // the rest of it, without tables
	inStoppedWatch  bool   // the statement under way had a Watch that would not end on replay
	hadStoppedWatch bool   // some statement of the entry had such a Watch
}

const ownerOnly = 0o600

const (
	otherPlaces = `(?:\b` + pipeName + `|` + argumentName + `|\b` + editedName + `\d+):\d+`
	anyPlace    = otherPlaces + `|\b` + consoleName + `:\d+`
)

// newRecorder starts the transcript, unless path is empty.
func newRecorder(path string, script *Script) (*recorder, error) {
	if path == "" {
		return nil, nil
	}
	if script != nil && sameFile(path, script.File) {
		return nil, fmt.Errorf("weir: --record would overwrite the script %s", path)
	}
	here, err := pathFrom(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("weir: --record: %w", err)
	}
	r := &recorder{places: regexp.MustCompile(otherPlaces)}
	r.file, err = createPrivate(path)
	if err != nil {
		return nil, fmt.Errorf("weir: --record: %w", err)
	}
	if here != "." { // a transcript runs in its own directory
		r.renumber()
		r.end("os.Chdir("+strconv.Quote(filepath.ToSlash(here))+")", false)
	}
	return r, nil
}

// createPrivate is os.Create for a file that only its owner may read, even if it exists.
func createPrivate(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, ownerOnly)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		if info.Mode().Perm() != ownerOnly {
			err = f.Chmod(ownerOnly)
		}
		if err == nil {
			err = f.Truncate(0)
		}
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// pathFrom gives the way from dir to the working directory.
func pathFrom(dir string) (string, error) {
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(here, dir)
	}
	return filepath.Rel(dir, here)
}

// locked calls f unless the recording is over.
func (r *recorder) locked(f func()) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file != nil {
		f()
	}
}

// renumber notes that a replay will count the console's lines differently.
func (r *recorder) renumber() { r.locked(func() { r.places = regexp.MustCompile(anyPlace) }) }

// text takes what is printed the same on every device.
func (r *recorder) text(b []byte) {
	r.locked(func() {
		if !r.paused {
			r.entry.output = append(r.entry.output, b...)
			r.entry.plain = append(r.entry.plain, b...)
		}
	})
}

// Write takes what was drawn for the transcript.
func (r *recorder) Write(b []byte) (int, error) {
	r.locked(func() {
		if !r.paused {
			r.entry.output = append(r.entry.output, b...)
		}
	})
	return len(b), nil
}

// stoppedWatch notes a Watch that a key or a signal ended.
func (r *recorder) stoppedWatch() {
	r.locked(func() {
		r.entry.inStoppedWatch = true
		r.entry.hadStoppedWatch = true
	})
}

// succeeded notes a statement of the entry under way.
func (r *recorder) succeeded(source string) {
	r.locked(func() {
		r.secrets.AddCode(source) // the entry may be only the name of a file
		if r.entry.inStoppedWatch {
			r.standInForWatch()
		} else {
			r.entry.statements = append(r.entry.statements, source)
			r.entry.printed = append(r.entry.printed, r.entry.output[r.entry.settled:]...)
		}
		r.entry.settled = len(r.entry.output)
		r.entry.plain = nil
	})
}

// standInForWatch runs a cycle where a Watch did.
func (r *recorder) standInForWatch() {
	r.entry.statements = append(r.entry.statements, "weir.Tick() // in place of a Watch")
	r.entry.printed = append(r.entry.printed, r.entry.plain...)
	r.entry.inStoppedWatch = false
}

// begin gives the last entry what was printed after it.
func (r *recorder) begin() { r.locked(func() { r.write("") }) }

// end writes an entry and its output. Of one that was interrupted, it writes
// the statements that had succeeded.
func (r *recorder) end(entry string, interrupted bool) {
	replaced := false
	r.locked(func() {
		r.secrets.AddCode(entry)
		replaced = interrupted || r.entry.hadStoppedWatch
		if replaced {
			if r.entry.inStoppedWatch {
				r.standInForWatch()
			}
			r.entry.output = r.entry.printed
			entry = strings.Join(r.entry.statements, "\n")
			if entry == "" {
				entry = "// an interrupted statement is left out"
			}
		}
		r.steps++
		r.write(transcript.Entry(entry))
	})
	if replaced {
		r.renumber()
	}
}

// write puts input in the file, and after it the output so far. It needs r.mu.
func (r *recorder) write(input string) {
	text := input
	if len(r.entry.output) > 0 {
		r.secrets.AddEnvironment()
		text += transcript.Expecting(string(r.entry.output), r.places, &r.secrets)
	}
	r.entry = recordedEntry{}
	if r.err == nil && text != "" {
		_, r.err = r.file.WriteString(text)
	}
}

// pause leaves out what is printed until resume, and gives the first failure to write the transcript.
func (r *recorder) pause() (err error) {
	r.locked(func() {
		r.write("")
		r.paused = true
		if r.err != nil {
			err = fmt.Errorf("weir: --record: %w", r.err)
		}
	})
	return err
}

func (r *recorder) resume() { r.locked(func() { r.paused = false }) }

// stop ends the recording, and gives the first failure to write it.
func (r *recorder) stop() (err error) {
	r.locked(func() {
		r.write("")
		if r.steps == 0 {
			r.write(transcript.Entry("")) // or it would not be a transcript
		}
		err = errors.Join(r.err, r.file.Close())
		if err != nil {
			err = fmt.Errorf("weir: --record: %w", err)
		}
		r.file = nil
	})
	return err
}
