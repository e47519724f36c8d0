package manual

import (
	"regexp"
	"strings"
)

// A blockKind is one of the few forms of Markdown that the manual uses.
type blockKind uint8

const (
	paragraph blockKind = iota
	heading
	list     // a line for each item, with its marker
	table    // a line for each row
	dialogue // a transcript
	listing  // any other code
)

type block struct {
	kind  blockKind
	level int // of a heading
	lines []string
}

const fence = "```"

func parse(page string) (blocks []block) {
	headingMark := regexp.MustCompile(`^#+ `)
	itemMark := regexp.MustCompile(`^ *([-*]|\d+\.) `)
	var open *block // the last block, until a blank line or a fence ends it
	begin := func(kind blockKind, lines ...string) {
		blocks = append(blocks, block{kind: kind, lines: lines})
		open = &blocks[len(blocks)-1]
	}
	extend := func(kind blockKind, line string) {
		if open == nil || open.kind != kind {
			begin(kind)
		}
		open.lines = append(open.lines, line)
	}
	for line := range strings.Lines(page) {
		line = strings.TrimRight(line, "\r\n")
		inCode := open != nil && (open.kind == dialogue || open.kind == listing)
		switch {
		case inCode && line != fence:
			open.lines = append(open.lines, line)
		case inCode, strings.TrimSpace(line) == "":
			open = nil
		case line == fence+"weir":
			begin(dialogue)
		case strings.HasPrefix(line, fence):
			begin(listing)
		case headingMark.MatchString(line):
			marks, title, _ := strings.Cut(line, " ")
			begin(heading, title)
			open.level = len(marks)
			open = nil
		case strings.HasPrefix(line, "|"):
			extend(table, line)
		case itemMark.MatchString(line):
			extend(list, strings.TrimSpace(line))
		case open == nil || open.kind == table:
			begin(paragraph, line)
		default:
			open.lines[len(open.lines)-1] += " " + strings.TrimSpace(line)
		}
	}
	return blocks
}

// rows gives a table's cells, without the rule under its header.
func (b block) rows() (rows [][]string) {
	for i, line := range b.lines {
		if i == 1 {
			continue
		}
		line = strings.TrimSuffix(strings.ReplaceAll(strings.TrimSpace(line)[1:], `\|`, "\n"), "|")
		cells := strings.Split(line, "|")
		for j, cell := range cells {
			cells[j] = strings.ReplaceAll(strings.Trim(cell, " "), "\n", "|")
		}
		if i > 0 { // as in Markdown, the header decides how many there are
			cells = append(cells, make([]string, len(rows[0]))...)[:len(rows[0])]
		}
		rows = append(rows, cells)
	}
	return rows
}

// spans calls emit for each run of a line's text. Code and strong text stand
// out, and a link is its text alone.
func spans(line string, emit func(text string, standsOut bool)) {
	for {
		at := strings.IndexAny(line, "`*[")
		if at < 0 {
			emit(line, false)
			return
		}
		emit(line[:at], false)
		line = line[at:]
		mark := line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		inner, rest, closed := strings.Cut(line[len(mark):], mark)
		label, target, linked := strings.Cut(line[1:], "](")
		_, afterLink, ended := strings.Cut(target, ")")
		switch {
		case mark[0] == '`' && closed:
			emit(inner, true)
			line = rest
		case mark == "**" && closed:
			emit(plain(inner), true)
			line = rest
		case mark == "[" && linked && ended && !strings.Contains(label, "]"):
			spans(label, emit)
			line = afterLink
		default:
			emit(mark, false)
			line = line[len(mark):]
		}
	}
}

// plain is a line without its markup.
func plain(line string) string {
	var b strings.Builder
	spans(line, func(text string, _ bool) { b.WriteString(text) })
	return b.String()
}
