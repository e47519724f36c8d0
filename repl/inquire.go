package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/godoc"
	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/tables/host/escape"
)

// typeOf prints the type of an expression.
func (l *loop) typeOf(ctx context.Context, expr code) error {
	text, err := l.ask(ctx, remote.TypeOf, expr)
	if err != nil {
		return err
	}
	_, err = io.WriteString(l.out.stdout, escape.Text(text, "")+"\n")
	return err
}

func (l *loop) ask(ctx context.Context, question remote.Method, about code) (answer string, err error) {
	err = l.interruptibly(ctx, func(ctx context.Context) (err error) {
		answer, err = l.session.ask(ctx, question, about)
		return err
	})
	return answer, err
}

// doc prints Go's documentation of a name, or the manual's entry for one of weir's.
func (l *loop) doc(ctx context.Context, name code) error {
	found, err := l.goDoc(ctx, name)
	if found || err != nil {
		return err
	}
	return l.manualEntry(name)
}

// goDoc prints Go's documentation of a name, if it is one that has some.
func (l *loop) goDoc(ctx context.Context, name code) (found bool, err error) {
	err = l.interruptibly(ctx, func(ctx context.Context) error {
		return l.out.render(func(w io.Writer, device display.Device) error {
			text, err := l.session.doc(ctx, name.text, textWidth(device))
			found = text != ""
			if found {
				_, err = io.WriteString(w, escape.Text(text, "\n\t"))
			}
			return err
		})
	})
	if err != nil && !errors.Is(err, errInterrupted) {
		err = name.errorf("%w", err)
	}
	return found, err
}

func textWidth(device display.Device) int {
	const widest = 80
	if device.Width == nil {
		return widest
	}
	return min(device.Width(), widest)
}

func (l *local) ask(ctx context.Context, question remote.Method, about code) (string, error) {
	if question == remote.Source {
		return l.session.Source(ctx, about.text)
	}
	return l.session.TypeOf(ctx, about.file, about.line, about.text)
}

func (l *local) doc(ctx context.Context, name string, width int) (string, error) {
	name = strings.TrimSuffix(strings.Trim(name, `"`), "()")
	if strings.Contains(name, "/") {
		return l.docByPath(ctx, name, width)
	}
	subject, err := l.session.Resolve(ctx, name)
	switch {
	case err != nil || subject.Path == "weir":
		return "", err
	case subject.Source != "":
		return godoc.Declaration(subject.Source, subject.Methods, width)
	case subject.Path == "" && strings.Contains(name, " "):
		return "", nil
	case subject.Path == "":
		text, _ := l.docByPath(ctx, name, width) // it may be a package that is not imported, or nothing
		return text, ctx.Err()
	}
	files, err := l.session.PackageFiles(ctx, subject.Path)
	if err != nil {
		return "", withoutSource(subject.Path, err)
	}
	return godoc.Package(subject.Path, files, subject.Member, width)
}

// docByPath takes an import path, and then any member. The path's last element
// may have dots of its own, as gopkg.in/yaml.v3 has.
func (l *local) docByPath(ctx context.Context, name string, width int) (string, error) {
	for path := name; ; {
		files, err := l.session.PackageFiles(ctx, path)
		if err == nil {
			return godoc.Package(path, files, strings.TrimPrefix(name[len(path):], "."), width)
		}
		dot := strings.LastIndexByte(path, '.')
		if dot <= strings.LastIndexByte(path, '/') {
			return "", withoutSource(path, err)
		}
		path = path[:dot]
	}
}

func withoutSource(path string, cause error) error {
	return fmt.Errorf("the documentation of %s is in its source, which was not found: %w", path, cause)
}
