package webhook

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/weir/weir/tables/host/secret"
)

// secrets are the words of a URL apart from its host, the longest first. An endpoint
// may quote them in any encoding that leaves letters and digits alone.
type secrets []*regexp.Regexp

func secretsOf(u *url.URL) (all secrets) {
	const shortest = 4 // of those that are found within longer words
	query, _ := url.QueryUnescape(u.RawQuery)
	parts := []string{u.Path, u.EscapedPath(), u.RawQuery, query}
	if u.User != nil {
		password, _ := u.User.Password()
		basicAuth := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		parts = append(parts, u.User.Username(), password, basicAuth)
	}
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.Join(parts, " "), endsWord)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words {
		if len(word) < shortest {
			word = `([/=])` + word + `\b`
		}
		all = append(all, regexp.MustCompile("(?i)"+word))
	}
	return all
}

func (s secrets) hide(text string) string {
	for _, word := range s {
		text = word.ReplaceAllString(text, "${1}"+secret.Mask)
	}
	return text
}
