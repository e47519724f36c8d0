package agg

import (
	"sort"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A grouping is the group of every row of a static table, for the aggregates
// that need all of a group's values at once.
type grouping struct {
	*work.Run
	of    []int32 // by row
	count int     // of groups
	// splitBits cuts each group into 2^splitBits neighbouring buckets, by a hash of the value.
	// If it is 0, a bucket is a group.
	splitBits int
}

// renumberParts turns each row's number within its part into its position in the union of the parts.
func renumberParts(run *work.Run, numbers []int32, positions [][]int32) error {
	return run.PartChunks(len(numbers), func(w *work.Worker, part, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts each input row once
		own := numbers[lo:hi]
		to := positions[part]
		for i, number := range own {
			own[i] = to[number]
		}
		return nil
	})
}

// scan shows visit each chunk of a column, which starts at row lo. Parts go in parallel.
func (g *grouping) scan(f column.Field, visit func(w *work.Worker, part, lo int, values column.Vector) error) error {
	return g.PartChunks(len(g.of), func(w *work.Worker, part, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts each input row once
		values, err := f.Data.Read(w.Scratch, column.Range(lo, hi))
		if err != nil {
			return err
		}
		return visit(w, part, lo, values)
	})
}

// buckets gives the bucket of each row of a chunk. Nulls have the one after the last.
func (g *grouping) buckets(s *column.Scratch, lo int, v *column.Vector) []int32 {
	groups := g.of[lo : lo+v.N]
	if g.splitBits == 0 && v.Nulls == nil {
		return groups
	}
	buckets := s.Slots(len(groups))
	if g.splitBits > 0 {
		const odd = 0xd6e8feb86659fd93
		splitBits := uint(g.splitBits) % 32
		for i, x := range keys.Ordinals(s, v)[:len(groups)] {
			hash := uint64(x) * odd >> 32
			buckets[i] = groups[i]<<splitBits | int32(hash<<splitBits>>32)
		}
		groups = buckets
	}
	ofNulls := int32(g.count << g.splitBits)
	for i, null := range v.Nulls {
		bucket := groups[i]
		if null {
			bucket = ofNulls
		}
		buckets[i] = bucket
	}
	return buckets
}

// scatter gives the ordinals of a column's values, without nulls. Those of
// bucket i are values[starts[i]:starts[i+1]].
func (g grouping) scatter(f column.Field) (values []int64, starts []int32, err error) {
	buckets := g.count << g.splitBits
	// Each part has a counter for each bucket, so many buckets get few parts.
	narrow := *g.Run
	narrow.Workers = min(g.Workers, 1+2*len(g.of)/max(buckets, 1))
	g.Run = &narrow
	cursors := make([][]int32, g.Parts(len(g.of)))
	for p := range cursors {
		const cacheLine = 16 // counters; the slack keeps two workers off one line
		cursors[p] = make([]int32, buckets+1, buckets+1+cacheLine)
	}
	err = g.scan(f, func(w *work.Worker, part, lo int, v column.Vector) error {
		counts := cursors[part]
		for _, bucket := range g.buckets(w.Scratch, lo, &v) {
			counts[bucket]++
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	starts = make([]int32, buckets+1)
	at := int32(0)
	for bucket := range starts {
		starts[bucket] = at
		for _, part := range cursors {
			count := part[bucket]
			part[bucket] = at
			at += count
		}
	}
	values = pages.Dirty[int64](len(g.of))
	err = g.scan(f, func(w *work.Worker, part, lo int, v column.Vector) error {
		deal(values, cursors[part], g.buckets(w.Scratch, lo, &v), keys.Ordinals(w.Scratch, &v))
		return nil
	})
	return values[:starts[buckets]], starts, err
}

// deal writes each ordinal at its bucket's cursor in values.
//
//go:noinline
func deal(values []int64, cursors, buckets []int32, ordinals []int64) {
	ordinals = ordinals[:len(buckets)]
	const fewBuckets = 8 // the processor follows so many by itself
	done := 0
	if len(cursors) > fewBuckets {
		done = dealAhead(values, cursors, buckets, ordinals)
	}
	for i := done; i < len(buckets); i++ {
		bucket := buckets[i]
		at := cursors[bucket]
		cursors[bucket] = at + 1
		values[at] = ordinals[i]
	}
}

// eachBucket calls visit with the ordinals of each bucket that has any, in
// parallel. They are in no order, and visit may overwrite them.
func (g *grouping) eachBucket(f column.Field, visit func(w *work.Worker, bucket int, values []int64)) error {
	values, starts, err := g.scatter(f)
	if err != nil {
		return err
	}
	// A task takes the buckets that start in its chunk, so tasks are even in rows.
	return g.Tasks(g.ChunkCount(len(values)), func(w *work.Worker, task int) error {
		lo, hi := g.Bounds(task, len(values))
		first := sort.Search(len(starts), func(i int) bool { return int(starts[i]) >= lo })
		for bucket := first; int(starts[bucket]) < hi; bucket++ {
			if own := values[starts[bucket]:starts[bucket+1]]; len(own) > 0 {
				visit(w, bucket, own)
			}
		}
		return nil
	})
}
