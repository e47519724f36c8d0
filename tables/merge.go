package tables

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/plan"
)

// Merge stacks tables in the order given. Columns match by name, and a table is null
// in those that it lacks. A column that is int in some and float in others is float.
func (e *Engine) Merge(tables ...*Table) *Table {
	if i := slices.Index(tables, nil); i >= 0 {
		return e.fail(fmt.Errorf("Merge: table %d is nil", i+1))
	}
	return e.apply(plan.Merge{}, build.Names{}, tables...)
}
