package kernel

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Two letters make many near matches, also across the ends of neighboring strings.
func TestContainsCodedAgreesWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var text []byte
	ends := []int64{0, 0}
	for range 400 {
		for range random.IntN([]int{4, 40, 200}[random.IntN(3)]) {
			text = append(text, "a\x00"[random.IntN(2)])
		}
		ends = append(ends, int64(len(text)))
	}
	codes := make([]uint32, 1000)
	for i := range codes {
		codes[i] = uint32(i * 7 % (len(ends) - 1))
	}
	got := make([]bool, len(codes))
	for try := range 400 {
		length := try % 40
		start := random.IntN(len(text) - length)
		needle := string(text[start : start+length])
		ContainsCoded(got, codes, ends, text, needle)
		for i, code := range codes {
			cell := string(text[ends[code]:ends[code+1]])
			if got[i] != strings.Contains(cell, needle) {
				t.Fatalf("%q in %q: got %v", needle, cell, got[i])
			}
		}
	}
}
