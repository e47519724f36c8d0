package delimited

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/tables/internal/format/cells"
)

func TestClassify(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var block [64]byte
		var ends, odd uint64
		separator := byte(r.Uint32())
		for i := range block {
			block[i] = byte(r.Uint32())
			if block[i] == separator || block[i] <= '\r' {
				ends |= 1 << i
			}
			if !isPlain(block[i]) {
				odd |= 1 << i
			}
		}
		var quotes, exact uint64
		for i, c := range block {
			if c == '"' {
				quotes |= 1 << i
			}
			if c == separator || isLineEnd(c) {
				exact |= 1 << i
			}
		}
		for _, f := range []func(*[64]byte, byte) (uint64, uint64){findQuotes, findQuotesWords} {
			if gotQuotes, gotEnds := f(&block, separator); gotQuotes != quotes || gotEnds != exact {
				t.Fatalf("%q by %q: got quotes %x %x, want %x %x", block, separator, gotQuotes, gotEnds, quotes, exact)
			}
		}
		for _, f := range []func(*[64]byte, byte) (uint64, uint64){classify, classifyWords} {
			if gotEnds, gotOdd := f(&block, separator); gotEnds != ends || gotOdd != odd {
				t.Fatalf("%q by %q: got %x %x, want %x %x", block, separator, gotEnds, gotOdd, ends, odd)
			}
		}
	}
}

// Fields are written by encoding/csv, or bare with space around them.
func TestScannerGivesBackFields(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	random := func(alphabet string, most int) string {
		letters, text := []rune(alphabet), make([]rune, r.IntN(most+1))
		for i := range text {
			text[i] = letters[r.IntN(len(letters))]
		}
		return string(text)
	}
	for range 3000 {
		separator := []rune(",\t ¦")[r.IntN(4)]
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = separator
		rows := make([][]string, 5)
		for i := range rows {
			for range 1 + r.IntN(8) {
				rows[i] = append(rows[i], strings.TrimSpace(random("abcdefghij12345 \t\",\n¦§é", 1<<r.IntN(7))))
			}
			if line := strings.Join(rows[i], ""); separator == ' ' || strings.ContainsAny(line, "\"\n"+string(separator)) {
				_ = w.Write(rows[i])
				w.Flush()
				continue
			}
			var padded []string
			for _, field := range rows[i] {
				padded = append(padded, random(" \u00a0", 1)+field+random(" \u00a0", 1))
			}
			text.WriteString(strings.Join(padded, string(separator)) + "\r\n")
		}
		s := newScanner([]byte(text.String()), string(separator))
		for _, want := range rows {
			b := &cells.Batch{Text: s.text}
			spans, err := s.wholeRecord(b, nil)
			var got []string
			for _, span := range spans {
				got = append(got, b.At(span))
			}
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q: got %q, %v; want %q", s.text, got, err, want)
			}
		}
	}
}

func TestQuotesByBlockAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	sure, regular := 0, 0
	for range 50_000 {
		parts := []string{`""`, `","`, "\"\n\"", "abc", "defghijklmnopqrstuvw", `",,"`, `", é ,"`, "\"\r\n\"", `",x,"`, ",", " ", "\r", "\t", `"`}
		text := []byte{'"'}
		for parts = parts[:4+r.IntN(len(parts)-3)]; len(text) < 400; {
			text = append(text, parts[r.IntN(len(parts))]...)
		}
		if got, ok := quotedByParity(text, ','); ok {
			if sure++; got != quotedFrom(text, 0, []byte(",")) {
				t.Fatalf("%q: ends quoted is not %v", text, got)
			}
		}
		quick, general, b := newScanner(text, ","), newScanner(text, ","), &cells.Batch{Text: text}
		var got, want [12]cells.Span
		n := quick.quotedRecord(b, got[:])
		if n == 0 {
			continue
		}
		regular++
		m, err := general.record(b, want[:])
		same := func(x, y cells.Span) bool { return b.At(x) == b.At(y) && b.IsNull(x) == b.IsNull(y) }
		if err != nil || m != n || !slices.EqualFunc(got[:n], want[:n], same) || quick.pos != general.pos || quick.end != general.end || general.fault != nil {
			t.Fatalf("%q: got %v, want %v, %v", text, got, want, err)
		}
	}
	if sure < 1000 || regular < 1000 {
		t.Errorf("only %d texts were counted and %d records read", sure, regular)
	}
}
