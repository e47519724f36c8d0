package kernel

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// bytesOf views bools as zeros and ones, which combine without branches.
func bytesOf(bools []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(bools))), len(bools))
}

const ones = 0x0101010101010101

// And sets dst to a && b.
func And(dst, a, b []bool) { conjoin(dst, a, b, 0, 0, 0) }

// AndNot sets dst to a && !b.
func AndNot(dst, a, b []bool) { conjoin(dst, a, b, 0, ones, 0) }

// Or sets dst to a || b.
func Or(dst, a, b []bool) { conjoin(dst, a, b, ones, ones, ones) }

// Not sets dst to !a.
func Not(dst, a []bool) { conjoin(dst, a, a, 0, 0, ones) }

// conjoin sets dst to a && b, eight rows at a time, negating each of the
// three whose flip is ones.
func conjoin(dst, a, b []bool, flipA, flipB, flipDst uint64) {
	d := bytesOf(dst)
	x := bytesOf(a)
	y := bytesOf(b)
	done := 0
	if len(x) == len(d) && len(y) == len(d) {
		if vectors && len(d) >= 32 {
			done = len(d) &^ 31
			conjoinBytes(&d[0], done, &x[0], &y[0], flipA, flipB, flipDst)
		}
		for ; done+8 <= len(d); done += 8 {
			p := binary.NativeEndian.Uint64(x[done:])
			q := binary.NativeEndian.Uint64(y[done:])
			binary.NativeEndian.PutUint64(d[done:], (p^flipA)&(q^flipB)^flipDst)
		}
	}
	for i := done; i < len(d); i++ {
		d[i] = (At(x, i)^byte(flipA))&(At(y, i)^byte(flipB)) ^ byte(flipDst)
	}
}

// Any reports whether any of cond holds.
func Any(cond []bool) bool { return bytes.IndexByte(bytesOf(cond), 1) >= 0 }

// CompareBools is Compare for Eq and Ne.
func CompareBools(r Relation, dst, a, b []bool) { Compare(r, dst, bytesOf(a), bytesOf(b)) }

// Choose sets dst to a where cond holds, and to b elsewhere.
func Choose[T any](dst []T, cond []bool, a, b []T) {
	which := bytesOf(cond)
	for i := range dst {
		pair := [2]T{At(b, i), At(a, i)}
		dst[i] = pair[At(which, i)&1]
	}
}
