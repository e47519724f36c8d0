package kafka

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weir/weir/tables/internal/source/broker"
)

// CanReread implements broker.Rereader.
func (*reader) CanReread() bool { return true }

// Place implements broker.Rereader. Its Own is the topic's id.
func (r *reader) Place() broker.Place {
	place := broker.Place{Next: make(map[string]int64, len(r.partitions)), Own: encodeID(r.id)}
	for _, p := range r.partitions {
		place.Next[p.log()] = broker.Unknown
		if p.assigned || p.resumed {
			place.Next[p.log()] = max(p.next, p.newFrom)
		}
	}
	return place
}

func encodeID(id [16]byte) json.RawMessage {
	return json.RawMessage(strconv.Quote(hex.EncodeToString(id[:])))
}

// Check implements broker.Rereader.
func (r *reader) Check(ctx context.Context, place broker.Place, oldest map[string]int64) error {
	if err := r.findPartitions(ctx); err != nil {
		return err
	}
	idsAreKnown := r.id != noID && !slices.Equal(place.Own, encodeID(noID))
	hasOtherID := idsAreKnown && !slices.Equal(place.Own, encodeID(r.id))
	if hasOtherID || len(r.partitions) < len(place.Next) {
		return broker.CannotResume("the topic has been made anew since the last run")
	}
	starts := r.offsets(ctx, r.partitions, earliest)
	ends := r.offsets(ctx, r.partitions, latest)
	for _, p := range r.partitions {
		start, hasStart := starts[p]
		end, hasEnd := ends[p]
		needed := oldest[p.log()] // 0 for a partition that is new
		reached := place.Next[p.log()]
		switch {
		case !hasStart || !hasEnd:
			return refusedIfDenied(fmt.Errorf("%s: %w", p.log(), r.explain(p.fault)))
		case needed != broker.Unknown && start > needed:
			return broker.CannotResume("offsets %d to %d of %s are still needed, and have been removed since the last run", needed, start-1, p.log())
		case end < reached:
			return broker.CannotResume("%s ends at offset %d, and the last run had read to %d: the broker lost messages, or the topic was made anew", p.log(), end, reached)
		}
		r.clearFault(p)
	}
	return nil
}

// Reread implements broker.Rereader.
func (r *reader) Reread(ctx context.Context, log string, from int64) ([]broker.Message, int64, error) {
	at := slices.IndexFunc(r.partitions, func(p *partition) bool { return p.log() == log })
	if at < 0 {
		return nil, 0, broker.CannotResume("the topic has no %s, as it had in the last run", log)
	}
	got, err := r.fetch(ctx, r.partitions[at], from)
	if err != nil {
		return nil, 0, err
	}
	var messages []broker.Message
	for _, record := range got.Records {
		if !record.Attrs.IsControl() {
			messages = append(messages, broker.Message{Log: log, Number: record.Offset, Value: record.Value})
		}
	}
	bad, isBadBatch := errors.AsType[*kgo.ErrDecompressTooLarge](got.Err)
	switch {
	case isBadBatch: // the last run left it out too
		return messages, bad.NextOffset, nil
	case got.next > from:
		return messages, got.next, nil
	case errors.Is(got.Err, kerr.OffsetOutOfRange):
		return nil, 0, broker.CannotResume("offset %d of %s is still needed, and has been removed", from, log)
	}
	return nil, 0, refusedIfDenied(fmt.Errorf("%s: %w", log, r.explain(cmp.Or(got.Err, errEmpty))))
}

// Seek implements broker.Rereader.
func (r *reader) Seek(place broker.Place) {
	for _, p := range r.partitions {
		if next := place.Next[p.log()]; next != broker.Unknown {
			p.next = next
			p.resumed = true
		}
	}
}
