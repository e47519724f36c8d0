package jsontext

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// A scanner is the state of one pass over one piece.
type scanner struct {
	*parser
	shapes
	pass   *pass
	offset int // of the piece in the file
	base   int // of the piece in what records are offsets of

	batch *cells.Batch
	room  int // for rows in the batch
	yield func() bool
	// stopped is set once yield has had enough, or the record in hand is refused
	// because it is past a limit.
	stopped, refused bool

	slots   []*slot // by name
	rows    int
	record  cells.Record
	extra   []byte
	rejects []cells.Reject
	sighted []*sighting

	runs *structlog.Runs // nil unless it is a log
}

// A slot is a scanner's state for one key.
type slot struct {
	target
	easy    kind   // those that need only be stored
	attempt uint64 // the last at skimming a line that met the key
	row     int    // the last in which the parser met it, from 1
	seen    *sighting
	label   []byte // its name in _extra, as JSON

	later              []slot // for the name's repeats
	repeatRow, repeats int    // the last row that had any, and how many
}

func (ps *pass) newScanner(text []byte, offset int, b *cells.Batch, yield func() bool) *scanner {
	c := &scanner{parser: ps.takeParser(text), pass: ps, offset: offset, batch: b, yield: yield}
	c.room = b.Reset(text, ps.width)
	c.skimming = bestSkimming()
	if ps.log != nil && ps.isLines {
		c.runs = ps.log.Runs(ps.newLineParser(), text)
	}
	return c
}

// scanListed reads records whose bounds are known.
func (c *scanner) scanListed(records []cells.Record) {
	for _, r := range records {
		start := r.Start - c.base
		end := r.End - c.base
		c.take(start, end, c.parser.record(start, end, c.pass.elements))
		if c.stopped {
			return
		}
	}
	c.yield()
}

// scanLines reads the lines up to end, of which blank ones give nothing.
func (c *scanner) scanLines(start, end int) {
	for start < end && !c.stopped {
		next := c.skim(start)
		if next == failed {
			next = c.parseLine(start)
		}
		start = next
	}
}

// scanPiece reads all the lines, and rejects those that are not UTF-8, of which the first has an offset.
func (c *scanner) scanPiece(invalid int) {
	start := 0
	for invalid >= 0 && !c.stopped {
		at := start + invalid
		line := start + bytes.LastIndexAny(c.text[start:at], "\r\n") + 1
		c.scanLines(start, line)
		c.record = cells.Record{Start: c.base + line, End: c.base + lineEnd(c.text, at)}
		c.reject(charset.InvalidLine)
		start = nextLine(c.text, at)
		invalid = charset.Invalid(c.text[start:])
	}
	c.scanLines(start, len(c.text))
	if !c.stopped {
		c.yield()
	}
}

// parseLine gives the start of the next line.
func (c *scanner) parseLine(start int) int {
	const worthLearning = 4 // lines that are still to come
	end := lineEnd(c.text, start)
	next := nextLine(c.text, end)
	c.end = end
	if c.padding(start) == end {
		return next
	}
	c.tracing = c.skimming != noSkimming && c.lacksLead && len(c.text)-next >= worthLearning*(next-start)
	valid := c.parser.record(start, end, false)
	isTraced := c.tracing
	c.tracing = false
	if c.runs != nil && c.mayStartRun(valid) {
		if run, isRun := c.runs.At(start); isRun {
			c.addRun(run)
			return run.Next
		}
	}
	c.take(start, end, valid)
	if valid && isTraced {
		c.learn(start, next)
	}
	return next
}

// take adds a row for the record that has been parsed, or rejects it.
func (c *scanner) take(start, end int, valid bool) {
	c.record = cells.Record{Start: c.base + start, End: c.base + end}
	switch {
	case valid:
		c.addRow()
		c.keepRow(start, end)
	case c.pastLimit() && !c.pass.growing:
		c.stopped = true
		c.refused = true
	default:
		c.reject(c.reason())
	}
}

func (c *scanner) reject(reason string) {
	c.rejects = append(c.rejects, cells.Reject{Record: c.record, Reason: reason})
}

// nextRow gives a row of nulls, which is not in the batch until keepRow.
func (c *scanner) nextRow() []cells.Span {
	b := c.batch
	row := b.Spans[len(b.Spans) : len(b.Spans)+b.Width]
	clear(row)
	c.extra = c.extra[:0]
	return row
}

// keepRow adds the row in hand to the batch, and yields that if it is full.
func (c *scanner) keepRow(start, end int) {
	b := c.batch
	b.Spans = b.Spans[:len(b.Spans)+b.Width]
	b.Records = append(b.Records, cells.Record{Start: c.base + start, End: c.base + end})
	c.rows++
	if len(c.extra) > 0 {
		c.extra = append(c.extra, '}')
		b.Spans[len(b.Spans)-1] = b.Add(c.extra)
	}
	if len(b.Records) == c.room {
		c.stopped = !c.yield()
		b.Reset(c.text, b.Width)
	}
}

