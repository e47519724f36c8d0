// Package pretty spells values as Go source would, cut to fit a screen.
//
// A value is a tree of nodes, each made when the layout first asks for it. So the
// work depends on the size of the screen, and not on that of the value.
// Start at [Printer.Sprint]: values.go makes the nodes, and layout.go fits them to lines.
package pretty

import (
	"reflect"
	"strings"
)

// A Printer spells values. Its text has no control characters but newlines and tabs.
type Printer struct {
	Width, Lines int // the room for the text
	// Describe may give the text for a value that must not be looked into. It may be nil.
	Describe func(value any) (text string, ok bool)
	// Interpreted reports whether the package with a path is one whose private fields are shown. It may be nil.
	Interpreted func(path string) bool
}

// Sprint spells the values of one expression, and ends the line. It calls their
// Error, String and GoString methods, and passes on an interrupt or exit in one.
func (p Printer) Sprint(values ...any) string {
	p.Width = max(p.Width, narrowest)
	p.Lines = max(p.Lines, 1)
	all := &node{count: len(values), makeChild: func(i int) *node {
		return p.node(reflect.ValueOf(values[i]), place{style: typed})
	}}
	if text, fits := all.flat(p.Width); fits && len(values) > 1 {
		return text + "\n"
	}
	var texts []string
	for i := range values {
		text, _ := p.block(all.child(i), 0, max(p.Lines/len(values), 1))
		texts = append(texts, text)
	}
	return strings.Join(texts, ",\n") + "\n"
}

// capacity is the most bytes of one text that could be shown.
func (p Printer) capacity() int { return 4 * p.Width * p.Lines }
