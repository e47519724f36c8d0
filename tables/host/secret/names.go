package secret

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// word matches the parts of "AWS_SECRET_KEY", "x-api-key" and "dbPassword" alike.
var word = lazyregexp.New(`[A-Z]?[a-z]+|[A-Z]+`)

// These go by whole words, in lower case.
var (
	// secretEnding is for a word that says "secret", alone or as in PGPASSWORD.
	secretEnding = lazyregexp.New(`(?:password|passwd|passphrase|secret|token|credentials?|authorization|(?:api|access|secret|private)key)$`)
	// A last word that makes the name one of something about a secret, as in TOKEN_FILE.
	descriptors = strings.Fields(`col column count dir endpoint env expiry field file flag format header id index kind label len length
		limit max method min mode name path pattern policy prefix prompt regex regexp required size ttl type uri url var`)
	// Words after which "key" or "pass" is a secret, however the name is written.
	secretOwners = strings.Fields(`access account admin api app auth aws client database db encryption hmac jwt license master mysql pg
		private redis root secret service session shared signing smtp ssh subscription`)
	// Words after which "KEY" is not a secret even in an environment variable.
	plainKeys = strings.Fields(`cache foreign group hash index join lookup map object order partition primary public routing row sort unique`)
)

// isSecretName reports whether a variable, key, header or parameter of that name holds a secret.
func isSecretName(name string) bool {
	words := word.FindAllString(name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	if len(words) == 0 {
		return false
	}
	last := len(words) - 1
	isAccessKeyID := strings.Contains(strings.Join(words, ""), "accesskeyid")
	if slices.Contains(descriptors, words[last]) && !isAccessKeyID {
		return false
	}
	isEnvironment := name == strings.ToUpper(name)
	for i, w := range words {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		switch {
		case w == "token" && i < last && !isEnvironment: // as in tokenText
		case secretEnding.MatchString(w):
			return true
		case w == "pwd" && name != "PWD":
			return true
		case w != "key" && w != "pass": // the cases below are for these two
		case slices.Contains(secretOwners, before):
			return true
		case isEnvironment && before != "" && i == last && !slices.Contains(plainKeys, before):
			return true
		}
	}
	return false
}
