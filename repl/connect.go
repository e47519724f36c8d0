package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/repl/internal/complete"
	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/session/flight"
	"github.com/weir/weir/tables/host/wire"
)

const (
	greetingTimeout   = 8 * time.Second
	completionTimeout = 2 * time.Second
	// After Ctrl-C, output that is on its way is shown for this long, and then skipped.
	skipDelay = 500 * time.Millisecond
	// After Ctrl-C, a server that is silent for this long may be left.
	interruptTimeout = 3 * time.Second
)

type clientLink = remote.Link[remote.Request, remote.Reply]

// A connection is an evaluator whose session is in a server.
//
// The loop's goroutine makes the calls, one at a time. Each attachment has a goroutine
// in listen, which alone receives from its link: it prints output as that comes, and
// passes on each result. Only greet replaces the current attachment.
type connection struct {
	url     string
	server  *grpc.ClientConn
	hello   remote.Hello
	out     *output
	run     context.Context // its end closes every link
	lost    func(error)     // ends the run
	current atomic.Pointer[attachment]

	abandoned bool        // the user has left a call that would not stop
	skipping  atomic.Bool // output is being thrown away, after Ctrl-C
	skipped   atomic.Bool // some has been
}

// An attachment is one link to the server, and what arrives over it.
type attachment struct {
	link    *clientLink
	viewer  *remote.Viewer
	results chan remote.Result
	broken  chan *brokenWatch
}

