package session

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/weir/weir/tables/host"
)

// Outlets are where the output of someone's code goes. All must be safe for
// concurrent use.
type Outlets struct {
	Stdout, Stderr io.Writer
	Display        Display
	// Data and DataFormat are as Stdout and StdoutFormat in tables.Config.
	Data       io.Writer
	DataFormat string
	Notice     func(message string)
	// Keep is as in Config. If it is set, the client is at a prompt, and is also
	// given the notices that concern nobody in particular.
	Keep func(source string) bool
}

// A Client runs code from outside the process. What that code prints goes to
// the client, even from a listener, and to the session's own streams once the
// client has left.
type Client struct {
	session *Session
	user    string
	outlets atomic.Pointer[Outlets] // nil after Leave
	format  string
	inputs  inputState
}

// Admit gives a client, who must Leave.
func (s *Session) Admit(user string, outlets Outlets) *Client {
	c := &Client{session: s, user: user, format: outlets.DataFormat, inputs: inputState{journal: newJournal(outlets.Keep)}}
	c.outlets.Store(&outlets)
	if outlets.Keep != nil {
		s.prompts.Store(c, outlets.Notice)
	}
	return c
}

// User gives the name that CurrentContext has for the client's code.
func (c *Client) User() string { return c.user }

// Data implements host.Receiver. Rows are not diverted once c has left: the write fails.
func (c *Client) Data() (io.Writer, string) {
	if o := c.outlets.Load(); o != nil {
		if file, redirected := o.Data.(host.Redirected); redirected {
			return clientFile{Redirected: file, data: clientData{c}}, c.format
		}
	}
	return clientData{c}, c.format
}

// A clientFile is clientData that leads to a file.
type clientFile struct {
	host.Redirected
	data clientData
}

func (f clientFile) Write(b []byte) (int, error) { return f.data.Write(b) }

type clientData struct{ *Client }

func (d clientData) Write(b []byte) (int, error) {
	if o := d.outlets.Load(); o != nil {
		return o.Data.Write(b)
	}
	return 0, fmt.Errorf("the client at %s has left", d.user)
}

// Context gives ctx as one with which the session's methods act for c.
func (c *Client) Context(ctx context.Context) context.Context { return host.WithClient(ctx, c) }

// Leave ends the use of the outlets, though a write that has begun may go on.
// It then makes any deferred calls that remain. It must not overlap c's inputs.
func (c *Client) Leave() {
	c.outlets.Store(nil)
	c.session.prompts.Delete(c)
	c.runUnattended()
}

// outletsOf gives nil unless client is a *Client who has not left.
func outletsOf(client host.Client) *Outlets {
	if c, ok := client.(*Client); ok {
		return c.outlets.Load()
	}
	return nil
}

// redirect gives the streams of the client for whom the calling goroutine works.
func (s *Session) redirect() (stdout, stderr io.Writer) {
	if o := outletsOf(host.ClientIn(s.runtime.Context())); o != nil {
		return o.Stdout, o.Stderr
	}
	return nil, nil
}

func (s *Session) displayFor(ctx context.Context) Display {
	if o := outletsOf(host.ClientIn(ctx)); o != nil {
		return o.Display
	}
	return s.display
}

func (s *Session) notify(message string) { s.tell(host.ClientIn(s.runtime.Context()), message) }

// tell gives a notice to whoever it concerns. One with no client may be due to a
// cycle or to the running statement, so it goes to every prompt and to that statement's client.
func (s *Session) tell(concerned host.Client, message string) {
	if o := outletsOf(concerned); o != nil {
		o.Notice(message)
		return
	}
	s.notice(message)
	for _, notice := range s.prompts.Range {
		notice.(func(string))(message)
	}
	if running, ok := s.serial.latest(); ok && !running.idle {
		if o := outletsOf(running.client); o != nil && o.Keep == nil {
			o.Notice(message)
		}
	}
}
