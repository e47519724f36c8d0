// Package secret masks passwords and tokens in text that is to be shown or stored.
// Like package host, it may change in any release.
package secret

import (
	"regexp"
	"strings"
)

// Mask stands for a secret.
const Mask = "xxxxx"

// The text may be Go source, and a URL in it may be malformed, so these do not
// parse: a password runs to the last "@" before a quote or the line's end.
var (
	password = regexp.MustCompile("([A-Za-z][A-Za-z0-9+.-]*://[^\\s:/@\"`]*:)(?:[^\"`\\\\\n]|\\\\.)*@")
	// What looked like a password may be a port, with an "@" later in the line.
	port = regexp.MustCompile(`^\d{1,5}(?:[/?#,)]|:?\s)`)
	// NATS takes a user's name with no password as a token.
	natsToken = regexp.MustCompile("(nats(?:\\+tls)?://)[^\\s:/@\"`]+@")
	parameter = regexp.MustCompile("(?i)([?&;](?:ssl)?(?:password|token)=)[^\\s&;\"`]+")
	variable  = regexp.MustCompile("(Setenv\\(\\s*\"\\w*(?:TOKEN|PASSWORD)\"\\s*,\\s*)(?:\"(?:[^\"\\\\\n]|\\\\.)*\"|`[^`]*`)")
)

// Redact masks the passwords and tokens of the URLs in text, and those that it
// puts in the environment.
func Redact(text string) string { return Replace(text, Mask) }

// Replace is Redact with another mask, which must have no "$".
func Replace(text, mask string) string {
	if strings.Contains(text, "://") {
		text = password.ReplaceAllStringFunc(text, func(found string) string {
			start := len(password.FindStringSubmatch(found)[1])
			if after := port.FindString(found[start:]); after != "" {
				return found[:start] + after + Replace(found[start+len(after):], mask)
			}
			return found[:start] + mask + "@"
		})
		text = natsToken.ReplaceAllString(text, "${1}"+mask+"@")
		text = parameter.ReplaceAllString(text, "${1}"+mask)
	}
	return variable.ReplaceAllString(text, `${1}"`+mask+`"`)
}
