package check

import (
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// twoTypes matches the messages that say one type is not another.
var twoTypes = []*lazyregexp.Regexp{
	lazyregexp.New(`of (?:\w+ )?type (.+?)\) (?:as|to type) (.+?)(?: value|$)`),
	lazyregexp.New(`mismatched types (.+) and (.+)\)`),
}

// hint explains two types of one name, or suggests a near name for one that is undefined.
func (c *Checker) hint(message string) string {
	for _, pattern := range twoTypes {
		if match := pattern.FindStringSubmatch(message); match != nil && match[1] == match[2] {
			return "; these are two types of one name: a value from before :reload or a redefinition keeps its old type, so make it again"
		}
	}
	if method, ok := c.groupedMethod(message); ok {
		return "; group the table first, as in By(...)." + method + "(...)"
	}
	name, candidates := c.candidates(message)
	best := ""
	bestDistance := (len(name)+2)/3 + 1
	for _, candidate := range candidates {
		if d := distance(strings.ToLower(name), strings.ToLower(candidate)); d < min(bestDistance, len(name)) && candidate != name {
			best = candidate
			bestDistance = d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

var notOfTable = lazyregexp.New(`\(type \*(?:\w+\.)?Table has no field or method (\w+)\)$`)

// groupedMethod gives the method that a table lacks, if a grouped table has it.
func (c *Checker) groupedMethod(message string) (string, bool) {
	match := notOfTable.FindStringSubmatch(message)
	if match == nil {
		return "", false
	}
	table := c.Member(Provided, "Table")
	if table == nil {
		return "", false
	}
	by := types.NewMethodSet(types.NewPointer(table.Type())).Lookup(nil, "By")
	if by == nil {
		return "", false
	}
	grouped := by.Type().(*types.Signature).Results().At(0).Type()
	return match[1], types.NewMethodSet(grouped).Lookup(nil, match[1]) != nil
}

func (c *Checker) candidates(message string) (name string, candidates []string) {
	if undefined, ok := strings.CutPrefix(message, "undefined: "); ok && !strings.Contains(undefined, " ") {
		qualifier, member, qualified := strings.Cut(undefined, ".")
		if !qualified {
			return undefined, append(c.Names(), c.Members(Provided)...)
		}
		return member, c.Members(c.PackagePath(qualifier))
	}
	match := regexp.MustCompile(`\(type \*?(?:\w+\.)?(\w+) has no field or method (\w+)\)$`).FindStringSubmatch(message)
	if match == nil {
		return "", nil
	}
	obj := c.names[match[1]]
	if obj == nil {
		obj = c.Member(Provided, match[1])
	}
	if obj != nil {
		for m := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
			candidates = append(candidates, m.Obj().Name())
		}
	}
	return match[2], candidates
}

// PackagePath returns the path of the package that a name stands for, or nothing.
func (c *Checker) PackagePath(name string) string {
	obj := c.names[name]
	if obj == nil {
		obj = c.implicitImport(c.pkg, name)
	}
	if pkg, ok := obj.(*types.PkgName); ok {
		return pkg.Imported().Path()
	}
	return ""
}

// Members lists the members of the package with the given path.
func (c *Checker) Members(path string) []string {
	switch lib := c.library(path); {
	case lib == nil:
		return nil
	case lib.members == nil:
		return lib.pkg.Scope().Names()
	default:
		return slices.Sorted(maps.Keys(lib.members))
	}
}

// distance counts the insertions, deletions and substitutions that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
