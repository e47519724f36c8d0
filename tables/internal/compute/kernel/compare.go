package kernel

import (
	"cmp"
	"math"
)

// A Relation is one of the six comparisons.
type Relation uint8

// The relations.
const (
	Eq Relation = iota
	Ne
	Lt
	Le
	Gt
	Ge
)

// Flip gives the relation that holds with the operands swapped.
func (r Relation) Flip() Relation { return [...]Relation{Eq, Ne, Gt, Ge, Lt, Le}[r] }

// Holds reports whether r is true of operands that cmp.Compare puts in this order.
func (r Relation) Holds(order int) bool {
	return [...]uint8{0b010, 0b101, 0b001, 0b011, 0b100, 0b110}[r]>>(order+1)&1 != 0
}

// Compare sets dst to whether r holds of a and b. Floats follow IEEE.
func Compare[T cmp.Ordered](r Relation, dst []bool, a, b []T) {
	if done := compareBlocks(r, dst, a, b); done > 0 {
		dst = dst[done:]
		a = from(a, done)
		b = from(b, done)
	}
	switch {
	case len(b) == 1:
		compareScalar(r, dst, a, b[0])
	case len(a) == 1:
		compareScalar(r.Flip(), dst, b, a[0])
	case r == Gt || r == Ge:
		compareVectors(r.Flip(), dst, b, a)
	default:
		compareVectors(r, dst, a, b)
	}
}

func compareScalar[T cmp.Ordered](r Relation, dst []bool, a []T, k T) {
	a = a[:len(dst)]
	switch r {
	case Eq:
		for i := range dst {
			dst[i] = a[i] == k
		}
	case Ne:
		for i := range dst {
			dst[i] = a[i] != k
		}
	case Lt:
		for i := range dst {
			dst[i] = a[i] < k
		}
	case Le:
		for i := range dst {
			dst[i] = a[i] <= k
		}
	case Gt:
		for i := range dst {
			dst[i] = a[i] > k
		}
	case Ge:
		for i := range dst {
			dst[i] = a[i] >= k
		}
	}
}

func compareVectors[T cmp.Ordered](r Relation, dst []bool, a, b []T) {
	a = a[:len(dst)]
	b = b[:len(dst)]
	switch r {
	case Eq:
		for i := range dst {
			dst[i] = a[i] == b[i]
		}
	case Ne:
		for i := range dst {
			dst[i] = a[i] != b[i]
		}
	case Lt:
		for i := range dst {
			dst[i] = a[i] < b[i]
		}
	default:
		for i := range dst {
			dst[i] = a[i] <= b[i]
		}
	}
}

// CompareMixed is Compare by exact value. spare is as long as a, and is overwritten.
func CompareMixed(r Relation, dst []bool, a []int64, b, spare []float64) {
	const exact = 1 << 53 // a float holds every int in [-exact, exact)
	var spread uint64
	spare = spare[:len(a)]
	for i, x := range a {
		spare[i] = float64(x)
		spread |= uint64(x + exact)
	}
	Compare(r, dst, spare, b)
	if spread < 2*exact {
		return
	}
	// Rounding keeps order, so only what now looks equal can be wrong.
	for i := range dst {
		switch f := At(b, i); {
		case At(spare, i) != f:
		case f >= math.MaxInt64:
			dst[i] = r.Holds(-1)
		default:
			dst[i] = r.Holds(cmp.Compare(At(a, i), int64(f)))
		}
	}
}

// Least sets dst to the lesser of a and b. NaN is above all numbers.
func Least[T cmp.Ordered](dst, a, b []T) {
	for i := range dst {
		x := At(a, i)
		y := At(b, i)
		if y < x || isNaN(x) {
			x = y
		}
		dst[i] = x
	}
}

// Greatest sets dst to the greater of a and b. NaN is above all numbers.
func Greatest[T cmp.Ordered](dst, a, b []T) {
	for i := range dst {
		x := At(a, i)
		y := At(b, i)
		if y > x || isNaN(y) {
			x = y
		}
		dst[i] = x
	}
}

func isNaN[T cmp.Ordered](x T) bool { return x != x }
