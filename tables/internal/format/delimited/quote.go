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
	gather := func(highBits uint64) uint64 { return (highBits &^ low) * 0x0002040810204081 & (0xff << 56) }
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:])
		differs := func(c byte) uint64 { other := word ^ ones*uint64(c); return other&low + low | other }
		quotes = quotes>>8 | gather(^differs('"'))
		ends = ends>>8 | gather(^(differs(separator) & differs('\r') & differs('\n')))
	}
	return quotes, ends
}

// A parity follows text from the start of a record by counting its quotes.
type parity struct {
	inside uint64 // all ones within quotes
	// Of the last byte, 0 or 1:
	noOpening, closing uint64
}

// next takes the bits of a block. It gives those of the bytes within quotes, of
// those that follow a closing quote, and of quotes that cannot open as the count
// has it, since they follow neither a field's end nor, being doubled, a quote.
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
	*p = parity{uint64(int64(inside) >> 63), other >> 63, closing >> 63}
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
		if _, _, stray := p.next(findQuotes((*[64]byte)(text), separator)); stray != 0 {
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

// meantByParity reports whether text, which is whole records, surely has no
// stray: its quotes are well formed, and each record of several lines has too
// few separators for a row in its first line or its last.
func meantByParity(text []byte, separator byte, width int) bool {
	var p parity
	var padded [64]byte
	separators := 0                    // so far in this line
	continued, suspect := false, false // the record began on an earlier line, which could be a row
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

// regular is record for one that fits spans, and whose quotes are only doubled or
// right at the ends of fields. For any other it gives 0, and does not move.
func (s *scanner) regular(b *cells.Batch, spans []cells.Span) (n int) {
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
	for base, last := pos, min(len(text)-64-overrun, pos+longest); base <= last; base += 64 {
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
				used = used + at - from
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
				spans[n], start = b.InSpare(start, max(used-1, start)), used // less the closing quote
			case first == '"':
				spans[n] = cells.Span{Start: uint32(pos + 1), End: uint32(at - 1)}
			case at == pos || plain(first) && plain(text[at-1]):
				spans[n] = cells.Span{Start: uint32(pos), End: uint32(at)}
			default:
				spans[n] = s.trimmed(pos, at)
			}
			n = n + 1
			pos = at + 1
			if c != separator {
				b.Keep(used)
				s.end, s.pos, s.quoted = at, pastLineEnd(text, at), anyQuotes != 0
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
	*(*[16]byte)(dst), *(*[16]byte)(dst[16:]) = [16]byte(src), [16]byte(src[16:])
}
