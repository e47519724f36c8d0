package secret

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A Set has the secrets that a script knows, and so may print with nothing to
// mark them as such. The zero value is empty.
type Set struct{ values map[string]bool }

// distinctLength is the least at which text is unlikely to hold a secret by chance.
const distinctLength = 6

func (s *Set) add(value string) {
	if s.values == nil {
		s.values = map[string]bool{}
	}
	s.values[value] = true
}

// AddCode adds what MaskCode would mask in src.
func (s *Set) AddCode(src string) {
	hideInCode(src, func(value string) string {
		s.add(value)
		return Mask
	})
}

// AddEnvironment adds the values of the environment's variables that have a secret's name.
func (s *Set) AddEnvironment() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if len(value) < distinctLength || !isSecretName(name) {
			continue
		}
		for line := range strings.Lines(value) { // a replay prints as many
			line = strings.TrimSpace(line)
			if len(line) >= distinctLength {
				s.add(line)
			}
		}
	}
}

// MaskOutput puts mask in place of each secret in a script's output: those in s,
// and those that the text around them gives away.
func (s *Set) MaskOutput(text, mask string) string {
	// Until the end, a noncharacter stands for the mask, so that no secret is found inside one.
	const hidden = "\ufdd2"
	longestFirst := slices.SortedFunc(maps.Keys(s.values), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, value := range longestFirst {
		if len(value) >= distinctLength {
			text = strings.ReplaceAll(text, value, hidden)
		} else if strings.Contains(text, value) {
			text = hideWord(text, value, hidden)
		}
	}
	hide := func(string) string { return hidden }
	text = hideInText(hideUserInfo(text, hide), hide)
	return strings.ReplaceAll(text, hidden, mask)
}

// hideWord replaces value wherever it is not part of a longer word.
func hideWord(text, value, mask string) string {
	pattern, err := regexp.Compile(`\w*` + regexp.QuoteMeta(value) + `\w*`)
	if err != nil { // value is not UTF-8
		return strings.ReplaceAll(text, value, mask)
	}
	return pattern.ReplaceAllStringFunc(text, func(word string) string {
		if word == value {
			return mask
		}
		return word
	})
}
