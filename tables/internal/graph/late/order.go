package late

import (
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
)

// IsPlaceholder reports whether f has held only nulls, and may yet get a type.
func IsPlaceholder(f column.Field) bool {
	_, is := f.Late.(*placeholder)
	return is
}

// OrderKey gives a field to sort by in place of f. For a placeholder, it is text that
// sorts as the values will once they have a type. Otherwise it is f.
func OrderKey(f column.Field) column.Field {
	p, isPlaceholder := f.Late.(*placeholder)
	if !isPlaceholder {
		return f
	}
	// The type is settled at the first value, since a row's key must never change.
	return column.Field{Name: f.Name, Type: column.String, Data: &orderKey{text: f.Data, as: sync.OnceValue(p.field)}}
}

type orderKey struct {
	text column.Column
	as   func() column.Field
}

func (c *orderKey) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	cells, err := c.text.Read(s, rows)
	if err != nil || !cells.HasValue() {
		return cells, err
	}
	as := c.as()
	if as.Type == column.String || as.Type == column.Any {
		return cells, nil
	}
	const afterAllValues = "\xff"
	out := s.Vector(column.String, cells.N)
	out.Nulls = cells.Nulls
	value := s.Vector(as.Type, 1)
	for i := range cells.N {
		out.Strs[i] = ""
		if cells.IsNull(i) {
			continue
		}
		if err := parse(&value, 0, cells.Str(i), as, ownZone); err != nil { // a merged table has it in another type
			out.Strs[i] = afterAllValues + cells.Str(i)
		} else {
			out.Strs[i] = string(keys.Append(nil, &value, 0, false))
		}
	}
	return out, nil
}

func (c *orderKey) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	return &orderKey{text: c.text.Snapshot(taken, rows), as: c.as}
}
