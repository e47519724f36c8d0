package process

import (
	"crypto/tls"
	"io"
	"net"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/rt"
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
	return strings.HasPrefix(strings.TrimPrefix(reflect.TypeOf(r).String(), "*"), "http.") && reflect.ValueOf(r).Comparable()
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
	if !keepsStreamsToItself(name) || !slices.Contains(slices.Collect(t.Ins()), reader) {
		return fn
	}
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		args = slices.Clone(args)
		for i, arg := range args {
			if t.In(i) == reader && !arg.IsNil() {
				args[i] = reflect.ValueOf(p.reader(arg.Interface().(io.Reader)))
			}
		}
		return rt.Call(fn, args)
	})
}

// keepsStreamsToItself reports whether a function is sure to hand its reader or
// writer to no script code, which could tell a stand-in from the real one.
func keepsStreamsToItself(name string) bool {
	pkg, _, _ := strings.Cut(strings.TrimLeft(name, "(*"), ".")
	root, _, _ := strings.Cut(pkg, "/")
	return slices.Contains([]string{"archive", "bufio", "bytes", "compress", "encoding", "fmt", "io"}, root)
}
