package build

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph/late"
)

// checkDistinct refuses two columns of one name.
func checkDistinct(fields []column.Field) error {
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		if seen[f.Name] {
			return fmt.Errorf("two columns are named %q", f.Name)
		}
		seen[f.Name] = true
	}
	return nil
}

// put replaces the field of f's name, or else appends f. It leaves fields as it
// was, since compiled formulas may refer to it.
func put(fields []column.Field, f column.Field) []column.Field {
	i := column.IndexOf(fields, f.Name)
	if i < 0 {
		return append(fields, f)
	}
	fields = slices.Clone(fields)
	fields[i] = f
	return fields
}

// show is put, but f goes last if it replaces a hidden field, as a new one would.
func show(fields []column.Field, f column.Field) []column.Field {
	if i := column.IndexOf(fields, f.Name); i >= 0 && fields[i].Hidden {
		fields = slices.Delete(slices.Clone(fields), i, i+1)
	}
	return put(fields, f)
}

// findAll gives the positions of the named columns.
func findAll(fields []column.Field, names []string) ([]int, error) {
	positions := make([]int, len(names))
	for i, name := range names {
		var err error
		positions[i], err = column.Find(fields, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(positions[:i], positions[i]) {
			return nil, fmt.Errorf("column %q is named twice", name)
		}
	}
	return positions, nil
}

// without gives the fields that are not at these positions.
func without(fields []column.Field, positions []int) []column.Field {
	var kept, gone []column.Field
	for i, f := range fields {
		if slices.Contains(positions, i) {
			gone = append(gone, f)
		} else {
			kept = append(kept, f)
		}
	}
	return late.Renamed(kept, column.Names(gone), make([]string, len(gone)))
}

// withoutShadowed leaves out each hidden field that has the name of one that is shown.
func withoutShadowed(fields []column.Field) []column.Field {
	shown := column.Shown(fields)
	return slices.DeleteFunc(slices.Clone(fields), func(f column.Field) bool {
		return f.Hidden && column.IndexOf(shown, f.Name) >= 0
	})
}

func hasLazy(fields []column.Field) bool {
	return slices.ContainsFunc(fields, func(f column.Field) bool { return f.Lazy })
}

func joinNames(fields []column.Field) string { return strings.Join(column.Names(fields), ", ") }
