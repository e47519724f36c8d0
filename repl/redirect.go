package repl

import (
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// A redirection is the file that standard output leads to.
type redirection struct {
	info fs.FileInfo // nil if the file is a remote console's
	told sync.Once
}

// redirectionOf gives nil unless w is a regular file.
func redirectionOf(w io.Writer) *redirection {
	f, isFile := w.(*os.File)
	if !isFile {
		return nil
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return &redirection{info: info}
}

// redirected is the host.Redirected that writes rows to an output's file. A
// replay is not redirected, so a transcript gets neither the guard nor its notice.
type redirected struct {
	out    *output
	record func([]byte)
}

// fromGuard matches a line from its first guarded field on.
var fromGuard = lazyregexp.New(`"'[=+@-].*`)

func (r redirected) Write(b []byte) (int, error) {
	if r.out.record != nil {
		r.record(fromGuard.ReplaceAllLiteral(b, []byte("[*]")))
	}
	return r.out.stdout.write(b)
}

func (r redirected) File() fs.FileInfo { return r.out.redirection.info }

func (r redirected) Guarded(notice string) {
	r.out.redirection.told.Do(func() { _, _ = io.WriteString(unrecorded{r.out.stderr}, notice+"\n") })
}

// printedRows gives what a table is printed to in a format for programs.
func (o *output) printedRows() io.Writer {
	if o.redirection == nil {
		return io.MultiWriter(unrecorded{o.stdout}, o.record)
	}
	return redirected{out: o, record: func(b []byte) { _, _ = o.record.Write(b) }}
}
