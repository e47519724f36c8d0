// Package layout turns data into the lines of the viewer's screen. Start at [Grid.Draw].
//
// It takes raw text. Every line that it gives is escaped, and no wider than the
// canvas. Without colour, lines still use reverse video, bold, dim and underline.
package layout

import (
	"strings"

	"github.com/weir/weir/tables/host/escape"
)

// A Canvas is the room to draw in.
type Canvas struct {
	Width  int
	Colour bool
}

// Status is a bar with text at both ends. If left is too long, its start is cut.
func (c Canvas) Status(left, right string) string {
	const margins = 4 // one at each end, and two between the texts
	left = escape.Text(left, "")
	right = escape.Text(right, "")
	right = cut(right, max(c.Width/2, c.Width-margins-widthOf(left)))
	left = cutStart(left, c.Width-margins-widthOf(right))
	l := c.line()
	l.put(reverse, " "+left+blanks(c.Width-2-widthOf(left)-widthOf(right))+right+" ")
	return l.String()
}

// Hint is a line that does not draw the eye.
func (c Canvas) Hint(text string) string { return c.message(dim, text) }

// Problem is a line that does.
func (c Canvas) Problem(text string) string { return c.message(bold.and(c.colour(red, plain)), text) }

func (c Canvas) message(s style, text string) string {
	l := c.line()
	l.put(s, cut(escape.Text(text, ""), c.Width))
	return l.String()
}

// Input is a prompt and the text being typed, scrolled to show a cursor at the byte offset at.
func (c Canvas) Input(prompt, text string, at int) string {
	at = min(max(at, 0), len(text))
	before := escape.Text(text[:at], "")
	after := escape.Text(text[at:], "")
	if after == "" {
		after = " "
	}
	under := firstCharacter(after)
	l := c.line()
	l.put(bold, cut(escape.Text(prompt, ""), c.Width/2))
	ahead := max(widthOf(under), min(widthOf(after), l.room()/4))
	l.put(plain, cutStart(before, l.room()-ahead))
	l.put(reverse, under)
	l.put(plain, cut(after[len(under):], l.room()))
	return l.String()
}

// A Key is an entry in the list of keys. With no Keys, Does is a heading.
type Key struct{ Keys, Does string }

// Keys lists keys, in two columns if there is room.
func (c Canvas) Keys(keys []Key) []string {
	const gap = 3
	left, right := halve(keys)
	leftWidth := listWidth(left) + gap
	if leftWidth+listWidth(right) > c.Width {
		left = keys
		right = nil
	}
	lines := make([]string, max(len(left), len(right)))
	for i := range lines {
		l := c.line()
		if i < len(left) {
			c.putKey(l, left[i], keysWidth(left))
		}
		if i < len(right) {
			l.padTo(plain, leftWidth)
			c.putKey(l, right[i], keysWidth(right))
		}
		lines[i] = l.String()
	}
	return lines
}

func (c Canvas) putKey(l *line, k Key, keysWidth int) {
	if k.Keys == "" {
		l.put(bold.and(underline), cut(escape.Text(k.Does, ""), l.room()))
		return
	}
	end := l.width + keysWidth
	l.put(bold.and(c.colour(cyan, plain)), " "+escape.Text(k.Keys, ""))
	l.padTo(plain, end)
	l.put(plain, cut(escape.Text(k.Does, ""), l.room()))
}

// halve splits keys at the heading nearest the middle, or else at the middle.
func halve(keys []Key) (left, right []Key) {
	middle := (len(keys) + 1) / 2
	for distance := range middle {
		for _, i := range []int{middle + distance, middle - distance} {
			if i < len(keys) && keys[i].Keys == "" {
				return keys[:i], keys[i:]
			}
		}
	}
	return keys[:middle], keys[middle:]
}

// keysWidth is the room that the names of keys take, with their margins.
func keysWidth(keys []Key) (width int) {
	for _, k := range keys {
		width = max(width, widthOf(k.Keys)+3)
	}
	return width
}

func listWidth(keys []Key) (width int) {
	for _, k := range keys {
		width = max(width, widthOf(k.Does))
	}
	return keysWidth(keys) + width
}

func blanks(n int) string { return strings.Repeat(" ", max(n, 0)) }
