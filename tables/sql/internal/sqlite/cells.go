package sqlite

import (
	"math"
	"slices"
	"strconv"
	"strings"

	_ "modernc.org/sqlite"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// A class is how SQLite stores one value, or a set of those.
type class uint8

const (
	null class = 1 << iota
	integer
	float
	text
	blob
)

// cells gathers a column, each of whose values may be of any class.
type cells struct {
	declared string  // the column's type, in upper case
	seen     class   // those of all its values
	classes  []class // by row
	words    []int64 // an int, a float's bits, or a code in dict
	dict     *column.DictBuilder
}

func newCells(declared string) *cells {
	return &cells{declared: strings.ToUpper(declared), dict: column.NewDictBuilder()}
}

func (c *cells) add(of class, word int64) {
	c.seen |= of
	c.classes = gather.Append(c.classes, of)
	c.words = gather.Append(c.words, word)
}

func (c *cells) addBytes(of class, b []byte) { c.add(of, int64(c.dict.Code(gather.View(b)))) }

// likelyClass guesses what a column with no values would hold.
func (c *cells) likelyClass() class {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(c.declared, part) })
	}
	switch {
	case has("INT", "BOOL"):
		return integer
	case has("REAL", "FLOA", "DOUB", "NUM", "DEC"): //nolint:misspell // SQLite looks for these parts
		return float
	}
	return text
}

// Finish implements gather.Column.
func (c *cells) Finish() gather.Cells {
	v := column.Vector{N: len(c.words)}
	seen := c.seen &^ null
	if c.seen&null != 0 {
		v.Nulls = gather.Map(c.classes, func(of class) bool { return of == null })
	}
	if seen == 0 {
		seen = c.likelyClass()
	}
	hasNumbers := seen&(integer|float) != 0
	hasStrings := seen&(text|blob) != 0
	switch {
	case seen == integer:
		v.Type = column.Int
		v.Ints = c.words
		return gather.Cells{Vector: v}
	case !hasStrings:
		return c.floats(v)
	case !hasNumbers:
		return c.textOrBytes(v)
	case gather.IsUTF8(c.dict.Dict()):
		return c.asText(v, "it has both numbers and text")
	}
	return c.asTheyAre(v)
}

// textOrBytes fills in v for a column that has no numbers. It gives bytes if any value is not UTF-8.
func (c *cells) textOrBytes(v column.Vector) gather.Cells {
	v.Type = column.String
	v.Dict = c.dict.Dict()
	v.Codes = gather.Map(c.words, func(code int64) uint32 { return uint32(code) })
	if gather.IsUTF8(v.Dict) {
		return gather.Cells{Vector: v}
	}
	bytes := gather.AsBytes(v)
	if c.seen&text != 0 {
		bytes.Notice = "is read as bytes, because it has a value that is not UTF-8"
	}
	return bytes
}

// floats fills in v for a column of numbers. It gives text if a float would round one of the ints.
func (c *cells) floats(v column.Vector) gather.Cells {
	const exact = 1 << 53
	v.Type = column.Float
	v.Floats = make([]float64, v.N)
	for i, word := range c.words {
		switch {
		case c.classes[i] != integer:
			v.Floats[i] = math.Float64frombits(uint64(word))
		case word > exact || word < -exact:
			return c.asText(v, "it has floats, and a float would change "+strconv.FormatInt(word, 10))
		default:
			v.Floats[i] = float64(word)
		}
	}
	return gather.Cells{Vector: v}
}

func (c *cells) asText(v column.Vector, why string) gather.Cells {
	dict := c.dict.Dict()
	return gather.AsText(v.N, v.Nulls, why, func(b []byte, i int) []byte {
		switch c.classes[i] {
		case integer:
			return strconv.AppendInt(b, c.words[i], 10)
		case float:
			return column.AppendFloat(b, math.Float64frombits(uint64(c.words[i])))
		}
		return append(b, dict.At(uint32(c.words[i]))...)
	})
}

// asTheyAre fills in v with each value in the Go type of its class.
func (c *cells) asTheyAre(v column.Vector) gather.Cells {
	dict := c.dict.Dict()
	v.Type = column.Any
	v.Anys = make([]any, v.N)
	for i, word := range c.words {
		switch c.classes[i] {
		case integer:
			v.Anys[i] = int(word)
		case float:
			v.Anys[i] = math.Float64frombits(uint64(word))
		case text:
			v.Anys[i] = dict.At(uint32(word))
		case blob:
			v.Anys[i] = []byte(dict.At(uint32(word)))
		}
	}
	return gather.Cells{Vector: v, Notice: "is read as any, because it has both numbers and bytes that are not UTF-8"}
}
