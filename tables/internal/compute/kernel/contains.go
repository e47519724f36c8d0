package kernel

import (
	"strings"
	"unsafe"
)

const (
	// longestNeedle fits in a register.
	longestNeedle = 32
	// containsOverread is how far past a string's end containsRun may read.
	containsOverread = 96
)

// ContainsCoded sets dst to whether each string holds needle. The string
// of code c is text[ends[c]:ends[c+1]].
func ContainsCoded(dst []bool, codes []uint32, ends []int64, text []byte, needle string) {
	codes = codes[:len(dst)]
	all := unsafe.String(unsafe.SliceData(text), len(text))
	var padded [longestNeedle]byte
	copy(padded[:], needle)
	inRuns := vectors && needle != "" && len(needle) <= longestNeedle
	for i := 0; i < len(dst); i++ {
		if inRuns {
			i += containsRun(dst[i:], codes[i:], ends, unsafe.SliceData(text), len(text)-containsOverread, &padded, len(needle))
		}
		if i < len(dst) {
			dst[i] = strings.Contains(all[ends[codes[i]]:ends[codes[i]+1]], needle)
		}
	}
}
