package layout

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

const (
	// blockIndent is the margin of a value that starts below its name.
	blockIndent = 4
	// roomyValue is the room beside the names in which a value of several lines reads well.
	roomyValue = 100
	// deepestJSON bounds the nesting that is laid out, as indenting grows with its square.
	deepestJSON = 32
)

// A Field is a named value.
type Field struct {
	Name string
	Cell host.Cell
}

// Record lays out fields in full, and marks search in any case. The names of
// null fields come last.
func (c Canvas) Record(fields []Field, search string) (lines []string) {
	sought := needle(search)
	margin := 0
	var nulls []string
	for _, f := range fields {
		if f.Cell.Null {
			nulls = append(nulls, f.Name)
		} else if width := widthOf(escape.Text(f.Name, "")) + 2; width <= c.Width/3 {
			margin = max(margin, width)
		}
	}
	for _, f := range fields {
		if !f.Cell.Null {
			lines = append(lines, c.field(f, sought, margin)...)
		}
	}
	if len(nulls) > 0 {
		for _, spans := range wrap(mark("null: "+strings.Join(nulls, ", "), nil), c.Width) {
			lines = append(lines, c.indented(0, dim, spans))
		}
	}
	return lines
}

// field puts a value beside its name, or below it if it needs the room.
func (c Canvas) field(f Field, search *host.Needle, margin int) (lines []string) {
	nameStyle := bold.and(c.colour(cyan, plain))
	name := mark(f.Name, nil)
	texts := valueLines(f.Cell.Text)
	room := c.Width - margin
	isShort := len(texts) == 1 && len(texts[0]) <= 3*room
	beside := spansWidth(name)+2 <= margin && (isShort || room >= roomyValue)
	if !beside {
		for _, spans := range wrap(name, c.Width) {
			lines = append(lines, c.indented(0, nameStyle, spans))
		}
		margin = min(blockIndent, c.Width/8)
	}
	for _, text := range texts {
		for _, spans := range wrap(mark(text, search), c.Width-margin) {
			l := c.line()
			if len(lines) == 0 {
				c.putSpans(l, nameStyle, name)
			}
			l.padTo(plain, margin)
			c.putSpans(l, plain, spans)
			lines = append(lines, l.String())
		}
	}
	return lines
}

func (c Canvas) indented(margin int, s style, spans []span) string {
	l := c.line()
	l.padTo(plain, margin)
	c.putSpans(l, s, spans)
	return l.String()
}

// valueLines splits a value into lines, with tabs as spaces and JSON indented.
func valueLines(text string) []string {
	if text == "" {
		return []string{`""`}
	}
	text = strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(indentJSON(text))
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// indentJSON lays out an object or a list, and breaks its strings after each
// \n, for the stack traces in them. Other text, and short JSON, stays as it is.
func indentJSON(text string) string {
	const short = 40
	trimmed := strings.TrimSpace(text)
	isComposite := strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[")
	if len(trimmed) <= short || !isComposite || nesting(trimmed) > deepestJSON {
		return text
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(trimmed), "", "  "); err != nil {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(indented.String()) {
		if strings.Contains(line, `\n`) {
			margin := blanks(len(line) - len(strings.TrimLeft(line, " ")) + blockIndent)
			line = strings.NewReplacer(`\\`, `\\`, `\n"`, `\n"`, `\n`, `\n`+"\n"+margin).Replace(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

// nesting gives the depth of JSON text.
func nesting(text string) (deepest int) {
	depth := 0
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case !quoted && (b == '{' || b == '['):
			depth++
			deepest = max(deepest, depth)
		case !quoted && (b == '}' || b == ']'):
			depth--
		}
	}
	return deepest
}

// wrap breaks spans into lines of at most room cells, after a space if one is near.
func wrap(spans []span, room int) (lines [][]span) {
	room = max(room, 2) // for a wide character
	var current []span
	used := 0
	for _, s := range spans {
		for s.text != "" {
			start, width := fitting(s.text, room-used)
			if len(start) == len(s.text) {
				current = append(current, s)
				used += width
				break
			}
			if space := strings.LastIndexByte(start, ' '); space >= 0 && used+space > room/2 {
				start = start[:space+1]
			}
			lines = append(lines, append(current, span{start, s.kind}))
			current = nil
			used = 0
			s.text = s.text[len(start):]
		}
	}
	return append(lines, current)
}
