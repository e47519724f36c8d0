package repl

import (
	"context"
	"strings"

	"github.com/weir/weir/session"
)

func (l *loop) get(ctx context.Context, module code) error {
	return l.withSession(ctx, ":get", module, func(ctx context.Context, s *session.Session) error {
		changed, err := s.Get(ctx, strings.Trim(module.text, `"`))
		for i, module := range changed {
			if s.UsesOtherVersion(module) {
				changed[i] += "; another version stays imported until :reload"
			}
		}
		if err == nil {
			l.noteEach("got ", changed, "nothing new to get")
		}
		return err
	})
}

func (l *loop) reload(ctx context.Context, entry code) error {
	return l.withSession(ctx, ":reload", entry, func(ctx context.Context, s *session.Session) error {
		paths, err := s.Reload(ctx)
		if err == nil || len(paths) > 0 {
			l.noteEach("reloaded ", paths, "no imported package has changed")
		}
		return err
	})
}

func (l *loop) noteEach(prefix string, items []string, ifNone string) {
	for _, item := range items {
		l.out.notice(prefix + item)
	}
	if len(items) == 0 {
		l.out.notice(ifNone)
	}
}

// withSession carries out a command that needs the session to be in this process.
func (l *loop) withSession(ctx context.Context, name string, entry code, work func(context.Context, *session.Session) error) error {
	here, ok := l.session.(*local)
	if !ok {
		return entry.errorf("%s does not work with --connect; enter it at the server's own console", name)
	}
	return l.interruptibly(ctx, func(ctx context.Context) error {
		if err := work(ctx, here.session); err != nil {
			return entry.errorf("%s: %w", name, err)
		}
		return nil
	})
}

// runProgram runs a directory or several Go files. The command line has ruled out --connect.
func (l *loop) runProgram(ctx context.Context, operands []string) error {
	return l.step(ctx, "", func() error {
		here := l.session.(*local)
		return l.interruptibly(ctx, func(ctx context.Context) error { return here.session.EvalProgram(ctx, operands) })
	})
}
