package keys

import (
	"encoding/binary"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

func appendDecimal(b []byte, d decimal.Value) []byte {
	b = binary.BigEndian.AppendUint64(b, IntBits(d.Hi))
	return binary.BigEndian.AppendUint64(b, d.Lo)
}

// DecimalTexts gives strings that compare as the decimals of v do, so that what
// orders strings can order decimals. They share one new array.
func DecimalTexts(s *column.Scratch, v *column.Vector) []string {
	texts := s.Strs(v.N)
	bytes := make([]byte, 0, v.N*decimal.Size)
	for i, d := range v.Decimals {
		bytes = appendDecimal(bytes, d)
		texts[i] = unsafe.String(&bytes[i*decimal.Size], decimal.Size)
	}
	return texts
}

// DecimalFromText undoes DecimalTexts for one cell.
func DecimalFromText(text string) decimal.Value {
	b := []byte(text)
	return decimal.Value{Hi: int64(binary.BigEndian.Uint64(b) ^ 1<<63), Lo: binary.BigEndian.Uint64(b[8:])}
}

// FromDecimalTexts undoes DecimalTexts, and gives 0 for an empty text.
func FromDecimalTexts(s *column.Scratch, t column.Type, texts []string) column.Vector {
	v := s.Vector(t, len(texts))
	clear(v.Decimals)
	for i, text := range texts {
		if text != "" {
			v.Decimals[i] = DecimalFromText(text)
		}
	}
	return v
}

// In a Grouper, a decimal nearer to zero than narrowLimit is its own ordinal, and costs what
// an int does. A wide one is interned as its text, and its ordinal is wideBase plus its code.
// Sort puts the text's rank in place of the code, and adds that to -wideBase if it is negative.
const (
	narrowLimit = 1 << 62
	wideBase    = narrowLimit + 1<<40 // leaves room for Missing
)

func isWide(ordinal int64) bool { return ordinal <= -narrowLimit || ordinal >= narrowLimit }

// decimalOrdinals interns wide decimals that are new if add is set.
func decimalOrdinals(s *column.Scratch, own *column.DictBuilder, v *column.Vector, add bool) []int64 {
	ordinals := s.Ints(v.N)
	var wide []int
	var texts []string
	for i, d := range v.Decimals {
		n, fits := d.Int()
		if fits && !isWide(n) || v.IsNull(i) {
			ordinals[i] = n
			continue
		}
		wide = append(wide, i)
		texts = append(texts, string(appendDecimal(make([]byte, 0, decimal.Size), d)))
	}
	for k, code := range intern(s, own, texts, add) {
		ordinals[wide[k]] = wideBase + code
	}
	return ordinals
}

// decimalsOf undoes decimalOrdinals or translateWide, given the text of each code or rank.
func decimalsOf(s *column.Scratch, t column.Type, c cells, text func(uint32) string) column.Vector {
	v := s.Vector(t, len(c.ordinals))
	for i, n := range c.ordinals {
		switch {
		case !isWide(n) || c.isNull(i):
			v.Decimals[i] = decimal.FromInt(n)
		case n < 0:
			v.Decimals[i] = DecimalFromText(text(uint32(n + wideBase)))
		default:
			v.Decimals[i] = DecimalFromText(text(uint32(n - wideBase)))
		}
	}
	return v
}

// translateWide is translate for decimals.
func (r *ranking) translateWide(part int, c cells) {
	codes := r.codes[r.firsts[part]:]
	for i, n := range c.ordinals {
		if !isWide(n) || c.isNull(i) {
			continue
		}
		code := codes[n-wideBase]
		sign := DecimalFromText(r.dict.At(code)).Sign()
		c.ordinals[i] = int64(sign)*wideBase + int64(code)
	}
}
