package delimited

import (
	"math/rand/v2"
	"testing"
)

func TestParityMissesNoStray(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	parts := []string{"1,a,2\n", "1,\"a,2\n", "1,a\",2\r\n", "1,\"a\nb\",2\n", "1,\"a,b\",2\n", "\n", "1,\"a,2\n3,b\",4", "abcdefghijklmnopq"}
	h, sure := shape{separator: []byte(","), width: 3}, 0
	for range 20_000 {
		var text []byte
		for range 1 + r.IntN(16) {
			text = append(text, parts[r.IntN(len(parts))]...)
		}
		if !lacksStraysByParity(text, ',', h.width) && !closedByParity(text, ',') {
			continue
		}
		sure++
		if h.hasStray(text, 0, len(text)) {
			t.Fatalf("%q has a stray", text)
		}
	}
	if sure < 1000 {
		t.Errorf("only %d texts were passed", sure)
	}
}
