package repl

import (
	"errors"
	"io"
	"syscall"

	"github.com/weir/weir/tables/host/escape"
)

// dataOutput gives what the path "-" writes to.
func (o *output) dataOutput() io.Writer {
	if o.redirection != nil {
		return redirected{out: o, record: func(b []byte) { o.record.text(b) }}
	}
	return dataWriter{o.stdout, o.stdoutDevice.Width != nil}
}

// dataFormat gives the format of the path "-", given that of -o.
func dataFormat(format string) string {
	if format == "table" || format == "records" { // these are for people
		return "csv"
	}
	return format
}

// A dataWriter is given whole lines, in which a terminal must obey nothing.
type dataWriter struct {
	stdout   *stream
	terminal bool
}

func (w dataWriter) Write(b []byte) (int, error) {
	text := b
	if w.terminal {
		text = []byte(escape.Text(string(b), "\n\t"))
	}
	// A closed pipe is already ending the run, quietly.
	if _, err := w.stdout.Write(text); err != nil && !errors.Is(err, syscall.EPIPE) {
		return 0, err
	}
	return len(b), nil
}
