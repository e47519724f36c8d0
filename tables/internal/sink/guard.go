package sink

import (
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/format/encode"
)

// A guard notes whether any text in one file was guarded, which keeps a spreadsheet from
// running it as a formula. The user gets one notice of that.
type guard struct {
	used     atomic.Bool // set by the workers that format rows
	reported bool
}

// guardsByDefault reports whether the text ends up in a file, where a spreadsheet
// may open it. A program that reads a pipe gets it as it is.
func (f *File) guardsByDefault() bool {
	if f.job.Verbatim {
		return false
	}
	_, redirected := f.env.Stdout.(host.Redirected)
	isRedirectedStdout := f.place.kind == stdout && redirected
	return f.place.kind == regular || isRedirectedStdout || f.streamFile() != nil
}

// streamFile describes the regular file behind a descriptor, or gives nil.
func (f *File) streamFile() fs.FileInfo {
	var info fs.FileInfo // stays nil on an error, which writing will meet too
	switch f.place.kind {
	case stream:
		info, _ = os.Stat(f.place.path)
	case stdout:
		switch w := f.env.Stdout.(type) {
		case host.Redirected:
			info = w.File()
		case *os.File:
			info, _ = w.Stat()
		}
	}
	if info == nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

// reportGuarded gives the notice if it is due. It is called after each write that succeeds.
func (f *File) reportGuarded() {
	if f.guard.reported || !f.guard.used.Load() {
		return
	}
	f.guard.reported = true
	w, redirected := f.env.Stdout.(host.Redirected)
	if f.place.kind == stdout && redirected {
		w.Guarded(encode.GuardedInStdout)
		return
	}
	f.notice(encode.GuardedInFile)
}
