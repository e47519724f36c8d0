package match

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// A field is a step that leaves no choice, laid out for vector instructions: the longest
// run of a class, and then a short text. Most steps of a log's pattern are fields.
type field struct {
	// listed has bit h of element l set if the byte 16h+l is listed, so it can list only ASCII.
	// It lists the members of an ASCII class. For a class that has every character past
	// ASCII, it lists the bytes that are not members.
	listed [16]byte
	// listsMembers has all its bits set in the first case, and none in the second.
	listsMembers uint32

	least, most int // in bytes
	slot        int // as in a step

	text, textMask uint64 // little-endian
	textLength     int
}

const (
	longestFieldText = 8
	// overread is how far past the end of a line takeFields may read.
	overread = 32
)

// fieldOf reports false for a step that is no field.
func fieldOf(s *step) (f field, ok bool) {
	isRun := s.op == opRun && s.class.isBytewise && !s.mayGiveBack
	leavesNoChoice := isRun || s.op == opLiteral
	if !leavesNoChoice || len(s.text) > longestFieldText {
		return f, false
	}
	var text [longestFieldText]byte
	f.textLength = copy(text[:], s.text)
	f.text = binary.LittleEndian.Uint64(text[:])
	f.textMask = 1<<(8*f.textLength) - 1
	if !isRun {
		f.listsMembers = math.MaxUint32 // of which it has none
		return f, true
	}
	hasNonASCII := s.class.starts[utf8.RuneSelf]
	countsCharacters := s.least > 1 || s.most != unbounded
	if hasNonASCII && countsCharacters {
		return f, false
	}
	if !hasNonASCII {
		f.listsMembers = math.MaxUint32
	}
	for c, isMember := range s.class.starts[:utf8.RuneSelf] {
		if isMember != hasNonASCII {
			f.listed[c%16] |= 1 << (c / 16)
		}
	}
	f.slot = s.slot
	f.least = s.least
	f.most = s.most
	if s.most == unbounded {
		f.most = math.MaxInt / 2
	}
	return f, true
}

// findFields gives each step the fields that start with it.
func findFields(steps []step) {
	fields := make([]field, len(steps))
	end := len(steps)
	for i := len(steps) - 1; i >= 0; i-- {
		f, ok := fieldOf(&steps[i])
		if !ok {
			end = i
		}
		fields[i] = f
		steps[i].fields = fields[i:end]
	}
}
