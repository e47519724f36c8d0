package kernel

import (
	"encoding/binary"
	"math/bits"
)

// Bits gives a bit for each of up to 64 bools, from the lowest.
func Bits(values []bool) (word uint64) {
	// The product carries the low bit of each of eight bytes into the top byte.
	const collect = 0x0102040810204080
	flags := bytesOf(values)
	if len(flags) == 64 {
		all := (*[64]byte)(flags)
		eight := func(i int) uint64 { return binary.LittleEndian.Uint64(all[i:]) * collect >> 56 << i }
		return eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
	}
	for i, b := range flags {
		word |= uint64(b) << (i & 63)
	}
	return word
}

// Pack sets a bit of bitmap for each of values that holds, and counts them.
func Pack(bitmap []uint64, values []bool) (count int) {
	bitmap = bitmap[:(len(values)+63)/64]
	word := 0
	if vectors && len(values) >= 64 {
		word = len(values) / 64
		count = packWords(&bitmap[0], word, &values[0])
	}
	for ; word < len(bitmap); word++ {
		bitmap[word] = Bits(values[word*64 : min(word*64+64, len(values))])
		count += bits.OnesCount64(bitmap[word])
	}
	return count
}

// Expand lists the set bits of bitmap, counting from first. dst has a place for each.
func Expand(dst []int32, bitmap []uint64, first int32) {
	const denseFrom = 2 // bits to a word
	n := 0
	done := 0
	if vectors && len(dst) >= denseFrom*len(bitmap) {
		done, n = expandWords(dst, bitmap, first, &bitPlaces)
	}
	first += int32(64 * done)
	for _, word := range bitmap[done:] {
		for ; word != 0; word &= word - 1 {
			dst[n] = first + int32(bits.TrailingZeros64(word))
			n++
		}
		first += 64
	}
}

// bitPlaces lists the set bits of each byte.
var bitPlaces = func() (places [256][8]uint8) {
	for b := range places {
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			places[b][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return places
}()

// Positions gives the positions at which cond holds. dst is as long as cond.
func Positions(dst []int32, cond []bool) []int32 {
	var bitmap [64]uint64
	const stride = 64 * len(bitmap)
	n := 0
	for at := 0; at < len(cond); at += stride {
		some := cond[at:min(at+stride, len(cond))]
		count := Pack(bitmap[:], some)
		Expand(dst[n:n+count], bitmap[:(len(some)+63)/64], int32(at))
		n += count
	}
	return dst[:n]
}
