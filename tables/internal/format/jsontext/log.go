package jsontext

import (
	"iter"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// A lineParser is a structlog.Parser.
type lineParser struct{ *parser }

func (s *catalog) newLineParser() lineParser {
	return lineParser{newParser(nil, unflattenedNames(s.job.Typing))}
}

func (p lineParser) Parse(line []byte) bool {
	p.lexer = lexer{text: line}
	return p.record(0, len(line), false)
}

func (p lineParser) Prefix() []byte {
	if !p.hasPrefix() {
		return nil
	}
	return p.textOf(p.tokens[0])
}

func (lineParser) MayBeText() bool { return false }

func (p *parser) hasPrefix() bool { return len(p.tokens) > 0 && p.tokens[0].kind.has(kindPrefix) }

func (p lineParser) Members() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, t := range p.tokens {
			if t.kind.has(kindPrefix | kindParent) {
				continue
			}
			var value []byte
			if t.kind != kindNull {
				value = p.textOf(t)
			}
			if !yield(p.names[t.name], value) {
				return
			}
		}
	}
}

// logOf gives the log that a text is, or nil.
func logOf(job codec.Job, l layout, text []byte) *structlog.Log {
	log, _ := recognise(job, l, text)
	return log
}

// recognise is structlog.Recognise for any layout.
func recognise(job codec.Job, l layout, text []byte) (log *structlog.Log, records int) {
	head := text[:min(len(text), structlog.HeadBytes)]
	p := lineParser{newParser(head, unflattenedNames(job.Typing))}
	if l == asLines {
		return structlog.Recognise(p, head)
	}
	return structlog.RecogniseRecords(p.objects)
}

// objects parses those that a document starts with.
func (p lineParser) objects(yield func(structlog.Parser) bool) {
	p.end = len(p.text)
	for i := p.padding(0); i != failed; {
		switch p.at(i) {
		case '[', ']', ',':
			i = p.padding(i + 1)
		case '{':
			p.tokens = p.tokens[:0]
			end := p.members(&p.root, i, 1)
			if end == failed || !yield(p) {
				return
			}
			i = p.padding(end)
		default:
			return
		}
	}
}

func isLogOfLines(job codec.Job, head []byte) bool {
	start := lines.Skip(head, job.SkipRows)
	return layoutAt(head, start) == asLines && logOf(job, asLines, head[start:]) != nil
}

// mayStartRun reports whether the line that has been parsed may be none of a log's records.
func (c *scanner) mayStartRun(valid bool) bool {
	if valid {
		return c.hasPrefix()
	}
	return !c.pastLimit()
}

// isSurelyRecord reports whether a line with a prefix, which has just been skimmed, is one of a log's.
func (c *scanner) isSurelyRecord(start, end int) bool {
	name, isKnown := c.ids[c.pass.log.Key(logkeys.Time)]
	hasTime := isKnown && int(name) < len(c.slots) && c.slots[name].attempt == c.attempt
	return hasTime && !structlog.OpensPanic(c.text[start:end])
}

// addRun adds the row of some lines that are not records.
func (c *scanner) addRun(run structlog.Run) {
	c.record = cells.Record{Start: c.base + run.Start, End: c.base + run.End}
	row := c.nextRow()
	for i, cell := range run.Cells {
		if len(cell) == 0 {
			continue
		}
		role := logkeys.Role(i)
		k := kindString
		if role == logkeys.Level && string(cell) != structlog.Panic {
			k = kindInt
		}
		c.addCell(c.pass.log.Key(role), k, run.Start+i, cell, row)
	}
	c.keepRow(run.Start, run.End)
}

// addCell puts in a row a value that is not in the text, as if it were at an offset.
func (c *scanner) addCell(name string, k kind, at int, cell []byte, row []cells.Span) {
	t := token{Span: cells.Span{Start: uint32(at)}, name: c.id(name)}
	c.addSlots()
	s := c.slotFor(t)
	c.note(s, k, at, cell)
	switch {
	case s.isExtra:
		c.addExtra(s, column.AppendJSON(nil, string(cell), nil))
	case s.column == nowhere:
	case k&^s.accepts == 0:
		row[s.column] = c.batch.Add(cell)
	case c.pass.stream != nil:
		c.rejectMisfit(s, cell)
	}
}
