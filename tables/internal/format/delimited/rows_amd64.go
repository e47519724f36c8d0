package delimited

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/weir/weir/tables/internal/format/cells"
)

// blockBits has a bit for each of 64 bytes that is of a kind.
type blockBits struct {
	separators, feeds, returns, quotes uint64
	odd                                uint64 // not plain
}

//go:noescape
func sortBytes(block *[64]byte, separator byte, found *blockBits)

// spread ends a span at base plus each of marks, and starts the next one byte later.
// It may write over the spans after those.
//
//go:noescape
func spread(spans *[spreadSpans]cells.Span, marks uint64, base int)

const spreadSpans = 65

// usualRows adds rows to b, up to room in all, for as long as each has just the
// batch's width, is not empty, cannot be a comment, and has quotes only right at the
// ends of its fields. Offset is added to their records.
// It reports whether it stopped for want of room.
func (s *scanner) usualRows(b *cells.Batch, room, offset int) (isFull bool) {
	const longest = 1 << 16
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasPOPCNT {
		return false
	}
	text := s.text
	width := b.Width
	records := b.Records
	spans := b.Spans[:room*width]
	row := len(b.Spans) // the first span of the current row
	rowStart := s.pos   // and its first byte
	next := row         // the span whose end is looked for
	spans[next].Start = uint32(rowStart)
	var found blockBits
	var quoting parity
	var edges edgeFinder
	edges.afterEnd = 1
blocks:
	for base := s.pos; base+64 < len(text) && base-rowStart < longest; base += 64 {
		if next+spreadSpans > len(spans) {
			isFull = len(records) > room/2
			break
		}
		sortBytes((*[64]byte)(text[base:]), s.separator[0], &found)
		ends := found.separators | found.feeds | found.returns
		inside, closed, stray := quoting.next(found.quotes, ends)
		unusual := stray | closed&^ends
		ends &= (unusual&-unusual - 1) &^ inside // outside quotes, and before the first unusual byte
		marks, untrimmed := edges.next(&found, ends)
		spread((*[spreadSpans]cells.Span)(spans[next:]), marks, base)
		for returns := marks & found.returns; returns != 0; returns &= returns - 1 {
			span := &spans[next+rank(marks, returns)+1]
			span.Start = uint32(pastLineEnd(text, int(span.Start)-1))
		}
		for ; untrimmed != 0; untrimmed &= untrimmed - 1 {
			s.unquoteOrTrim(b, &spans[next+rank(marks, untrimmed)])
		}
		for lineEnds := marks &^ found.separators; lineEnds != 0; lineEnds &= lineEnds - 1 {
			nextRow := next + rank(marks, lineEnds) + 1
			if nextRow != row+width {
				break blocks
			}
			if spans[row].Start == spans[row].End && isEmpty(b, spans[row:nextRow]) {
				break blocks
			}
			if startsAsComment(text[rowStart:]) {
				break blocks
			}
			end := base + bits.TrailingZeros64(lineEnds)
			records = append(records, cells.Record{Start: offset + rowStart, End: offset + end})
			row = nextRow
			rowStart = pastLineEnd(text, end)
		}
		if unusual != 0 {
			break
		}
		next += bits.OnesCount64(marks)
	}
	b.Spans = spans[:row]
	b.Records = records
	s.moveTo(rowStart)
	return isFull
}

// rank counts the marks below the lowest bit of some.
func rank(marks, some uint64) int { return bits.OnesCount64(marks & (some&-some - 1)) }

// An edgeFinder finds the fields that are not just their bytes. It holds what the last
// block carries over, each 0 or 1.
type edgeFinder struct{ afterEnd, afterReturn, afterOdd, beganOdd uint64 }

// next takes the bytes that end fields or lines. It gives the first of those after each
// field, and which of these end a field whose first or last byte is not plain.
func (e *edgeFinder) next(found *blockBits, ends uint64) (marks, untrimmed uint64) {
	marks = ends &^ (found.feeds & (found.returns<<1 | e.afterReturn))
	odd := found.odd &^ ends
	// Adding carries each field's first bit up to its mark.
	carried, beganOdd := bits.Add64(odd&(ends<<1|e.afterEnd), ^marks, e.beganOdd)
	untrimmed = marks & (carried | odd<<1 | e.afterOdd)
	*e = edgeFinder{afterEnd: ends >> 63, afterReturn: found.returns >> 63, afterOdd: odd >> 63, beganOdd: beganOdd}
	return marks, untrimmed
}

// unquoteOrTrim takes a field's quotes off, or else the space around it.
func (s *scanner) unquoteOrTrim(b *cells.Batch, span *cells.Span) {
	switch {
	case s.text[span.Start] != '"':
		*span = s.trimmed(int(span.Start), int(span.End))
	case span.End-span.Start == 2:
		*span = b.Add(nil)
	default:
		span.Start++
		span.End--
	}
}
