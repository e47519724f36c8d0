package process

import (
	"bytes"
	"io"
	"net"
	"os"
	"reflect"
	"runtime"
	"strings"
	"weak"

	"github.com/weir/weir/session/internal/rt"
)

// writer returns w in a form whose writes can be interrupted, if it is a pipe or a connection.
func (p *Process) writer(w io.Writer) io.Writer {
	switch to := w.(type) {
	case *os.File:
		if to == nil || !p.isPipe(to) {
			return w
		}
	case *io.PipeWriter, net.Conn:
		if isOfPackage(w, "main") { // a script's methods must run on the caller's goroutine
			return w
		}
	default:
		return w
	}
	return pipeWriter{p.runtime, w}
}

// isPipe reports whether f is a pipe or a socket. It asks the system once for each file.
func (p *Process) isPipe(f *os.File) bool {
	key := weak.Make(f)
	if known, ok := p.pipes.Load(key); ok {
		return known.(bool)
	}
	info, err := f.Stat()
	isPipe := err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
	p.pipes.Store(key, isPipe)
	runtime.AddCleanup(f, p.pipes.Delete, any(key))
	return isPipe
}

type pipeWriter struct {
	runtime *rt.Runtime
	to      io.Writer
}

func (w pipeWriter) Write(b []byte) (int, error) {
	var n int
	var err error
	own := bytes.Clone(b) // an interrupted write goes on after this one has returned
	w.runtime.BlockBriefly(func() { n, err = w.to.Write(own) })
	return n, err
}

// writing adapts a Write method, or a function that is given an io.Writer. It returns any other as it is.
func (p *Process) writing(name string, fn reflect.Value) reflect.Value {
	t := fn.Type()
	writer := reflect.TypeFor[io.Writer]()
	if strings.HasSuffix(name, ").Write") && t.In(0).Implements(writer) && mayBePipe(t.In(0)) {
		return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
			w, _ := args[0].Interface().(io.Writer)
			if pipe, ok := p.writer(w).(pipeWriter); ok {
				return reflect.ValueOf(pipe.Write).Call(args[1:])
			}
			return fn.Call(args)
		})
	}
	return wrappingStreams(name, fn, p.writer)
}

// mayBePipe spares the writers that never wait, such as a bytes.Buffer, the cost of being adapted.
func mayBePipe(t reflect.Type) bool {
	return t.Kind() == reflect.Interface || t.Implements(reflect.TypeFor[net.Conn]())
}

// opening adapts a function that opens a file to write, which waits if that is a named pipe.
func (p *Process) opening(fn reflect.Value) reflect.Value {
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		info, err := os.Stat(args[0].String())
		if err == nil && info.Mode()&os.ModeNamedPipe != 0 {
			return p.interruptible(fn).Call(args)
		}
		return fn.Call(args)
	})
}
