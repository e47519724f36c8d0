package pick

import (
	"encoding/binary"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// growing follows an input that only gains rows. A row that is not shown never
// will be, so it keeps just two counts for each group.
type growing struct {
	Rule
	out      *shown
	grouper  *keys.Grouper
	held     []int32 // by group, the rows shown
	taken    []int32 // by group, the rows entering in this step
	arrivals uint64  // the rows of earlier steps
}

// entrants are the rows that enter in one step.
type entrants struct {
	orderKeys []string
	sources   []int32
	groups    []int32
	prefixes  []string // of the order keys of each of groups
}

func newGrowing(rule Rule, out *shown) *growing {
	return &growing{Rule: rule, out: out, grouper: rule.newGrouper()}
}

func (op *growing) Step(s *graph.Step) error {
	added := s.Change(0).Added.Slots
	var in entrants
	err := s.InOrder(added.N, func(w *work.Worker, lo, hi int) error {
		lo, hi = op.inward(lo, hi, added.N)
		return op.take(w.Scratch, s.In(0), added.Slice(lo, hi), op.arrivals+uint64(lo), &in)
	})
	if err != nil {
		return err
	}
	op.arrivals += uint64(added.N)
	for i, group := range in.groups {
		total := int(op.held[group]) + int(op.taken[group])
		op.held[group] = int32(min(total, op.Rows))
		op.taken[group] = 0
		if op.Rows > 1 && total > op.Rows {
			dropOldest(s, in.prefixes[i], total-op.Rows)
		}
	}
	return op.out.put(s, in.orderKeys, in.sources)
}

// take adds to in those of a chunk's rows that are to be shown.
func (op *growing) take(s *column.Scratch, table *graph.Table, slots column.Rows, arrival uint64, in *entrants) error {
	cells, err := op.readKeys(s, table, slots)
	if err != nil {
		return err
	}
	groups := s.Slots(slots.N)
	op.grouper.Assign(s, cells, groups)
	graph.Extend(&op.held, op.grouper.Limit())
	graph.Extend(&op.taken, op.grouper.Limit())
	var buf []byte
	for i, stride := op.walk(slots.N); uint(i) < uint(slots.N); i += stride {
		group := groups[i]
		ahead := op.taken[group]
		if !op.FromEnd {
			ahead += op.held[group]
		}
		if int(ahead) == op.Rows {
			continue
		}
		buf = keys.AppendRow(buf[:0], cells, i)
		prefix := len(buf)
		if len(cells) == 0 {
			buf = append(buf, graph.PositionKey(0)...) // "" would mean the start of the table
		}
		if op.Rows > 1 {
			buf = binary.BigEndian.AppendUint64(buf, arrival+uint64(i))
		}
		key := string(buf)
		in.orderKeys = append(in.orderKeys, key)
		in.sources = append(in.sources, int32(slots.At(i)))
		op.taken[group]++
		if op.taken[group] == 1 {
			in.groups = append(in.groups, group)
			in.prefixes = append(in.prefixes, key[:prefix])
		}
	}
	return nil
}

// dropOldest removes the first n rows of a group.
func dropOldest(s *graph.Step, prefix string, n int) {
	oldest := make([]string, 0, n)
	s.Out().Ascend(prefix, func(key string, _ int32) bool {
		oldest = append(oldest, key)
		return len(oldest) < n
	})
	for _, key := range oldest {
		s.Remove(key)
	}
}
