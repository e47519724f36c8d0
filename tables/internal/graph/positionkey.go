package graph

import (
	"encoding/binary"
	"math"
)

// PositionKey gives the key of a row of a table that is not General.
func PositionKey(position int) string {
	var b [8]byte
	return string(appendPositionKey(b[:0], position))
}

// longKey is the bit that marks a key of eight bytes. The first 2³¹ positions have four.
const longKey = 1 << 63

func appendPositionKey(buf []byte, position int) []byte {
	if position <= math.MaxInt32 {
		return binary.BigEndian.AppendUint32(buf, uint32(position))
	}
	return binary.BigEndian.AppendUint64(buf, longKey|uint64(position))
}

func keyPosition(key string) int {
	if key == "" {
		return 0
	}
	if len(key) == 8 {
		return int(binary.BigEndian.Uint64([]byte(key)) &^ longKey)
	}
	return int(binary.BigEndian.Uint32([]byte(key)))
}
