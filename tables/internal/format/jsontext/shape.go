package jsontext

import (
	"bytes"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/cells"
)

// Most lines of a file differ from earlier ones only in their values. A scanner
// therefore learns, from each line that the parser has read, the text that leads
// from one value to the next. A later line that is such leads with values between
// them is valid, and is read by comparing each lead as a whole.
//
// This skimming only ever fills a row. A line that has anything to be noted, such
// as a new key, a new kind of value or a fault, is left to the parser.

const (
	longestLead = 64
	// mostChoices bounds the leads from one place, which are tried in turn.
	mostChoices = 8
	// mostLeads bounds what a scan learns, and so the keys of a line that is skimmed.
	mostLeads = 1 << 14
)

// A place is the end of a member's value, or the start of a line's object. It
// says which objects are open, so a lead from it means the same in every line.
type place struct {
	leads   *lead
	choices int // the length of that list
	member  *member
}

// A lead is the text from a place to the next value, such as `},"user":{"id":`,
// or to the start of the next line.
type lead struct {
	text   [longestLead]byte
	mask   uint64 // a bit for each byte of it
	length int
	head   head
	// to and slot are those of the value, or nil at the end of a line.
	to   *place
	slot *slot
	// width is the length that the values have all had, or unknownWidth or noWidth.
	// It lets a processor go on before it has measured one.
	width int   //nolint:unused // the assembly uses it
	other *lead // the next from the same place
}

//nolint:unused // the assembly uses them
const (
	unknownWidth = 0
	noWidth      = -1
)

// starts reports whether text, which has longestLead bytes or more, starts with the lead.
func (l *lead) starts(text []byte) bool {
	return l.head.starts(text) && (l.length <= headBytes || bytes.HasPrefix(text, l.text[:l.length]))
}

// shapes are what a scanner has learnt of its lines.
type shapes struct {
	skimming skimming
	start    place
	places   map[*member]*place
	leads    int
	// attempt numbers the lines that were tried, so that a slot shows a repeated key.
	attempt uint64
	// lacksLead is set if the last line failed at a place that has room for another.
	lacksLead bool
	// lastLineEnd is what endOfLine last gave.
	lastLineEnd int
}

// A skimming is a way to read the lines of known shapes. All give the same rows.
type skimming uint8

const (
	noSkimming skimming = iota
	inWords
	inVectors
)

func bestSkimming() skimming {
	switch {
	case !tuning.Fast:
		return noSkimming
	case hasVectors:
		return inVectors
	}
	return inWords
}

// skim adds a row for the line at start if its shape is known, and gives the start
// of the next line, or failed.
func (c *scanner) skim(start int) int {
	c.attempt++
	c.lacksLead = c.start.leads == nil
	if c.lacksLead {
		return failed
	}
	row := c.nextRow()
	i := start
	if c.text[i] != '{' {
		i = c.skimPrefix(start, row)
	}
	for at := &c.start; at != nil && i != failed; {
		if c.skimming == inVectors {
			i, at = skimVectors(c.text, i, at, &row[0], c.attempt)
		} else {
			i, at = c.skimWords(i, at, row)
		}
		if at != nil {
			i, at = c.skimValue(i, at, row)
		}
	}
	if i == failed || i-start > cells.MaxRecordBytes {
		return failed
	}
	end := i - 1
	if c.text[end-1] == '\r' {
		end--
	}
	if c.runs != nil && c.text[start] != '{' && !c.isSurelyRecord(start, end) {
		return failed
	}
	c.keepRow(start, end)
	return i
}

// endOfLine is lineEnd for offsets that ascend. It searches each line only once.
func (c *scanner) endOfLine(i int) int {
	if i >= c.lastLineEnd {
		c.lastLineEnd = lineEnd(c.text, i)
	}
	return c.lastLineEnd
}

// skimPrefix passes what comes before a line's first brace.
func (c *scanner) skimPrefix(start int, row []cells.Span) int {
	c.end = c.endOfLine(start)
	start = c.padding(start)
	length := bytes.IndexByte(c.text[start:c.end], '{')
	switch {
	case length < 0:
		return failed
	case length == 0:
		return start
	}
	name, known := c.ids[prefixName]
	if !known || int(name) >= len(c.slots) {
		return failed
	}
	isStored := c.storeKnown(c.slots[name], c.prefix(name, start, start+length), row)
	if !isStored {
		return failed
	}
	return start + length
}

