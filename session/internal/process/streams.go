package process

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/session/internal/rt"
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

// keepsStreamsToItself reports whether a function is sure to hand its reader or
// writer to no script code, which could tell a stand-in from the real one.
func keepsStreamsToItself(name string) bool {
	pkg, _, _ := strings.Cut(strings.TrimLeft(name, "(*"), ".")
	root, _, _ := strings.Cut(pkg, "/")
	return slices.Contains([]string{"archive", "bufio", "bytes", "compress", "encoding", "fmt", "io"}, root)
}

// wrappingStreams adapts fn so that each argument of the type Stream, which is io.Reader
// or io.Writer, passes through wrap. It returns fn as it is if there is no need, or if that is unsafe.
func wrappingStreams[Stream any](name string, fn reflect.Value, wrap func(Stream) Stream) reflect.Value {
	t := fn.Type()
	stream := reflect.TypeFor[Stream]()
	if !keepsStreamsToItself(name) || !slices.Contains(slices.Collect(t.Ins()), stream) {
		return fn
	}
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		args = slices.Clone(args)
		for i, arg := range args {
			if t.In(i) == stream && !arg.IsNil() {
				args[i] = reflect.ValueOf(wrap(arg.Interface().(Stream)))
			}
		}
		return rt.Call(fn, args)
	})
}

// isOfPackage reports whether the type of value, or what that points to, is of a package with the given name.
func isOfPackage(value any, name string) bool {
	typeName := strings.TrimPrefix(reflect.TypeOf(value).String(), "*")
	return strings.HasPrefix(typeName, name+".")
}
