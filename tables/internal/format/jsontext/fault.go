package jsontext

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A fault is why a record cannot be read.
type fault uint8

const (
	unexpected fault = iota
	noObject
	trailing
	// The rest are limits.
	tooDeep
	tooLong
	tooWide
	nameTooLong
)

// fail notes a fault, and gives failed.
func (l *lexer) fail(at int, f fault) int {
	l.fault = f
	l.faultAt = min(at, l.end)
	return failed
}

func (l *lexer) pastLimit() bool { return l.fault >= tooDeep }

// shownRunes is how much of the text at a fault is quoted.
const shownRunes, shownBytes = 12, 12 * utf8.UTFMax

// faultReach gives the end of the text that the fault and its reason depend on. It is
// past the end if more text might change them.
func (l *lexer) faultReach() int {
	afterNumber := l.end - len(bytes.TrimLeft(l.text[l.faultAt:l.end], "+-.0123456789eE"))
	near := l.text[:min(afterNumber+shownBytes, l.end)]
	return lineEnd(near, afterNumber) + 1
}

// reason explains the fault.
func (l *lexer) reason() string {
	switch {
	case l.pastLimit():
		return limitReason(l.fault)
	case l.fault == noObject:
		return "it is not a JSON object"
	case l.faultAt == l.end:
		return "the JSON is cut short"
	case l.hasTrailingComma():
		return fmt.Sprintf("JSON allows no comma before %c", l.at(l.faultAt))
	}
	near := l.text[l.faultAt:min(l.faultAt+shownBytes, l.end)]
	near = near[:max(lineEnd(near, 0), 1)]
	if l.fault == trailing {
		return fmt.Sprintf("%.*q follows the JSON object", shownRunes, near)
	}
	return fmt.Sprintf("the JSON is not valid at %.*q", shownRunes, near)
}

// hasTrailingComma reports whether the fault is a closing bracket that follows a comma.
func (l *lexer) hasTrailingComma() bool {
	c := l.at(l.faultAt)
	before := bytes.TrimRight(l.text[:l.faultAt], " \t\r\n")
	return (c == '}' || c == ']') && bytes.HasSuffix(before, []byte{','})
}

func limitReason(f fault) string {
	switch f {
	case tooDeep:
		return fmt.Sprintf("the nesting is deeper than the limit of %d", maxDepth)
	case tooLong:
		return cells.ErrLongRecord.Error()
	case nameTooLong:
		return fmt.Sprintf("a nested key's dotted name is longer than the limit of %d bytes", maxNestedName)
	}
	return fmt.Sprintf("there are more keys than the limit of %d columns; %s", cells.MaxColumns, keysAsData("NAME"))
}

func keysAsData(object string) string {
	return fmt.Sprintf("if an object's keys are data, %s keeps it as JSON text", infer.TypesCall(object, "string"))
}
