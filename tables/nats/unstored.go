package nats

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/internal/source/broker"
)

// markUnstored is Mark for the followed subjects that the stream does not take.
// They have a connection of their own, which a denial can end without harm to the rest.
func (r *reader) markUnstored(ctx context.Context) error {
	isNeeded := r.unstored != nil || r.route.partial
	if r.unstoredDenied || !isNeeded {
		return nil
	}
	stores := fmt.Sprintf("the stream %s stores only what is sent to %s", r.config.Name, strings.Join(r.config.Subjects, ", "))
	first := r.unstored == nil
	if first {
		r.unstored = &plainReader{link: &link{address: r.address}, notice: r.notice, wants: r.isUnstored}
	}
	err := r.unstored.Mark(ctx)
	if broker.IsRefusal(err) {
		r.notice(fmt.Sprintf("%s, and messages to other subjects are missed: %v", stores, err))
		r.unstored.Close()
		r.unstored = nil
		r.unstoredDenied = true
		return nil
	}
	if first {
		r.notice(stores + "; on other subjects, messages sent before now, or while the connection is down, are missed")
	}
	return err
}

// isUnstored reports whether a message that plain NATS brought will not also come from the stream.
func (r *reader) isUnstored(message *nats.Msg) bool {
	subject := patternOf(message.Subject)
	followed := patternOf(r.address.Topic)
	if subject.withinAny(patternsOf(r.config.Subjects)) {
		return false
	}
	// A leading wildcard also matches what JetStream and its clients say to each other.
	isInternal := subject[0] == "_INBOX" || strings.HasPrefix(subject[0], "$")
	matchesByWildcard := followed[0] != subject[0]
	isDelivery := strings.HasPrefix(message.Reply, "$JS.ACK.") // to some consumer
	if isInternal && matchesByWildcard || isDelivery {
		return false
	}
	republished := message.Header.Get(jetstream.StreamHeader) == r.config.Name
	storedAs := patternOf(message.Header.Get(jetstream.SubjectHeader))
	return !republished || !slices.ContainsFunc(patternsOf(r.route.filters), storedAs.within)
}
