package repl

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"

	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/session"
	"github.com/weir/weir/session/flight"
	"github.com/weir/weir/tables/host/wire"
)

// serve starts the server, and says where it is.
func (l *local) serve(cfg Config) (*flight.Server, error) {
	given, err := wire.Token()
	if err != nil {
		return nil, fmt.Errorf("weir: %w", err)
	}
	token := cmp.Or(given, rand.Text())
	server, err := flight.Start(flight.Config{
		Endpoint: cfg.Serve, Token: token, Session: l.session, DataFormat: dataFormat(cfg.Format),
		Consoles: flight.Consoles{Version: remote.Version, Attend: l.serveConsole},
		Display: func(w io.Writer) session.Display {
			return presenter{out: newOutput(w, io.Discard, func() {}), format: cfg.Format}
		},
	})
	if err != nil {
		return nil, fmt.Errorf("weir: cannot serve: %w", err)
	}
	banner := "weir: serving on " + server.URL + "\n"
	if given == "" {
		banner += "weir: " + wire.TokenVariable + "=" + token + "\n"
	}
	_, _ = io.WriteString(unrecorded{l.out.stderr}, banner)
	l.serving = true
	return server, nil
}

// serveOn stands in for the end of a script. A live table's failure does not end it.
func (l *local) serveOn(ctx context.Context) error {
	if err := l.session.RunMain(ctx); err != nil {
		return err
	}
	<-ctx.Done()
	return context.Cause(ctx)
}
