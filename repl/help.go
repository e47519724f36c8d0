package repl

import (
	"context"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/manual"
)

// onFirstUse puts off parsing the manual, which most runs never need.
func onFirstUse(files fs.FS) func() (*manual.Manual, error) {
	return sync.OnceValues(func() (*manual.Manual, error) { return manual.Load(files) })
}

// help prints the overview, or what the manual has under a name, or else Go's documentation of it.
func (l *loop) help(ctx context.Context, name code) error {
	m, err := l.manual()
	// The manual takes any qualifier for a table's name, and so has an entry for strings.Split.
	prefersGo := err == nil && (strings.Contains(name.text, ".") || len(m.Ask(name.text).Sections) == 0)
	if name.text != "" && prefersGo {
		return l.doc(ctx, name)
	}
	return l.manualEntry(name)
}

// manualEntry prints what the manual has under a name, or its overview.
func (l *loop) manualEntry(name code) error {
	m, err := l.manual()
	if err != nil {
		return name.errorf(":help: %w", err)
	}
	text := m.Overview
	if name.text != "" {
		answer := m.Ask(name.text)
		if len(answer.Sections) == 0 {
			advice := ":help lists the topics"
			if near := m.Suggest(name.text); len(near) > 0 {
				advice = "try :help with " + strings.Join(near, ", ")
			}
			return name.errorf("no entry for %q; %s", name.text, advice)
		}
		text = answer.Render
	}
	return l.out.render(func(w io.Writer, device display.Device) error {
		_, err := io.WriteString(w, text(device))
		return err
	})
}

// helpNames lists what may follow :help.
func (l *loop) helpNames() []string {
	m, err := l.manual()
	if err != nil {
		return nil
	}
	return m.Names()
}
