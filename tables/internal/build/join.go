package build

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/join"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/plan"
)

// Join matches left with right by equal keys and inequalities. In and NotIn take no add.
func (o *Op) Join(kind join.Kind, left, right *graph.Table, on string, add []string) (*graph.Table, error) {
	filters := kind == join.In || kind == join.NotIn
	looksUp := kind == join.Lookup || kind == join.Exact
	items, err := plan.ParseOn(on, left.Fields, right.Fields)
	equal, comparing := plan.Split(items)
	switch {
	case err != nil:
		return nil, err
	case filters && len(items) == 0:
		return nil, errors.New(`name the columns to match, as in "Sym" or "Sym, Day = Date"`)
	case looksUp && len(comparing) > 0:
		return nil, fmt.Errorf("%q compares, and only equal keys match here; use LeftJoin for every match, or AsOfJoin for the nearest", comparing[0].Text)
	}
	left, right, err = o.stageOn(left, right, items)
	if err != nil {
		return nil, err
	}
	j := &join.Join{Kind: kind, Left: left, Right: right, Zone: o.engine.Zone, Shared: o.sharedRight()}
	j.LeftKeys, j.RightKeys, err = o.equalityKeys(left.Fields, right.Fields, equal)
	if err != nil {
		return nil, err
	}
	j.Inequalities, err = o.inequalities(left.Fields, right.Fields, comparing)
	if err != nil {
		return nil, err
	}
	for _, item := range equal {
		j.Shown = append(j.Shown, left.Fields[item.Left])
	}
	if !filters {
		j.Add, err = addedFields(left.Fields, right.Fields, equal, nil, add)
		if err != nil {
			return nil, err
		}
	}
	if kind == join.Full {
		return o.fullJoin(j, equal)
	}
	return o.addJoin(j.Spec())
}

func (o *Op) inequalities(left, right []column.Field, items []plan.Key) (all []join.Inequality, _ error) {
	for _, item := range items {
		l := left[item.Left]
		r := right[item.Right]
		if err := cmp.Or(keys.Check(l), keys.Check(r), checkComparable(l, r)); err != nil {
			return nil, err
		}
		if item.Sign != "!=" {
			o.orders(l, "")
		}
		all = append(all, join.Inequality{Left: l, Right: r, Sign: join.Signs[item.Sign]})
	}
	return all, nil
}

func checkComparable(left, right column.Field) error {
	if collate.Comparable(left.Type, right.Type) {
		return nil
	}
	return fmt.Errorf("cannot compare %s column %q on the left with %s column %q on the right; convert one of them first, with Update",
		left.Type, left.Name, right.Type, right.Name)
}

// addJoin adds a join, less the left's hidden columns whose names the right's have taken.
func (o *Op) addJoin(spec graph.Spec) (*graph.Table, error) {
	t, err := o.addRowByRow(spec)
	if err != nil {
		return nil, err
	}
	return o.dropShadowed(t)
}

func (o *Op) dropShadowed(t *graph.Table) (*graph.Table, error) {
	fields := withoutShadowed(t.Fields)
	if len(fields) == len(t.Fields) {
		return t, nil
	}
	return o.add(project.New(t).Spec(fields))
}

// lookupGroups gives left's fields and then add, from the row of groups that has
// the same keys. Null matches null, and with no keys groups has one row. The keys
// agree in type and are not lazy; they lie over each table's slots, but need not
// be among its fields. The result keeps left's order keys, and its slots too if
// groups is static.
func (o *Op) lookupGroups(left *graph.Table, leftKeys []column.Field, groups *graph.Table, groupKeys, add []column.Field) (*graph.Table, error) {
	j := &join.Join{
		Kind: join.Lookup, Left: left, Right: groups, LeftKeys: leftKeys, RightKeys: groupKeys,
		NullsMatch: true, Add: add, Shown: leftKeys, Zone: o.engine.Zone,
	}
	return o.add(j.Spec())
}

// stageOn gives both tables with the columns that items name stored, if they
// were lazy. Fields keep their positions.
func (o *Op) stageOn(left, right *graph.Table, items []plan.Key) (_, _ *graph.Table, err error) {
	leftStage := o.stage(left)
	rightStage := o.stage(right)
	for _, item := range items {
		leftStage.column(item.Left)
		rightStage.column(item.Right)
	}
	left, err = leftStage.table()
	if err == nil {
		right, err = rightStage.table()
	}
	return left, right, err
}

// equalityKeys gives the two columns of each item in one type. A value with no equal in that type is null.
func (o *Op) equalityKeys(left, right []column.Field, items []plan.Key) (leftKeys, rightKeys []column.Field, err error) {
	for _, item := range items {
		l := left[item.Left]
		r := right[item.Right]
		for _, f := range []column.Field{l, r} {
			if err := keys.Check(f); err != nil {
				return nil, nil, err
			}
		}
		t, meet := column.KeyType(l.Type, r.Type)
		if !meet {
			return nil, nil, fmt.Errorf("cannot match %s column %q on the left with %s column %q on the right; convert one of them first, with Update",
				l.Type, l.Name, r.Type, r.Name)
		}
		leftKeys = append(leftKeys, column.AsKey(l, t, o.engine.Zone))
		rightKeys = append(rightKeys, column.AsKey(r, t, o.engine.Zone))
	}
	return leftKeys, rightKeys, nil
}

// addedFields gives the right's columns that a join adds. Stamp is nil unless the join is as-of.
func addedFields(left, right []column.Field, equal []plan.Key, stamp *plan.Key, add []string) ([]column.Field, error) {
	right = late.Beside(left, right)
	added, err := plan.AddedColumns(left, right, equal, stamp, add)
	if err != nil {
		return nil, err
	}
	fields := make([]column.Field, len(added))
	for i, a := range added {
		fields[i] = right[a.Field]
		fields[i].Name = a.Name
		fields[i].Hidden = a.Hidden
	}
	return fields, checkDistinct(fields)
}
