package window

import (
	"cmp"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// shifted revises the edited rows, and those that look at or across an edit.
func (r *recomputation) shifted(edits []edit) error {
	n := r.group.Len()
	by := r.rows
	lost := 0
	for _, e := range edits {
		if e.left() {
			lost++
		}
	}
	// Outside these, a row looked past the end of the group and still does.
	offset := -by
	looking := stretch{max(0, by-lost), n}
	if r.ahead {
		offset = by
		looking = stretch{0, min(n, n-by+lost)}
	}
	var own, others []stretch
	for _, e := range edits {
		next := e.at
		if !e.left() {
			next++
			own = extend(own, stretch{e.at, next})
		}
		part := stretch{e.at - offset, next - offset}
		if e.left() || e.joined() {
			part = stretch{min(part.from, e.at), max(part.to, next)}
		}
		others = append(others, stretch{max(part.from, looking.from), min(part.to, looking.to)})
	}
	for _, part := range unite(append(own, others...)) {
		for from := part.from; from < part.to; from += r.draft.step.ChunkRows {
			if err := r.shift(stretch{from, min(from+r.draft.step.ChunkRows, part.to)}, offset); err != nil {
				return err
			}
		}
	}
	return nil
}

// unite gives the same positions in order, each once. It overwrites parts.
func unite(parts []stretch) []stretch {
	slices.SortFunc(parts, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	united := parts[:0]
	for _, part := range parts {
		united = extend(united, part)
	}
	return united
}

// extend adds a stretch that starts no earlier than any of parts.
func extend(parts []stretch, part stretch) []stretch {
	switch last := len(parts) - 1; {
	case part.from >= part.to:
	case last >= 0 && part.from <= parts[last].to:
		parts[last].to = max(parts[last].to, part.to)
	default:
		parts = append(parts, part)
	}
	return parts
}

// shift revises a piece from the rows that are offset positions away.
func (r *recomputation) shift(piece stretch, offset int) error {
	r.scratch.Reset()
	keys, slots := r.group.rows(r.scratch, piece)
	sources := r.scratch.Ints(slots.N)
	for i := range sources {
		sources[i] = column.Missing
	}
	if seen := (stretch{max(0, piece.from+offset), min(r.group.Len(), piece.to+offset)}); seen.from < seen.to {
		_, found := r.group.rows(r.scratch, seen)
		for i, slot := range found.List {
			sources[seen.from-offset-piece.from+i] = int64(slot)
		}
	}
	results, err := r.fetch(r.scratch, r.draft.step.In(0), slots, sources)
	if err != nil {
		return r.draft.explain(err, r.draft.step.In(0), r.bound, slots)
	}
	_, err = r.draft.offer(r.scratch, r.call, keys, slots, &results)
	return cmp.Or(err, r.scratch.Ctx.Err())
}
