package jsontext

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// A head is the first bytes of a text, as words and masks of the bytes that they have.
type head struct{ words, masks [2]uint64 }

const headBytes = 16

func headOf(text []byte) (h head) {
	for i := range min(len(text), headBytes) {
		h.words[i/8] |= uint64(text[i]) << (i % 8 * 8)
		h.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	return h
}

// starts reports whether text, which has headBytes or more, starts with the head.
func (h *head) starts(text []byte) bool {
	first := (*[headBytes]byte)(text)
	low := binary.LittleEndian.Uint64(first[:8])&h.masks[0] ^ h.words[0]
	high := binary.LittleEndian.Uint64(first[8:])&h.masks[1] ^ h.words[1]
	return low|high == 0
}

// plainEnd gives the offset of the first quote, backslash or control character
// from i on, looking at eight bytes at a time.
func plainEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		// Flipping one bit makes a quote the next byte above the control characters.
		low := word ^ ones*0x02
		slash := word ^ ones*'\\'
		if found := ((low - ones*0x21) | (slash - ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

// digitsEnd gives the offset of the first byte from i on that is no digit.
func digitsEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:i+8]) ^ ones*'0'
		if found := (word + ones*0x76 | word) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

func (l *lexer) string(start int) (int, kind) {
	i := plainEnd(l.text, start+1)
	if l.at(i) == '"' {
		return i + 1, kindOfPlain(l.text[start+1 : i])
	}
	for l.at(i) == '\\' {
		if l.at(i+1) == '"' {
			i = plainEnd(l.text, i+2)
			continue
		}
		r, size := escape(l.text[i:l.end])
		if size == 0 {
			return l.fail(i, unexpected), 0
		}
		l.loneSurrogate = l.loneSurrogate || utf16.IsSurrogate(r)
		i = plainEnd(l.text, i+size)
	}
	if l.at(i) != '"' {
		return l.fail(i, unexpected), 0
	}
	return i + 1, kindString | kindEscaped
}

func kindOfPlain(text []byte) kind {
	switch string(text) {
	case "":
		return kindEmpty
	case "NaN", "+Inf", "-Inf":
		return kindNonFinite
	}
	return kindString
}

// escape reads the escape that text starts with. Its size is 0 if it is not valid.
func escape(text []byte) (r rune, size int) {
	const letters, meanings = "bfnrt", "\b\f\n\r\t"
	if len(text) < 2 {
		return 0, 0
	}
	if c := text[1]; c == '"' || c == '\\' || c == '/' {
		return rune(c), 2
	}
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return rune(meanings[i]), 2
	}
	r, size = codeUnit(text)
	if utf16.IsSurrogate(r) {
		second, _ := codeUnit(text[size:])
		if pair := utf16.DecodeRune(r, second); pair != utf8.RuneError {
			return pair, 2 * size
		}
	}
	return r, size
}

func codeUnit(text []byte) (r rune, size int) {
	var unit [2]byte
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, 0
	}
	if _, err := hex.Decode(unit[:], text[2:6]); err != nil {
		return 0, 0
	}
	return rune(binary.BigEndian.Uint16(unit[:])), 6
}

// appendUnescaped appends what is between a valid string's quotes. UTF-8 has no
// spelling for half a surrogate pair, so that stays as it was written.
func appendUnescaped(b, text []byte) []byte {
	for {
		i := plainEnd(text, 0)
		if i == len(text) {
			return append(b, text...)
		}
		if i+1 < len(text) && text[i+1] == '"' {
			b = append(b, text[:i]...)
			b = append(b, '"')
			text = text[i+2:]
			continue
		}
		r, size := escape(text[i:])
		if utf16.IsSurrogate(r) {
			b = append(b, text[:i+size]...)
		} else {
			b = append(b, text[:i]...)
			b = utf8.AppendRune(b, r)
		}
		text = text[i+size:]
	}
}
