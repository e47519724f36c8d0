package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"
)

// A script's os.Stdin, os.Stdout and os.Stderr are the real files, so that they
// have the right type. They are swapped for its own streams where they are read,
// written or converted to an interface.

// Stream returns the stream that a *os.File stands for, or the file itself.
func (p *Process) Stream(file reflect.Value) reflect.Value {
	switch f := file.Interface().(*os.File); f {
	case os.Stdin:
		return reflect.ValueOf(p.stdin)
	case os.Stdout, os.Stderr:
		return reflect.ValueOf(p.fileWriter(f))
	}
	return file
}

func (p *Process) fileWriter(f *os.File) io.Writer {
	switch f {
	case os.Stdout:
		return p.Stdout
	case os.Stderr:
		return p.Stderr
	}
	return p.writer(f)
}

func (p *Process) streaming(name string) any {
	switch name {
	case "fmt.Scan":
		return func(a ...any) (int, error) { return fmt.Fscan(p.stdin, a...) }
	case "fmt.Scanf":
		return func(format string, a ...any) (int, error) { return fmt.Fscanf(p.stdin, format, a...) }
	case "fmt.Scanln":
		return func(a ...any) (int, error) { return fmt.Fscanln(p.stdin, a...) }
	case "(*os.File).Write":
		return func(f *os.File, b []byte) (int, error) { return p.fileWriter(f).Write(b) }
	case "(*os.File).WriteString":
		return func(f *os.File, s string) (int, error) { return io.WriteString(p.fileWriter(f), s) }
	case "(*os.File).Close":
		return func(f *os.File) error { return p.Stream(reflect.ValueOf(f)).Interface().(io.Closer).Close() }
	}
	return nil
}

// An output takes one write at a time, as a file does.
type output struct {
	writing *sync.Mutex
	to      io.Writer
	instead func() io.Writer
}

func (o *output) Write(b []byte) (int, error) {
	if w := o.instead(); w != nil {
		return w.Write(b)
	}
	o.writing.Lock()
	defer o.writing.Unlock()
	return o.to.Write(b)
}

func (o *output) WriteString(s string) (int, error) { return o.Write([]byte(s)) }

// Close leaves the stream open for the console.
func (o *output) Close() error { return nil }

// An input is a reader whose reads can be interrupted. What an interrupted read
// receives is kept for the next.
type input struct {
	process *Process
	from    io.Reader
	idle    chan struct{} // holds a token while the fields below are in use
	data    []byte
	err     error
}

func (p *Process) newInput(from io.Reader) *input {
	return &input{process: p, from: from, idle: make(chan struct{}, 1)}
}

func (in *input) Read(b []byte) (n int, err error) {
	if len(b) == 0 {
		return 0, nil
	}
	if !in.process.runtime.InScript() { // A goroutine of the standard library's, which nothing would recover.
		return in.read(in.process.runtime.Context(), b)
	}
	in.process.runtime.Block(func(ctx context.Context) { n, err = in.read(ctx, b) })
	return n, err
}

func (in *input) read(ctx context.Context, b []byte) (int, error) {
	for {
		select {
		case in.idle <- struct{}{}:
		case <-ctx.Done():
			if mayWait(in.from) {
				in.process.interrupted.Store(in.from, in)
			}
			return 0, ctx.Err()
		}
		if len(in.data) > 0 || in.err != nil {
			break
		}
		if in.from == io.Reader(os.Stdin) {
			awaitStdin(ctx)
		}
		if ctx.Err() != nil {
			<-in.idle
			return 0, ctx.Err()
		}
		go in.fill(len(b))
	}
	defer func() { <-in.idle }()
	n := copy(b, in.data)
	in.data = in.data[n:]
	if n > 0 {
		return n, nil
	}
	err := in.err
	in.err = nil
	return 0, err
}

func (in *input) fill(size int) {
	buffer := slices.Grow(in.data, size)[:size]
	n, err := in.from.Read(buffer)
	in.data = buffer[:n]
	in.err = err
	<-in.idle
}

// Close leaves the stream open for the console.
func (in *input) Close() error { return nil }
