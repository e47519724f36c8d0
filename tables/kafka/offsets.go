package kafka

import (
	"context"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weir/weir/tables/internal/source/broker"
)

// offsets gives each partition's first committed offset at a time, or -1 if it has
// none so late. A partition that is left out has been given a fault.
func (r *reader) offsets(ctx context.Context, partitions []*partition, at int64) map[*partition]int64 {
	byLeader := map[int32][]*partition{}
	for _, p := range partitions {
		byLeader[p.leader] = append(byLeader[p.leader], p)
	}
	offsets := map[*partition]int64{}
	var mu sync.Mutex // guards offsets, and the partitions' faults
	var asking sync.WaitGroup
	for _, led := range byLeader {
		asking.Go(func() {
			answers, err := r.listOffsets(ctx, led, at)
			mu.Lock()
			defer mu.Unlock()
			for _, p := range led {
				answer, answered := answers[p.index]
				switch {
				case err != nil:
					r.setFault(p, err)
				case !answered:
					r.setFault(p, errLeftOut)
				case answer.ErrorCode != 0:
					r.setFault(p, kerr.ErrorForCode(answer.ErrorCode))
				default:
					offsets[p] = answer.Offset
				}
			}
		})
	}
	asking.Wait()
	return offsets
}

// listOffsets asks about partitions that have the same leader.
func (r *reader) listOffsets(ctx context.Context, led []*partition, at int64) (map[int32]kmsg.ListOffsetsResponseTopicPartition, error) {
	asked := kmsg.ListOffsetsRequestTopic{Topic: r.name}
	for _, p := range led {
		one := kmsg.NewListOffsetsRequestTopicPartition()
		one.Partition = p.index
		one.Timestamp = at
		asked.Partitions = append(asked.Partitions, one)
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = readCommitted
	request.Topics = []kmsg.ListOffsetsRequestTopic{asked}
	response, err := askLeader(ctx, r.topic, led, request.RequestWith)
	if err != nil {
		return nil, err
	}
	answers := map[int32]kmsg.ListOffsetsResponseTopicPartition{}
	for _, t := range response.Topics {
		for _, p := range t.Partitions {
			answers[p.Partition] = p
		}
	}
	return answers, nil
}

// askLeader makes a request of the partitions' one leader. If all are overdue, it
// has little time to answer.
func askLeader[R kmsg.Response](ctx context.Context, t topic, led []*partition, request func(context.Context, kmsg.Requestor) (R, error)) (none R, err error) {
	if led[0].leader < 0 {
		return none, errNoLeader
	}
	limit := overdueTimeout
	if slices.ContainsFunc(led, func(p *partition) bool { return !p.overdue }) {
		limit = broker.Timeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return ask(ctx, retrying{t.Broker(int(led[0].leader))}, request)
}

// retrying replaces a connection that has gone stale.
type retrying struct{ *kgo.Broker }

func (r retrying) Request(ctx context.Context, request kmsg.Request) (kmsg.Response, error) {
	return r.RetriableRequest(ctx, request)
}
