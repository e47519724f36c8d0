package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weir/weir/tables/internal/source/broker"
)

const (
	// quietTime is how long the consumer may come no nearer to the mark before the reader asks why.
	quietTime = 200 * time.Millisecond
	// compactedAfter is how long a compacted topic must give nothing for the rest to count as removed.
	compactedAfter = 2 * time.Second
	// overdueTimeout is how long a leader has to answer about partitions known to be stuck.
	overdueTimeout = 500 * time.Millisecond
)

// errEmpty is a legal answer. The records may be on their way from tiered storage,
// or compaction may have left none.
var errEmpty = errors.New("the broker gives no records, though the log goes on")

// diagnose finds out why the consumer is short of the mark, and ends the wait for
// partitions that have had their time.
func (r *reader) diagnose(ctx context.Context) error {
	began := time.Now()
	// If this fails, it is the cluster that is down, and not a partition that is stuck.
	if err := r.findPartitions(ctx); err != nil {
		return err
	}
	r.findEnds(ctx)
	pause := quietTime
	for _, p := range r.partitions {
		if !p.awaited || !p.marked {
			continue
		}
		busy := r.examine(ctx, p)
		if errors.Is(p.fault, kerr.TopicAuthorizationFailed) {
			return broker.Refusal{Reason: p.fault}
		}
		if busy > 0 { // the other partitions may just be waiting their turn
			pause = busy
			break
		}
	}
	r.diagnoseAt = time.Now().Add(pause)
	waited := began.Sub(r.progressed) // not to now: records may have come during a slow request
	for _, p := range r.partitions {
		if p.awaited && waited >= broker.Timeout {
			p.overdue = true
			r.setFault(p, cmp.Or(p.fault, context.DeadlineExceeded))
		}
	}
	return ctx.Err()
}

// examine acts on a peek at p. If the consumer is only slow, it gives how long to leave that alone.
func (r *reader) examine(ctx context.Context, p *partition) (busy time.Duration) {
	seen, err := r.peek(ctx, p)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		for _, other := range r.partitions {
			if other.awaited && other.leader == p.leader {
				r.setFault(other, err)
			}
		}
	case err != nil:
		r.setFault(p, err)
	case seen.throttle > 0:
		r.progressed = time.Now().Add(seen.throttle)
		return seen.throttle
	case seen.coming:
		if p.overdue {
			r.noteProgress()
		}
		r.clearFault(p)
		return time.Second
	case seen.next > p.next:
		r.advance(p, seen.next)
	case !p.overdue && time.Since(r.progressed) >= compactedAfter && r.isCompacted(ctx):
		p.next = p.end
		p.awaited = false
		r.clearFault(p)
	default:
		r.setFault(p, errEmpty)
	}
	return 0
}

func (r *reader) isCompacted(ctx context.Context) bool {
	return strings.Contains(r.setting(ctx, "cleanup.policy"), "compact")
}

// A peeked is what lies at a partition's next offset. One field at most is set.
type peeked struct {
	coming   bool          // there is something that the consumer will report
	next     int64         // the offset after some that the consumer skips without a report
	throttle time.Duration // the client is over its quota for so long
}

// peek makes one fetch, and takes no records from it. The consumer reports neither
// how far it has got past aborted or compacted batches, nor the errors that it retries.
func (r *reader) peek(ctx context.Context, p *partition) (peeked, error) {
	got, err := r.fetch(ctx, p, p.next)
	if err != nil {
		return peeked{}, err
	}
	_, isBadBatch := errors.AsType[*kgo.ErrDecompressTooLarge](got.Err)
	if len(got.Records) > 0 || isBadBatch || errors.Is(got.Err, kerr.OffsetOutOfRange) {
		return peeked{coming: true}, nil
	}
	if got.next > p.next {
		return peeked{next: got.next}, nil
	}
	return peeked{throttle: got.throttle}, got.Err
}

// setFault records why p gives nothing. A timeout makes it overdue at once.
func (r *reader) setFault(p *partition, err error) {
	timedOut := errors.Is(err, context.DeadlineExceeded)
	p.fault = err
	p.overdue = p.overdue || timedOut
	if p.overdue {
		p.awaited = false
	}
	// A broker answers at once if one partition of a fetch has an error, so the consumer would spin.
	r.setPaused(p, !timedOut && !errors.Is(err, errEmpty))
}

func (r *reader) clearFault(p *partition) {
	p.fault = nil
	p.overdue = false
	r.setPaused(p, false)
}

func (r *reader) setPaused(p *partition, paused bool) {
	if p.paused == paused {
		return
	}
	p.paused = paused
	which := map[string][]int32{r.name: {p.index}}
	if paused {
		r.consumer.PauseFetchPartitions(which)
	} else {
		r.consumer.ResumeFetchPartitions(which)
	}
}

// endPoll ends a poll. It gives an error if every partition fails, and otherwise
// gives notices of those that have become stuck or have resumed.
func (r *reader) endPoll() error {
	works := func(p *partition) bool { return !p.overdue || errors.Is(p.fault, errEmpty) }
	if len(r.partitions) > 0 && !slices.ContainsFunc(r.partitions, works) {
		return refusedIfDenied(fmt.Errorf("partition 0: %w", r.explain(r.partitions[0].fault)))
	}
	r.loaded = true
	news := map[string][]string{} // partitions, by what has become of them
	for _, p := range r.partitions {
		if p.overdue == p.reported {
			continue
		}
		p.reported = p.overdue
		what := "resumed"
		if p.overdue {
			what = fmt.Sprint("stuck, so rows are missing until that ends: ", r.address.Explain(r.explain(p.fault)))
		}
		news[what] = append(news[what], p.log())
	}
	for _, what := range slices.Sorted(maps.Keys(news)) {
		r.notice(strings.Join(news[what], ", ") + ": " + what)
	}
	return nil
}

// refusedIfDenied marks an error that no other attempt would mend.
func refusedIfDenied(err error) error {
	if errors.Is(err, kerr.TopicAuthorizationFailed) {
		return broker.Refusal{Reason: err}
	}
	return err
}
