package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

var errFormerLeader = errors.New("a broker named a former leader")

// handleError acts on the error, if any, that came with a partition's records.
func (r *reader) handleError(ctx context.Context, p *partition, err error) {
	_, wentBack := errors.AsType[*kgo.ErrDataLoss](err)
	bad, isBadBatch := errors.AsType[*kgo.ErrDecompressTooLarge](err)
	switch {
	case err == nil:
	case wentBack: // Next has dealt with it
	case errors.Is(err, errEnoughUnpacked):
		if p.awaited {
			r.noteProgress()
		}
	case isBadBatch:
		r.notice(fmt.Sprintf("offsets %d to %d of partition %d are left out, as their batch %s", max(bad.Offset, p.next), bad.NextOffset-1, p.index, r.unpacker.latestFault()))
		r.seek(p, kgo.EpochOffset{Epoch: bad.Epoch, Offset: bad.NextOffset})
	case errors.Is(err, kerr.OffsetOutOfRange):
		r.returnToLog(ctx, p)
	default:
		r.setFault(p, err)
	}
}

// returnToLog moves a consumer that is before the log's start or past its end.
func (r *reader) returnToLog(ctx context.Context, p *partition) {
	const noEpoch = -1
	if p.staleLeader { // its log may be short, and going back to its end would repeat records
		r.setFault(p, errFormerLeader)
		return
	}
	start, ok := r.offset(ctx, p, earliest)
	if !ok {
		return
	}
	if start > p.next {
		r.notice(fmt.Sprintf("offsets %d to %d of partition %d were removed before they were read", p.next, start-1, p.index))
		r.seek(p, kgo.EpochOffset{Epoch: noEpoch, Offset: start})
		return
	}
	resume, ok := r.firstUnread(ctx, p)
	if !ok {
		return
	}
	if resume < p.next {
		r.goBack(p, p.next, resume)
	}
	r.seek(p, kgo.EpochOffset{Epoch: noEpoch, Offset: p.next})
}

// firstUnread finds where to go on in a log that was cut short under the same leader
// epoch. A record later than all that were read is new, and so are those after it.
func (r *reader) firstUnread(ctx context.Context, p *partition) (offset int64, ok bool) {
	end, ok := r.offset(ctx, p, latest)
	if !ok {
		return 0, false
	}
	read := p.newest
	if read.IsZero() {
		read = r.opened
	}
	later, ok := r.offset(ctx, p, max(read.UnixMilli()+1, 0))
	if later < 0 {
		return end, ok
	}
	return later, ok
}

// offset is offsets for one partition. If ok is false, that has been given a fault.
func (r *reader) offset(ctx context.Context, p *partition, at int64) (offset int64, ok bool) {
	offset, ok = r.offsets(ctx, []*partition{p}, at)[p]
	return offset, ok
}

// goBack notes that the log was truncated, and is read again from an earlier offset.
func (r *reader) goBack(p *partition, from, to int64) {
	r.notice(fmt.Sprintf("partition %d went back from offset %d to %d: the broker lost messages, or the topic was made anew; reading on from there", p.index, from, to))
	p.next = to
	p.newFrom = min(p.newFrom, to)
	p.marked = false // the mark may be in the part that is gone
	p.awaited = true
	r.noteProgress()
}

// seek moves the consumer in a partition.
func (r *reader) seek(p *partition, to kgo.EpochOffset) {
	r.consumer.SetOffsets(map[string]map[int32]kgo.EpochOffset{r.name: {p.index: to}})
	if to.Offset > p.next {
		r.advance(p, to.Offset)
	}
}
