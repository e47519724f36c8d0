package host

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Needle is text to look for in any case, as search(text) does. Two characters are
// alike if Unicode's simple case folding makes them so, and both or neither are ASCII.
// A byte that is not UTF-8 is like only itself. Empty text is in any text.
type Needle struct {
	text  string
	ascii bool
	// leads has the bytes that can begin a match.
	leads [256]bool
}

// NewNeedle prepares a search for text.
func NewNeedle(text string) *Needle {
	n := &Needle{text: text}
	if text == "" {
		return n
	}
	n.ascii = !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	n.leads[text[0]] = true
	first, _ := utf8.DecodeRuneInString(text)
	for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
		n.leads[string(r)[0]] = true
	}
	return n
}

// In reports whether s holds the text.
func (n *Needle) In(s string) bool {
	from, _ := n.Index(s)
	return from >= 0
}

// Index gives the bytes [from, to) of the first match in s, or -1 twice.
func (n *Needle) Index(s string) (from, to int) {
	if n.text == "" {
		return 0, 0
	}
	if n.ascii && len(s) >= len(n.text)-1+wordBytes {
		return n.indexByWords(s)
	}
	for i := range len(s) {
		if !n.leads[s[i]] {
			continue
		}
		if size := n.prefixOf(s[i:]); size >= 0 {
			return i, i + size
		}
	}
	return -1, -1
}

const wordBytes = 8

// indexByWords is Index for ASCII text. It tries eight places at once, by the bytes
// at which a match would begin and end, so s must have at least eight places.
func (n *Needle) indexByWords(s string) (from, to int) {
	const ones, caseBits, highBits = 0x0101010101010101, 0x2020202020202020, 0x8080808080808080
	last := len(n.text) - 1
	heads := ones*uint64(n.text[0]) | caseBits
	tails := ones*uint64(n.text[last]) | caseBits
	final := len(s) - last - wordBytes
	for i := 0; ; i = min(i+wordBytes, final) {
		differ := ((word(s[i:]) | caseBits) ^ heads) | ((word(s[i+last:]) | caseBits) ^ tails)
		for likely := (differ - ones) &^ differ & highBits; likely != 0; likely &= likely - 1 {
			at := i + bits.TrailingZeros64(likely)/8
			if n.prefixOf(s[at:]) >= 0 {
				return at, at + len(n.text)
			}
		}
		if i == final {
			return -1, -1
		}
	}
}

// word gives the first eight bytes of s, which the compiler reads in one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Matches gives the bytes of each match in s, in order. Empty text has none.
func (n *Needle) Matches(s string) (matches []Span) {
	for at := 0; n.text != ""; {
		from, to := n.Index(s[at:])
		if from < 0 {
			break
		}
		matches = append(matches, Span{at + from, at + to})
		at += to
	}
	return matches
}

// prefixOf gives the length of the match that s begins with, or -1.
func (n *Needle) prefixOf(s string) int {
	at := 0
	for rest := n.text; rest != ""; {
		if at == len(s) {
			return -1
		}
		if a, b := rest[0], s[at]; a < utf8.RuneSelf || b < utf8.RuneSelf {
			if lowerASCII(a) != lowerASCII(b) {
				return -1
			}
			rest = rest[1:]
			at++
			continue
		}
		want, wantSize := utf8.DecodeRuneInString(rest)
		got, gotSize := utf8.DecodeRuneInString(s[at:])
		if want == utf8.RuneError || got == utf8.RuneError {
			if !strings.HasPrefix(s[at:], rest[:wantSize]) {
				return -1
			}
			gotSize = wantSize
		} else if !strings.EqualFold(rest[:wantSize], s[at:at+gotSize]) {
			return -1
		}
		rest = rest[wantSize:]
		at += gotSize
	}
	return at
}

func lowerASCII(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
