// Package partition splits a table into a part for each key, and transforms the parts.
//
// Start at Split. For a live table, a Router hands each changed row to its part.
package partition

import (
	"fmt"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// Column is the name of the column that holds the parts.
const Column = "Table"

// Cells says how users see parts and keys.
type Cells struct {
	// GoType is the type of the values that Wrap gives and Unwrap takes.
	GoType reflect.Type
	Wrap   func(*graph.Node) any
	Unwrap func(any) *graph.Node
	Zone   *time.Location
}

func (c Cells) field(data column.Column) column.Field {
	return column.Field{Name: Column, Type: column.Any, GoType: c.GoType, Data: data}
}

// spell gives row i of the keys as in `Sym = "A", Day = 3`.
func (c Cells) spell(by []column.Field, cells []column.Vector, i int) string {
	terms := make([]string, len(by))
	for k, f := range by {
		text := string(cells[k].AppendText(nil, i, c.Zone))
		if cells[k].IsNull(i) {
			text = "nil"
		} else if f.Type == column.String {
			text = strconv.Quote(text)
		}
		terms[k] = f.Name + " = " + text
	}
	return strings.Join(terms, ", ")
}

// A Directory is a table of keys, ascending, and then a column of parts. All
// its columns are stored, so reading them cannot fail.
type Directory struct {
	*graph.Table
	Cells
}

func (d Directory) by() []column.Field { return d.Fields[:len(d.Fields)-1] }

func (d Directory) key(slot int) []column.Vector {
	cells := make([]column.Vector, len(d.by()))
	for k, f := range d.by() {
		cells[k], _ = f.Data.Read(nil, column.Range(slot, slot+1))
	}
	return cells
}

// Part gives the part at a slot.
func (d Directory) Part(slot int) *graph.Node {
	cell, _ := d.Fields[len(d.Fields)-1].Data.Read(nil, column.Range(slot, slot+1))
	return d.Unwrap(cell.Anys[0])
}

// Name gives the words by which a message means the part at a slot.
func (d Directory) Name(slot int) string { return "part " + d.spell(d.by(), d.key(slot), 0) }

// AnyLive reports whether some part can change.
func (d Directory) AnyLive() bool {
	return slices.ContainsFunc(d.Slots(0, d.Len()).Slots(nil), func(slot int32) bool {
		return d.Part(int(slot)).Table().Shape != graph.Static
	})
}

// Find gives the part with these values as its key, and the key's encoding.
func (d Directory) Find(values []any) (part *graph.Node, key string, err error) {
	by := d.by()
	if len(values) != len(by) {
		return nil, "", fmt.Errorf("give one value for each key (%s), not %d", strings.Join(column.Names(by), ", "), len(values))
	}
	cells := make([]column.Vector, len(by))
	for k, f := range by {
		cells[k] = (*column.Scratch)(nil).Vector(f.Type, 1)
		if err := cells[k].Set(0, reflect.ValueOf(values[k]), d.Zone); err != nil {
			return nil, "", fmt.Errorf("key %q: %w", f.Name, err)
		}
	}
	key = string(keys.AppendRow(nil, cells, 0))
	slotAt := func(position int) int { return d.Slots(position, position+1).At(0) }
	position, found := sort.Find(d.Len(), func(position int) int {
		return strings.Compare(key, string(keys.AppendRow(nil, d.key(slotAt(position)), 0)))
	})
	if !found {
		return nil, "", fmt.Errorf("no part has %s; Table() lists the keys", d.spell(by, cells, 0))
	}
	return d.Part(slotAt(position)), key, nil
}
