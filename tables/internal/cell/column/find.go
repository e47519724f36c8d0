package column

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/spell"
)

// Names gives the names of fields.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// IndexOf gives the position of the field with exactly this name, or -1.
func IndexOf(fields []Field, name string) int {
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
	}
	return -1
}

// Find gives the position of the field that a user means by name: the one
// spelled so, else the only one that differs from it just in case. Of those,
// one that is shown comes before one that is hidden.
func Find(fields []Field, name string) (int, error) {
	if i := IndexOf(fields, name); i >= 0 {
		return i, nil
	}
	for _, hidden := range []bool{false, true} {
		found := -1
		for i := range fields {
			if fields[i].Hidden != hidden || !strings.EqualFold(fields[i].Name, name) {
				continue
			}
			if found >= 0 {
				return -1, fmt.Errorf("column %q could be %q or %q", name, fields[found].Name, fields[i].Name)
			}
			found = i
		}
		if found >= 0 {
			return found, nil
		}
	}
	mayGrow := slices.ContainsFunc(fields, func(f Field) bool { return f.Late != nil && f.Late.Declarable() })
	return -1, &UnknownError{Name: name, Columns: Names(Shown(fields)), MayGrow: mayGrow}
}

// MostKeys is the most columns that a followed source makes of its keys.
const MostKeys = 1000

// Extra names the column that holds a followed source's keys beyond MostKeys.
const Extra = "_extra"

// An UnknownError says that a table has no column of some name.
type UnknownError struct {
	Name    string
	Columns []string
	// MayGrow is set if the table could gain the column later.
	MayGrow bool
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("unknown column %q; %s", e.Name, e.Hint())
}

var hiddenName = regexp.MustCompile(`^#\d+$`)

// standsForCall reports whether a name is that of the column for an aggregate or a window function in a formula.
func standsForCall(name string) bool {
	return strings.HasSuffix(name, "(...)") || hiddenName.MatchString(name)
}

// Hint offers a near name, or else lists the columns.
func (e *UnknownError) Hint() string {
	const listed = 12
	names := slices.DeleteFunc(slices.Clone(e.Columns), standsForCall)
	switch near := spell.Nearest(e.Name, names); {
	case near != "":
		return fmt.Sprintf("did you mean %q?", near)
	case len(names) == 0:
		return "the table has no columns"
	case len(names) > listed:
		return fmt.Sprintf("the columns are %s and %d more", strings.Join(names[:listed], ", "), len(names)-listed) + e.declaration()
	}
	return "the columns are " + strings.Join(names, ", ") + e.declaration()
}

func (e *UnknownError) declaration() string {
	if !e.MayGrow {
		return ""
	}
	if e.Name == Extra { // declaring it would give a column of nulls
		return "; a key that comes later is a column of its own, which Types can declare in Follow"
	}
	return fmt.Sprintf("; a key that comes only later needs declaring in Follow, as in Types(%q)", e.Name+" string")
}
