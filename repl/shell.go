package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/tables/host/lazyregexp"
)

var (
	// negatedGo matches the start of a negation that no shell command has: !f(, !m[, !x.(, !(, !!, !*p or !<-c.
	negatedGo = lazyregexp.New(`^!\s*(?:[\pL_][\pL\pN_.]*[(\[{]|[(!*<])`)
	// negatedName matches !name and !name.member, where more may follow. The submatches are the whole name and its first part.
	negatedName = lazyregexp.New(`^!\s*(([\pL_][\pL\pN_]*)[\pL\pN_.]*)`)
	// openCondition matches the end of a line that a Go condition goes on after.
	openCondition = lazyregexp.New(`(?:&&|\|\||[=!]=)$`)
)

// mayBeShell reports whether an entry at a terminal is !COMMAND, unless it starts with a name that Go knows.
func mayBeShell(entry string) bool {
	entry = strings.TrimSpace(entry)
	isGo := strings.Contains(entry, "\n") || negatedGo.MatchString(entry) || openCondition.MatchString(entry)
	return strings.HasPrefix(entry, "!") && !isGo
}

// isShell reports whether an entry is !COMMAND. Only one typed at a terminal can be.
func (l *loop) isShell(ctx context.Context, entry code) bool {
	if l.keyboard == nil || !mayBeShell(entry.text) {
		return false
	}
	match := negatedName.FindStringSubmatch(strings.TrimSpace(entry.text))
	if match == nil {
		return ctx.Err() == nil
	}
	for _, name := range match[1:] {
		entry.text = name
		typ, err := l.ask(ctx, remote.TypeOf, entry)
		isValue := err == nil && !strings.HasPrefix(typ, "type ")
		if isValue || errors.Is(err, errInterrupted) {
			return false
		}
	}
	return ctx.Err() == nil
}

// shell runs !COMMAND.
func (l *loop) shell(ctx context.Context, entry code) error {
	command := strings.TrimPrefix(strings.TrimSpace(entry.text), "!")
	if command == "" {
		return entry.errorf("usage: !COMMAND")
	}
	argv := []string{cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", command}
	if runtime.GOOS == "windows" {
		argv = []string{"cmd", "/c", command}
	}
	err := l.onTerminal(ctx, argv)
	// These spaces reach the next line only if the command has left one unfinished, which the prompt would erase.
	_, _ = io.WriteString(l.out.screen, strings.Repeat(" ", terminal.Width(l.out.screen))+"\r")
	if err != nil {
		return entry.errorf("%w", err)
	}
	return nil
}

// onTerminal runs a program that has the terminal until it ends. Ctrl-C is the program's to act on.
func (l *loop) onTerminal(ctx context.Context, argv []string) error {
	fd := int(l.keyboard.Fd())
	modes, err := term.GetState(fd)
	if err != nil {
		return err
	}
	l.out.progress.hide()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin = l.keyboard
	cmd.Stdout = l.out.screen
	cmd.Stderr = l.out.screen
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	err = cmd.Run()
	terminal.TakeForeground(l.keyboard)
	return cmp.Or(err, term.Restore(fd, modes))
}
