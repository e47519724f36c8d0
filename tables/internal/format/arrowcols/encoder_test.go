package arrowcols

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

// plainAndCoded gives texts in both forms that a vector has.
func plainAndCoded(texts []string, nulls []bool) []column.Vector {
	dict, codes := column.NewDictBuilder(), make([]uint32, len(texts))
	dict.Codes(texts, codes)
	return []column.Vector{
		{Type: column.String, N: len(texts), Strs: texts, Nulls: nulls},
		{Type: column.String, N: len(texts), Codes: codes, Dict: dict.Dict(), Nulls: nulls},
	}
}

func textEncoder() *Encoder {
	return NewEncoder([]column.Field{{Name: "s", Type: column.String}}, time.UTC)
}

func TestStringsAndNullsOfEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 100 {
		texts, nulls := make([]string, n), make([]bool, n)
		for i := range n {
			texts[i], nulls[i] = strings.Repeat([]string{"a", "b", "é"}[rng.IntN(3)], rng.IntN(20)), rng.IntN(3) == 0
		}
		for _, v := range plainAndCoded(texts, nulls) {
			batch, err := textEncoder().Batch(nil, []column.Vector{v}, n)
			if err != nil {
				t.Fatal(err)
			}
			got := batch.Column(0).(*array.String)
			for i := range n {
				if got.IsNull(i) != nulls[i] || !nulls[i] && got.Value(i) != texts[i] {
					t.Fatalf("row %d of %q, nulls %v: %v", i, texts, nulls, got)
				}
			}
		}
	}
}

func TestADictionaryThatGrowsBetweenBatches(t *testing.T) {
	const n = 200
	rng := rand.New(rand.NewPCG(1, 2))
	encoder := textEncoder()
	for _, letter := range []string{"a", "b", "é"} {
		dict := column.NewDictBuilder()
		for longest := range 2 * slotBytes {
			v := column.Vector{Type: column.String, N: n, Codes: make([]uint32, n)}
			if longest%2 == 0 {
				v.Nulls = make([]bool, n)
			}
			for i := range n {
				v.Codes[i] = dict.Code(strings.Repeat(letter, rng.IntN(longest+1)))
				if v.Nulls != nil {
					v.Nulls[i] = rng.IntN(3) == 0
				}
			}
			v.Dict = dict.Dict()
			got, err := encoder.Batch(nil, []column.Vector{v}, n)
			if err != nil {
				t.Fatal(err)
			}
			want, err := encodeStrings(nil, got.Column(0).DataType(), &v)
			if err != nil || !array.Equal(got.Column(0), array.MakeFromData(want)) {
				t.Fatalf("up to %d of %s: got %v, %v", longest, letter, got, err)
			}
			if fits := longest*len(letter) < slotBytes; tuning.Fast && fits != (encoder.packers[0].packed != nil) {
				t.Errorf("up to %d of %s: packed should be %v", longest, letter, fits)
			}
		}
	}
}

func TestACharacterSplitBetweenCellsIsRefused(t *testing.T) {
	for _, v := range plainAndCoded(slices.Repeat([]string{"a\xc3", "", "\xa9"}, 10), nil) {
		if _, err := textEncoder().Batch(nil, []column.Vector{v}, v.N); err == nil || !strings.Contains(err.Error(), `"a\xc3" is not UTF-8`) {
			t.Errorf("got %v", err)
		}
	}
}
