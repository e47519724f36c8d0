package nats

import (
	"context"
	"encoding/json"
	"time"

	"github.com/weir/weir/tables/internal/source/broker"
)

// A savedStream is the Own of a broker.Place. Its fields are as the reader's.
type savedStream struct {
	Name                   string
	Created, Newest        time.Time
	End, Passed, WholeFrom uint64
}

func (r *reader) log() string { return "stream " + r.config.Name }

// CanReread implements broker.Rereader.
func (r *reader) CanReread() bool { return !r.retainsByInterest() && !r.route.partial }

// Place implements broker.Rereader.
func (r *reader) Place() broker.Place {
	saved := savedStream{Name: r.config.Name, Created: r.created, Newest: r.newest, End: r.end, Passed: r.passed, WholeFrom: r.wholeFrom}
	own, _ := json.Marshal(saved) // it cannot fail, as its times came from JSON
	return broker.Place{Next: map[string]int64{r.log(): int64(r.next)}, Own: own}
}

// Check implements broker.Rereader.
func (r *reader) Check(ctx context.Context, place broker.Place, oldest map[string]int64) error {
	var saved savedStream
	if err := json.Unmarshal(place.Own, &saved); err != nil {
		return broker.CannotResume("the state folder is damaged: %v", err)
	}
	return r.attempt(ctx, func(ctx context.Context) error {
		stream, err := r.js.Stream(ctx, r.config.Name)
		if err != nil {
			return err
		}
		info := stream.CachedInfo()
		last := &reader{created: saved.Created, newest: saved.Newest, end: saved.End, next: uint64(max(place.Next[r.log()], 1))}
		last.config.Name = saved.Name
		needed := uint64(oldest[r.log()])
		if needed == last.next { // nothing is to be read again
			needed = max(needed, saved.Passed)
		}
		state := info.State
		switch {
		case last.wasMadeAnew(info):
			return broker.CannotResume("the stream %s has been made anew since the last run", saved.Name)
		case state.FirstSeq > needed:
			return broker.CannotResume("sequences %d to %d of the %s are still needed, and have been removed since the last run", needed, state.FirstSeq-1, r.log())
		case state.LastSeq+1 < last.next:
			return broker.CannotResume("the %s ends at sequence %d, and the last run had read to %d: the server lost messages", r.log(), state.LastSeq, last.next-1)
		}
		return r.update(info)
	})
}

// Reread implements broker.Rereader.
func (r *reader) Reread(ctx context.Context, log string, from int64) ([]broker.Message, int64, error) {
	if log != r.log() {
		return nil, 0, broker.CannotResume("the last run had not finished with messages that no stream holds")
	}
	if r.next != uint64(from) {
		r.next = uint64(from)
		r.invalidateConsumer()
	}
	var got batch
	err := r.attempt(ctx, func(ctx context.Context) (err error) {
		fresh := r.needsConsumer()
		got, err = r.fetch(ctx, fresh)
		isInexact := len(got.messages) == 0 && !fresh // see readOn
		if isInexact && ctx.Err() == nil {
			got, err = r.fetch(ctx, true)
		}
		return err
	})
	if err != nil {
		r.invalidateConsumer()
		return nil, 0, err
	}
	r.next = got.next
	return got.messages, int64(got.next), nil
}

// Seek implements broker.Rereader.
func (r *reader) Seek(place broker.Place) {
	var saved savedStream
	_ = json.Unmarshal(place.Own, &saved) // Check has read it
	r.next = uint64(place.Next[r.log()])
	r.passed = saved.Passed
	r.wholeFrom = saved.WholeFrom
	r.invalidateConsumer()
}
