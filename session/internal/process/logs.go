package process

import (
	"context"
	"log/slog"
	"reflect"
	"strings"
	"time"

	"github.com/weir/weir/session/internal/symbols"
)

// loadSlog gives package slog a default logger of this process's own.
func (p *Process) loadSlog(members symbols.Table) {
	level := new(slog.LevelVar)
	write := func(pc uintptr, text string) error { return p.logAt(p.log, pc, text) }
	p.slog.Store(slog.New(&logHandler{write: write, level: level}))
	p.forward(members, func() any { return p.slog.Load() }, "(*log/slog.Logger).")
	members["Default"] = reflect.ValueOf(p.slog.Load)
	members["SetDefault"] = reflect.ValueOf(func(l *slog.Logger) {
		p.slog.Store(l)
		if _, circular := l.Handler().(*logHandler); !circular {
			p.log.SetOutput(slog.NewLogLogger(l.Handler(), level.Level()).Writer())
			p.log.SetFlags(0)
		}
	})
	members["SetLogLoggerLevel"] = reflect.ValueOf(func(l slog.Level) slog.Level {
		defer level.Set(l)
		return level.Level()
	})
}

// A logHandler writes to a log.Logger as slog's default handler does to the default one.
type logHandler struct {
	write  func(pc uintptr, text string) error
	level  slog.Leveler
	outer  *logHandler
	derive func(slog.Handler) slog.Handler // what this one adds to outer
}

func (h *logHandler) Enabled(_ context.Context, l slog.Level) bool { return l >= h.level.Level() }

func (h *logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &logHandler{h.write, h.level, h, func(text slog.Handler) slog.Handler { return text.WithAttrs(attrs) }}
}

func (h *logHandler) WithGroup(name string) slog.Handler {
	return &logHandler{h.write, h.level, h, func(text slog.Handler) slog.Handler { return text.WithGroup(name) }}
}

func (h *logHandler) applyTo(text slog.Handler) slog.Handler {
	if h.outer == nil {
		return text
	}
	return h.derive(h.outer.applyTo(text))
}

func (h *logHandler) Handle(ctx context.Context, r slog.Record) error {
	head := r.Level.String() + " " + r.Message
	r.Time = time.Time{}
	r.Level = slog.LevelInfo
	r.Message = "-"
	var line strings.Builder
	if err := h.applyTo(slog.NewTextHandler(&line, nil)).Handle(ctx, r); err != nil {
		return err
	}
	return h.write(r.PC, head+strings.TrimPrefix(line.String(), "level=INFO msg=-"))
}
