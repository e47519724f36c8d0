package remote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A layout is the names and types of a table's columns, with no cells.
type layout []column.Field

// continues reports whether l has every column of earlier, with the type that it had, if any.
func (l layout) continues(earlier layout) bool {
	for _, old := range earlier {
		at := column.IndexOf(l, old.Name)
		if at < 0 {
			return false
		}
		bothTyped := !l[at].Untyped && !old.Untyped
		if bothTyped && l[at] != old {
			return false
		}
	}
	return true
}

// among gives l without the columns that later has lost.
func (l layout) among(later layout) layout {
	return slices.DeleteFunc(slices.Clone(l), func(f column.Field) bool { return column.IndexOf(later, f.Name) < 0 })
}

// after gives l, which continues earlier, with the types that only earlier knows.
func (l layout) after(earlier layout) layout {
	known := slices.Clone(l)
	for _, old := range earlier {
		at := column.IndexOf(l, old.Name)
		if l[at].Untyped {
			known[at] = old
		}
	}
	return known
}

func (l layout) String() string {
	columns := make([]string, len(l))
	for i, f := range l {
		switch {
		case f.ElemType != 0:
			columns[i] = fmt.Sprintf("%s []%s", f.Name, f.ElemType.Spelled())
		case f.Elem != nil:
			columns[i] = fmt.Sprintf("%s []%v", f.Name, column.TypeOf(f.Elem))
		case f.GoType != nil:
			columns[i] = fmt.Sprintf("%s %v", f.Name, f.GoType)
		default:
			columns[i] = fmt.Sprintf("%s %s", f.Name, f.Type.Spelled())
		}
	}
	return "(" + strings.Join(columns, ", ") + ")"
}
