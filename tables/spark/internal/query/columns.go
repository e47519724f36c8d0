package query

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// project is Select, Update, View and UpdateView.
func (b *builder) project(op plan.Project) (Query, error) {
	visible := b.Columns
	for _, f := range op.Formulas {
		if _, isPattern := op.Pattern(f.Text, b.Fields()); isPattern { // the outline has its columns
			continue
		}
		c, err := b.define(f.Text, visible, b.names.Formulas, nil)
		if err != nil {
			return Query{}, err
		}
		visible = put(visible, c)
	}
	return b.finishNamed(visible)
}

// ungroup gives a row for each element of the named lists.
func (b *builder) ungroup(op plan.Ungroup) (Query, error) {
	lists := make([]int, len(op.Names))
	ids := idsOf(b.Columns)
	for k, name := range op.Names {
		i, err := column.Find(b.Fields(), name)
		if err != nil {
			return Query{}, err
		}
		lists[k] = i
	}
	first := b.Columns[lists[0]]
	length := func(c Column) string { return fmt.Sprintf("coalesce(array_size(%s), 0)", c.ID) }
	for _, i := range lists[1:] {
		other := b.Columns[i]
		b.require(length(first)+" != "+length(other), scalar.Text(fmt.Sprintf("Ungroup: %q and %q differ in length in a row", first.Name, other.Name)))
	}
	at := b.id("element")
	b.wrap(fmt.Sprintf("LATERAL VIEW posexplode(%s) AS %s, %s", first.ID, at, b.id(first.Name)))
	for _, i := range lists {
		ids[i] = b.add(b.Columns[i].Name, fmt.Sprintf("get(%s, %s)", ids[i], at))
	}
	if b.Ordered {
		b.order = append(slices.Clone(b.order), term{id: at})
	}
	return b.finish(ids)
}
