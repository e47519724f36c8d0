package build

import (
	"fmt"
	"reflect"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/structs"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/channel"
	"github.com/weir/weir/tables/internal/source/input"
)

func memberFields(of reflect.Type) ([]structs.Member, []column.Field, error) {
	members := structs.Members(of)
	if len(members) == 0 {
		return nil, nil, fmt.Errorf("%s has no fields", of)
	}
	fields := make([]column.Field, len(members))
	for i, m := range members {
		fields[i] = m.Field()
	}
	return members, fields, checkDistinct(fields)
}

// FromStructs gives a column for each field of a slice of structs.
func (o *Op) FromStructs(rows reflect.Value) (*graph.Table, error) {
	if rows.Kind() != reflect.Slice || !structs.IsRecord(rows.Type().Elem()) {
		return nil, fmt.Errorf("need a slice of structs, not %s", typeName(rows))
	}
	members, fields, err := memberFields(rows.Type().Elem())
	if err != nil {
		return nil, err
	}
	cells, err := structs.Cells(rows, members, o.engine.Zone)
	if err != nil {
		return nil, err
	}
	for i := range fields {
		fields[i].Data = &cells[i]
		fields[i], err = structs.WithScale(fields[i], members[i], &cells[i])
		if err != nil {
			return nil, err
		}
	}
	return o.static(fields, rows.Len())
}

// FromChannel gains a row for each value received, and ends when the channel is closed.
func (o *Op) FromChannel(values reflect.Value) (*graph.Table, error) {
	if values.Kind() != reflect.Chan || values.Type().ChanDir()&reflect.RecvDir == 0 || values.IsNil() {
		return nil, fmt.Errorf("need a channel to receive from, not %s", typeName(values))
	}
	members, fields, err := memberFields(values.Type().Elem())
	if err != nil {
		return nil, err
	}
	queue, spec := input.New(fields, nil)
	receiver := channel.New(values)
	zone := o.engine.Zone
	spec.Source = &graph.Source{Drain: receiver.Drain, Stop: receiver.Stop}
	t, err := o.add(spec)
	if err != nil {
		return nil, err
	}
	go receiver.Run(func(batch reflect.Value) error {
		cells, err := structs.Cells(batch, members, zone)
		if err == nil && batch.Len() > 0 {
			queue.Add(cells)
		}
		return err
	}, queue.End)
	return t, nil
}

func typeName(value reflect.Value) string {
	switch {
	case !value.IsValid():
		return "nil"
	case value.Kind() == reflect.Chan && value.IsNil():
		return "a nil " + value.Type().String()
	}
	return value.Type().String()
}
