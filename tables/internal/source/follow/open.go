package follow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/state"
)

// An Env is what a source needs of its engine.
type Env struct {
	file.Env
	// Period is how often an input is looked at, and how long a record is held for more lines.
	Period time.Duration
	// NewHolding gives the home of the rows that a first load stores before their table exists.
	NewHolding func() *column.Holding
	// Loaded, if set, is told how many bytes of a first load of files have been read.
	Loaded func(done, total int64)
	// Resumable is set if a later run may go on from this one, and Saved if this one goes on from an earlier.
	Resumable bool
	Saved     *state.Position
}

var errAlso = errors.New("the option Also is only for files: use Merge")

// File follows a path, a glob, a folder or "-". It returns once the columns are
// known, with what is there queued.
func File(env Env, path string, o codec.Options) (*Source, error) {
	s, err := open(env, path, o, func(s *shared) (input, error) {
		switch {
		case len(o.Also) > 0:
			return severalInput(s, path)
		case path == "-":
			return stdinInput(s)
		}
		return pathInput(s, path)
	})
	if err == nil {
		s.stdin = path == "-"
	}
	return s, err
}

// Command is File for the output of a command.
func Command(env Env, argv []string, o codec.Options) (*Source, error) {
	if len(argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	if len(o.Also) > 0 {
		return nil, errAlso
	}
	name := filepath.Base(argv[0])
	return open(env, "", o, func(s *shared) (input, error) {
		d, err := newDecoder(s, "", false)
		if err != nil {
			return nil, err
		}
		relay := func(line string) { env.Notice(name + ": " + line) }
		c, err := startCommand(argv, relay)
		if err != nil {
			return nil, err
		}
		return newPipe(d, name, alreadyOpen(c), c.stop), nil
	})
}

// Broker is File for the JSON messages at a URL.
func Broker(env Env, brokers broker.Set, url string, o codec.Options) (*Source, error) {
	client, address, err := brokers.Find(url, o)
	if err != nil {
		return nil, err
	}
	if len(o.Also) > 0 {
		return nil, errAlso
	}
	o.Format = "jsonl"
	return open(env, address.String(), o, func(s *shared) (input, error) { return openTopic(s, client, address) })
}

// stdinInput reads even a regular file as a pipe if only the last rows are kept. A pipe
// waits for room in the queue, so that a listener sees every row.
func stdinInput(s *shared) (input, error) {
	const name = "-"
	d, err := newDecoder(s, name, false)
	if err != nil {
		return nil, err
	}
	stdin := s.env.Stdin
	f, isFile := stdin.(*os.File)
	if isFile && isRegular(f) && s.options.KeepRows == 0 {
		return newRedirect(d, name, f)
	}
	return newPipe(d, name, alreadyOpen(stdin), func() {}), nil
}

func alreadyOpen(r io.Reader) func() (io.Reader, error) {
	return func() (io.Reader, error) { return r, nil }
}

func isRegular(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().IsRegular()
}

func pathInput(s *shared, path string) (input, error) {
	path, err := file.Expand(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	d, err := newDecoder(s, path, isFolder || file.IsGlob(path))
	switch {
	case err != nil:
		return nil, err
	case isFolder:
		return newFiles(d, manyFiles(path, file.FilesBeneath)), nil
	case file.IsGlob(path):
		return newFiles(d, manyFiles(path, file.Glob)), nil
	case file.IsPacked(path):
		return nil, errors.New("a compressed file cannot be followed; use Read")
	case s.saved != nil: // it may be in the middle of a rotation
		return newFiles(d, oneFile(path)), nil
	}
	info, err = file.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() {
		return newFiles(d, oneFile(path)), nil
	}
	return namedPipe(d, path), nil
}

// severalInput follows path and those of Also as it would a folder.
func severalInput(s *shared, path string) (input, error) {
	s.out.label = file.SeveralLabel(path, s.options.Also)
	several, err := file.NewSeveral(append([]string{path}, s.options.Also...))
	if err != nil {
		return nil, err
	}
	d, err := newDecoder(s, "", true)
	if err != nil {
		return nil, err
	}
	return newFiles(d, target{path: s.out.label, many: true, list: several.Files}), nil
}

func namedPipe(d *decoder, path string) *pipe {
	ctx, stop := context.WithCancel(context.Background())
	return newPipe(d, path, func() (io.Reader, error) {
		f, err := os.Open(path)
		if err == nil {
			context.AfterFunc(ctx, func() { f.Close() })
		}
		return f, err
	}, stop)
}

// open is load, with the source's label in its error.
func open(env Env, path string, o codec.Options, newInput func(*shared) (input, error)) (*Source, error) {
	s, err := load(env, path, o, newInput)
	switch {
	case err == nil:
		return s, nil
	case s.out.label == "":
		return nil, err
	}
	return nil, fmt.Errorf("%s: %w", s.out.label, err)
}

func newSource(env Env, path string, o codec.Options, found *evidence) *Source {
	if env.Saved != nil { // the types are those of the last run
		found = nil
	}
	s := &Source{
		shared:  &shared{env: env, options: o, resumable: env.Resumable, saved: env.Saved},
		reading: make(chan struct{}, 1),
	}
	s.out = newOutput(file.Label(path), o, s.blockBytes(), found)
	s.Rejects = s.out.rejects
	if s.saved != nil {
		s.out.decoded = -s.saved.Skip
	}
	if s.resumable { // a restart counts on every row
		s.out.queue.setOverflow(holdBack)
	}
	return s
}
