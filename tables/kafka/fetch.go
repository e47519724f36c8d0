package kafka

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// fetched is the answer to a fetch that the consumer did not make.
type fetched struct {
	kgo.FetchPartition
	next     int64
	throttle time.Duration // if the answer was empty for that reason
}

// fetch asks p's leader for the records from an offset on, apart from the consumer.
func (r *reader) fetch(ctx context.Context, p *partition, from int64) (fetched, error) {
	asked := kmsg.NewFetchRequestTopicPartition()
	asked.Partition = p.index
	asked.FetchOffset = from
	asked.PartitionMaxBytes = fetchBytes
	request := kmsg.NewPtrFetchRequest()
	request.IsolationLevel = readCommitted
	request.SessionEpoch = -1
	request.Topics = []kmsg.FetchRequestTopic{{
		Topic:      r.name,
		TopicID:    r.id,
		Partitions: []kmsg.FetchRequestTopicPartition{asked},
	}}
	response, err := askLeader(ctx, r.topic, []*partition{p}, request.RequestWith)
	if err != nil {
		return fetched{}, err
	}
	if len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		throttle := time.Duration(response.ThrottleMillis) * time.Millisecond
		return fetched{throttle: throttle}, kerr.ErrorForCode(response.ErrorCode)
	}
	options := kgo.ProcessFetchPartitionOpts{Offset: from, IsolationLevel: kgo.ReadCommitted(), KeepControlRecords: true}
	ownUnpacker := &unpacker{bounded: r.unpacker.bounded}
	records, next := kgo.ProcessFetchPartition(options, &response.Topics[0].Partitions[0], ownUnpacker, nil)
	return fetched{FetchPartition: records, next: next}, nil
}
