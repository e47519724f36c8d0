package repl

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host/escape"
)

// retryPause is the time between two attempts to reach a server that has gone.
const retryPause = 250 * time.Millisecond

// A brokenWatch is the error of a call whose link broke during a watch that may be run again.
type brokenWatch struct {
	statement string
	screen    remote.View // as last drawn
}

func (*brokenWatch) Error() string { return "the connection was lost during a watch" }

// eval runs a watch again, and nothing else, each time that its link breaks.
func (c *connection) eval(ctx context.Context, source code, saved bool) error {
	call := remote.Call{Method: remote.Eval, File: source.file, Line: source.line, Source: source.text, Saved: saved}
	var skipped bool
	for {
		_, err := c.call(ctx, call)
		broken, ok := errors.AsType[*brokenWatch](err)
		if !ok {
			if err == nil && skipped {
				err = errors.New("weir: the statements after the watch were not run, because the connection was lost during it")
			}
			return err
		}
		before, after, _ := strings.Cut(call.Source, broken.statement)
		if firstToken(strings.TrimLeft(after, "; \t")) != token.EOF {
			skipped = true
		}
		call.Source = broken.statement
		call.Line += strings.Count(before, "\n")
		if err := c.reconnect(ctx, broken.screen.Lines); err != nil {
			c.lost(err)
			return err
		}
		c.reportLostSteps(broken.screen.Prompt)
	}
}

// reportLostSteps puts the viewer's chains on the resumed screen, and whole above the next prompt.
func (c *connection) reportLostSteps(chains string) {
	if chains == "" {
		return
	}
	var lines []string
	for chain := range strings.SplitSeq(chains, "\n") {
		lines = append(lines, escape.Text(chain, ""))
	}
	c.out.notice("weir: the viewer's steps were lost with the connection:\n" + strings.Join(lines, "\n"))
	c.current.Load().viewer.Announce(" reconnected · steps lost: " + strings.Join(lines, "; ") + " ")
}

// reconnect waits for the server, and tells the user so, until it answers or the user leaves.
func (c *connection) reconnect(ctx context.Context, stale []string) error {
	if c.out.fullScreen == nil || c.hello.Format != "table" {
		c.out.notice("weir: lost the connection to " + c.url + "; reconnecting")
		err := c.retry(ctx)
		if err == nil {
			c.out.notice("weir: reconnected")
		}
		return err
	}
	screen, err := c.out.fullScreen(ctx)
	if err != nil {
		return err
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	outcome := make(chan error)
	go func() {
		err := c.retry(waiting)
		stop()
		outcome <- err
	}()
	message := fmt.Sprintf(" reconnecting · q leaves · lost %s at %s ", c.url, time.Now().Format(time.TimeOnly))
	showErr := remote.ShowStale(waiting, screen, c.out.stdoutDevice, stale, message)
	stop()
	err = <-outcome
	if errors.Is(showErr, watch.ErrLeft) {
		err = c.explain(showErr)
		showErr = nil
	}
	return errors.Join(err, showErr, screen.Close())
}

// retry gives up only when ctx ends, or the server refuses this client.
func (c *connection) retry(ctx context.Context) error {
	for {
		c.server.ResetConnectBackoff()
		attempt, cancel := context.WithTimeout(ctx, greetingTimeout)
		err := c.greet(attempt)
		cancel()
		if err == nil {
			return nil
		}
		if code := status.Code(err); code == codes.Unauthenticated || code == codes.FailedPrecondition {
			return fmt.Errorf("weir: %w", c.explainGreeting(err))
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return c.explain(err)
		}
	}
}
