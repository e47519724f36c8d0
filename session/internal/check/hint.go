package check

import (
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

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
	if match := notOfTable.FindStringSubmatch(message); match != nil && slices.Contains(namesForHead, match[1]) {
		return `; use Head, as in Sort("-x").Head(10)`
	}
	name, candidates := c.candidates(message)
	best := ""
	length := utf8.RuneCountInString(name)
	bestDistance := (length+2)/3 + 1
	for _, candidate := range candidates {
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if d < min(bestDistance, length) && candidate != name {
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

// namesForHead are what other tools call taking the first rows.
var namesForHead = []string{"Limit", "Top", "TopK"}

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

var missingMember = lazyregexp.New(`\(type \*?(?:\w+\.)?(\w+) has no field or method (\w+)\)$`)

// candidates gives the name that a message says is missing, and the names that might have been meant.
func (c *Checker) candidates(message string) (name string, candidates []string) {
	if undefined, ok := strings.CutPrefix(message, "undefined: "); ok && !strings.Contains(undefined, " ") {
		qualifier, member, qualified := strings.Cut(undefined, ".")
		if !qualified {
			return undefined, append(c.Names(), c.Members(Provided)...)
		}
		return member, c.Members(c.PackagePath(qualifier))
	}
	match := missingMember.FindStringSubmatch(message)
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
