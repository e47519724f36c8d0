package process

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/petermattis/goid"
)

// locatingLog replaces the methods of a log.Logger that would name the interpreter as their caller.
func (p *Process) locatingLog(name string) any {
	method, isMethod := strings.CutPrefix(name, "(*log.Logger).")
	if !isMethod {
		return nil
	}
	if method == "Output" {
		return func(l *log.Logger, depth int, text string) error { return p.logAt(l, p.callerPC(depth-1), text) }
	}
	verb := strings.TrimSuffix(strings.TrimSuffix(method, "ln"), "f")
	if verb != "Print" && verb != "Fatal" && verb != "Panic" {
		return nil
	}
	write := func(l *log.Logger, text string) {
		_ = p.logAt(l, p.callerPC(0), text) // These methods have no error to give.
		switch verb {
		case "Fatal":
			p.exit(1)
		case "Panic":
			panic(text)
		}
	}
	switch method {
	case verb + "f":
		return func(l *log.Logger, format string, v ...any) { write(l, fmt.Sprintf(format, v...)) }
	case verb + "ln":
		return func(l *log.Logger, v ...any) { write(l, fmt.Sprintln(v...)) }
	}
	return func(l *log.Logger, v ...any) { write(l, fmt.Sprint(v...)) }
}

// logAt is l.Output for a call at pc.
func (p *Process) logAt(l *log.Logger, pc uintptr, text string) error {
	const fileFlags = log.Lshortfile | log.Llongfile
	flags := l.Flags()
	if flags&fileFlags == 0 {
		defer p.noteSource(pc)() // l may write to a slog.Handler
		return l.Output(1, text)
	}
	frame := p.frameAt(pc)
	if frame.File == "" {
		frame.File = "???"
	} else if flags&log.Lshortfile != 0 {
		frame.File = path.Base(frame.File)
	}
	prefix := l.Prefix()
	place := fmt.Sprintf("%s:%d: ", frame.File, frame.Line)
	if flags&log.Lmsgprefix != 0 {
		place += prefix
		prefix = ""
	}
	mu := attach(p.logLocks, l, new(sync.Mutex)).(*sync.Mutex)
	to := lockedWriter{mu, l.Writer()}
	return log.New(to, prefix, flags&^fileFlags).Output(1, place+text)
}

type lockedWriter struct {
	mu *sync.Mutex
	to io.Writer
}

func (w lockedWriter) Write(b []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(b)
}

// locatingSlog gives records the script's counters, and has slog's own handlers understand them.
func (p *Process) locatingSlog(name string) any {
	switch name {
	case "log/slog.NewTextHandler":
		return func(w io.Writer, options *slog.HandlerOptions) *slog.TextHandler {
			return slog.NewTextHandler(w, p.withSource(options))
		}
	case "log/slog.NewJSONHandler":
		return func(w io.Writer, options *slog.HandlerOptions) *slog.JSONHandler {
			return slog.NewJSONHandler(w, p.notingEncoded(p.withSource(options)))
		}
	case "(log/slog.Handler).Handle":
		return p.handle
	case "(*log/slog.TextHandler).Handle":
		return func(h *slog.TextHandler, ctx context.Context, r slog.Record) error { return p.handle(h, ctx, r) }
	case "(*log/slog.JSONHandler).Handle":
		return func(h *slog.JSONHandler, ctx context.Context, r slog.Record) error { return p.handle(h, ctx, r) }
	case "(log/slog.Record).Source":
		return func(r slog.Record) *slog.Source { return p.sourceAt(r.PC) }
	case "(*log/slog.Logger).Log":
		return p.logRecord
	case "(*log/slog.Logger).LogAttrs":
		return func(l *slog.Logger, ctx context.Context, level slog.Level, message string, attrs ...slog.Attr) {
			args := make([]any, len(attrs))
			for i, attr := range attrs {
				args[i] = attr
			}
			p.logRecord(l, ctx, level, message, args...)
		}
	}
	levels := map[string]slog.Level{"Debug": slog.LevelDebug, "Info": slog.LevelInfo, "Warn": slog.LevelWarn, "Error": slog.LevelError}
	method, isMethod := strings.CutPrefix(name, "(*log/slog.Logger).")
	method, takesContext := strings.CutSuffix(method, "Context")
	level, logs := levels[method]
	switch {
	case !isMethod || !logs:
		return nil
	case takesContext:
		return func(l *slog.Logger, ctx context.Context, message string, args ...any) {
			p.logRecord(l, ctx, level, message, args...)
		}
	}
	return func(l *slog.Logger, message string, args ...any) {
		p.logRecord(l, context.Background(), level, message, args...)
	}
}

func (p *Process) logRecord(l *slog.Logger, ctx context.Context, level slog.Level, message string, args ...any) {
	if ctx == nil {
		ctx = context.Background()
	}
	if !l.Enabled(ctx, level) {
		return
	}
	record := slog.NewRecord(time.Now(), level, message, p.callerPC(0))
	record.Add(args...)
	_ = p.handle(l.Handler(), ctx, record) // A Logger's methods have no error to give.
}

func (p *Process) handle(h slog.Handler, ctx context.Context, r slog.Record) error {
	defer p.noteSource(r.PC)()
	return h.Handle(ctx, r)
}

// noteSource says which call the goroutine is logging, since a ReplaceAttr function is not shown the record.
func (p *Process) noteSource(pc uintptr) (restore func()) {
	goroutine := goid.Get()
	outer, nested := p.sources.Swap(goroutine, pc)
	if nested {
		return func() { p.sources.Store(goroutine, outer) }
	}
	return func() { p.sources.Delete(goroutine) }
}

func (p *Process) sourceAt(pc uintptr) *slog.Source {
	if pc == 0 {
		return nil
	}
	frame := p.frameAt(pc)
	return &slog.Source{Function: frame.Function, File: frame.File, Line: frame.Line}
}

// withSource fills in a record's source before the script's own ReplaceAttr sees it.
func (p *Process) withSource(options *slog.HandlerOptions) *slog.HandlerOptions {
	if options == nil || !options.AddSource {
		return options
	}
	adapted := *options
	replace := options.ReplaceAttr
	adapted.ReplaceAttr = func(groups []string, attr slog.Attr) slog.Attr {
		_, isSource := attr.Value.Any().(*slog.Source)
		noted, _ := p.sources.Load(goid.Get())
		pc, _ := noted.(uintptr)
		if isSource && attr.Key == slog.SourceKey && len(groups) == 0 && pc != 0 {
			attr.Value = slog.AnyValue(p.sourceAt(pc))
		}
		if replace == nil {
			return attr
		}
		return replace(groups, attr)
	}
	return &adapted
}
