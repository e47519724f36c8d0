package secret

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

var (
	// assigned matches a name and the sign after it, as in a query, a connection string, JSON or a header.
	assigned = lazyregexp.New(`([A-Za-z_][\w.-]*)(?:\\?["'])?([ \t]*(?::=|[=:])[ \t]*)`)
	// quotedValue has a group for each way of quoting: JSON inside a quoted string, JSON, SQL and ODBC.
	quotedValue = lazyregexp.New(`^\[?(?:\\"(.*?)\\"|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.|'')*)'|\{([^{}"\n]*)\}(?:;|$))`)
	bareValue   = lazyregexp.New("^[^\\s\"'`=][^\\s\"`]*")
	// In a list like "Server=db;Password=a b;", a value may hold spaces.
	listedValue = lazyregexp.New("^[^\\s\"'`=;][^\"`\n=;]*;")
	nextPair    = lazyregexp.New(`[&;,][\w.-]+=|[&;,]$`)
	// What may follow a value that has spaces before it. After anything else, the text is a formula or prose.
	valueEnd = lazyregexp.New(`^(?:[ \t\r]*(?:\n|$)|[ \t]+\w+[ \t]*=[^=])`)
	// expression matches the start of a call, of a regular expression, or of a parameter of SQL.
	expression = lazyregexp.New(`^(?:\w+\(.*\)$|\(\?|\(?(?:\\[dwS]|\.[*+]|\[\^|\[.-.)|\?$|:\w+$)`)
	// placeholder matches what stands for a value that is filled in later, or is masked already.
	placeholder = lazyregexp.New(`^(?:%[-+#.\d\[\]]*[svqd]|\$[A-Z_]+|\$\d\d?|\$\{\w+\}|\{\{.*|<[\w -]*>|\*+|` + Mask + `)$`)

	// In each of these the first group is a secret.
	recognisable = []*lazyregexp.Regexp{
		lazyregexp.New(`(?i)authorization\\?["']?[:=][ \t]*(?:\[\]string\{|\[)?(?:\\?["'])?(?:bearer|basic|token|digest|apikey|negotiate) +([^\s"'\\\]]+)`),
		lazyregexp.New(`\bBearer +([\w.~+/=-]*\d[\w.~+/=-]*|[\w.~+/=-]{16,})`),
		lazyregexp.New(`\w:([^\s"@]+)@(?:tcp|unix)\(`), // MySQL
		lazyregexp.New(`//(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/([\w/-]+)`),
	}
	option     = lazyregexp.New(`(?:^|\s)--([\w-]+) +["']?([^\s"'-][^\s"']*)`)
	scheme     = lazyregexp.New(`(?i)^(?:bearer|basic|token|digest|apikey|negotiate)(?: +|$)`)
	privateKey = lazyregexp.New(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END|$)`)
	keyLine    = lazyregexp.New(`[A-Za-z0-9+/=]{4,}`)
)

// hideInText hides the secrets of text that is not Go, apart from those of hideUserInfo.
func hideInText(text string, hide hider) string {
	text = hideGroup(privateKey, text, func(body string) string { return keyLine.ReplaceAllStringFunc(body, hide) })
	for _, pattern := range recognisable {
		text = hideGroup(pattern, text, hide)
	}
	text = option.ReplaceAllStringFunc(text, func(found string) string {
		parts := option.FindStringSubmatch(found)
		if !isSecretName(parts[1]) {
			return found
		}
		return strings.TrimSuffix(found, parts[2]) + hide(parts[2])
	})
	return hideValues(text, hide, true)
}

// hideInFormula is hideInText for a formula or for SQL, where only what is quoted can be a secret.
func hideInFormula(text string, hide hider) string {
	parts := strings.Split(hideValues(text, hide, false), "'")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = hideInText(parts[i], hide)
	}
	return strings.Join(parts, "'")
}

// hideGroup hides the first group of each match.
func hideGroup(pattern *lazyregexp.Regexp, text string, hide hider) string {
	var spans []span
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, span{match[2], match[3]})
	}
	return hideSpans(text, spans, hide)
}

type span struct{ start, end int }

// hideSpans needs spans that are in order and do not overlap.
func hideSpans(text string, spans []span, hide hider) string {
	var b strings.Builder
	copied := 0
	for _, s := range spans {
		b.WriteString(text[copied:s.start])
		b.WriteString(hide(text[s.start:s.end]))
		copied = s.end
	}
	return b.String() + text[copied:]
}

// hideValues hides each value that is given to a secret's name. Unless bare is set, it must be quoted.
func hideValues(text string, hide hider, bare bool) string {
	var spans []span
	reached := 0
	for _, match := range assigned.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		if match[0] < reached || !isSecretName(name) {
			continue
		}
		rest := text[match[1]:]
		value := quotedSpan(rest)
		if value.end == 0 && bare {
			value.end = bareLength(text[:match[0]], text[match[4]:match[5]], rest)
		}
		if value.end > value.start {
			reached = match[1] + value.end
			spans = append(spans, span{match[1] + value.start, reached})
		}
	}
	return hideSpans(text, spans, func(value string) string { return hideCredential(value, hide) })
}

// hideCredential hides a value, less any scheme of an Authorization header.
func hideCredential(value string, hide hider) string {
	prefix := scheme.FindString(value)
	return prefix + hide(value[len(prefix):])
}

// quotedSpan finds the inside of the quoted value with which text starts.
func quotedSpan(text string) span {
	match := quotedValue.FindStringSubmatchIndex(text)
	for group := range slices.Chunk(match[min(2, len(match)):], 2) {
		if group[0] >= 0 {
			return span{group[0], group[1]}
		}
	}
	return span{}
}

// bareLength gives the length of the unquoted secret with which rest starts, or 0.
// before is the text up to the name, and sign what follows the name.
func bareLength(before, sign, rest string) int {
	value := bareValue.FindString(rest)
	if listed := listedValue.FindString(rest); listed != "" && strings.HasSuffix(before, ";") {
		value = listed
	}
	if next := nextPair.FindStringIndex(value); next != nil {
		value = value[:next[0]]
	}
	after := rest[len(value):]
	var isSecret bool
	switch {
	case expression.MatchString(value), scheme.MatchString(strings.TrimPrefix(value, "[")):
	case sign == "=":
		isSecret = true
	case sign == ":": // as fmt prints a struct or a map
		isSecret = before == "" || strings.ContainsAny(before[len(before)-1:], "{[ '\n")
	case strings.Contains(sign, "="):
		_, column, isQualified := strings.Cut(value, ".") // as in the condition of a join
		isSecret = valueEnd.MatchString(after) && (!isQualified || !isSecretName(column))
	default: // a header, or YAML
		indented := strings.TrimRight(before, " \t")
		startsLine := indented == "" || strings.ContainsAny(indented[len(indented)-1:], "\n'\">")
		isSecret = startsLine && (valueEnd.MatchString(after) || strings.HasSuffix(value, "'") || strings.HasPrefix(after, `"`))
	}
	if !isSecret {
		return 0
	}
	return len(strings.TrimSuffix(value, "'"))
}
