package delimited

import "encoding/binary"

// markBlock gives a bit for each of the 64 bytes from base at which a field
// may end, or need trimming or unquoting. A field that holds no marked byte is
// thus just its bytes. Places past the text's end are marked.
func markBlock(text []byte, base int, separator byte) uint64 {
	var ends, odd uint64
	if base+64 <= len(text) {
		ends, odd = classify((*[64]byte)(text[base:]), separator)
	} else {
		var padded [64]byte
		copy(padded[:], text[base:])
		ends, odd = classify(&padded, separator)
	}
	return ends | odd&(ends<<1|ends>>1|1|1<<63)
}

// classifyWords sets a bit in ends for each byte that is the separator or a
// control character up to CR, and in odd for each that is not plain.
func classifyWords(block *[64]byte, separator byte) (ends, odd uint64) {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:])
		other := word ^ ones*uint64(separator)
		ends = ends>>8 | gather(^((other&low + low | other) & (word&low + ones*(0x7f-'\r') | word)))
		odd = odd>>8 | gather(^(word&low+ones*(0x7f-'"'))|word)
	}
	return ends, odd
}

// gather moves the high bit of each byte of a word to its top eight bits.
func gather(word uint64) uint64 {
	return (word & 0x8080808080808080) * 0x0002040810204081 & (0xff << 56)
}

// isPlain reports whether c can be neither a quote nor part of a space.
func isPlain(c byte) bool { return int8(c) > '"' }
