// Package escape keeps a terminal from obeying what users' data holds. [Text]
// escapes a string, and [Writer] a stream. Like package host, it may change in any release.
package escape

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells as Go does whatever a terminal would obey instead of showing:
// control characters, marks that reorder or break a line, and invalid UTF-8.
// The characters in keep are left alone.
func Text(s, keep string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || isActive(r) && !strings.ContainsRune(keep, r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			b.WriteString(s[copied:i])
			b.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	return b.String() + s[copied:]
}

// isActive reports whether a terminal would act on r, rather than show it.
func isActive(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Writer escapes a stream of delimited text, whose line ends and tabs stay.
func Writer(w io.Writer) io.Writer { return &escaper{w: w} }

type escaper struct {
	w     io.Writer
	split string // the start of a character that the next write completes
}

func (e *escaper) Write(b []byte) (int, error) {
	s := e.split + string(b)
	end := len(s)
	for i := max(0, len(s)-utf8.UTFMax); i < len(s); i++ {
		if !utf8.FullRuneInString(s[i:]) {
			end = i
			break
		}
	}
	e.split = s[end:]
	if _, err := io.WriteString(e.w, Text(s[:end], "\n\t")); err != nil {
		return 0, err
	}
	return len(b), nil
}
