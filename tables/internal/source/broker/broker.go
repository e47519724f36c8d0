// Package broker is the contract between a message broker's client and the code
// that follows and appends to it. A client makes single attempts: retrying,
// buffering and the notices of an outage belong to its callers.
//
// Start with Client, Reader and Writer in this file. A Reader or a Writer is used by one
// goroutine at a time. address.go parses URLs, and replay.go is for restarts.
package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
)

// Timeout is how long a broker has to answer a request.
const Timeout = 5 * time.Second

// RetryPause is the time between attempts to reach a broker that is away.
const RetryPause = 250 * time.Millisecond

// A Client is one kind of broker.
type Client struct {
	Scheme string
	// Read starts at the oldest message or, if recent is set, a few before the
	// latest. The reader calls notice when it finds that messages were lost.
	Read  func(ctx context.Context, a Address, recent bool, notice func(string)) (Reader, error)
	Write func(ctx context.Context, a Address, notice func(string)) (Writer, error)
}

// RecentMessages is how many a reader that starts at the end goes back, to show the columns.
const RecentMessages = 100

// A Message is a value and where to find it.
type Message struct {
	Log    string // its partition or stream
	Number int64  // its offset or sequence there
	Value  []byte // nil for a tombstone
}

// A Reader gives each message once. After an error it can be called again, though
// a Refusal before the first mark is reached fails the Follow.
type Reader interface {
	// Mark notes where the messages end now.
	Mark(ctx context.Context) error
	// Next gives a few megabytes at most, and reports whether the mark is still ahead.
	Next(ctx context.Context) (messages []Message, more bool, err error)
	Close()
}

// A Writer stores each message once, in order.
type Writer interface {
	// Limit is the size of the largest message that the broker takes.
	Limit() int
	// Send gives the number of leading messages that the broker has acknowledged.
	// Unless its error is a Refusal, the next call must be given the rest.
	Send(ctx context.Context, messages [][]byte) (int, error)
	Close()
}

// A Refusal is an error that another attempt would not mend.
type Refusal struct{ Reason error }

func (r Refusal) Error() string { return r.Reason.Error() }

// IsRefusal reports whether err is or wraps a Refusal.
func IsRefusal(err error) bool { return errors.As(err, new(Refusal)) }

// A Delay is an error of a Writer that asks for another pause than RetryPause before the next attempt.
type Delay struct {
	Reason error
	Pause  time.Duration
}

func (d Delay) Error() string { return d.Reason.Error() }

// A Slow is a Writer whose far end may take long over a message, and yet be sound.
type Slow interface {
	// ExpectsDelay reports whether the far end is doing so, or has asked for a pause.
	// Any goroutine may call it.
	ExpectsDelay() bool
}

// A Plugin carries a client through the public API without showing it.
type Plugin struct{ client Client }

// Wrap gives the Plugin for a client.
func Wrap(c Client) Plugin { return Plugin{c} }

// A Set is the clients that an engine has.
type Set []Plugin

// Find gives the client and the address for a URL of which IsURL holds. Its errors
// name the URL.
func (s Set) Find(url string, o codec.Options) (Client, Address, error) {
	a, err := parse(url)
	if err != nil {
		return Client{}, a, err
	}
	if err := CheckOptions(o); err != nil {
		return Client{}, a, a.Named(err)
	}
	for _, p := range s {
		if p.client.Scheme == a.scheme {
			return p.client, a, nil
		}
	}
	return Client{}, a, a.Named(fmt.Errorf("this program has no client for it: import github.com/weir/weir/tables/%s, and put %[1]s.Broker() in Config.Brokers", a.scheme))
}

// CheckOptions refuses those that do not apply to messages.
func CheckOptions(o codec.Options) error {
	describesFields := o.Delimiter != "" || o.DecimalComma || o.Pattern != "" || o.ForSpreadsheet
	describesFile := o.SkipRows != 0 || o.NoHeader || o.Encoding != "" || o.Sheet != ""
	switch {
	case o.Format != "" && o.Format != "json" && o.Format != "jsonl":
		return errors.New("messages are JSON, so Format does not apply")
	case describesFields || describesFile:
		return errors.New("messages are JSON in UTF-8, so Delimiter, DecimalComma, SkipRows, NoHeader, Encoding, Sheet, Pattern and ForSpreadsheet do not apply")
	}
	return nil
}

// An Outage gives the notices of losing a broker and of reaching it again.
type Outage struct {
	Address Address
	Cause   error // nil while the broker answers
}

// Note takes the result of an attempt, and gives a notice if an outage has begun or ended.
func (o *Outage) Note(err error) (notice string) {
	switch {
	case err != nil && o.Cause == nil:
		notice = fmt.Sprintf("%s: interrupted, and trying again: %v", o.Address, o.Address.Explain(err))
	case err == nil && o.Cause != nil:
		notice = fmt.Sprintf("%s: resumed", o.Address)
	}
	o.Cause = err
	return notice
}