// connect gives a connection that lasts until ctx ends, and calls lost if it breaks for good before.
func connect(ctx context.Context, cfg Config, out *output, lost func(error)) (*connection, error) {
	server, err := wire.Dial(cfg.Connect)
	if err != nil {
		return nil, fmt.Errorf("weir: --connect: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	c := &connection{url: cfg.Connect, server: server, out: out, run: ctx, lost: lost}
	silence := time.AfterFunc(greetingTimeout, func() { lost(fmt.Errorf("weir: %s does not answer", c.url)) })
	defer silence.Stop()
	c.hello = remote.Hello{
		Format:     cfg.Format,
		Stdout:     describe(out.stdoutDevice),
		Stderr:     describe(out.stderrDevice),
		FullScreen: out.fullScreen != nil,
		Progress:   out.progress != nil,
		Redirected: out.redirection != nil,
	}
	if err := c.greet(ctx); err != nil {
		return nil, fmt.Errorf("weir: %w", c.explainGreeting(err))
	}
	return c, nil
}

// greet makes a new attachment the current one. Only the greeting ends with ctx.
func (c *connection) greet(ctx context.Context) error {
	linked, unlink := context.WithCancel(c.run)
	keep := context.AfterFunc(ctx, unlink)
	link, _, err := c.open(linked, remote.Request{Hello: &c.hello})
	stillLinked := keep()
	if err != nil || !stillLinked {
		unlink()
		return cmp.Or(err, ctx.Err())
	}
	a := &attachment{
		link:    link,
		viewer:  &remote.Viewer{Link: link, Open: c.out.fullScreen, Failed: c.out.fail},
		results: make(chan remote.Result, 1),
		broken:  make(chan *brokenWatch, 1),
	}
	c.current.Store(a)
	go func() {
		defer unlink()
		c.listen(a)
	}()
	return nil
}

// listen receives until the link breaks. That ends the run, unless a watch is to be resumed.
func (c *connection) listen(a *attachment) {
	watching, err := c.receive(a)
	screen, quitting := a.viewer.Latest()
	dropped := errors.As(err, new(outputError)) || status.Code(err) == codes.Aborted
	wantsWatchBack := watching.Begun && !quitting && c.run.Err() == nil
	switch {
	case dropped || !wantsWatchBack:
		c.lost(c.explain(err))
	case watching.Statement == "":
		c.lost(fmt.Errorf("%w\nThe watch is not resumed, since its statement may do more than watch. One such as t.Watch() or Watch(a, b) would be", c.explain(err)))
	default:
		a.broken <- &brokenWatch{watching.Statement, screen}
	}
}

func describe(d display.Device) remote.Device {
	if d.Width == nil {
		return remote.Device{}
	}
	return remote.Device{Width: d.Width(), Colour: d.Colour}
}

// open starts a link, and gives the result of its first request, or an error for explainGreeting.
func (c *connection) open(ctx context.Context, first remote.Request) (*clientLink, *remote.Result, error) {
	conn, err := flight.OpenConsole(ctx, c.server, remote.Version)
	if err != nil {
		return nil, nil, err
	}
	link := remote.NewLink[remote.Request, remote.Reply](conn)
	_ = link.Send(first) // here and below, Receive gives the reason for a failure
	reply, err := link.Receive()
	if err == nil && reply.Result == nil {
		err = io.EOF
	}
	return link, reply.Result, err
}

func (c *connection) explainGreeting(err error) error {
	if errors.Is(err, io.EOF) || status.Code(err) == codes.Unimplemented {
		return fmt.Errorf("%s is not a weir server", c.url)
	}
	return wire.Explain(c.url, err)
}

// receive shows what the server sends, until the link breaks. It gives the watch that was then under way.
func (c *connection) receive(a *attachment) (remote.Watching, error) {
	var watching remote.Watching
	progressShown := false
	for {
		reply, err := a.link.Receive()
		switch {
		case err != nil:
			if progressShown {
				_, _ = io.WriteString(c.out.progress.screen, eraseLine)
			}
			return watching, err
		case reply.Watching != nil:
			watching = *reply.Watching
		case reply.Progress != nil && c.out.progress != nil:
			progressShown = string(reply.Progress) != eraseLine
			_, _ = c.out.progress.screen.Write(reply.Progress)
		case reply.Result != nil:
			c.skipping.Store(false)
			watching = remote.Watching{}
			a.results <- *reply.Result
		case reply.View != nil:
			a.viewer.Show(*reply.View)
		case reply.Offer != "":
			c.out.offer(reply.Offer)
		case c.skipping.Load():
			c.skipped.Store(true)
		case len(reply.Stderr) > 0:
			_, _ = c.out.stderr.Write(reply.Stderr)
		default:
			if _, err := c.out.stdout.Write(reply.Stdout); err != nil {
				return watching, outputError{err}
			}
		}
	}
}

// An outputError is a failure to write to this process's standard output, and no fault of the link.
type outputError struct{ error }

func (c *connection) explain(err error) error {
	switch {
	case errors.As(err, new(outputError)):
		return fmt.Errorf("weir: %w", err)
	case status.Code(err) == codes.Aborted:
		return fmt.Errorf("weir: %s dropped this console: %w", c.url, wire.Explain(c.url, err))
	}
	return fmt.Errorf("weir: lost the connection to %s", c.url)
}

// call waits for the result even after an interrupt, so that nothing is printed later.
func (c *connection) call(ctx context.Context, call remote.Call) (result remote.Result, err error) {
	a := c.current.Load()
	disallow := a.viewer.Allow()
	defer disallow()
	call.Width = describe(c.out.stdoutDevice).Width
	call.Prompted = c.out.editor != nil
	_ = a.link.Send(remote.Request{Call: &call})
	select {
	case result = <-a.results:
	case broken := <-a.broken:
		return result, broken
	case <-ctx.Done():
		result, err = c.interrupt(a)
		if err != nil {
			return result, err
		}
	}
	switch f := result.Failure; {
	case f == nil:
		return result, nil
	case f.Exited:
		return result, exitWith(f.Status)
	case f.Interrupted && ctx.Err() != nil:
		return result, ctx.Err()
	}
	return result, result.Failure
}

// interrupt asks the server to stop the call under way, and waits for its result.
func (c *connection) interrupt(a *attachment) (remote.Result, error) {
	_ = a.link.Send(remote.Request{Interrupt: true})
	skip := time.After(skipDelay)
	silent := time.After(interruptTimeout)
	again := make(chan os.Signal, 1) // a second Ctrl-C
	defer signal.Stop(again)
	for {
		select {
		case result := <-a.results:
			c.skipping.Store(false)
			skipped := c.skipped.Swap(false)
			if skipped {
				c.out.notice("\n(output from before the interrupt is left out)")
			}
			return result, nil
		case broken := <-a.broken:
			c.lost(c.explain(broken))
		case <-skip:
			c.skipping.Store(true)
		case <-silent:
			signal.Notify(again, os.Interrupt)
			c.out.notice("\nweir: the server has not stopped the statement yet; Ctrl-C again leaves the console")
		case <-again:
			c.abandoned = true
			return remote.Result{}, exitWith(statusInterrupted)
		case <-c.run.Done():
			return remote.Result{}, context.Cause(c.run)
		}
	}
}

func (c *connection) vars(ctx context.Context) error {
	_, err := c.call(ctx, remote.Call{Method: remote.Vars})
	return err
}

func (c *connection) script(ctx context.Context) (string, error) {
	result, err := c.call(ctx, remote.Call{Method: remote.Script})
	return result.Script, err
}

func (c *connection) ask(ctx context.Context, question remote.Method, about code) (string, error) {
	result, err := c.call(ctx, remote.Call{Method: question, File: about.file, Line: about.line, Source: about.text})
	return result.Answer, err
}

func (c *connection) doc(ctx context.Context, name string, width int) (string, error) {
	result, err := c.call(ctx, remote.Call{Method: remote.Doc, Source: name, TextWidth: width})
	return result.Answer, err
}

func (*connection) reset(context.Context) error {
	return errors.New("a server's variables are shared, so only its own console may do this")
}

func (*connection) chdir(context.Context, string) error {
	return errors.New("a server's directory is shared, so only its own console may do this")
}

func (c *connection) finish(ctx context.Context) error {
	_, err := c.call(ctx, remote.Call{Method: remote.Finish})
	return err
}

// runDeferred leaves the calls to the server if the link is closing, or is still busy with a statement.
func (c *connection) runDeferred(ctx context.Context, failed bool) (recovered bool, err error) {
	if c.run.Err() != nil || c.abandoned {
		return false, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.run, cancel)()
	result, err := c.call(ctx, remote.Call{Method: remote.RunDeferred, Failed: failed})
	if c.run.Err() != nil {
		return false, nil // the run's own cause says what happened
	}
	return result.Recovered, err
}

func (c *connection) interruptListener() {
	_ = c.current.Load().link.Send(remote.Request{InterruptListener: true})
}

// complete uses a link of its own, since output on the main one waits for the key to be handled.
func (c *connection) complete(entry string) (complete.Result, error) {
	ctx, cancel := context.WithTimeout(c.run, completionTimeout)
	defer cancel()
	_, result, err := c.open(ctx, remote.Request{Complete: &remote.Completion{Entry: entry}})
	switch {
	case err != nil && ctx.Err() != nil:
		return complete.Result{}, errors.New("the server does not answer")
	case err != nil:
		return complete.Result{}, c.explainGreeting(err)
	case result.Failure != nil:
		return complete.Result{}, result.Failure
	}
	return result.Completion, nil
}

func (*connection) announced(err error) bool {
	f, ok := errors.AsType[*remote.Failure](err)
	return ok && f.Announced
}
