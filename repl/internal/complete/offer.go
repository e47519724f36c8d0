package complete

import (
	"strings"
	"unicode/utf8"
)

// An offer is the word at the cursor and all that could stand there.
type offer struct {
	typed   string
	choices []choice // in the order to list them
	inCol   bool     // the word follows col('
	quote   byte     // that opened the Go string around the word, if any

	oldDir, newDir string // what comes just before the word and is to be replaced

	signature string // to show where there are no choices
}

// A choice is one candidate.
type choice struct {
	name     string
	suffix   string // follows the name once it is the only one
	needsCol bool   // it must be written as col('name')
}

func plain(names []string) []choice {
	choices := make([]choice, len(names))
	for i, name := range names {
		choices[i].name = name
	}
	return choices
}

func (o offer) within(text openString) offer {
	o.quote = text.quote
	return o
}

// resolve decides what to do to entry, which ends in the typed word.
func (o offer) resolve(entry string) Result {
	matches := o.matching(strings.HasPrefix)
	if len(matches) == 0 {
		matches = o.matching(hasPrefixFold)
	}
	typed := o.spell(o.oldDir + o.typed)
	if len(matches) == 0 || !strings.HasSuffix(entry, typed) || strings.Contains(typed, "\n") {
		return Result{Signature: o.signature}
	}
	var result Result
	common := matches[0].name
	needsCol := true
	for _, m := range matches {
		common = commonPrefix(common, m.name)
		needsCol = needsCol && m.needsCol
		result.Candidates = append(result.Candidates, m.name)
	}
	wouldShorten := utf8.RuneCountInString(common) < utf8.RuneCountInString(o.typed)
	if wouldShorten || !o.canInsert(o.newDir+common) {
		return result
	}
	result.Erase = len(typed)
	if needsCol {
		result.Insert = "col('"
		o.inCol = true
	}
	result.Insert += o.spell(o.newDir + common)
	if len(matches) == 1 {
		result.Candidates = nil
		result.Insert += matches[0].suffix
		if o.inCol {
			result.Insert += "')"
		}
	}
	return result
}

func hasPrefixFold(name, typed string) bool {
	return strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed))
}

// matching gives the first choice of each name that the typed word could begin.
func (o offer) matching(begins func(name, typed string) bool) (matches []choice) {
	seen := map[string]bool{}
	for _, c := range o.choices {
		if begins(c.name, o.typed) && !seen[c.name] {
			seen[c.name] = true
			matches = append(matches, c)
		}
	}
	return matches
}

func (o offer) canInsert(text string) bool {
	return printable(text) == text && (o.quote != '`' || !strings.Contains(text, "`"))
}

// spell writes text as it must be typed at the cursor.
func (o offer) spell(text string) string {
	if o.inCol {
		text = strings.ReplaceAll(text, "'", "''")
	}
	if o.quote == '"' {
		text = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
	}
	return text
}

// commonPrefix never ends inside a character.
func commonPrefix(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return a[:n]
}
