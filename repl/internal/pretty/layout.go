package pretty

import (
	"fmt"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const (
	ellipsis  = "…"
	indent    = "  "
	narrowest = 20 // columns; less is of no use to a value
)

// A node is a leaf, or children between open and close.
type node struct {
	open, close string
	text        *text // between open and close, if the node is a leaf that can be cut
	count       int
	makeChild   func(i int) *node // nil for a leaf
	filled      bool              // several children may share a line
	children    []*node           // those made so far
}

func leaf(spelling string) *node { return &node{open: spelling} }

func (n *node) prefixed(prefix string) *node {
	n.open = prefix + n.open
	return n
}

func (n *node) child(i int) *node {
	for len(n.children) <= i {
		n.children = append(n.children, n.makeChild(len(n.children)))
	}
	return n.children[i]
}

func widthOf(s string) int { return displaywidth.String(s) }

// flat gives all of n on one line, if that fits.
func (n *node) flat(width int) (line string, fits bool) {
	line = n.open
	if n.text != nil {
		if n.text.isPartial() {
			return "", false
		}
		line += n.text.spell(n.text.start)
	}
	for i := range n.count {
		if i > 0 {
			line += ", "
		}
		room := width - widthOf(line+n.close)
		if room <= 0 {
			return "", false
		}
		part, fits := n.child(i).flat(room)
		if !fits {
			return "", false
		}
		line += part
	}
	line += n.close
	return line, widthOf(line) <= width
}

// abridged gives as much of n as fits on one line.
func (n *node) abridged(width int) string {
	if line, fits := n.flat(width); fits {
		return line
	}
	room := width - widthOf(n.open+n.close)
	switch {
	case n.text != nil && room >= narrowest:
		return n.open + n.text.cut(room) + n.close
	case n.text != nil && room > 0:
		return n.open + ellipsis + n.close
	case n.count == 0 || room <= 0:
		return displaywidth.TruncateString(n.open, max(width-1, 0), "") + ellipsis
	}
	var parts []string
	room -= widthOf(", " + ellipsis)
	for i := range n.count {
		part, fits := n.child(i).flat(room)
		if !fits && room < narrowest {
			break
		}
		if !fits {
			// The children after this one get half of a wide line.
			share := room
			if i+1 < n.count {
				share = max(room/2, narrowest)
			}
			part = n.child(i).abridged(share)
		}
		parts = append(parts, part)
		room -= widthOf(part + ", ")
	}
	if len(parts) < n.count {
		parts = append(parts, ellipsis)
	}
	return n.open + strings.Join(parts, ", ") + n.close
}

// room is the width that a node has at a depth, before its comma.
func (p Printer) room(depth int) int { return p.Width - depth*len(indent) - 1 }

// block lays n out from the end of its indentation, and gives the lines that it took.
func (p Printer) block(n *node, depth, lines int) (text string, used int) {
	width := p.room(depth)
	if n.text != nil && depth == 0 && n.text.spellLines != nil {
		return p.paragraph(n, lines), lines
	}
	if line, fits := n.flat(width); fits {
		return line, 1
	}
	if n.count == 0 { // the terminal wraps it
		text = n.abridged(width + (lines-1)*p.Width)
		return text, 1 + (widthOf(text)+depth*len(indent))/p.Width
	}
	if lines < 3 || width < narrowest {
		return n.abridged(width), 1
	}
	var rows []string
	if n.filled {
		rows, used = p.fill(n, depth+1, lines-2)
	} else {
		rows, used = p.list(n, depth+1, lines-2)
	}
	margin := "\n" + strings.Repeat(indent, depth)
	open := n.open
	if widthOf(open) > width {
		open = leaf(open).abridged(width-1) + "{"
	}
	return open + margin + indent + strings.Join(rows, margin+indent) + margin + n.close, used + 2
}

// list gives each child a line, and shares the spare lines among those that need more.
func (p Printer) list(n *node, depth, lines int) (rows []string, used int) {
	shown := n.count
	if shown > lines {
		shown = lines - 1
	}
	isLong := make([]bool, shown)
	long := 0
	for i := range shown {
		if _, fits := n.child(i).flat(p.room(depth)); !fits {
			isLong[i] = true
			long++
		}
	}
	spare := max(lines-n.count, 0)
	for i := range shown {
		share := 0
		if isLong[i] {
			share = spare / long
			long--
		}
		text, took := p.block(n.child(i), depth, 1+share)
		rows = append(rows, text+",")
		spare -= min(took-1, share)
		used += took
	}
	if shown < n.count {
		return append(rows, more(n.count-shown)), used + 1
	}
	return rows, used
}

// fill puts as many children on each line as fit.
func (p Printer) fill(n *node, depth, lines int) (rows []string, used int) {
	width := p.room(depth)
	var starts []int // the first child of each row
	for i := range n.count {
		part := n.child(i).abridged(width) + ","
		last := len(rows) - 1
		switch {
		case last >= 0 && widthOf(rows[last]+part) <= width:
			rows[last] += " " + part
		case len(rows) < lines:
			rows = append(rows, part)
			starts = append(starts, i)
		default:
			rows[last] = more(n.count - starts[last])
			return rows, lines
		}
	}
	return rows, len(rows)
}

func more(count int) string { return fmt.Sprintf("%s %d more", ellipsis, count) }

// paragraph shows a text of several lines as it is, as far as there is room.
func (p Printer) paragraph(n *node, lines int) string {
	var shown strings.Builder
	taken := widthOf(n.open) + 1
	for line := range strings.Lines(n.text.start) {
		const tabWidth = 8
		lines -= 1 + (taken+widthOf(line)+tabWidth*strings.Count(line, "\t"))/p.Width
		if lines < 1 {
			break
		}
		shown.WriteString(line)
		taken = 0
	}
	switch shown.Len() {
	case n.text.size:
		return n.open + n.text.spellLines(shown.String()) + n.close
	case 0:
		return n.abridged(p.Width)
	}
	return n.open + n.text.spellLines(shown.String()) + n.text.omission() + n.close
}
