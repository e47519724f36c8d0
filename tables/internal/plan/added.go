package plan

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// Added is a column of the right table under its name in a join's result.
type Added struct {
	Field int
	Name  string
	// Hidden is set if the column is hidden in the right table, and was not asked for.
	Hidden bool
}

// AddedColumns gives the right columns that a join adds.
// With nothing in add, they are all but the equality keys and a stamp that is
// named as the left's, and hidden ones whose names the left has. Stamp is nil
// unless the join is as-of.
func AddedColumns(left, right []column.Field, equal []Key, stamp *Key, add []string) ([]Added, error) {
	addsAll := len(add) == 0
	if addsAll {
		for i, f := range right {
			isKey := slices.ContainsFunc(equal, func(item Key) bool { return item.Right == i })
			isLeftStamp := stamp != nil && stamp.Right == i && left[stamp.Left].Name == f.Name
			isShadowed := f.Hidden && column.IndexOf(left, f.Name) >= 0
			if !isKey && !isLeftStamp && !isShadowed {
				add = append(add, f.Name)
			}
		}
	}
	var added []Added
	taken := slices.Concat(left, right)
	for _, text := range add {
		name, old, renamed := CutRename(text)
		if column.IndexOf(right, text) >= 0 {
			old = text
			renamed = false
		} else if !renamed {
			old = formula.ParseName(text)
		}
		i, err := findIn("right", right, old)
		if err != nil {
			return nil, err
		}
		f := right[i]
		if renamed {
			f.Name = name
		}
		if at := column.IndexOf(left, f.Name); at >= 0 && !left[at].Hidden {
			return nil, fmt.Errorf("the left table already has a column %q; list the columns to add, and rename this one, as in %q",
				f.Name, freeRename(right[i].Name, taken))
		}
		added = append(added, Added{Field: i, Name: f.Name, Hidden: f.Hidden && addsAll})
		taken = append(taken, f)
	}
	return added, nil
}

// freeRename gives "New = Old" with a new name that none of taken has.
func freeRename(old string, taken []column.Field) string {
	name := old + "2"
	for n := 3; column.IndexOf(taken, name) >= 0; n++ {
		name = fmt.Sprint(old, n)
	}
	if !IsPlainName(old) {
		return syntax.Quote(name) + " = " + syntax.Quote(old)
	}
	return name + " = " + old
}
