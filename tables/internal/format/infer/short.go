package infer

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/weir/weir/tables/internal/format/cells"
)

// The loops here read the commonest numbers eight digits at a time, so that
// their length costs no branch. Each reads a column's cells from span at on,
// stops at the first that it must leave to the reading's parser, and gives how
// many it read.
//
// Lengths are unsigned, so n-1 < 8 tests that n is from 1 to 8 in one comparison.

// digitsAt gives eight bytes of text, with each digit replaced by its value.
func digitsAt(text []byte, at uint32) uint64 {
	return binary.LittleEndian.Uint64(text[int(at):int(at)+8]) ^ 0x3030303030303030
}

// notDigits has the high bit set of the first byte of word that is above 9,
// and perhaps of later ones.
func notDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// firstOf keeps the first n of eight digits, and puts zeros before them.
func firstOf(word uint64, n uint32) uint64 { return word << (64 - 8*n) }

// valueOf gives the number that eight digits spell.
func valueOf(digits uint64) int64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(digits * (10000<<32 + 1) >> 32)
}

// zeroLed reports whether n digits, of which word has the first, are like 007.
func zeroLed(word uint64, n uint32) bool { return word&0xff|uint64((n-2)>>31) == 0 }

// minus gives 1 for a minus sign, and otherwise 0.
func minus(c byte) uint32 { return (uint32(c^'-') - 1) >> 31 }

// shortInts reads ints of up to nineteen digits.
func shortInts(b *cells.Batch, at int, values []int64) int {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range values {
		span := spans[at]
		if int(span.Start)+17 > len(text) {
			return i
		}
		// The commonest case is up to eight digits with no sign.
		length := span.End - span.Start
		first := digitsAt(text, span.Start)
		if length-1 < 8 && !zeroLed(first, length) {
			if digits := first << ((64 - 8*length) & 63); notDigits(digits) == 0 {
				values[i] = valueOf(digits)
				at += width
				continue
			}
		}
		negative := minus(text[span.Start])
		start := span.Start + negative
		n := span.End - start
		word := digitsAt(text, start)
		var value int64
		switch {
		case n-1 < 8 && notDigits(firstOf(word, n)) == 0:
			value = valueOf(firstOf(word, n))
		case n-9 < 8 && notDigits(word)|notDigits(digitsAt(text, span.End-8)) == 0:
			value = valueOf(firstOf(word, n-8))*1e8 + valueOf(digitsAt(text, span.End-8))
		case n-17 < 3 && notDigits(word)|notDigits(digitsAt(text, span.End-16))|notDigits(digitsAt(text, span.End-8)) == 0:
			// Nineteen digits fit 64 bits, so too many show as a sign.
			value = valueOf(firstOf(word, n-16))*1e16 + valueOf(digitsAt(text, span.End-16))*1e8 + valueOf(digitsAt(text, span.End-8))
			if value < 0 {
				return i
			}
		default:
			return i
		}
		if zeroLed(word, span.End-span.Start) { // -0 too
			return i
		}
		values[i] = value ^ -int64(negative) + int64(negative)
		at += width
	}
	return len(values)
}

var powers = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// tinyNumber reports whether the first n bytes of word, up to eight, are digits with at
// most one decimal mark. It gives them as firstOf does, and the low bit of the mark's byte.
func tinyNumber(word uint64, n uint32, decimal byte) (digits, mark uint64, ok bool) {
	digits = word << ((64 - 8*n) & 63)
	mark = notDigits(digits) >> 7
	others := mark&(mark-1) | (digits^mark*uint64(decimal^'0'))&(mark*0xff)
	return digits, mark, n-1 < 8 && others == 0
}

// startsPlainly reports whether a number of n bytes starts with a digit, and is not like 007.
func startsPlainly(word uint64, n uint32) bool {
	if byte(word)-1 < 9 { // from 1 to 9
		return true
	}
	return byte(word) == 0 && (n == 1 || byte(word>>8) > 9)
}

// tinyFloats passes over up to most floats of up to eight bytes, and makes no values.
func tinyFloats(b *cells.Batch, at, most int, decimal byte) int {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range most {
		span := spans[at]
		if int(span.Start)+8 > len(text) {
			return i
		}
		word := digitsAt(text, span.Start)
		n := span.End - span.Start
		if _, _, ok := tinyNumber(word, n, decimal); !ok || !startsPlainly(word, n) {
			return i
		}
		at += width
	}
	return most
}

// shortFloats reads, as bits, floats with up to seven digits before the decimal
// mark and eight after. Digits and divisor are exact, so their quotient is
// rounded correctly.
func shortFloats(b *cells.Batch, at int, values []int64, decimal byte) int {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range values {
		span := spans[at]
		if int(span.Start)+18 > len(text) {
			return i
		}
		first := digitsAt(text, span.Start)
		n := span.End - span.Start
		if digits, mark, ok := tinyNumber(first, n, decimal); ok && startsPlainly(first, n) {
			before := mark - 1 // the digits before the mark
			if mark != 0 {
				digits = digits&before<<8 | digits&^(before<<8|0xff)
			}
			places := uint(bits.LeadingZeros64(mark)) / 8 % 8
			values[i] = int64(math.Float64bits(float64(valueOf(digits)) / float64(powers[places])))
			at += width
			continue
		}
		negative := minus(text[span.Start])
		start := span.Start + negative
		word := digitsAt(text, start)
		whole := uint32(bits.TrailingZeros64(notDigits(word))) / 8
		places := span.End - start - whole - 1
		fraction := firstOf(digitsAt(text, start+whole+1), places)
		if whole-1 >= 7 || places > 8 { // a part is missing or too long
			return i
		}
		if text[start+whole] != decimal || notDigits(fraction) != 0 || zeroLed(word, whole) {
			return i
		}
		f := float64(valueOf(firstOf(word, whole))*powers[places]+valueOf(fraction)) / float64(powers[places])
		values[i] = int64(math.Float64bits(f) | uint64(negative)<<63)
		at += width
	}
	return len(values)
}
