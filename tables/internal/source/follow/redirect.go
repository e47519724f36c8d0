package follow

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/weir/weir/tables/internal/format/codec"
)

// A redirect is the input for standard input that is a regular file. It ends
// as a pipe does, but all its bytes are there from the start.
type redirect struct {
	*decoder
	part  *part
	file  *os.File
	start int64 // the file's offset when it was opened, to which a stale first load goes back
}

func newRedirect(d *decoder, name string, f *os.File) (*redirect, error) {
	start, err := f.Seek(0, io.SeekCurrent)
	return &redirect{decoder: d, part: onlyPart(name), file: f, start: start}, err
}

func (r *redirect) load(ctx context.Context) (backlog bool, err error) {
	defer func() { r.skip = false }()
	s := r.newSample(true)
	gather := func() (inputState, error) { return r.gather(s) }
	state, err := s.load(ctx, gather, r.wait)
	if errors.Is(err, codec.ErrNoRecord) {
		err = s.readWhole()
	}
	switch {
	case err != nil:
		return false, err
	case state == exhausted:
		err = io.EOF
	case r.options.Blink && !r.skip:
		return true, nil
	default:
		err = r.loadRest(ctx, r.readMarked)
	}
	if errors.Is(err, io.EOF) && r.out.evidence.isStale() {
		_, err = r.file.Seek(r.start, io.SeekStart)
	}
	return false, err
}

func (r *redirect) gather(s *sample) (inputState, error) {
	for left := r.sampleBytes(); left > 0; {
		b, err := r.next(left)
		if err != nil {
			return exhausted, err
		}
		s.add(b)
		if b.last {
			return exhausted, nil
		}
		left -= len(b.data)
	}
	return hasMore, nil
}

// next reads a block on the I/O pool.
func (r *redirect) next(limit int) (block, error) {
	const mostBytes = 8 << 20
	b := block{part: r.part, data: make([]byte, min(limit, mostBytes))}
	err := r.onIOPool(func() error {
		n, err := io.ReadFull(r.file, b.data)
		b.data = b.data[:n]
		b.last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if b.last {
			return nil
		}
		return err
	})
	return b, err
}

func (r *redirect) read() (int, error) {
	b, err := r.next(r.blockBytes())
	if err != nil {
		return 0, err
	}
	return r.takeOrEnd(b)
}

func (r *redirect) wait(context.Context) {}

func (r *redirect) mark() error { return nil }

func (r *redirect) readMarked(context.Context) (int, error) { return r.read() }

func (r *redirect) isCurrent() bool { return true }

func (r *redirect) unfinished() []string { return nil }

func (r *redirect) close() {}