// addSlots gives each name one.
func (c *scanner) addSlots() {
	if lacking := len(c.names) - len(c.slots); lacking > 0 {
		fresh := make([]slot, lacking)
		for i := range fresh {
			c.slots = append(c.slots, &fresh[i])
		}
	}
}

// addRow puts the tokens into the next row.
func (c *scanner) addRow() {
	c.addSlots()
	row, number := c.nextRow(), c.rows+1
	for _, t := range c.tokens {
		s := c.slots[t.name]
		if t.kind&^s.easy != 0 || s.row == number {
			c.addToken(t, row)
			continue
		}
		s.row = number
		if s.column != nowhere && t.kind != kindNull {
			row[s.column] = t.Span
		}
	}
}

// addToken deals with a token that needs more than storing.
func (c *scanner) addToken(t token, row []cells.Span) {
	s := c.slotFor(t)
	span := t.written()
	written := c.text[span.Start:span.End]
	if t.kind == kindParent {
		c.note(s, t.kind, int(span.Start), written)
		return
	}
	cell, k := c.cell(t)
	c.note(s, k, int(span.Start), written)
	if !c.store(s, t, cell, k, row) {
		c.rejectMisfit(s, written)
	}
}

func (c *scanner) rejectMisfit(s *slot, written []byte) {
	fixed := &c.pass.stream.columns[s.column]
	c.reject(fmt.Sprintf("%.60s in column %q is not a valid %s", written, fixed.Name, fixed.typeName()))
}

// cell gives a value's text without escapes, and its kind once Nulls have applied.
func (c *scanner) cell(t token) ([]byte, kind) {
	cell := c.textOf(t)
	if slices.ContainsFunc(c.pass.job.Typing.Nulls, func(null string) bool { return null == string(cell) }) {
		return cell, kindNull
	}
	return cell, t.kind
}

// store puts a cell where it belongs, and reports false if it does not fit a stream's column.
func (c *scanner) store(s *slot, t token, cell []byte, k kind, row []cells.Span) bool {
	switch {
	case s.column == nowhere:
		if s.isExtra {
			c.addExtra(s, c.asJSON(t, cell))
		}
	case k == kindNull:
	case k&^s.accepts != 0:
		return c.pass.stream == nil // then the column was a guess, and will be read again
	case k == kindEmpty && s.typed:
		row[s.column] = t.written()
	case k.has(kindEscaped | kindEmpty):
		row[s.column] = c.batch.Add(cell)
	default:
		row[s.column] = t.Span
	}
	return true
}

// slotFor gives the slot of the token's name, or of a repeat if the row has had it.
func (c *scanner) slotFor(t token) *slot {
	s := c.slots[t.name]
	repeat := 0
	row := c.rows + 1
	if t.kind != kindParent {
		if s.row == row {
			if s.repeatRow != row {
				s.repeatRow = row
				s.repeats = 0
			}
			s.repeats++
			repeat = s.repeats
			if repeat > len(s.later) {
				s.later = append(s.later, slot{})
			}
			s = &s.later[repeat-1]
		}
		s.row = row
	}
	if s.seen == nil {
		s.seen = &sighting{key: key{c.names[t.name], repeat}, first: c.offset + int(t.written().Start)}
		s.target, c.sighted = c.pass.targetOf(s.seen.key), append(c.sighted, s.seen)
	}
	return s
}

// note records that a key has had a value of kind k, at an offset of the piece.
func (c *scanner) note(s *slot, k kind, at int, written []byte) {
	fresh := k &^ s.seen.kinds
	if fresh == 0 {
		return
	}
	s.seen.kinds |= k
	for i, f := range families() {
		if fresh.has(f.kinds) && s.seen.examples[i].text == "" {
			s.seen.examples[i] = newExcerpt(c.offset+at, written)
		}
	}
	switch {
	case s.column != nowhere:
		s.easy = s.seen.kinds & (s.accepts | kindNull) &^ (kindParent | kindEscaped | kindEmpty)
	case !s.isExtra:
		s.easy = s.seen.kinds &^ kindParent
	}
	s.easy &^= c.pass.nullable
}

// asJSON gives a value, whose text is cell, as JSON.
func (c *scanner) asJSON(t token, cell []byte) []byte {
	if t.kind.has(kindPrefix) {
		return column.AppendJSON(nil, string(cell), nil)
	}
	written := t.written()
	return c.text[written.Start:written.End]
}

func (c *scanner) addExtra(s *slot, value []byte) {
	if s.label == nil {
		s.label = append(column.AppendJSON(nil, s.seen.numbered(), nil), ':')
	}
	mark := byte(',')
	if len(c.extra) == 0 {
		mark = '{'
	}
	c.extra = append(append(c.extra, mark), s.label...)
	c.extra = append(c.extra, value...)
}
