package webhook

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"
)

// An answer is an endpoint's response.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func (a answer) accepts() bool { return a.status/100 == 2 }

// isTemporary reports whether the same request could succeed later.
func (a answer) isTemporary() bool {
	switch a.status {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return false
	case http.StatusRequestEntityTooLarge: // RFC 9110, 15.5.14
		return a.header.Get("Retry-After") != ""
	}
	return a.status/100 == 5
}

// fault gives the answer as an error. It quotes a body that is one short line, as that is where services name the cause.
func (a answer) fault() error {
	const longestQuoted = 200
	text := strings.TrimSpace(fmt.Sprint("the endpoint answered ", a.status, " ", http.StatusText(a.status)))
	body := strings.TrimSpace(string(a.body))
	isUnprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	isLine := body != "" && len(body) <= longestQuoted && !strings.ContainsFunc(body, isUnprintable)
	switch {
	case a.status/100 == 3:
		text += "; rows follow only a 307 or 308 within the same server, so give the URL that takes them"
	case isLine && body != http.StatusText(a.status):
		text += ": " + body
	}
	return errors.New(text)
}
