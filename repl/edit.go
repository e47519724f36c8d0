package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/transcript"
	"github.com/weir/weir/tables/host/escape"
)

// editedName, and a number, is what errors call the code that comes from :edit.
const editedName = "edit-"

// edit opens a declaration or the last entry in the user's editor. What they change it to is the next entry.
func (l *loop) edit(ctx context.Context, name code) error {
	old, err := l.editable(ctx, name)
	var text string
	if err == nil {
		text, err = l.inEditor(ctx, old)
	}
	if err != nil {
		return name.errorf(":edit: %w", err)
	}
	if text == "" || text == strings.TrimSpace(old) {
		l.out.notice("nothing was changed, so nothing is run")
		return nil
	}
	l.edits++
	l.edited = code{fmt.Sprint(editedName, l.edits), 1, text}
	shown := strings.ReplaceAll(escape.Text(text, "\n\t"), "\n", "\n"+transcript.Continuation)
	_, err = io.WriteString(l.out.editor, transcript.Prompt+shown+"\n")
	return err
}

func (l *loop) editable(ctx context.Context, name code) (string, error) {
	if l.keyboard == nil {
		return "", errors.New("it needs a console on a terminal")
	}
	if name.text == "" {
		return l.lastCode, nil
	}
	source, err := l.ask(ctx, remote.Source, name)
	if err == nil && source == "" {
		err = fmt.Errorf("you have declared no function, method, type or constant %s", name.text)
	}
	return source, err
}

// inEditor gives text as the user's editor leaves it.
func (l *loop) inEditor(ctx context.Context, text string) (string, error) {
	dir, err := os.MkdirTemp("", "weir-edit-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "entry.go")
	if err := os.WriteFile(path, []byte(text+"\n"), ownerOnly); err != nil {
		return "", err
	}
	resume := l.out.divert(func(string) {}) // a listener must not print over the editor
	err = l.onTerminal(ctx, editorCommand(path))
	resume()
	if err != nil {
		return "", fmt.Errorf("the editor failed, so nothing is run: %w", err)
	}
	edited, err := os.ReadFile(path)
	return strings.TrimSpace(withoutPreamble(string(edited))), err
}

// editorCommand has the shell read the editor's name, which may come with arguments, as git does.
func editorCommand(path string) []string {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		return append(strings.Fields(cmp.Or(editor, "notepad")), path)
	}
	// The trap keeps a Ctrl-C that the editor handles from ending the shell.
	return []string{"/bin/sh", "-c", "trap : INT; " + cmp.Or(editor, "vi") + ` "$1"`, "sh", path}
}
