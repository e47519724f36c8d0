package builtin

import (
	"math"
	"reflect"
	"regexp"
	"strings"

	"github.com/weir/weir/tables/internal/compute/kernel"
)

// The functions here tell how many bytes a result will take before it is made,
// where that can be far more than the arguments take.

// stringBytes is what a string takes in a slice, besides its text.
const stringBytes = 16

// A TextSize is such a function of up to three texts and a count.
type TextSize func(a, b, c string, n int64) int64

// TextSizeOf gives the TextSize of a function of package strings, or nil if it needs none.
func TextSizeOf(fn reflect.Value) TextSize {
	is := func(other any) bool { return fn.Pointer() == reflect.ValueOf(other).Pointer() }
	switch {
	case is(strings.Repeat):
		return func(s, _, _ string, n int64) int64 { return times(len(s), n) }
	case is(strings.ReplaceAll):
		return func(s, old, with string, _ int64) int64 { return replacedSize(s, old, with, -1) }
	case is(strings.Replace):
		return replacedSize
	case is(strings.Split), is(strings.SplitAfter):
		return func(s, separator, _ string, _ int64) int64 { return partsSize(s, separator) }
	}
	return nil
}

// JoinedSize gives the bytes in x + y over n rows, but for those that skipped marks. It may be nil.
func JoinedSize(n int, x, y []string, skipped []bool) int64 {
	return operandSize(n, x, skipped) + operandSize(n, y, skipped)
}

func operandSize(n int, texts []string, skipped []bool) int64 {
	var size int64
	switch {
	case skipped != nil:
		for i, skip := range skipped {
			if !skip {
				size += int64(len(kernel.At(texts, i)))
			}
		}
	case len(texts) == 1:
		size = int64(n) * int64(len(texts[0]))
	default:
		for _, text := range texts {
			size += int64(len(text))
		}
	}
	return size
}

// times gives size * n, or 0 where that is negative or overflows, since the function will then panic.
func times(size int, n int64) int64 {
	total, fits := kernel.Product(int64(size), n)
	if !fits {
		return 0
	}
	return max(total, 0)
}

// replacedSize is at least the length of s with most of its olds replaced, or all if that is negative.
func replacedSize(s, old, with string, most int64) int64 {
	if len(with) <= len(old) {
		return int64(len(s))
	}
	if most < 0 {
		most = math.MaxInt64
	}
	return int64(len(s)) + times(len(with)-len(old), min(most, int64(strings.Count(s, old))))
}

func partsSize(s, separator string) int64 {
	const short = 256 // not worth counting in
	if len(s) < short {
		return int64(len(s)) * stringBytes
	}
	return int64(strings.Count(s, separator)+1) * stringBytes
}

// expandedSize is at least the length of s with each match replaced. It looks
// for the matches only if the text could be long.
func expandedSize(re *regexp.Regexp, s, with string) int64 {
	const long = 1 << 20
	groups := int64(strings.Count(with, "$"))
	size := func(matches, matched int) int64 {
		return int64(len(s)) + times(len(with), int64(matches)) + times(matched, groups)
	}
	if worst := size(len(s)+1, len(s)); worst < long {
		return worst
	}
	matches := 0
	matched := 0
	re.ReplaceAllStringFunc(s, func(match string) string {
		matches++
		matched += len(match)
		return ""
	})
	return size(matches, matched)
}
