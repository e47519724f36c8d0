package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/weir/weir/repl/internal/transcript"
	"github.com/weir/weir/session"
	"github.com/weir/weir/tables/host/escape"
)

const transcriptWidth = 100

// Test replays transcripts and returns the exit status. It prints a diff for
// each that differs or, if update is set, rewrites it. It changes the working
// directory of the process while each one runs.
func Test(cfg Config, files []string, update bool) int {
	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	const console, serves = false, false
	defer endOnSignals(end, console, serves)()
	out := newOutput(cfg.Session.Stdout, cfg.Session.Stderr, func() { end(exitWith(statusInterrupted)) })
	status := statusOK
	for _, file := range files {
		verdict, changes, err := testFile(ctx, cfg, file, update)
		if exit, ended := errors.AsType[*session.ExitError](context.Cause(ctx)); ended {
			return exit.Code
		}
		if err != nil {
			out.fail(fmt.Errorf("%s: %w", file, err))
		}
		if verdict == verdictFail {
			status = statusFailed
		}
		_, _ = io.WriteString(out.stdout, escape.Text(fmt.Sprintf("%s%s %s\n", changes, verdict, file), "\n\t"))
	}
	return status
}

const (
	verdictOK      = "ok"
	verdictUpdated = "updated"
	verdictFail    = "FAIL"
)

func testFile(ctx context.Context, cfg Config, file string, update bool) (verdict string, changes []byte, err error) {
	if update && filepath.Ext(file) == ".md" {
		return verdictFail, nil, errors.New("--update would take the prose between the examples for output, and remove it")
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return verdictFail, nil, errors.Unwrap(err)
	}
	want, err := transcript.Parse(data)
	if err != nil {
		return verdictFail, nil, err
	}
	got, err := replay(ctx, cfg, want, filepath.Dir(file))
	if err != nil {
		return verdictFail, nil, err
	}
	changes = diff.Diff(file, want.Dialogue(), "actual", got.Dialogue())
	if changes == nil {
		return verdictOK, nil, nil
	}
	if !update {
		return verdictFail, changes, nil
	}
	if err := os.WriteFile(file, got.Bytes(), 0o666); err != nil {
		return verdictFail, nil, err
	}
	return verdictUpdated, nil, nil
}

// replay types t into a new console, and returns it as it should now read.
// It runs among t's fixtures, or in dir if there are none.
func replay(ctx context.Context, cfg Config, t *transcript.Transcript, dir string) (_ *transcript.Transcript, err error) {
	if len(t.Fixtures) > 0 {
		dir, err = os.MkdirTemp("", "weir-test-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		if err := txtar.Write(&txtar.Archive{Files: t.Fixtures}, dir); err != nil {
			return nil, err
		}
	}
	back, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(dir); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Chdir(back)) }()

	console := &replayTerminal{steps: t.Steps}
	out := newOutput(console, console, func() {})
	out.stdoutDevice.Width = func() int { return transcriptWidth }
	cfg.Session.Stdin = codeOnStdin{}
	cfg.Session.Engine.Stdin = codeOnStdin{}
	cfg.Session.Engine.ManualClock = true
	here := newLocal(cfg, out, true)
	defer here.session.Close()
	l := newLoop(cfg, out, true)
	l.session = here
	defer context.AfterFunc(ctx, here.session.LimitListeners)()
	runErr := l.run(ctx, nil, console)
	runErr = l.end(ctx, runErr)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	outputs := console.outputs()
	if len(outputs) < len(t.Steps) {
		return nil, errors.Join(fmt.Errorf("the console ended before line %d", t.Steps[len(outputs)].Line), runErr)
	}
	return t.Revised(outputs), nil
}

// A replayTerminal enters a transcript's steps, and files what is written to it under the latest one.
type replayTerminal struct {
	steps []transcript.Step

	mu      sync.Mutex
	printed [][]byte // for each step entered
}

func (t *replayTerminal) ReadLine(_ context.Context, prompt string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if prompt == transcript.Continuation || len(t.printed) == len(t.steps) {
		return "", io.EOF
	}
	t.printed = append(t.printed, nil)
	return t.steps[len(t.printed)-1].Input(), nil
}

func (*replayTerminal) Remember(string) {}

func (t *replayTerminal) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.printed) - 1; last >= 0 {
		t.printed[last] = append(t.printed[last], b...)
	}
	return len(b), nil
}

func (t *replayTerminal) outputs() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	outputs := make([]string, len(t.printed))
	for i, b := range t.printed {
		outputs[i] = string(b)
	}
	return outputs
}
