package file

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/work"
)

// fetchStream reads to the end. Neither opening a pipe nor reading one can be
// interrupted, so a goroutine does both, and is left behind on cancellation.
func (r *reading) fetchStream(p *part, open func() (io.ReadCloser, error)) error {
	run := r.ioRun()
	out, in := io.Pipe()
	defer out.Close()
	stopWatching := context.AfterFunc(run.Ctx, func() { out.Close() })
	defer stopWatching()
	go func() {
		source, err := open()
		if err == nil {
			_, err = io.Copy(in, source)
			source.Close()
		}
		in.CloseWithError(err)
	}()
	return run.Tasks(1, func(w *work.Worker, _ int) error {
		unpacked, err := unpack(bufio.NewReader(&reporter{r: out, worker: w, size: p.size}), p.name())
		if err != nil {
			return unreadableError{WithoutPath(err)}
		}
		defer unpacked.Close()
		return r.take(p, unreadableOnError{unpacked})
	})
}

// ioRun gives the run for one part, to be used within each. The progress of
// several is counted in files.
func (r *reading) ioRun() *work.Run {
	if len(r.parts) == 1 {
		return r.env.IO
	}
	run := singleWorker(r.env.IO)
	run.Log = nil
	return run
}

// singleWorker gives a copy of run on which one of its tasks can do its own work.
func singleWorker(run *work.Run) *work.Run {
	alone := *run
	alone.Workers = 1
	alone.OnPool = true
	return &alone
}

// take gives a part its data, or its file if the reading proves large. It holds text
// to the limit for a record as it goes.
func (r *reading) take(p *part, unpacked io.Reader) error {
	buffered := bufio.NewReader(unpacked)
	head, err := buffered.Peek(format.HeadBytes)
	if errors.Is(err, io.EOF) {
		p.data = bytes.Clone(head)
		return nil
	}
	if err != nil {
		return err
	}
	largeFrom := r.largeFrom(p, head)
	var rest io.Reader = buffered
	if !r.env.Formats.IsBinary(head) {
		rest = &lineLimit{r: buffered}
	}

	const leastBlock = 4 << 10
	var blocks net.Buffers
	for size := 0; r.intake.bytes.Load() < largeFrom; {
		if err := r.env.IO.Afford(int64(size)); err != nil { // for joining the blocks
			return err
		}
		blockSize := min(max(size, leastBlock), blockBytes)
		block := bytes.NewBuffer(make([]byte, 0, blockSize+bytes.MinRead)) // so that it never grows
		n, err := io.CopyN(block, rest, int64(blockSize))
		blocks = append(blocks, block.Bytes())
		size += int(n)
		total := r.intake.bytes.Add(n)
		isSmall := total < largeFrom
		ended := errors.Is(err, io.EOF)
		switch {
		case ended && isSmall:
			p.data = bytes.Join(blocks, nil)
			return nil
		case ended:
			rest = bytes.NewReader(nil)
		case err != nil:
			return err
		}
	}
	p.file, err = r.intake.spool.Add(io.MultiReader(&blocks, rest))
	return err
}

// spill moves a part's data to the spool, if it has no file yet.
func (r *reading) spill(p *part) (err error) {
	if p.file == nil {
		p.file, err = r.intake.spool.Add(bytes.NewReader(p.data))
		p.data = nil
	}
	return err
}

// A reporter shows how much of a stream has been read, if its size is known.
type reporter struct {
	r          io.Reader
	worker     *work.Worker
	read, size int64
}

func (r *reporter) Read(p []byte) (int, error) {
	n, err := r.r.Read(p)
	r.read += int64(n)
	r.worker.Report(r.read, r.size)
	return n, err
}

// An interruptible reader stops with its context.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.r.Read(p)
}

// A lineLimit stops a stream that runs on with no line end, before it fills the memory.
type lineLimit struct {
	r      io.Reader
	length int
}

func (l *lineLimit) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	l.length += n
	if bytes.IndexByte(p[:n], '\n') >= 0 || bytes.IndexByte(p[:n], '\r') >= 0 {
		l.length = 0
	}
	if l.length > cells.MaxRecordBytes {
		err = fmt.Errorf("a record is longer than the limit of %d MiB", cells.MaxRecordBytes>>20)
	}
	return n, err
}
