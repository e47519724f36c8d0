package infer

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/weir/weir/tables/internal/format/cells"
)

// The short loops, the general parsers and strconv must agree on whatever they take.
func TestNumberParsersAgree(t *testing.T) {
	const alphabet = "00123456789012345678901234567890123456789..-+e:/ \xb1"
	r := rand.New(rand.NewPCG(1, 2))
	readings := numberGuesses(&Options{})
	ints, floats := 0, 0
	for range 300_000 {
		text := make([]byte, 48)
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		b := &cells.Batch{Text: text, Width: 1, Spans: []cells.Span{{Start: 1, End: 1 + r.Uint32N(22)}}}
		cell, got := b.At(b.Spans[0]), make([]int64, 1)
		shortInt := shortInts(b, 0, got) == 1
		if cell == "" {
			if shortInt || shortFloats(b, 0, got, '.') == 1 {
				t.Fatalf("an empty cell in %q was read", text)
			}
			continue
		}
		value, v := readings[0].parse(cell)
		if want, err := strconv.ParseInt(cell, 10, 64); v != misfit && (err != nil || value != want) || shortInt && (v == misfit || got[0] != want) {
			t.Fatalf("int %q: short %v %d, general %d %d", cell, shortInt, got[0], v, value)
		}
		shortFloat := shortFloats(b, 0, got, '.') == 1
		value, v = readings[1].parse(cell)
		f, err := strconv.ParseFloat(cell, 64)
		if want := int64(math.Float64bits(f)); v != misfit && (err != nil || value != want) || shortFloat && (v == misfit || got[0] != want) {
			t.Fatalf("float %q: short %v %x, general %d %x", cell, shortFloat, got[0], v, value)
		}
		if tinyFloats(b, 0, 1, '.') == 1 && v == misfit {
			t.Fatalf("%q passes for a float", cell)
		}
		if shortInt {
			ints++
		} else if shortFloat {
			floats++
		}
	}
	if ints < 1000 || floats < 1000 {
		t.Errorf("the short loops took only %d ints and %d floats", ints, floats)
	}
}

func TestCoderGivesBackEachString(t *testing.T) {
	for _, repeats := range []int{1, 2} { // unique strings drop the table
		c, b := newCoder(), &cells.Batch{Width: 1}
		for i := range 600_000 {
			s := strconv.Itoa(i/3) + strings.Repeat("\x00", i%3*(1+i/3%6))
			for range repeats {
				b.Spans = append(b.Spans, cells.Span{Start: uint32(len(b.Text)), End: uint32(len(b.Text) + len(s))})
				b.Text = append(b.Text, s...)
			}
		}
		codes := make([]uint32, len(b.Spans))
		c.code(b, 0, codes)
		c.own(0, len(codes))
		dict, err := merge(testRun(t), []*coder{c}, codes, false)
		if err != nil {
			t.Fatal(err)
		}
		for i, code := range codes {
			if got, want := dict.At(code), b.At(b.Spans[i]); got != want || code != codes[i-i%repeats] {
				t.Fatalf("cell %d: got %q as code %d, want %q", i, got, code, want)
			}
		}
		if dropped := c.pile != nil; dropped != (repeats == 1) {
			t.Errorf("with %d of each, dropped is %v", repeats, dropped)
		}
	}
}

func TestLongIntsAtTheLimits(t *testing.T) {
	for cell, taken := range map[string]bool{
		"9223372036854775807": true, "-9223372036854775807": true, "10000000000000001": true, "123456789012345678": true,
		"9223372036854775808": false, "9999999999999999999": false, "18446744073709551617": false, "01234567890123456": false, "123456789x12345678": false,
	} {
		b := &cells.Batch{Text: []byte(cell + strings.Repeat("7", 20)), Width: 1, Spans: []cells.Span{{End: uint32(len(cell))}}}
		got := make([]int64, 1)
		if n := shortInts(b, 0, got); n == 1 != taken || taken && strconv.FormatInt(got[0], 10) != cell {
			t.Errorf("%s: read %d, as %d", cell, n, got[0])
		}
	}
}
