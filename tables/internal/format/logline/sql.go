package logline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// sqlJoiners are the words of SQL that a comparison or an assignment may follow.
var sqlJoiners = strings.Fields("where and or not set on having when then else select by update local session global returning")

// sqlStatement needs more than a verb, which prose has too: a second keyword, capitals, or a server's label.
var sqlStatement = lazyregexp.New(`(?i)\b(?:select\s.*\s(?:from|where)\s|delete\s+from\s|(?:insert|merge|replace)\s+into\s` +
	`|update\s+(?:\S+\s+){1,4}set\s|(?:alter|create)\s+(?:unique\s+)?(?:table|index|view|system|database|role)\s` +
	`|(?-i:SELECT|SET|WHERE)\s|(?:statement|query|execute \S+):\s+(?:set|select|with)\s)`)

// endsInsideSQL reports whether text stops in the middle of a statement, so that a=1 after it is no pair.
func endsInsideSQL(text []byte) bool {
	words := text[:skipBack(text, len(text), isBlank)]
	last := words[bytes.LastIndexAny(words, " \t")+1:]
	isJoiner := func(word string) bool { return len(word) == len(last) && strings.EqualFold(word, string(last)) }
	isUnfinished := bytes.HasSuffix(last, []byte(",")) || slices.ContainsFunc(sqlJoiners, isJoiner)
	return isUnfinished && sqlStatement.Match(text)
}
