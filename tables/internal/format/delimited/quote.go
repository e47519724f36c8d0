package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/weir/weir/tables/internal/format/cells"
)

// The functions here take quotes 64 bytes at a time, for a separator of one
// byte. They leave whatever is unusual to those that take them one by one.

// findQuotesWords sets a bit in quotes for each quote, and in ends for each
// separator, CR and LF.
func findQuotesWords(block *[64]byte, separator byte) (quotes, ends uint64) {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:])
		// differs sets the high bit of each byte that is not c.
		differs := func(c byte) uint64 {
			other := word ^ ones*uint64(c)
			return other&low + low | other
		}
		quotes = quotes>>8 | gather(^differs('"'))
		ends = ends>>8 | gather(^(differs(separator) & differs('\r') & differs('\n')))
	}
	return quotes, ends
}

// A parity follows text from the start of a record by counting its quotes.
type parity struct {
	inside uint64 // all ones within quotes
	// These are 1 or 0, for the last byte of the block before.
	noOpening uint64 // a quote after it cannot open a field
	closing   uint64 // it is a closing quote
}

// next takes the bits of a block. It gives the bytes within quotes, the bytes that follow
// a closing quote, and the strays. A stray is a quote that would open a field by the count,
// but follows neither a field's end nor another quote.
func (p *parity) next(quotes, ends uint64) (inside, closed, stray uint64) {
	inside = quotes ^ quotes<<1
	inside ^= inside << 2
	inside ^= inside << 4
	inside ^= inside << 8
	inside ^= inside << 16
	inside ^= inside<<32 ^ p.inside
	other := ^(quotes | ends)
	closing := quotes &^ inside
	closed = closing<<1 | p.closing
	stray = quotes & inside & (other<<1 | p.noOpening)
	*p = parity{inside: uint64(int64(inside) >> 63), noOpening: other >> 63, closing: closing >> 63}
	return inside, closed, stray
}

// quotedByParity is endsQuoted, if it is sure.
func quotedByParity(text []byte, separator byte) (quoted, sure bool) {
	var p parity
	var padded [64]byte
	for ; len(text) > 0; text = text[64:] {
		if len(text) < 64 {
			copy(padded[:], text)
			text = padded[:]
		}
		_, _, stray := p.next(findQuotes((*[64]byte)(text), separator))
		if stray != 0 {
			return false, false
		}
	}
	return p.inside != 0, true
}

// closedByParity is linesAreRecords.
func closedByParity(text []byte, separator byte) bool {
	var p parity
	var padded [64]byte
	for ; len(text) > 0; text = text[64:] {
		if len(text) < 64 {
			copy(padded[:], text)
			text = padded[:]
		}
		block := (*[64]byte)(text)
		quotes, ends := findQuotes(block, separator)
		inside, _, stray := p.next(quotes, ends)
		if stray != 0 {
			return false
		}
		if inside&ends != 0 {
			if _, lineEnds := findQuotes(block, '\n'); inside&lineEnds != 0 {
				return false
			}
		}
	}
	return p.inside == 0
}

// lacksStraysByParity reports whether text, which is whole records, surely has no
// stray: its quotes are well formed, and each record of several lines has too
// few separators for a row in its first line or its last.
func lacksStraysByParity(text []byte, separator byte, width int) bool {
	var p parity
	var padded [64]byte
	separators := 0    // so far in this line
	continued := false // the record began on an earlier line
	suspect := false   // that line could be a row
	for ; len(text) > 0; text = text[64:] {
		if len(text) < 64 {
			padded = [64]byte(bytes.Repeat([]byte{'\n'}, 64))
			copy(padded[:], text)
			text = padded[:]
		}
		block := (*[64]byte)(text)
		quotes, ends := findQuotes(block, separator)
		_, lineEnds := findQuotes(block, '\n')
		inside, closed, stray := p.next(quotes, ends)
		if stray|closed&^(quotes|ends) != 0 {
			return false
		}
		marks := ends &^ lineEnds
		for ; lineEnds != 0; lineEnds &= lineEnds - 1 {
			end := lineEnds & -lineEnds
			mayBeRow := separators+bits.OnesCount64(marks&(end-1)) >= width-1
			quoted := inside&end != 0
			if continued && !quoted && suspect && mayBeRow {
				return false
			}
			if !continued {
				suspect = mayBeRow
			}
			continued = quoted
			separators = 0
			marks &^= end - 1
		}
		separators += bits.OnesCount64(marks)
	}
	return !continued && p.inside == 0
}

// quotedRecord is the fast path of record. It takes a record that fits spans, and whose quotes are
// only doubled or right at the ends of fields. For any other it gives 0, and does not move.
func (s *scanner) quotedRecord(b *cells.Batch, spans []cells.Span) (n int) {
	const longest, overrun = 1 << 16, 32
	text := s.text
	separator := s.separator[0]
	pos := s.pos
	var p parity
	var anyQuotes uint64
	// A field's text before from is in out[start:used], if it has doubled quotes.
	var out []byte
	from := 0
	start := 0
	used := 0
	lastBase := min(len(text)-64-overrun, pos+longest)
	for base := pos; base <= lastBase; base += 64 {
		quotes, ends := findQuotes((*[64]byte)(text[base:]), separator)
		inside, closed, stray := p.next(quotes, ends)
		if stray|closed&^(quotes|ends) != 0 {
			return 0
		}
		anyQuotes |= quotes
		for marks := ends&^inside | closed; marks != 0; marks &= marks - 1 {
			at := base + bits.TrailingZeros64(marks)
			c := text[at]
			if c == '"' || from > pos {
				from = max(from, pos+1)
				if len(out)-used < at-from+overrun {
					out = b.Spare(used, at-from+overrun)
				}
				copyOver(out[used:], text[from:], at-from)
				used += at - from
				from = at + 1
				if c == '"' {
					continue
				}
			}
			if n == len(spans) {
				return 0
			}
			switch first := text[pos]; {
			case from > pos || first == '"' && at == pos+2:
				spans[n] = b.InSpare(start, max(used-1, start)) // less the closing quote
				start = used
			case first == '"':
				spans[n] = cells.Span{Start: uint32(pos + 1), End: uint32(at - 1)}
			case at == pos || isPlain(first) && isPlain(text[at-1]):
				spans[n] = cells.Span{Start: uint32(pos), End: uint32(at)}
			default:
				spans[n] = s.trimmed(pos, at)
			}
			n++
			pos = at + 1
			if c != separator {
				b.Keep(used)
				s.end = at
				s.pos = pastLineEnd(text, at)
				s.quoted = anyQuotes != 0
				return n
			}
		}
	}
	return 0
}

// copyOver copies n bytes, and perhaps more up to 32, which needs no call.
func copyOver(dst, src []byte, n int) {
	if n > 32 {
		copy(dst, src[:n])
		return
	}
	first := [16]byte(src)
	second := [16]byte(src[16:])
	*(*[16]byte)(dst) = first
	*(*[16]byte)(dst[16:]) = second
}
