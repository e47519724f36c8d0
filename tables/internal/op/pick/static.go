package pick

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// static picks from parts of its input in parallel, going inward from the end
// that is kept. The sort that orders the groups also unites those of the parts.
type static struct {
	Rule
	index *column.Index
}

// A part is the rows that would be kept of one stretch of the input, going inward.
type part struct {
	grouper       *keys.Grouper
	counts        []int32 // by group
	full          int     // groups with all their rows
	groups, slots []int32 // of each row
}

func (op *static) Step(s *graph.Step) error {
	rows, err := op.sieve(s, s.Change(0).Added.Slots)
	if err != nil {
		return err
	}
	parts := make([]*part, s.Parts(rows.N))
	groupers := make([]*keys.Grouper, len(parts))
	for p := range parts {
		groupers[p] = op.newGrouper()
		groupers[p].AllowRepeats(rows.N/len(parts) + 1)
		parts[p] = &part{grouper: groupers[p]}
	}
	err = s.PartChunks(rows.N, func(w *work.Worker, p, lo, hi int) error {
		if rows.List != nil {
			w.Rows -= hi - lo // the sieve has counted them for the trace
		}
		slots := rows.Slice(op.inward(lo, hi, rows.N))
		cells, err := op.readKeys(w.Scratch, s.In(0), slots)
		if err != nil {
			return err
		}
		op.take(w.Scratch, parts[p], cells, slots)
		return nil
	})
	if err != nil {
		return err
	}
	sorted, err := keys.Sort(s.Run, groupers...)
	if err != nil {
		return err
	}
	kept := op.unite(parts, sorted)
	op.index.Write(s.Append(len(kept)), column.List(kept))
	return nil
}

// take adds to a part those rows of a chunk whose groups are not full.
func (op *static) take(s *column.Scratch, p *part, cells []column.Vector, slots column.Rows) {
	groups := s.Slots(slots.N)
	p.grouper.Assign(s, cells, groups)
	if p.full == p.grouper.Limit() {
		return
	}
	graph.Extend(&p.counts, p.grouper.Room())
	counts := p.counts
	most := int32(op.Rows)
	for i, stride := op.walk(len(groups)); uint(i) < uint(len(groups)); i += stride {
		if group := groups[i]; counts[group] < most {
			p.groups = append(p.groups, group)
			p.slots = append(p.slots, int32(slots.At(i)))
			counts[group]++
			if counts[group] == most {
				p.full++
			}
		}
	}
}

// unite gives the slots of the result.
func (op *static) unite(parts []*part, sorted keys.Sorted) []int32 {
	ends := make([]int32, sorted.Len)
	for p, part := range parts {
		for group, position := range sorted.Positions[p] {
			ends[position] += part.counts[group]
		}
	}
	next := make([]int32, sorted.Len)
	total := int32(0)
	for position, n := range ends {
		next[position] = total
		total += min(n, int32(op.Rows))
		ends[position] = total
	}
	kept := make([]int32, total)
	for p, part := range parts {
		for i, group := range part.groups {
			if position := sorted.Positions[p][group]; next[position] < ends[position] {
				kept[next[position]] = part.slots[i]
				next[position]++
			}
		}
	}
	if op.FromEnd && op.Rows > 1 {
		start := int32(0)
		for _, end := range ends {
			slices.Reverse(kept[start:end])
			start = end
		}
	}
	return kept
}
