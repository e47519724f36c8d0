package repl

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/session"
	"github.com/weir/weir/tables/host/lazyregexp"
)

type serverLink = remote.Link[remote.Reply, remote.Request]

// A consoleClient is the server's side of a weir --connect.
//
// One goroutine receives requests, and passes them to the one in answer. Each call
// runs on a third, so that an interrupt can arrive meanwhile. Calls never overlap.
type consoleClient struct {
	local
	link    *serverLink
	screens *remote.Screens
	width   atomic.Int64 // of the client's standard output
	hasMain bool         // this client may have declared main
}

// serveConsole implements flight.Consoles.Attend.
func (l *local) serveConsole(ctx context.Context, user string, conn io.ReadWriter) error {
	link := remote.NewLink[remote.Reply, remote.Request](conn)
	first, err := link.Receive()
	switch {
	case err != nil:
		return err
	case first.Complete != nil:
		completion, err := l.complete(first.Complete.Entry)
		return link.Send(remote.Reply{Result: &remote.Result{Completion: completion, Failure: l.failure(err)}})
	case first.Hello == nil:
		return errors.New("a console must begin with a greeting")
	}
	c := newConsoleClient(l.session, link, *first.Hello)
	if err := link.Send(remote.Reply{Result: &remote.Result{}}); err != nil {
		return err
	}
	client := l.session.Admit(user, session.Outlets{
		Stdout:     c.out.stdout,
		Stderr:     c.out.stderr,
		Display:    c.display,
		Notice:     c.out.notice,
		Keep:       c.keep,
		Data:       c.out.dataOutput(),
		DataFormat: dataFormat(first.Hello.Format),
	})
	defer client.Leave()
	l.clients.Store(user, c.out.progress)
	defer l.clients.Delete(user)
	return c.answer(client.Context(ctx))
}

func newConsoleClient(s *session.Session, link *serverLink, hello remote.Hello) *consoleClient {
	c := &consoleClient{link: link, screens: remote.NewScreens(link)}
	stdout := replyWriter(func(b []byte) error { return link.Send(remote.Reply{Stdout: b}) })
	stderr := replyWriter(func(b []byte) error { return link.Send(remote.Reply{Stderr: b}) })
	out := newOutput(stdout, stderr, func() {})
	c.width.Store(int64(hello.Stdout.Width))
	if hello.Stdout.Width > 0 {
		out.stdout.onScreen = true
		out.stdoutDevice.Colour = hello.Stdout.Colour
		out.stdoutDevice.Width = func() int { return max(int(c.width.Load()), 1) }
	}
	if hello.Stderr.Width > 0 {
		out.stderr.onScreen = true
		out.stderrDevice.Colour = hello.Stderr.Colour
		out.stderrDevice.Width = func() int { return hello.Stderr.Width }
	}
	if hello.Progress && out.stderr.onScreen {
		screen := replyWriter(func(b []byte) error { return link.Send(remote.Reply{Progress: b}) })
		out.progress = &progressLine{screen: screen, device: out.stderrDevice}
		out.progress.hide() // except during a call
	}
	if hello.Redirected {
		out.redirection = &redirection{}
	}
	if hello.FullScreen {
		out.fullScreen = func(ctx context.Context) (watch.Screen, error) { return c.screens.Open(ctx) }
	}
	out.remoteOffer = func(code string) { _ = link.Send(remote.Reply{Offer: code}) } // Receive finds a broken link
	out.remoteWatching = func(w remote.Watching) { _ = link.Send(remote.Reply{Watching: &w}) }
	c.local = local{session: s, out: out, display: presenter{out, hello.Format, &c.local}}
	return c
}

type replyWriter func([]byte) error

func (send replyWriter) Write(b []byte) (int, error) {
	if err := send(b); err != nil {
		return 0, err
	}
	return len(b), nil
}

// answer takes requests until the client leaves, and then interrupts its call.
func (c *consoleClient) answer(ctx context.Context) error {
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	requests := make(chan remote.Request)
	go func() {
		for ctx.Err() == nil {
			request, err := c.link.Receive()
			if err != nil {
				leave(err)
				return
			}
			select {
			case requests <- request:
			case <-ctx.Done():
			}
		}
	}()
	interrupt := func() {}
	for {
		var request remote.Request
		select {
		case request = <-requests:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		switch {
		case request.Interrupt:
			interrupt()
		case request.InterruptListener:
			c.interruptListener()
		case request.Input != nil:
			c.screens.Take(*request.Input)
		case request.Call != nil:
			calls.Wait()
			interrupt = c.start(ctx, &calls, *request.Call)
		}
	}
}

// start performs a call in the background, and sends its result.
func (c *consoleClient) start(ctx context.Context, calls *sync.WaitGroup, call remote.Call) (interrupt func()) {
	ctx, interrupt = context.WithCancel(ctx)
	c.width.Store(int64(call.Width))
	calls.Go(func() {
		defer interrupt()
		var typed []byte
		if call.Prompted {
			typed = []byte("\n")
		}
		c.out.progress.show(typed)
		result, err := c.perform(ctx, call)
		result.Failure = c.failure(err)
		c.out.progress.hide()
		// If this fails, the connection is ending.
		_ = c.link.Send(remote.Reply{Result: &result})
	})
	return interrupt
}

var declaresMain = lazyregexp.New(`\bfunc\s+main\s*\(`)

func (c *consoleClient) perform(ctx context.Context, call remote.Call) (result remote.Result, err error) {
	switch call.Method {
	case remote.Eval:
		if firstToken(call.Source) == token.PACKAGE || declaresMain.MatchString(call.Source) {
			c.hasMain = true
		}
		err = c.eval(ctx, code{call.File, call.Line, call.Source}, call.Saved)
	case remote.Vars:
		err = c.vars(ctx)
	case remote.Script:
		result.Script, err = c.script(ctx)
	case remote.TypeOf, remote.Source:
		result.Answer, err = c.ask(ctx, call.Method, code{call.File, call.Line, call.Source})
	case remote.Doc:
		result.Answer, err = c.doc(ctx, call.Source, call.TextWidth)
	case remote.Finish:
		if c.hasMain { // another console's main is not this one's to run
			err = c.session.RunMain(ctx)
		}
	case remote.RunDeferred:
		result.Recovered, err = c.runDeferred(ctx, call.Failed)
	default:
		err = fmt.Errorf("there is no method %d", call.Method)
	}
	return result, err
}

func (l *local) failure(err error) *remote.Failure {
	if err == nil {
		return nil
	}
	f := &remote.Failure{Message: err.Error(), Interrupted: errors.Is(err, context.Canceled), Announced: l.announced(err)}
	if exit, ok := errors.AsType[*session.ExitError](err); ok {
		f.Exited = true
		f.Status = exit.Code
	}
	return f
}
