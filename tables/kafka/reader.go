package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weir/weir/tables/internal/broker"
)

const (
	fetchBytes       = 1 << 20
	readCommitted    = 1
	earliest, latest = -2, -1 // as times in a request for offsets
)

// A reader makes its own fetch requests. The library's consumer does not say how
// far it has got past aborted records, so could not tell when a mark is reached.
type reader struct {
	topic
	recent       bool
	notice       func(string)
	decompressor kgo.Decompressor
	partitions   []*partition // nil before the first mark
	behind       []*partition // those short of the mark, in the order of their turns
}

type partition struct {
	index, leader int32
	next, end     int64
	epoch         int32 // of the latest leader heard of
	deposed       bool  // leader is an earlier one
}

func newReader(ctx context.Context, a broker.Address, recent bool, notice func(string)) (broker.Reader, error) {
	t, err := connect(ctx, a, kgo.MaxDecompressBatchBytes(mostUnpacked))
	if err != nil {
		return nil, err
	}
	bounded := t.OptValue(kgo.WithDecompressor).(kgo.Decompressor) // as DefaultDecompressor is not
	return &reader{topic: t, recent: recent, notice: notice, decompressor: bounded}, nil
}

// Mark implements broker.Reader.
func (r *reader) Mark(ctx context.Context) error {
	first := r.partitions == nil
	if err := r.findPartitions(ctx); err != nil {
		return err
	}
	ends, err := r.offsets(ctx, latest)
	if err != nil {
		return err
	}
	if first {
		starts, err := r.offsets(ctx, earliest)
		if err != nil {
			return err
		}
		for _, p := range r.partitions {
			if p.next = starts[p.index]; r.recent {
				p.next = max(p.next, ends[p.index]-broker.RecentMessages)
			}
		}
	}
	r.behind = nil
	for _, p := range r.partitions {
		if p.end = ends[p.index]; p.next < p.end {
			r.behind = append(r.behind, p)
		} else if p.next > p.end && p.deposed { // going back would double what it has not seen
			return fmt.Errorf("a broker named a former leader of partition %d", p.index)
		} else if p.next > p.end && !first {
			r.notice(fmt.Sprintf("partition %d went back from offset %d to %d: the broker lost messages, or the topic was made anew; reading on from there", p.index, p.next, p.end))
			p.next = p.end
		}
	}
	return nil
}

func (r *reader) findPartitions(ctx context.Context) error {
	described, err := r.describe(ctx)
	if err != nil {
		return err
	}
	if r.partitions != nil && r.replacedBy(described) {
		r.notice("the topic was made anew, and is read from its start; what was unread in the old one is lost")
		r.partitions = r.partitions[:0]
	}
	r.id = described.TopicID
	for len(r.partitions) < len(described.Partitions) {
		r.partitions = append(r.partitions, &partition{index: int32(len(r.partitions))})
	}
	for _, p := range described.Partitions {
		if p.Partition >= 0 && int(p.Partition) < len(r.partitions) {
			known := r.partitions[p.Partition]
			// With no id, a lower epoch may be that of a topic made anew.
			known.deposed = r.id != noID && p.LeaderEpoch >= 0 && p.LeaderEpoch < known.epoch
			known.leader, known.epoch = p.Leader, max(known.epoch, p.LeaderEpoch)
		}
	}
	return nil
}

