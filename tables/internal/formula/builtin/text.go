package builtin

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// texts packs a batch's new strings into a few blocks, which are never reused.
type texts struct {
	s    *column.Scratch
	out  []string
	free []byte
}

func newTexts(b *Batch) texts { return texts{s: b.S, out: b.Out.Strs} }

// shortText is the length that needs no call of reserve.
const shortText = 64

func (t *texts) blockSize() int64 { return shortText + 8*int64(len(t.out)) }

// room gives an empty slice to append the next string to.
func (t *texts) room() []byte {
	if cap(t.free) < shortText {
		t.free = make([]byte, 0, t.blockSize())
	}
	return t.free
}

// reserve makes room for the next size bytes, unless that would pass the memory limit.
func (t *texts) reserve(size int64) error {
	size += shortText
	if size <= int64(cap(t.free)) {
		return nil
	}
	if size < t.blockSize()/4 {
		size = t.blockSize()
	}
	return t.s.Allocate(size, func() { t.free = make([]byte, 0, size) })
}

// put makes row i the text that was appended to room.
func (t *texts) put(i int, text []byte) {
	t.out[i] = unsafe.String(unsafe.SliceData(text), len(text))
	if len(text) > cap(t.free) {
		t.free = nil
	} else {
		t.free = text[len(text):]
	}
}

// concat makes all its strings in one block.
func concat(b *Batch) error {
	x := b.Args[0].Strings(b.S)
	y := b.Args[1].Strings(b.S)
	out := b.Out.Strs
	nulls := b.Out.Nulls
	size := JoinedSize(b.N, x, y, nulls)
	return b.S.Allocate(size, func() {
		block := make([]byte, size)
		for i := range out {
			if nulls != nil && nulls[i] {
				continue
			}
			n := copy(block, kernel.At(x, i))
			n += copy(block[n:], kernel.At(y, i))
			out[i] = unsafe.String(unsafe.SliceData(block), n)
			block = block[n:]
		}
	})
}

func lenText(b *Batch) error {
	for i := range b.Out.Ints {
		b.Out.Ints[i] = int64(len(b.Args[0].Str(i)))
	}
	return nil
}

func lenAny() Op {
	op := partial(func(b *Batch) error {
		for i, value := range b.Args[0].Anys {
			if b.Out.IsNull(i) {
				continue
			}
			switch v := reflect.ValueOf(value); v.Kind() {
			case reflect.Slice, reflect.Array, reflect.Map, reflect.String, reflect.Chan:
				b.Out.Ints[i] = int64(v.Len())
			default:
				return b.Fail(i, fmt.Errorf("a %T has no length", value))
			}
		}
		return nil
	}, tInt, tAny)
	op.Inspects = true
	return op
}

func changeCase(upper bool) Kernel {
	first := byte('A')
	to := unicode.LowerCase
	if upper {
		first = 'a'
		to = unicode.UpperCase
	}
	return func(b *Batch) error {
		text := newTexts(b)
		if err := text.reserve(b.Args[0].TextSize()); err != nil {
			return err
		}
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			s := b.Args[0].Str(i)
			changed := text.room()
			for j := 0; j < len(s); {
				c := s[j]
				size := 1
				var r rune
				if c >= utf8.RuneSelf {
					r, size = utf8.DecodeRuneInString(s[j:])
				}
				switch j += size; {
				case size > 1:
					changed = utf8.AppendRune(changed, unicode.To(to, r))
				case c-first < 26:
					changed = append(changed, c^('a'-'A'))
				default:
					changed = append(changed, c)
				}
			}
			text.put(i, changed)
		}
		return nil
	}
}

func trim(b *Batch) error {
	for i := range b.Out.Strs {
		b.Out.Strs[i] = strings.TrimSpace(b.Args[0].Str(i))
	}
	return nil
}

func textTest(test func(s, text string) bool) Op {
	return pure(func(b *Batch) error {
		for i := range b.Out.Bools {
			b.Out.Bools[i] = test(b.Str(0, i), b.Str(1, i))
		}
		return nil
	}, tBool, tString, tString)
}

// contains searches a whole chunk at once, if every row seeks the same text.
func contains() Op {
	op := textTest(strings.Contains)
	rowByRow := op.Kernel
	op.Kernel = func(b *Batch) error {
		if b.Args[1].N > 1 {
			return rowByRow(b)
		}
		b.Args[0].Contains(b.Out.Bools, b.Str(1, 0))
		return nil
	}
	return op
}

func replace(b *Batch) error {
	text := newTexts(b)
	for i := range b.N {
		s := b.Str(0, i)
		old := b.Str(1, i)
		with := b.Str(2, i)
		if b.Out.IsNull(i) || old == "" || !strings.Contains(s, old) {
			b.Out.Strs[i] = s
			continue
		}
		if err := text.reserve(replacedSize(s, old, with, -1)); err != nil {
			return err
		}
		replaced := text.room()
		for at := strings.Index(s, old); at >= 0; at = strings.Index(s, old) {
			replaced = append(append(replaced, s[:at]...), with...)
			s = s[at+len(old):]
		}
		text.put(i, append(replaced, s...))
	}
	return nil
}

func split() Op {
	op := pure(func(b *Batch) error {
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			s := b.Str(0, i)
			separator := b.Str(1, i)
			err := b.S.Allocate(int64(len(s))+partsSize(s, separator), func() {
				b.Out.Anys[i] = strings.Split(strings.Clone(s), separator) // the clone lets the parts outlive a dictionary
			})
			if err != nil {
				return err
			}
		}
		return nil
	}, tAny, tString, tString)
	op.GoType = reflect.TypeFor[[]string]()
	return op
}

func substr(b *Batch) error {
	for i := range b.N {
		s := b.Str(0, i)
		from := offset(s, b.Int(1, i))
		b.Out.Strs[i] = s[from:max(from, offset(s, b.Int(2, i)))]
	}
	return nil
}

// offset gives the place in s after n characters, or before the last -n.
func offset(s string, n int64) int {
	if n < 0 {
		for ; n < 0 && s != ""; n++ {
			_, size := utf8.DecodeLastRuneInString(s)
			s = s[:len(s)-size]
		}
		return len(s)
	}
	for at := range s {
		if n == 0 {
			return at
		}
		n--
	}
	return len(s)
}