// skimWords does what repeated calls of skimValue would, but faster. It stops at a value that
// is not a string or a number of an easy kind, and near the end of the text.
func (c *scanner) skimWords(i int, at *place, row []cells.Span) (stop int, last *place) {
	text := c.text
	c.end = len(text)
	for i+longestLead < len(text) {
		l := at.leads
		for l != nil && !l.starts(text[i:]) {
			l = l.other
		}
		if l == nil {
			break
		}
		s := l.slot
		start := i + l.length
		if s == nil {
			return start, nil
		}
		var end, next int
		var k kind
		if text[start] == '"' {
			start++
			end = plainEnd(text, start)
			if end == len(text) || text[end] != '"' {
				break
			}
			k = kindOfPlain(text[start:end])
			next = end + 1
		} else {
			end, k = c.number(start)
			next = end
		}
		if end == failed || k&^s.easy != 0 || s.attempt == c.attempt {
			break
		}
		s.attempt = c.attempt
		if s.column != nowhere {
			row[s.column] = cells.Span{Start: uint32(start), End: uint32(end)}
		}
		i = next
		at = l.to
	}
	return i, at
}

// skimValue passes a lead and its value, and gives the place after them.
func (c *scanner) skimValue(i int, at *place, row []cells.Span) (int, *place) {
	for l := at.leads; l != nil; l = l.other {
		if !bytes.HasPrefix(c.text[i:], l.text[:l.length]) {
			continue
		}
		start := i + l.length
		if l.to == nil {
			return start, nil
		}
		end, k := c.leaf(l.to.member, start)
		if end == failed {
			continue
		}
		isStored := c.storeKnown(l.slot, newToken(l.to.member.name, k, start, end), row)
		if !isStored {
			return failed, nil
		}
		return end, l.to
	}
	c.lacksLead = at.choices < mostChoices && c.leads < mostLeads
	return failed, nil
}

// leaf passes a member's value, unless it is an object to be flattened or a list that may be text.
func (c *scanner) leaf(m *member, start int) (int, kind) {
	c.end = len(c.text)
	first := c.at(start)
	if first == '"' {
		return c.string(start)
	}
	if first == '{' || first == '[' { // they may hold space, but no line end
		c.end = c.endOfLine(start)
	}
	mayBeBytes := first == '[' && c.names[m.name] == journalMessage
	if mayBeBytes || c.flattens(m, start) {
		return failed, 0
	}
	return c.value(start, m.depth)
}

// storeKnown puts a value in the row, unless there is more to be done about it.
func (c *scanner) storeKnown(s *slot, t token, row []cells.Span) bool {
	if s.attempt == c.attempt {
		return false
	}
	s.attempt = c.attempt
	if t.kind&^s.easy == 0 {
		if s.column != nowhere && t.kind != kindNull {
			row[s.column] = t.Span
		}
		return true
	}
	cell, k := c.cell(t)
	if s.seen == nil || k&^s.seen.kinds != 0 {
		return false
	}
	return c.store(s, t, cell, k, row)
}

// learn adds the leads of the line that the parser has just traced, up to the next line.
func (c *scanner) learn(start, next int) {
	tokens := c.tokens
	if len(c.trace) == 0 || c.text[next-1] != '\n' {
		return
	}
	if tokens[0].kind.has(kindPrefix) {
		start = int(tokens[0].End)
		tokens = tokens[1:]
	}
	start += bytes.IndexByte(c.text[start:], '{')
	at := &c.start
	members := c.trace
	for _, t := range tokens {
		if t.kind == kindParent {
			continue
		}
		value := t.written()
		to := c.placeAfter(members[0])
		c.addLead(at, c.text[start:value.Start], to)
		at = to
		start = int(value.End)
		members = members[1:]
	}
	c.addLead(at, c.text[start:next], nil)
}

func (c *scanner) placeAfter(m *member) *place {
	if c.places == nil {
		c.places = map[*member]*place{}
	}
	if c.places[m] == nil {
		c.places[m] = &place{member: m}
	}
	return c.places[m]
}

// addLead puts a lead last among those from a place, but before any that it starts with.
func (c *scanner) addLead(from *place, text []byte, to *place) {
	if len(text) > longestLead {
		from.choices = mostChoices // so that later lines are not traced for it
	}
	if from.choices == mostChoices || c.leads == mostLeads {
		return
	}
	link := &from.leads
	for *link != nil && !bytes.HasPrefix(text, (*link).text[:(*link).length]) {
		link = &(*link).other
	}
	if *link != nil && (*link).length == len(text) {
		return
	}
	l := &lead{mask: 1<<len(text) - 1, length: len(text), head: headOf(text), to: to, other: *link}
	copy(l.text[:], text)
	if to != nil {
		l.slot = c.slots[to.member.name]
	}
	*link = l
	from.choices++
	c.leads++
}
