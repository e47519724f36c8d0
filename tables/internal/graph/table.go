package graph

import (
	"errors"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Shape says how a table can change. A later shape allows all that an
// earlier one does, so max gives the shape of a combination.
type Shape uint8

const (
	// Static tables never change.
	Static Shape = iota
	// AppendOnly tables gain rows at the end, and nothing else.
	AppendOnly
	// General tables may gain and lose rows anywhere.
	General
)

// A Table is a node's rows.
//
// Each row has an order key and a slot. Rows sort by key; keys never change,
// and none is a prefix of another, so keys joined end to end are keys too. The
// cells at a slot never change either: a modified row keeps its key and takes
// a new slot. Unless the table is General, key and slot are just the position,
// and nothing is stored for them, until it runs out of slots: see places.
type Table struct {
	Fields []column.Field
	Shape  Shape
	// Passing is nil unless the rows come from a source that drops them again.
	Passing *Passing
	// SortedBy is the values with which a General table's keys begin, if known.
	SortedBy []SortColumn
	// Identity tells a row that has moved from a new one.
	Identity Identity

	node *Node
	rows *rowSet
	// growth is nil unless a field has a Late.
	growth *growth
}

// Node gives the node whose rows these are.
func (t *Table) Node() *Node { return t.node }

// Len gives the number of rows.
func (t *Table) Len() int { return t.rows.n }

// Slice gives the rows at positions [from, to).
func (t *Table) Slice(from, to int) Batch {
	if t.Shape != General {
		return Batch{Slots: t.Slots(from, to), places: t.rows.places}
	}
	if t.sortsWhole(from, to) {
		return t.sorted(true)
	}
	keys := make([]string, 0, to-from)
	slots := t.collect(from, to, func(key string) { keys = append(keys, key) })
	return Batch{Slots: slots, Keys: keys}
}

// Slots is Slice without the keys.
func (t *Table) Slots(from, to int) column.Rows {
	if t.Shape != General {
		t.visited(to - from)
		return t.rows.places.slots(from, to)
	}
	if t.sortsWhole(from, to) {
		return listed(t.sorted(false).Slots)
	}
	return t.collect(from, to, func(string) {})
}

// sortsWhole reports whether [from, to) is all of a table that has no tree.
// To sort its rows is then cheaper than to build one.
func (t *Table) sortsWhole(from, to int) bool {
	return from == 0 && to == t.rows.n && t.rows.tree.Load() == nil
}

func (t *Table) collect(from, to int, visit func(key string)) column.Rows {
	if from >= to {
		return column.Rows{}
	}
	slots := make([]int32, 0, to-from)
	t.Ascend(t.KeyAt(from), func(key string, slot int32) bool {
		visit(key)
		slots = append(slots, slot)
		return len(slots) < to-from
	})
	return column.List(slots)
}

// KeyAt gives the key of the row at a position.
func (t *Table) KeyAt(position int) string {
	if t.Shape != General {
		return PositionKey(position)
	}
	e, _ := t.tree().GetAt(position)
	return e.key
}

// Lookup gives the slot of the row with this key, which must be one that the
// table has or had.
func (t *Table) Lookup(key string) (slot int32, ok bool) {
	if t.Shape != General {
		return int32(t.rows.places.slot(keyPosition(key))), true
	}
	e, ok := t.tree().Get(entryOf(key, 0))
	return e.slot, ok
}

// Ascend visits rows in order, from the first whose key is at least from,
// until visit returns false. From is "" or a key that the table has or had.
func (t *Table) Ascend(from string, visit func(key string, slot int32) bool) {
	rows := 0
	defer func() { t.visited(rows) }()
	if t.Shape == General {
		t.tree().Ascend(entryOf(from, 0), func(e entry) bool {
			rows++
			return visit(e.key, e.slot)
		})
		return
	}
	for p := keyPosition(from); p < t.rows.n; p++ {
		if !visit(PositionKey(p), int32(t.rows.places.slot(p))) {
			return
		}
		rows++
	}
}

// Locate makes an error from reading source, a column over t's slots, name the
// row by its position. It scans the table, which only a failure pays for.
func (t *Table) Locate(err error, source column.Column) error {
	var cell *column.CellError
	slotIsPosition := t.Shape != General && !t.rows.places.moved()
	if slotIsPosition || !errors.As(err, &cell) || cell.Source != source {
		return err
	}
	cell.Row = t.Position(cell.Row)
	cell.Source = nil
	return err
}

// Position gives the position of the row at a slot, for a message. It may visit every row.
func (t *Table) Position(slot int) int {
	if t.Shape != General {
		return t.rows.places.position(slot)
	}
	position := 0
	t.Ascend("", func(_ string, at int32) bool {
		if int(at) == slot {
			return false
		}
		position++
		return true
	})
	return position
}
