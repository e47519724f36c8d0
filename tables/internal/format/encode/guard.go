package encode

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// guardMark goes before text, to make a spreadsheet show it and not run it.
const guardMark = "'"

// The notices that text was guarded by default.
const (
	guardedNotice = "' is put before text that a spreadsheet would run as a formula; "
	// GuardedInFile follows the name of the file.
	GuardedInFile = guardedNotice + "Verbatim() writes it as it is"
	// GuardedInStdout also suits a table that was printed, which takes no options.
	GuardedInStdout = "standard output: " + guardedNotice + `Write("-", Verbatim()) writes it as it is`
)

// guards reports whether text gets the guardMark.
func (s *style) guards(text []byte) bool {
	if s.forSpreadsheet {
		return startsFormula(text)
	}
	if s.onGuard == nil || !runsAsFormula(text) {
		return false
	}
	s.onGuard()
	return true
}

// runsAsFormula reports whether a spreadsheet would run text. After a sign or an @ it takes
// a call, a link to a program or a reference to a sheet, so -5 and @ann are safe.
func runsAsFormula(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	switch text[0] {
	case '=':
		return true
	case '+', '-', '@':
		return bytes.ContainsAny(text, "(|!")
	}
	return false
}

// startsFormula knows the characters that OWASP lists under "CSV Injection" and
// in its verification standard, and looks past the spaces that a spreadsheet may trim.
func startsFormula(text []byte) bool {
	r, _ := utf8.DecodeRune(bytes.TrimLeft(text, " "))
	return strings.ContainsRune("=+-@\t\r\n\x00＝＋－＠", r)
}

// Unguarded gives text without the mark that either guard may have put before it.
func Unguarded(text string) string {
	bare, marked := strings.CutPrefix(text, guardMark)
	if marked && startsFormula([]byte(bare)) {
		return bare
	}
	return text
}
