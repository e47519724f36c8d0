package jsontext

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
)

// nextRow gives a row of nulls, which is not in the batch until keepRow.
func (c *scanner) nextRow() []cells.Span {
	b := c.batch
	row := b.Spans[len(b.Spans) : len(b.Spans)+b.Width]
	clear(row)
	c.extra = c.extra[:0]
	return row
}

// keepRow adds the current row to the batch, and yields that if it is full.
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

// addSlots gives a slot to each name that has none.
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
	row := c.nextRow()
	number := c.rows + 1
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
	fits := c.store(s, t, cell, k, row)
	if !fits {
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
		s.seen = &keyInfo{key: key{c.names[t.name], repeat}, first: c.offset + int(t.written().Start)}
		s.target = c.pass.targetOf(s.seen.key)
		c.keysMet = append(c.keysMet, s.seen)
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

// addExtra adds a member to the row's object of keys that have no column.
func (c *scanner) addExtra(s *slot, value []byte) {
	if s.label == nil {
		s.label = append(column.AppendJSON(nil, s.seen.numbered(), nil), ':')
	}
	mark := byte(',')
	if len(c.extra) == 0 {
		mark = '{'
	}
	c.extra = append(c.extra, mark)
	c.extra = append(c.extra, s.label...)
	c.extra = append(c.extra, value...)
}
