package process

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"os"
	"reflect"
	"slices"
	"strings"
)

// mayWait reports whether r is a pipe, terminal, connection or HTTP body.
func mayWait(r io.Reader) bool {
	switch r := r.(type) {
	case nil:
		return false
	case *os.File:
		info, err := r.Stat()
		return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket|os.ModeCharDevice) != 0
	case *io.PipeReader, *net.TCPConn, *net.UDPConn, *net.UnixConn, *tls.Conn:
		return true
	}
	return isOfPackage(r, "http") && reflect.ValueOf(r).Comparable()
}

// reader returns r in a form whose reads can be interrupted.
func (p *Process) reader(r io.Reader) io.Reader {
	if r == io.Reader(os.Stdin) {
		return p.stdin
	}
	if !mayWait(r) {
		return r
	}
	if in, ok := p.interrupted.Load(r); ok {
		return in.(*input)
	}
	return p.newInput(r)
}

// reading adapts a Read method, or a function that is given an io.Reader. It returns any other as it is.
func (p *Process) reading(name string, fn reflect.Value) reflect.Value {
	t := fn.Type()
	reader := reflect.TypeFor[io.Reader]()
	if strings.HasSuffix(name, ").Read") && t.In(0).Implements(reader) {
		return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
			r, _ := args[0].Interface().(io.Reader)
			if in, ok := p.reader(r).(*input); ok {
				return reflect.ValueOf(in.Read).Call(args[1:])
			}
			return fn.Call(args)
		})
	}
	return wrappingStreams(name, fn, p.reader)
}

// An input is a reader whose reads can be interrupted. What an interrupted read
// receives is kept for the next.
type input struct {
	process *Process
	from    io.Reader
	// lock guards data and err. It is taken by sending, so that a wait for it can
	// be interrupted. A read that finds nothing hands it to fill, which releases it.
	lock chan struct{}
	data []byte
	err  error
}

func (p *Process) newInput(from io.Reader) *input {
	return &input{process: p, from: from, lock: make(chan struct{}, 1)}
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
		case in.lock <- struct{}{}:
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
			<-in.lock
			return 0, ctx.Err()
		}
		go in.fill(len(b))
	}
	defer func() { <-in.lock }()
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
	<-in.lock
}

// Close leaves the stream open for the console.
func (in *input) Close() error { return nil }
