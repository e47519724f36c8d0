package jsontext

import (
	"bytes"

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
	// stopped is set once yield has had enough, or the current record is refused
	// because it is past a limit.
	stopped, refused bool

	slots   []*slot // by name
	rows    int
	record  cells.Record
	extra   []byte
	rejects []cells.Reject
	keysMet []*keyInfo

	runs *structlog.Runs // nil unless it is a log
}

// A slot is a scanner's state for one key.
type slot struct {
	target
	easy    kind   // the kinds of value that need only be stored
	attempt uint64 // the last attempt to skim a line that met the key
	row     int    // the last row in which the parser met it, from 1
	seen    *keyInfo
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
		isValid := c.parser.record(start, end, c.pass.areElements)
		c.take(start, end, isValid)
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

// scanPiece reads all the lines, and rejects those that are not UTF-8. Invalid is the offset
// of the first such byte, or -1.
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
	enoughLinesFollow := len(c.text)-next >= worthLearning*(next-start)
	c.tracing = c.skimming != noSkimming && c.lacksLead && enoughLinesFollow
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
