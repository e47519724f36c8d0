package infer

import (
	"fmt"
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
)

// nullSpellings stand for null in a column that is not text.
var nullSpellings = [...]string{"NA", "N/A", "null", "#N/A", "NULL", "n/a"}

// spellings is a set of nullSpellings, a bit for each.
type spellings uint8

const shortestSpelling, longestSpelling = 2, 4

func spellingOf(cell string) spellings {
	if len(cell) < shortestSpelling || len(cell) > longestSpelling {
		return 0
	}
	if cell[0]|0x20 != 'n' && cell[0] != '#' {
		return 0
	}
	for i, spelling := range &nullSpellings {
		if cell == spelling {
			return 1 << i
		}
	}
	return 0
}

// nullSpelling gives the default spelling of null that cell is, if they apply.
func (o *Options) nullSpelling(cell string) spellings {
	if o.NullsSet {
		return 0
	}
	return spellingOf(cell)
}

// nullNotices speak of each spelling that is null in one column and text in another.
// Spelled gives those that a column of text has.
func nullNotices(columns []*builder, spelled func(index int) spellings) (notices []string) {
	var nulled spellings
	var nullIn [len(nullSpellings)]string
	for _, c := range columns {
		var own spellings
		for i := range c.partials {
			own |= c.partials[i].nulled
		}
		for fresh := own &^ nulled; fresh != 0; fresh &= fresh - 1 {
			nullIn[bits.TrailingZeros8(uint8(fresh))] = c.name
		}
		nulled |= own
	}
	for i, c := range columns {
		if c.reading != nil || nulled == 0 {
			continue
		}
		found := spelled(i) & nulled
		nulled &^= found // each is spoken of once
		for ; found != 0; found &= found - 1 {
			k := bits.TrailingZeros8(uint8(found))
			notices = append(notices, fmt.Sprintf("%[1]q is null in column %[2]q but text in column %[3]q; Nulls(%[1]q) makes it null in every column",
				nullSpellings[k], nullIn[k], c.name))
		}
	}
	return notices
}

func spellingsIn(dict *column.Dict) (found spellings) {
	for code := range uint32(dict.Len()) {
		found |= spellingOf(dict.At(code))
	}
	return found
}
