package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host/secret"
)

func (l *loop) vars(ctx context.Context, _ code) error {
	return l.interruptibly(ctx, l.session.vars)
}

func (l *loop) time(ctx context.Context, statement code) error {
	start := time.Now()
	if err := l.eval(ctx, statement); err != nil {
		return err
	}
	if l.out.editor != nil {
		l.out.editor.EndLine()
	}
	l.out.notice(display.Took(time.Since(start)))
	return nil
}

func (l *loop) load(ctx context.Context, file code) error {
	path, err := pathOf(file.text)
	var source []byte
	if err == nil {
		source, err = os.ReadFile(path)
	}
	if err != nil {
		return file.errorf(":load: %w", err)
	}
	return l.eval(ctx, code{path, 1, withoutPreamble(string(source))})
}

func (l *loop) save(ctx context.Context, file code) error {
	var script string
	err := l.interruptibly(ctx, func(ctx context.Context) (err error) {
		script, err = l.session.script(ctx)
		return err
	})
	if err != nil {
		return err
	}
	path, err := pathOf(file.text)
	if err == nil {
		err = replaceFile(path, script)
	}
	if err != nil {
		for errors.Unwrap(err) != nil { // the outer errors would name the temporary file
			err = errors.Unwrap(err)
		}
		return file.errorf(":save %s: %w", file.text, err)
	}
	return nil
}

// pathOf reads a command's file name, which may be a Go string and may start with "~/".
func pathOf(argument string) (string, error) {
	if unquoted, err := strconv.Unquote(argument); err == nil {
		argument = unquoted
	}
	if argument == "~" {
		return os.UserHomeDir()
	}
	rest, ok := strings.CutPrefix(argument, "~/")
	if !ok {
		return argument, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}

// replaceFile leaves an old file as it was unless all of text is written. A link
// is followed. A new file is its owner's alone, and so is one that is given a secret.
func replaceFile(path, text string) error {
	mode := fs.FileMode(ownerOnly)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		old, err := os.Stat(target)
		if err != nil {
			return err
		}
		path = target
		mode = old.Mode().Perm()
		if !old.Mode().IsRegular() {
			return errors.New("not a regular file")
		}
		const ownerMayWrite = 0o200
		if mode&ownerMayWrite == 0 {
			return fs.ErrPermission
		}
	}
	if secret.MaskCode(text) != text {
		const groupAndOthers = 0o077
		mode &^= groupAndOthers
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".weir-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString(text)
	err = cmp.Or(err, f.Chmod(mode), f.Sync(), f.Close())
	if err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// cd changes the working directory: to the home directory by default, and back for "-".
func (l *loop) cd(ctx context.Context, dir code) error {
	from, _ := os.Getwd() // which may have been removed
	to, err := pathOf(cmp.Or(dir.text, "~"))
	if dir.text == "-" {
		to = cmp.Or(l.previousDir, ".")
	}
	if err == nil {
		err = l.interruptibly(ctx, func(ctx context.Context) error { return l.session.chdir(ctx, to) })
	}
	if err != nil {
		return dir.errorf(":cd: %w", err)
	}
	l.previousDir = from
	if here, err := os.Getwd(); err == nil && l.keyboard != nil {
		_, _ = io.WriteString(l.out.editor, sanitize(here)+"\n")
	}
	return nil
}
