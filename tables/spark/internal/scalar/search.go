package scalar

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/check"
)

// search gives matches, extract or replaceRegexp.
func (c call) search() (string, error) {
	re, err := regexp.Compile(c.Args[1].Value.Str(0))
	if err != nil {
		return "", err
	}
	tree, err := syntax.Parse(re.String(), syntax.Perl)
	if err != nil {
		return "", err
	}
	if repeatsNothing(tree) {
		return c.refuse("with a pattern that repeats what may be empty")
	}
	c.args[0] = c.characters(0)
	c.args[1] = Text(atCharacter + java(tree))
	switch c.Name {
	case "matches":
		return c.apply("regexp_like($0, $1)"), nil
	case "extract":
		return c.extract(re, tree)
	}
	return c.replaceRegexp(re, tree)
}

// extract must tell an empty group from one that did not match: Spark gives empty text for both.
func (c call) extract(re *regexp.Regexp, tree *syntax.Regexp) (string, error) {
	number := min(re.NumSubexp(), 1)
	if len(c.Args) > 2 {
		if given := &c.Args[2].Value; given.Type == column.String {
			number = re.SubexpIndex(given.Str(0))
		} else {
			number = int(given.Ints[0])
		}
	}
	found := "regexp_extract($0, $1, " + strconv.Itoa(number) + ")"
	g := findGroup(tree, number)
	switch {
	case g.tree == nil || g.repeated:
		return c.refuse("of a group that is repeated")
	case !mayBeEmpty(g.tree):
		return c.fill("IF($0 = '', NULL, $0)", c.apply(found)), nil
	case g.optional:
		return c.refuse("of a group that may be either empty or left out")
	}
	return c.apply("IF(regexp_like($0, $1), " + found + ", NULL)"), nil
}

func (c call) replaceRegexp(re *regexp.Regexp, tree *syntax.Regexp) (string, error) {
	switch {
	case c.Args[2].Kind != check.Constant:
		return c.refuseVarying(2)
	case !utf8.ValidString(c.Args[2].Value.Str(0)):
		return c.refuse("with text that is not UTF-8")
	case mayBeEmpty(tree): // Java also takes an empty match that follows another
		return c.refuse("with a pattern that may match empty text")
	}
	if hasRepeats(re.SubexpNames()) {
		return c.refuse("with two groups of one name")
	}
	var with strings.Builder
	for i, part := range splitReplacement(re, c.Args[2].Value.Str(0)) {
		if i%2 == 0 {
			for _, r := range part {
				with.WriteString(`\` + string(r))
			}
			continue
		}
		number, err := strconv.Atoi(part)
		if err != nil || findGroup(tree, number).repeated {
			return c.refuse("with a group that is repeated")
		}
		with.WriteString("$" + part)
	}
	return c.fill("regexp_replace($0, $1, $2)", c.args[0], c.args[1], Text(with.String())), nil
}

// splitReplacement gives a replacement as plain text and the numbers of groups, in turn. To
// parse it as Go does, it has Go expand it for a match whose every group is its number between marks.
func splitReplacement(re *regexp.Regexp, replacement string) []string {
	const mark = "\xff" // which valid UTF-8 lacks
	var groups string
	var bounds []int
	for number := range re.NumSubexp() + 1 {
		start := len(groups)
		groups += mark + strconv.Itoa(number) + mark
		bounds = append(bounds, start, len(groups))
	}
	expanded := re.ExpandString(nil, replacement, groups, bounds)
	return strings.Split(string(expanded), mark)
}

func hasRepeats(names []string) bool {
	seen := map[string]bool{}
	for _, name := range names {
		if name != "" && seen[name] {
			return true
		}
		seen[name] = true
	}
	return false
}
