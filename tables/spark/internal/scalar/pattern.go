package scalar

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const (
	// atCharacter keeps a match from starting between the halves of a UTF-16 pair.
	atCharacter = `(?![\x{dc00}-\x{dfff}])`
	wordChar    = `[0-9A-Za-z_]`
	boundary    = `(?:(?<=` + wordChar + `)(?!` + wordChar + `)|(?<!` + wordChar + `)(?=` + wordChar + `))`
)

// java writes a pattern for java.util.regex. It spells out classes, case and
// anchors, to which Java gives other meanings. Both prefer the same match,
// unless the pattern repeatsNothing.
func java(re *syntax.Regexp) string {
	subs := make([]string, len(re.Sub))
	for i, sub := range re.Sub {
		subs[i] = java(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		return javaLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return javaClass(re.Rune)
	case syntax.OpCapture:
		return "(" + subs[0] + ")"
	case syntax.OpConcat:
		return strings.Join(subs, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(subs, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		least, most := counts(re)
		if least == 1 && most == 1 {
			return subs[0]
		}
		if sub := re.Sub[0].Op; sub != syntax.OpCharClass && sub != syntax.OpAnyCharNotNL {
			subs[0] = "(?:" + subs[0] + ")"
		}
		repeated := strings.Replace(fmt.Sprintf("{%d,%d}", least, most), "-1", "", 1)
		if least == 0 && most == 1 {
			repeated = "?"
		}
		if re.Flags&syntax.NonGreedy != 0 {
			repeated += "?"
		}
		return subs[0] + repeated
	}
	return javaAtoms[re.Op]
}

// javaAtoms has the parts of a pattern that take no operand.
var javaAtoms = map[syntax.Op]string{
	syntax.OpNoMatch:        `(?!)`,
	syntax.OpEmptyMatch:     `(?:)`,
	syntax.OpAnyCharNotNL:   `[^\n]`,
	syntax.OpAnyChar:        `[\x{0}-\x{10ffff}]`,
	syntax.OpBeginLine:      `(?:\A|(?<=\n))`,
	syntax.OpEndLine:        `(?=\n|\z)`,
	syntax.OpBeginText:      `\A`,
	syntax.OpEndText:        `\z`,
	syntax.OpWordBoundary:   boundary,
	syntax.OpNoWordBoundary: `(?!` + boundary + `)`,
}

func javaRune(r rune) string {
	if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}

func javaLiteral(runes []rune, anyCase bool) string {
	var b strings.Builder
	for _, r := range runes {
		if !anyCase {
			b.WriteString(javaRune(r))
			continue
		}
		ranges := []rune{r, r}
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		b.WriteString(javaClass(ranges))
	}
	return b.String()
}

func javaClass(ranges []rune) string {
	if len(ranges) == 0 {
		return `[^\x{0}-\x{10ffff}]`
	}
	var b strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		b.WriteString(javaRune(pair[0]))
		if pair[1] != pair[0] {
			b.WriteString("-" + javaRune(pair[1]))
		}
	}
	return "[" + b.String() + "]"
}

// counts gives how often re takes its operands; most is -1 if there is no limit.
func counts(re *syntax.Regexp) (least, most int) {
	switch re.Op {
	case syntax.OpStar:
		return 0, -1
	case syntax.OpPlus:
		return 1, -1
	case syntax.OpQuest:
		return 0, 1
	case syntax.OpRepeat:
		return re.Min, re.Max
	}
	return 1, 1
}

func loops(re *syntax.Regexp) bool {
	_, most := counts(re)
	return most < 0 || most > 1
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	}
	least, _ := counts(re)
	needsText := func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) }
	return least == 0 || !slices.ContainsFunc(re.Sub, needsText)
}

// repeatsNothing reports whether a loop could go round on empty text, which Java and Go end differently.
func repeatsNothing(re *syntax.Regexp) bool {
	return loops(re) && mayBeEmpty(re.Sub[0]) || slices.ContainsFunc(re.Sub, repeatsNothing)
}

// A group is a part of a pattern that captures.
type group struct {
	tree     *syntax.Regexp // nil if there is none
	optional bool           // a match may leave it out
	repeated bool           // it is in a loop, where Java may keep a capture from a round that failed
}

func findGroup(re *syntax.Regexp, number int) group {
	if number == 0 || re.Op == syntax.OpCapture && re.Cap == number {
		return group{tree: re}
	}
	for _, sub := range re.Sub {
		if g := findGroup(sub, number); g.tree != nil {
			least, _ := counts(re)
			g.optional = g.optional || least == 0 || re.Op == syntax.OpAlternate
			g.repeated = g.repeated || loops(re)
			return g
		}
	}
	return group{}
}
