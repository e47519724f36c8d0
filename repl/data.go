package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/weir/weir/repl/internal/display"
)

// dataOutput gives what the path "-" writes to.
func (o *output) dataOutput() io.Writer { return dataWriter{o.stdout, o.stdoutDevice.Width != nil} }

// dataFormat gives the format of the path "-", given that of -o.
func dataFormat(format string) string {
	if format == "table" {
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
		text = []byte(display.Escape(string(b), "\n\t"))
	}
	// A closed pipe is already ending the run, quietly.
	if _, err := w.stdout.Write(text); err != nil && !errors.Is(err, syscall.EPIPE) {
		return 0, err
	}
	return len(b), nil
}

// flush gives each AppendTo its last rows, however the run has ended. Once a
// signal has ended ctx, it does not wait long for a reader or listener that is stuck.
func (l *local) flush(ctx context.Context, console bool) error {
	const patience = 5 * time.Second
	flushing, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(patience, giveUp) })()
	if console {
		var stop func()
		flushing, stop = signal.NotifyContext(flushing, os.Interrupt)
		defer stop()
	}
	return l.session.Flush(flushing)
}

// report prints the error that ended the run, unless a notice has.
func (l *loop) report(err error) {
	if !l.session.announced(err) {
		l.out.fail(err)
	}
}