// offsets gives the first offset, or the end of what is committed, by partition.
func (r *reader) offsets(ctx context.Context, which int64) (map[int32]int64, error) {
	byLeader := map[int32][]kmsg.ListOffsetsRequestTopicPartition{}
	for _, p := range r.partitions {
		if p.leader < 0 {
			return nil, fmt.Errorf("partition %d has no leader", p.index)
		}
		asked := kmsg.NewListOffsetsRequestTopicPartition()
		asked.Partition, asked.Timestamp = p.index, which
		byLeader[p.leader] = append(byLeader[p.leader], asked)
	}
	offsets := map[int32]int64{}
	for leader, asked := range byLeader {
		request := kmsg.NewPtrListOffsetsRequest()
		request.IsolationLevel, request.Topics = readCommitted, []kmsg.ListOffsetsRequestTopic{{Topic: r.name, Partitions: asked}}
		response, err := ask(ctx, retrying{r.Broker(int(leader))}, request.RequestWith)
		if err != nil {
			return nil, err
		}
		for _, t := range response.Topics {
			for _, p := range t.Partitions {
				if err := kerr.ErrorForCode(p.ErrorCode); err != nil {
					return nil, r.explain(err)
				}
				offsets[p.Partition] = p.Offset
			}
		}
	}
	if len(offsets) != len(r.partitions) {
		return nil, errors.New("the broker left out a partition")
	}
	return offsets, nil
}

// Next implements broker.Reader.
func (r *reader) Next(ctx context.Context) (messages []broker.Message, more bool, err error) {
	if len(r.behind) == 0 {
		return nil, false, nil
	}
	p := r.behind[0]
	fetched, next, err := r.fetch(ctx, p)
	switch {
	case errors.Is(err, errThrottled):
		return nil, true, ctx.Err()
	case errors.Is(err, kerr.OffsetOutOfRange):
		next, err = r.passRemoved(ctx, p)
	case err == nil && next <= p.next:
		err = fmt.Errorf("partition %d gave nothing at offset %d, though it ends at %d", p.index, p.next, p.end)
	}
	if err != nil {
		return nil, false, r.explain(err)
	}
	log := fmt.Sprint("partition ", p.index)
	messages = make([]broker.Message, len(fetched))
	for i, record := range fetched {
		messages[i] = broker.Message{Log: log, Number: record.Offset, Value: record.Value}
	}
	if p.next, r.behind = next, slices.Delete(r.behind, 0, 1); p.next < p.end {
		r.behind = append(r.behind, p)
	}
	return messages, len(r.behind) > 0, nil
}

func (r *reader) fetch(ctx context.Context, p *partition) (records []*kgo.Record, next int64, err error) {
	asked := kmsg.NewFetchRequestTopicPartition()
	asked.Partition, asked.FetchOffset, asked.PartitionMaxBytes = p.index, p.next, fetchBytes
	request := kmsg.NewPtrFetchRequest()
	request.IsolationLevel, request.MaxBytes, request.SessionEpoch = readCommitted, fetchBytes, -1
	request.Topics = []kmsg.FetchRequestTopic{{Topic: r.name, TopicID: r.id, Partitions: []kmsg.FetchRequestTopicPartition{asked}}}
	response, err := ask(ctx, retrying{r.Broker(int(p.leader))}, request.RequestWith)
	if err != nil {
		return nil, 0, err
	}
	if len(response.Topics) == 0 && response.ThrottleMillis > 0 {
		select { // here, as the client's own wait would count against the time limit
		case <-time.After(time.Duration(response.ThrottleMillis) * time.Millisecond):
		case <-ctx.Done():
		}
		return nil, 0, errThrottled
	} else if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return nil, 0, cmp.Or(kerr.ErrorForCode(response.ErrorCode), errors.New("the broker left out a partition"))
	}
	return r.unpack(p, &response.Topics[0].Partitions[0])
}

// errThrottled is for the empty answer that a client over its quota gets.
var errThrottled = errors.New("the quota is used up")

// retrying replaces a connection that has gone stale.
type retrying struct{ *kgo.Broker }

func (r retrying) Request(ctx context.Context, request kmsg.Request) (kmsg.Response, error) {
	return r.RetriableRequest(ctx, request)
}

// passRemoved gives the first offset that retention has left.
func (r *reader) passRemoved(ctx context.Context, p *partition) (int64, error) {
	starts, err := r.offsets(ctx, earliest)
	start := starts[p.index]
	if err != nil || start <= p.next {
		return 0, cmp.Or(err, error(kerr.OffsetOutOfRange))
	}
	r.notice(fmt.Sprintf("offsets %d to %d of partition %d were removed before they were read", p.next, start-1, p.index))
	return start, nil
}
