package build

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/flatten"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/work"
)

// Flatten puts a column for each key in the place of a column of objects.
func (o *Op) Flatten(in *graph.Table, name string) (*graph.Table, error) {
	at, err := column.Find(in.Fields, name)
	if err != nil {
		return nil, err
	}
	if err := checkObjects(in.Fields[at]); err != nil {
		return nil, err
	}
	stage := o.stage(in)
	f := &flatten.Flattener{Field: stage.column(at), Zone: o.engine.Zone, Notice: o.engine.Notice}
	in, err = stage.table()
	if err != nil {
		return nil, err
	}
	kept := without(stage.fields, []int{at})
	if isLive(in) {
		if step := o.log.Step; step != nil {
			step.Refusal = fmt.Errorf("the columns of %s and their types depend on which rows came together, so a restart could not repeat them; "+
				"with a state folder, take each key with json(...) in an Update instead", step.Call)
		}
		return o.add(f.Live(in, kept, at))
	}
	var added []column.Field
	err = o.withScan(func(run *work.Run) (err error) {
		added, err = f.Static(run, in.Len())
		return err
	})
	if err != nil {
		return nil, err
	}
	inUse := map[string]bool{}
	for _, f := range column.Shown(kept) {
		inUse[f.Name] = true
	}
	for i := range added {
		added[i].Name = late.FreeName(added[i].Name, func(name string) bool { return inUse[name] })
		inUse[added[i].Name] = true
	}
	return o.add(project.New(in).Spec(withoutShadowed(slices.Concat(kept[:at], added, kept[at:]))))
}

// checkObjects refuses a column whose type shows that it holds no objects.
func checkObjects(f column.Field) error {
	holdsLists := f.GoType != nil && f.GoType.Kind() == reflect.Slice && f.GoType.Elem().Kind() != reflect.Uint8
	switch {
	case f.Type != column.String && f.Type != column.Any:
		return fmt.Errorf("column %q has type %s, and holds neither objects nor JSON text", f.Name, f.Type)
	case holdsLists:
		return fmt.Errorf("column %q holds lists; give each element a row first, as in Ungroup(%[1]q).Flatten(%[1]q)", f.Name)
	}
	return nil
}
