package column

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

// Strings of a few letters, zero among them, differ only in length or in one byte.
func nearlyEqualStrings(r *rand.Rand, n int) []string {
	strs := make([]string, n)
	for i := range strs {
		text := make([]byte, r.IntN(2*ShortBytes+2))
		for range min(len(text), r.IntN(3)) {
			text[r.IntN(len(text))] = "a\xff"[r.IntN(2)]
		}
		strs[i] = string(text)
	}
	return strs
}

func TestEveryWayToCodeAgreesWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	b := NewDictBuilder()
	known := map[string]uint32{"": 0}
	for round := range 600 {
		strs := nearlyEqualStrings(r, r.IntN(3*DictBatch))
		codes := make([]uint32, len(strs))
		b.Find(strs, codes)
		for i, s := range strs {
			want, isKnown := known[s]
			if !isKnown {
				want = NoCode
			}
			if codes[i] != want {
				t.Fatalf("Find(%q) = %d, want %d", s, codes[i], want)
			}
			checkShort(t, b, s, known[s])
		}
		if round%2 == 0 {
			b.Codes(strs, codes)
		} else {
			for i, s := range strs {
				codes[i] = b.Code(s)
			}
		}
		for i, s := range strs {
			if _, isKnown := known[s]; !isKnown {
				known[s] = uint32(len(known))
			}
			if codes[i] != known[s] || b.At(codes[i]) != s {
				t.Fatalf("%q has code %d, want %d", s, codes[i], known[s])
			}
		}
	}
}

func checkShort(t *testing.T, b *DictBuilder, s string, want uint32) {
	t.Helper()
	if len(s) > ShortBytes {
		return
	}
	keys := make([]StringKey, 1)
	codes := make([]uint32, 1)
	keys[0].SetShort((*[ShortBytes]byte)([]byte(s+"what follows the cell")), uint32(len(s)))
	missing := b.CodeShort(keys, codes)
	if codes[0] != want || (missing == 1) != (want == 0) {
		t.Fatalf("CodeShort(%q) = %d with missing %b, want %d", s, codes[0], missing, want)
	}
}

func TestLongStringsWithOneHashStayApart(t *testing.T) {
	const first, second = "a string that is long: 1", "a string that is long: 2"
	b := NewDictBuilder()
	b.Code(first)
	var key StringKey
	b.table.setKey(&key, first)
	if code := b.table.find(&key, second, &b.dict).code; code != 0 {
		t.Errorf("found code %d for another string", code)
	}
}

func TestOnlyAnExactBuilderSharesAmongUniqueStrings(t *testing.T) {
	for _, b := range []*DictBuilder{NewDictBuilder(), NewExactDictBuilder()} {
		for i := range 1<<19 + 1 {
			b.Code(strconv.Itoa(i))
		}
		if shared := b.Code("0") == 1; shared != b.exact {
			t.Errorf("exact is %v, and shared is %v", b.exact, shared)
		}
	}
}
