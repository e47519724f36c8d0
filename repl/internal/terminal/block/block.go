// Package block has the edits that readline lacks because it knows only one
// line: moving among an entry's lines, indenting them, and recall by prefix.
package block

import (
	"strings"

	"github.com/weir/weir/repl/internal/terminal/layout"
	"github.com/weir/weir/repl/internal/terminal/syntax"
)

// A Block is an entry being edited.
type Block struct {
	Text   string
	Cursor int // in bytes, never inside a character
}

// AtEnd is text with the cursor after it.
func AtEnd(text string) Block { return Block{text, len(text)} }

// Line gives the bounds of the cursor's line, without its newline.
func (b Block) Line() (start, end int) {
	rest, _, _ := strings.Cut(b.Text[b.Cursor:], "\n")
	return strings.LastIndexByte(b.Text[:b.Cursor], '\n') + 1, b.Cursor + len(rest)
}

// Head is the part of the cursor's line that is before the cursor.
func (b Block) Head() string {
	start, _ := b.Line()
	return b.Text[start:b.Cursor]
}

// InMargin reports whether Head is blank.
func (b Block) InMargin() bool { return syntax.Margin(b.Head()) == b.Head() }

// Replace puts part, and its cursor, in place of Text[start:end].
func (b Block) Replace(start, end int, part Block) Block {
	return Block{b.Text[:start] + part.Text + b.Text[end:], start + part.Cursor}
}

// Insert adds text before the cursor.
func (b Block) Insert(text string) Block { return b.Replace(b.Cursor, b.Cursor, AtEnd(text)) }

// Column is the width of Head on the screen.
func (b Block) Column() (column int) {
	for _, r := range b.Head() {
		column += layout.Width(r)
	}
	return column
}

// Up moves to the line above, as near to column as it allows. ok is false on the first line.
func (b Block) Up(column int) (_ Block, ok bool) {
	start, _ := b.Line()
	if start == 0 {
		return b, false
	}
	return Block{b.Text, start - 1}.toColumn(column), true
}

// Down is the opposite of Up.
func (b Block) Down(column int) (_ Block, ok bool) {
	_, end := b.Line()
	if end == len(b.Text) {
		return b, false
	}
	return Block{b.Text, end + 1}.toColumn(column), true
}

func (b Block) toColumn(column int) Block {
	start, end := b.Line()
	for i, r := range b.Text[start:end] {
		column -= layout.Width(r)
		if column < 0 {
			return Block{b.Text, start + i}
		}
	}
	return Block{b.Text, end}
}

// Break starts an indented line at the cursor. ok is false if that is in a raw
// string or a comment, where it adds only the newline.
func (b Block) Break() (_ Block, ok bool) {
	broken, ok := b.Insert("\n").Indent()
	if ok && b.InMargin() { // leave no margin on an empty line
		start, _ := b.Line()
		broken = Block{b.Text[:start] + broken.Text[b.Cursor:], broken.Cursor - len(b.Head())}
	}
	return broken, ok
}

// Indent gives the cursor's line its proper margin. ok is as for Break.
func (b Block) Indent() (_ Block, ok bool) {
	start, end := b.Line()
	line := b.Text[start:end]
	margin, ok := syntax.Indent(b.Text[:start], line)
	if !ok {
		return b, false
	}
	code := start + len(syntax.Margin(line))
	return b.Replace(start, code, Block{margin, len(margin) + max(0, b.Cursor-code)}), true
}

// Type is Insert, but it moves the line out if text closes a block or ends a case.
func (b Block) Type(text string) Block {
	typed := b.Insert(text)
	closes := b.InMargin() && strings.ContainsAny(text, ")]}")
	if (closes || strings.Contains(text, ":")) && syntax.Outdents(typed.Head()) {
		typed, _ = typed.Indent()
	}
	return typed
}
