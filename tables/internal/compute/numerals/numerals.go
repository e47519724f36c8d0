// Package numerals notices when text that is being ordered holds only numbers,
// since "9" then comes after "10". Start at Watch.
package numerals

import (
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A Watch looks at the text that one operation orders. It stops at the first
// value that is no number, so ordinary text costs nothing. It is safe for concurrent use.
type Watch struct {
	// Tell is called at most once. widest is the class that takes in every value.
	Tell func(widest Class)
	// Prompt is set if each batch is judged as it comes, as nothing will call Judge.
	Prompt bool

	settled atomic.Bool
	seen    atomic.Uint32 // a bit for each Class

	// The first dictionary is looked through once. If it has no class wider than those
	// seen, it is kept, and the vectors that share it are skipped.
	triedDict  atomic.Bool
	numberDict atomic.Pointer[column.Dict]
}

// Settled reports whether w has no more use for values.
func (w *Watch) Settled() bool { return w.settled.Load() }

// See looks at vectors of text. Nulls and blanks count for nothing.
func (w *Watch) See(vectors ...column.Vector) {
	for i := range vectors {
		if w.Settled() {
			return
		}
		w.see(&vectors[i])
	}
	if w.Prompt {
		w.Judge()
	}
}

// Judge calls Tell if w has seen numbers and nothing else.
func (w *Watch) Judge() {
	if w.widest() == blank {
		return
	}
	wasSettled := w.settled.Swap(true)
	if !wasSettled {
		w.Tell(w.widest())
	}
}

func (w *Watch) widest() Class { return Class(bits.Len32(w.seen.Load() >> 1)) }

func (w *Watch) see(v *column.Vector) {
	if w.widest() > blank && w.knowsDict(v) {
		return
	}
	widest := blank
	for i := 0; i < v.N && widest != other; i++ {
		if !v.IsNull(i) {
			widest = max(widest, classify(v.Str(i)))
		}
	}
	if widest == other {
		w.settled.Store(true)
	} else {
		w.seen.Or(1 << widest)
	}
}

// knowsDict reports whether the rows of v can tell nothing new, judging by its dictionary.
func (w *Watch) knowsDict(v *column.Vector) bool {
	const few = 1 << 16
	dict := v.Dict
	if dict == nil || dict.Len() > few {
		return false
	}
	wasTried := w.triedDict.Swap(true)
	if !wasTried {
		known := w.widest()
		for code := range dict.Len() {
			if classify(dict.At(uint32(code))) > known {
				return false
			}
		}
		w.numberDict.Store(dict)
	}
	known := w.numberDict.Load()
	return dict.Agrees(known) && dict.Len() <= known.Len()
}

// A Class is a kind of text. Each takes in those before it.
type Class uint8

// Whole fits an int. An Amount has a currency or percent sign.
const (
	blank Class = iota
	Whole
	Fraction
	Amount
	other
)

// Is reports whether text is a decimal number or an amount.
func Is(text string) bool {
	c := classify(text)
	return blank < c && c < other
}

func classify(text string) Class {
	const intDigits = 18
	text = strings.TrimSpace(text)
	if text == "" {
		return blank
	}
	rest, count := cutDigits(cutSign(text))
	if rest == "" && 0 < count && count <= intDigits {
		return Whole
	}
	if after, found := strings.CutPrefix(rest, "."); found {
		var decimals int
		rest, decimals = cutDigits(after)
		count += decimals
	}
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		if after, exponent := cutDigits(cutSign(rest[1:])); exponent > 0 {
			rest = after
		}
	}
	if rest == "" && count > 0 {
		return Fraction
	}
	if _, isAmount := infer.SymbolOf(text); isAmount {
		return Amount
	}
	return other
}

func cutSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func cutDigits(text string) (rest string, count int) {
	for count < len(text) && '0' <= text[count] && text[count] <= '9' {
		count++
	}
	return text[count:], count
}
