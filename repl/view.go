package repl

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/weir/weir/repl/internal/opening"
	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/repl/internal/transcript"
	"github.com/weir/weir/tables/host/secret"
)

// viewName is what history calls the statements of weir view.
const viewName = "view"

// prepareView settles how the paths of a script are to be opened. It gives
// what is to stand for standard input, of which it may have read the start.
func prepareView(script *Script, cfg Config, out *output) (io.Reader, error) {
	stdin := cfg.Session.Stdin
	request := script.View
	if len(request.Paths) == 0 {
		request.Paths = []string{opening.Stdin}
	}
	readsStdin := slices.Contains(request.Paths, opening.Stdin)
	if readsStdin && asTerminal(stdin) != nil {
		return nil, errors.New("weir view takes paths or piped input, as in: weir view app.log")
	}
	canDraw := out.fullScreen != nil && cfg.Format == "table"
	request.Live = canDraw && hasKeyboard(stdin)
	request.Zone = cfg.Session.Engine.Zone
	script.Interactive = request.Live
	if readsStdin && request.Live {
		request.StdinHead, stdin = peek(stdin)
	}
	return stdin, nil
}

// hasKeyboard reports whether keys can be read, from stdin or else from the controlling terminal.
func hasKeyboard(stdin io.Reader) bool {
	if asTerminal(stdin) != nil {
		return true
	}
	tty, err := terminal.OpenControlling()
	if err != nil {
		return false
	}
	return tty.Close() == nil
}

// peek waits for the first bytes of r, and gives a reader that still has them.
func peek(r io.Reader) (head []byte, whole io.Reader) {
	head = make([]byte, opening.HeadBytes)
	if f, isFile := r.(*os.File); isFile {
		if offset, err := f.Seek(0, io.SeekCurrent); err == nil {
			n, _ := f.ReadAt(head, offset)
			return head[:n], r
		}
	}
	n, _ := r.Read(head) // the next read meets any error again
	return head[:n], io.MultiReader(bytes.NewReader(head[:n]), r)
}

// view makes the variable t, and then opens the viewer on it or prints it.
func (l *loop) view(ctx context.Context, request opening.Request, in input) error {
	statement := code{viewName, 1, request.Statement()}
	if !request.Live {
		if err := l.evalUnplaced(ctx, statement); err != nil {
			return err
		}
		return l.enterUnplaced(ctx, "t")
	}
	l.out.notice(transcript.Prompt + secret.MaskCode(statement.text))
	in.Remember(statement.text)
	l.remember(statement, true)
	loading, interrupt := context.WithCancel(ctx)
	defer interrupt()
	preview := startPreview(ctx, l.out, request, interrupt)
	defer preview.close()
	err := l.evalUnplaced(loading, statement)
	preview.stop()
	switch {
	case preview.abandoned && ctx.Err() == nil:
		if err != nil {
			l.out.notice("t is not set, since no rows had come")
		}
		return nil
	case loading.Err() != nil || errors.Is(err, errInterrupted):
		return exitWith(statusInterrupted)
	case err != nil || preview.dismissed:
		return err
	}
	return preview.handOver(func() error { return l.enterUnplaced(ctx, "t.Watch()") })
}

func (l *loop) enterUnplaced(ctx context.Context, text string) error {
	return l.step(ctx, text, func() error { return l.evalUnplaced(ctx, code{viewName, 1, text}) })
}

// evalUnplaced runs a statement that the user did not write, so its error names no file and line.
func (l *loop) evalUnplaced(ctx context.Context, statement code) error {
	if err := l.eval(ctx, statement); err != nil {
		return unplacedError{err}
	}
	return nil
}

type unplacedError struct{ cause error }

func (e unplacedError) Error() string { return strings.TrimPrefix(e.cause.Error(), viewName+":1: ") }
func (e unplacedError) Unwrap() error { return e.cause }
