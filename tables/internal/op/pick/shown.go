package pick

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// shown is the cells of a live result.
type shown struct {
	index  column.Index
	copies []*column.Store // if set, index is unused
}

// put shows the input's row at each of sources under the matching order key,
// in place of any row there.
func (o *shown) put(s *graph.Step, orderKeys []string, sources []int32) error {
	return s.Here(len(sources), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		return o.putChunk(s, w.Scratch, orderKeys[lo:hi], sources[lo:hi])
	})
}

func (o *shown) putChunk(s *graph.Step, scratch *column.Scratch, orderKeys []string, sources []int32) error {
	var replacing, replaced, entering []int32
	for i, key := range orderKeys {
		if slot, ok := s.Out().Lookup(key); ok {
			replacing = append(replacing, int32(i))
			replaced = append(replaced, slot)
		} else {
			entering = append(entering, int32(i))
		}
	}
	rows := graph.Batch{Slots: column.List(sources), Keys: orderKeys}
	replacements := rows.Slots.Pick(scratch, replacing)
	alike, err := column.Alike(scratch, s.Out().Fields, column.List(replaced), s.In(0).Fields, replacements)
	if err != nil {
		return err
	}
	for j, i := range replacing {
		switch {
		case !alike[j]:
			s.Remove(orderKeys[i])
			entering = append(entering, i)
		case o.copies == nil:
			// No cell changes, but the row that supplied them may be leaving.
			o.index.Write(column.List(replaced[j:j+1]), replacements.Slice(j, j+1))
		}
	}
	rows = rows.Pick(entering)
	return o.write(s, scratch, s.Insert(rows.Keys), rows.Slots)
}

func (o *shown) write(s *graph.Step, scratch *column.Scratch, slots, sources column.Rows) error {
	if o.copies == nil {
		o.index.Write(slots, sources)
	}
	for i, store := range o.copies {
		cells, err := s.In(0).Fields[i].Data.Read(scratch, sources)
		if err != nil {
			return err
		}
		store.Write(slots, &cells)
	}
	return nil
}
