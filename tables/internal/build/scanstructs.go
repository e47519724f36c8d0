package build

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/structs"
)

// Scan sets the slice that dst points to, and leaves it alone after an error.
func (r Reader) Scan(dst reflect.Value) error {
	if dst.Kind() != reflect.Pointer || dst.IsNil() || dst.Elem().Kind() != reflect.Slice {
		return fmt.Errorf("need a pointer to a slice, as in Scan(&rows), not %s", typeName(dst))
	}
	var members []structs.Member
	var rows reflect.Value
	err := r.Engine.Wait(func(ctx context.Context) error {
		fields, size, err := snapshotOf(ctx, r.Node, -1, func(all []column.Field) (matched []column.Field, err error) {
			members, matched, err = matchMembers(dst.Type().Elem().Elem(), all)
			return matched, err
		})
		if err != nil {
			return err
		}
		for k, m := range members {
			if fields[k].Type.IsDecimal() && column.TypeOf(m.Type) == column.Float { // which spares boxing each
				fields[k] = column.Widened(fields[k], column.Float, nil)
			}
		}
		rows = reflect.MakeSlice(dst.Type().Elem(), size, size)
		row := 0
		return r.Engine.eachChunk(ctx, fields, size, func(chunk []column.Vector, n int) error {
			for i := range n {
				for k, m := range members {
					if err := structs.Assign(m.In(rows.Index(row), true), chunk[k].Value(i, r.Engine.Zone)); err != nil {
						return fmt.Errorf("row %d, column %q: %w", row, fields[k].Name, err)
					}
				}
				row++
			}
			return nil
		})
	})
	if err == nil {
		dst.Elem().Set(rows)
	}
	return err
}

// matchMembers gives the members of an element that are filled, and the column of each.
func matchMembers(element reflect.Type, fields []column.Field) (members []structs.Member, matched []column.Field, err error) {
	shown := column.Shown(fields)
	if !structs.IsRecord(element) || len(shown) == 1 && shown[0].GoType == element {
		if len(shown) != 1 {
			return nil, nil, fmt.Errorf("a slice of %s needs a table of one column, and this has %d", element, len(shown))
		}
		return structs.Whole(element), shown, nil
	}
	for _, m := range structs.Members(element) {
		if at, err := column.Find(fields, m.Name); err == nil {
			members = append(members, m)
			matched = append(matched, fields[at])
		} else if m.Exported {
			return nil, nil, fmt.Errorf("%w (the tag `weir:\"-\"` leaves a field out)", err)
		}
	}
	if len(members) == 0 {
		return nil, nil, errors.New("no field of " + element.String() + " has the name of a column")
	}
	return members, matched, nil
}
