package kafka

import (
	"context"
	"errors"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weir/weir/tables/internal/source/broker"
)

const (
	readCommitted    = 1
	earliest, latest = -2, -1 // as times in a request for offsets
)

var (
	errNoLeader = errors.New("there is no leader")
	errLeftOut  = errors.New("the broker left the partition out of its answer")
)

// Mark implements broker.Reader.
func (r *reader) Mark(ctx context.Context) error {
	if err := r.findPartitions(ctx); err != nil {
		return err
	}
	leaders := map[int32]bool{}
	for _, p := range r.partitions {
		p.marked = false
		p.awaited = true
		leaders[p.leader] = true
	}
	// The consumer holds a fetch from each leader, so they share the limit.
	share := int32(fetchBytes / max(len(leaders), 1))
	r.consumer.UpdateFetchMaxBytes(share, share)
	r.findEnds(ctx)
	r.noteProgress()
	return ctx.Err()
}

// findPartitions brings the partitions and their leaders up to date. If the topic has been
// made anew, the reader starts again.
func (r *reader) findPartitions(ctx context.Context) error {
	described, err := r.describe(ctx)
	if err != nil {
		return refusedIfDenied(err)
	}
	first := r.partitions == nil
	if !first && r.replacedBy(described) {
		consumer, err := r.newConsumer() // the old one never takes up a new topic
		if err != nil {
			return err
		}
		r.notice("the topic was made anew, and is read from its start; what was unread in the old one is lost")
		r.consumer.Close()
		r.consumer = consumer
		r.partitions = r.partitions[:0]
	}
	r.id = described.TopicID
	for len(r.partitions) < len(described.Partitions) {
		r.partitions = append(r.partitions, &partition{index: int32(len(r.partitions)), hasPast: first, awaited: true})
	}
	for _, p := range described.Partitions {
		if p.Partition < 0 || int(p.Partition) >= len(r.partitions) {
			continue
		}
		known := r.partitions[p.Partition]
		isEarlierEpoch := p.LeaderEpoch >= 0 && p.LeaderEpoch < known.epoch
		known.staleLeader = isEarlierEpoch && r.id != noID // with no id, it may be that of a topic made anew
		known.leader = p.Leader
		known.epoch = max(known.epoch, p.LeaderEpoch)
	}
	return nil
}

// findEnds marks the awaited partitions that are not yet marked, if their leaders answer.
func (r *reader) findEnds(ctx context.Context) {
	var unmarked []*partition
	for _, p := range r.partitions {
		if p.awaited && !p.marked {
			unmarked = append(unmarked, p)
		}
	}
	ends := r.offsets(ctx, unmarked, latest)
	r.assign(ctx, ends)
	for p, end := range ends {
		if !p.assigned {
			continue
		}
		p.marked = true
		p.end = end
		if p.next >= end {
			r.advance(p, end)
		}
	}
}

// assign gives the consumer those of the partitions in ends that it does not have yet.
func (r *reader) assign(ctx context.Context, ends map[*partition]int64) {
	var whole, late, resumed []*partition
	for p := range ends {
		switch {
		case p.assigned:
		case p.resumed:
			resumed = append(resumed, p)
		case r.recent && p.hasPast && r.loaded:
			late = append(late, p)
		default:
			whole = append(whole, p)
		}
	}
	starts := r.offsets(ctx, whole, earliest)
	for p, start := range starts {
		if r.recent && p.hasPast {
			p.newFrom = ends[p]
			starts[p] = max(start, ends[p]-broker.RecentMessages)
		}
	}
	// These did not answer in the first poll. Only the time can tell where they ended then.
	for p, start := range r.offsets(ctx, late, r.opened.UnixMilli()) {
		starts[p] = start
		if start < 0 {
			starts[p] = ends[p]
		}
	}
	for _, p := range resumed {
		starts[p] = p.next
	}
	assigned := map[int32]kgo.Offset{}
	for p, start := range starts {
		p.assigned = true
		p.next = start
		assigned[p.index] = kgo.NewOffset().At(start)
	}
	r.consumer.AddConsumePartitions(map[string]map[int32]kgo.Offset{r.name: assigned})
}
