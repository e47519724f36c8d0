package mirror

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// An edit is one step's work. It leaves alone each row that ends up as it was.
type edit struct {
	step    *graph.Step
	columns *late.Columns
	fields  []column.Field // of the batches
	scratch column.Scratch
	settled map[string]struct{} // the keys that a later update has
	kept    []bool              // by slot, whether a row stays; nil unless there is a reset
	added   int
}

// apply takes the latest update first, so that each key is dealt with once.
func (m *Mirror) apply(s *graph.Step, updates []Update) error {
	size := updates[len(updates)-1].Size
	if err := graph.CheckSize(size); err != nil {
		return err
	}
	e := edit{step: s, columns: m.columns, fields: m.fields, settled: map[string]struct{}{}}
	if updates[0].Reset {
		e.kept = make([]bool, s.Out().SlotLimit())
	}
	for i, u := range slices.Backward(updates) {
		for _, b := range u.batches {
			if err := s.Ctx.Err(); err != nil {
				return err
			}
			if err := e.take(b); err != nil {
				return err
			}
		}
		if i > 0 {
			e.settle(u)
		}
	}
	if updates[0].Reset {
		e.removeTheRest()
	}
	if have := s.Out().Len() + e.added; have != size {
		return fmt.Errorf("the copy has %d rows, but the server says that the table has %d", have, size)
	}
	return nil
}

// take applies those of a batch's rows whose keys no later update has.
func (e *edit) take(b Batch) error {
	defer e.scratch.Reset()
	fields, err := e.fieldsOf(b)
	if err != nil {
		return err
	}
	same, err := e.unchanged(b, fields)
	if err != nil {
		return err
	}
	rows := e.scratch.Slots(len(b.Keys))[:0]
	keys := e.scratch.Strs(len(b.Keys))[:0]
	for row, key := range b.Keys {
		if _, overtaken := e.settled[key]; overtaken {
			continue
		}
		slot, exists := e.step.Out().Lookup(key)
		if exists && !b.Removed[row] && same[row] {
			if e.kept != nil {
				e.kept[slot] = true
			}
			continue
		}
		if exists {
			e.step.Remove(key)
		}
		if !b.Removed[row] {
			rows = append(rows, int32(row))
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	e.added += len(keys)
	slots := e.step.Insert(keys)
	return e.write(slots, column.Snapshot(fields, column.List(rows)))
}

// fieldsOf gives a batch's cells for each of the copy's columns. It adds any column that is new.
func (e *edit) fieldsOf(b Batch) ([]column.Field, error) {
	fields := slices.Clone(e.fields)
	for c := range fields {
		cells := &b.Cells[c]
		fields[c].Data = cells
		fields[c].Untyped = fields[c].Untyped && !cells.HasValue()
	}
	if err := e.write(column.Rows{}, fields); err != nil { // no rows, only the columns
		return nil, err
	}
	fields = late.WithLost(fields, e.step.Out().Shown())
	for c := len(e.fields); c < len(fields); c++ { // the copy keeps, as nulls, what the original has lost
		nulls := e.scratch.AllNull(fields[c].Type, len(b.Keys))
		fields[c].Data = &nulls
	}
	return fields, nil
}

func (e *edit) write(slots column.Rows, fields []column.Field) error {
	// There are no notices, as a link refuses a column whose type has changed.
	_, err := e.columns.Write(e.step.Alone(nil), slots, []late.Batch{{Fields: fields, Rows: slots.N}})
	return err
}

// unchanged reports, for each row of a batch with these fields, whether the copy has it as it is.
func (e *edit) unchanged(b Batch, fields []column.Field) ([]bool, error) {
	var rows, slots []int32
	for row, key := range b.Keys {
		if slot, ok := e.step.Out().Lookup(key); ok {
			rows = append(rows, int32(row))
			slots = append(slots, slot)
		}
	}
	same := make([]bool, len(b.Keys))
	if len(rows) == 0 {
		return same, nil
	}
	present := e.step.Out().Shown()
	held := make([]column.Field, len(fields))
	for c, f := range fields {
		held[c] = present[column.IndexOf(present, f.Name)]
		if held[c].Type != f.Type {
			return same, nil
		}
	}
	alike, err := column.Alike(&e.scratch, held, column.List(slots), fields, column.List(rows))
	for i, isAlike := range alike {
		same[rows[i]] = isAlike
	}
	return same, err
}

// settle has earlier updates leave alone the keys of u.
func (e *edit) settle(u Update) {
	for _, b := range u.batches {
		for _, key := range b.Keys {
			e.settled[key] = struct{}{}
		}
	}
}

// removeTheRest removes the rows that a reset did not mention.
func (e *edit) removeTheRest() {
	var gone []string
	e.step.Out().Ascend("", func(key string, slot int32) bool {
		if !e.kept[slot] {
			gone = append(gone, key)
		}
		return true
	})
	e.step.RemoveAll(gone)
}
