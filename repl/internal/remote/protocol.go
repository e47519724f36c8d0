// Package remote is what weir --connect and its server say to each other. The
// server runs code and draws tables; the client has the terminal.
//
// Start at [Request] and [Reply]. A full screen is a [Screen] at the server, and is
// shown by a [Viewer] at the client.
package remote

import (
	"encoding/gob"
	"io"

	"github.com/weir/weir/repl/internal/complete"
)

// Version must change with the meaning of any message.
const Version = "4"

// A Request goes from the client to the server, with one field set. The first is
// a Hello, or else a Complete, which is then the only one.
type Request struct {
	Hello     *Hello
	Complete  *Completion
	Call      *Call // one at a time
	Interrupt bool  // stops the latest call, unless it is over
	Input     *Input

	InterruptListener bool // stops a listener that holds up the live tables
}

// A Reply goes from the server to the client, with one field set.
type Reply struct {
	Stdout, Stderr []byte
	Progress       []byte  // draws or erases the progress line
	Result         *Result // of a Hello, Complete or Call
	View           *View
	Watching       *Watching
	Offer          string // code for the next prompt
}

// A Hello says how output is to be drawn.
type Hello struct {
	Format         string
	Stdout, Stderr Device
	FullScreen     bool
	Progress       bool // standard error can show a progress line
	Redirected     bool // standard output is a file
}

// A Device is a terminal, unless its Width is 0.
type Device struct {
	Width  int
	Colour bool
}

// A Completion asks what Tab does after Entry.
type Completion struct{ Entry string }

// A Method is what a Call asks for.
type Method int

// The methods are those of the console's evaluator.
const (
	Eval Method = iota
	Vars
	Script
	Finish
	RunDeferred
	TypeOf
	Source
	Doc
)

// A Call is work for the session.
type Call struct {
	Method   Method
	Width    int  // of standard output, by now
	Prompted bool // it was typed, so the cursor is at the start of a line

	File, Source string
	Line         int
	Saved        bool // :save is to write it

	TextWidth int  // for Doc
	Failed    bool // for RunDeferred: the script ended with the latest call's error
}

// A Result ends a request. It follows all that the request printed.
type Result struct {
	Script     string
	Answer     string // to TypeOf, Source or Doc
	Completion complete.Result
	Recovered  bool // a deferred call has recovered from the script's error
	Failure    *Failure
}

// A Failure is an error, as far as a console tells one from another.
type Failure struct {
	Message     string
	Interrupted bool
	Announced   bool // a notice has told of it
	Exited      bool
	Status      int // given to os.Exit
}

func (f *Failure) Error() string { return f.Message }

// Watching says that a watch has begun or, if it is the zero value, ended.
type Watching struct {
	Begun bool
	// Statement is what a client may run again, should the link break. It is "" if that would do more than watch.
	Statement string
}

// A View is the state of a full screen. One with a new ID opens it.
type View struct {
	ID     int
	Lines  []string
	Prompt string // what leaving would put at the prompt
	Keys   int    // how many the view has taken and stayed open
	Closed bool
}

// An Input is a full screen's size, and any key that was pressed there.
type Input struct {
	View          int
	Width, Height int
	Key           string
	Left          bool // the client has closed the screen
}

// A Link is one end of a connection. Any goroutine may Send; one at a time may Receive.
type Link[Out, In Request | Reply] struct {
	decoder *gob.Decoder
	encoder *gob.Encoder // which has a lock of its own
}

// NewLink speaks over conn.
func NewLink[Out, In Request | Reply](conn io.ReadWriter) *Link[Out, In] {
	return &Link[Out, In]{decoder: gob.NewDecoder(conn), encoder: gob.NewEncoder(conn)}
}

// Send does not keep message.
func (l *Link[Out, In]) Send(message Out) error {
	return l.encoder.Encode(message)
}

// Receive waits for the next message.
func (l *Link[Out, In]) Receive() (message In, err error) {
	err = l.decoder.Decode(&message)
	return message, err
}
