// Package textsearch finds the cells that hold some text, in any case, when they are
// spelled as output shows them.
package textsearch

import (
	"cmp"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
)

// A Query is text to look for. It is safe for concurrent use.
type Query struct {
	needle *host.Needle
	zone   *time.Location
	// hopeless has the types whose cells are never spelled with all of the text's characters.
	hopeless map[column.Type]bool
	// beforePoint is the text up to its first point, if hasPoint is set.
	beforePoint string
	hasPoint    bool
	memos       sync.Pool // of *memo
	// forTimes has a T where the text has a space between digits. It is nil if there is no such space.
	forTimes *Query
	// clockLayouts spell a duration as a time of day. There are none unless the text could be part of one.
	clockLayouts []string
}

// alphabets has every character with which cells of a type are spelled, or nil if that may be any.
var alphabets = map[column.Type][]string{
	column.String:   nil,
	column.Any:      nil,
	column.Int:      {"0123456789-"},
	column.Float:    {"0123456789-+.e", "NaN", "+-Inf"},
	column.Decimal:  {"0123456789-."},
	column.Date:     {"0123456789-"},
	column.Bool:     {"true", "false"},
	column.Time:     {"0123456789-+.:TZ"},
	column.Duration: {"0123456789-.hmnsµ"},
}

var spaceInTime = lazyregexp.New(`\d \d`)

// New prepares a search. Times are spelled in zone, and a space matches their T.
// Text with a colon finds a duration of less than a day by its clock time.
func New(text string, zone *time.Location) *Query {
	q := &Query{needle: host.NewNeedle(text), zone: zone, hopeless: map[column.Type]bool{}}
	q.beforePoint, _, q.hasPoint = strings.Cut(strings.ToUpper(text), ".")
	q.memos.New = func() any { return new(memo) }
	for t, choices := range alphabets {
		q.hopeless[t] = choices != nil
		for _, alphabet := range choices {
			if isSpelledWith(text, alphabet) {
				q.hopeless[t] = false
			}
		}
	}
	if spaceInTime.MatchString(text) && strings.Count(text, " ") == 1 {
		q.forTimes = New(strings.Replace(text, " ", "T", 1), zone)
		q.hopeless[column.Time] = q.forTimes.hopeless[column.Time]
	}
	if strings.Contains(text, ":") && isSpelledWith(text, "0123456789:. apm") {
		q.hopeless[column.Duration] = false
		q.clockLayouts = []string{"15:04:05.000000000"}
		if strings.ContainsAny(text, "apAP") {
			q.clockLayouts = []string{"03:04 PM", "03:04:05 PM"}
		}
	}
	return q
}

func isSpelledWith(text, alphabet string) bool {
	isForeign := func(r rune) bool {
		return !strings.ContainsFunc(alphabet, func(letter rune) bool { return strings.EqualFold(string(r), string(letter)) })
	}
	return !strings.ContainsFunc(text, isForeign)
}

// MayMatch reports whether any cell of type t could hold the text.
func (q *Query) MayMatch(t column.Type) bool { return !q.hopeless[t.Kind()] }

// Mark sets found for each cell of v that holds the text. A null holds none.
func (q *Query) Mark(v *column.Vector, found []bool) {
	if !q.MayMatch(v.Type) {
		return
	}
	switch v.Type.Kind() {
	case column.String:
		q.markStrings(v, found)
	case column.Time:
		cmp.Or(q.forTimes, q).markTimes(v, found)
	case column.Int, column.Date, column.Duration, column.Float:
		q.markNumbers(v, found)
	case column.Bool, column.Decimal, column.Any:
		var text []byte
		for i := range v.N {
			if !found[i] && !v.IsNull(i) {
				text = v.AppendText(text[:0], i, q.zone)
				found[i] = q.isIn(text)
			}
		}
	}
}

// isIn spares a copy of text, which the needle does not keep.
func (q *Query) isIn(text []byte) bool {
	return q.needle.In(unsafe.String(unsafe.SliceData(text), len(text)))
}

func (q *Query) markStrings(v *column.Vector, found []bool) {
	if v.Dict == nil || v.Dict.Len() > v.N {
		for i := range v.N {
			if !found[i] && !v.IsNull(i) {
				found[i] = q.needle.In(v.Str(i))
			}
		}
		return
	}
	var holds []bool // by code; nil if none does
	for code := range v.Dict.Len() {
		if !q.needle.In(v.Dict.At(uint32(code))) {
			continue
		}
		if holds == nil {
			holds = make([]bool, v.Dict.Len())
		}
		holds[code] = true
	}
	if holds == nil {
		return
	}
	for i, code := range v.Codes {
		found[i] = found[i] || holds[code] && !v.IsNull(i)
	}
}
