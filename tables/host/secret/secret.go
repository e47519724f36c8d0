// Package secret masks passwords and tokens in text that is to be shown or stored.
// [Redact] is for messages, [MaskCode] for Go source, and a [Set] for a script's
// output. Like package host, it may change in any release.
package secret

import (
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// Mask stands for a secret.
const Mask = "xxxxx"

// The text may be Go source, and a URL in it may be malformed, so these do not
// parse: a password runs to the last "@" before a quote or the line's end.
var (
	password = lazyregexp.New("([A-Za-z][A-Za-z0-9+.-]*://[^\\s:/@\"`]*:)(?:[^\"`\\\\\n]|\\\\.)*@")
	// What looked like a password may be a port, with an "@" later in the line.
	port = lazyregexp.New(`^\d{1,5}(?:[/?#,)]|:?\s)`)
	// NATS takes a user's name with no password as a token.
	natsToken = lazyregexp.New("(nats(?:\\+tls)?://)[^\\s:/@\"`]+@")
	parameter = lazyregexp.New("(?i)([?&;](?:ssl)?(?:password|token)=)[^\\s&;\"`]+")
	variable  = lazyregexp.New("(Setenv\\(\\s*\"\\w*(?:TOKEN|PASSWORD)\"\\s*,\\s*)(?:\"(?:[^\"\\\\\n]|\\\\.)*\"|`[^`]*`)")
)

// Redact masks the passwords and tokens of the URLs in a message, and those that
// it puts in the environment. Text that is to be stored gets [MaskCode] or [Set.MaskOutput].
func Redact(text string) string {
	if strings.Contains(text, "://") {
		text = hideUserInfo(text, func(string) string { return Mask })
		text = parameter.ReplaceAllString(text, "${1}"+Mask)
	}
	return variable.ReplaceAllString(text, `${1}"`+Mask+`"`)
}

// A hider is given a secret, and returns what is to stand in its place.
type hider func(secret string) string

// hideUserInfo hides what comes before the "@" of each URL in text.
func hideUserInfo(text string, hide hider) string {
	if !strings.Contains(text, "://") {
		return text
	}
	text = password.ReplaceAllStringFunc(text, func(found string) string {
		start := len(password.FindStringSubmatch(found)[1])
		if after := port.FindString(found[start:]); after != "" {
			return found[:start] + after + hideUserInfo(found[start+len(after):], hide)
		}
		return found[:start] + hide(found[start:len(found)-1]) + "@"
	})
	return natsToken.ReplaceAllStringFunc(text, func(found string) string {
		start := len(natsToken.FindStringSubmatch(found)[1])
		return found[:start] + hide(found[start:len(found)-1]) + "@"
	})
}
