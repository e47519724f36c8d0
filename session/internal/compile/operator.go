package compile

import (
	"cmp"
	"go/ast"
	"go/token"
	"math/bits"
	"reflect"
	"unsafe"
)

func unary(op token.Token, x value) value {
	result := value{typ: x.typ}
	switch {
	case op == token.ADD:
		return x
	case op == token.NOT:
		result.bool = func(f *frame) bool { return !x.bool(f) }
	case op == token.XOR:
		result.int = func(f *frame) int64 { return ^x.int(f) }
	case op == token.SUB && x.class() == integer:
		result.int = func(f *frame) int64 { return -x.int(f) }
	case op == token.SUB:
		result.float = func(f *frame) float64 { return -x.float(f) }
	default:
		panic(refusal{})
	}
	return wrap(result)
}

// rightOperand allows for the count of a shift, which may be a constant such as 2.0.
func (c *compiler) rightOperand(op token.Token, e ast.Expr) value {
	isShift := op == token.SHL || op == token.SHR
	if count := c.Info.Types[e].Value; isShift && count != nil {
		return constantOf(count, reflect.TypeFor[uint64]())
	}
	return c.expr(e)
}

func binary(op token.Token, x, y value, line int) value {
	result := value{typ: x.typ}
	switch {
	case op == token.LAND:
		result.bool = func(f *frame) bool { return x.bool(f) && y.bool(f) }
	case op == token.LOR:
		result.bool = func(f *frame) bool { return x.bool(f) || y.bool(f) }
	case op.Precedence() == token.EQL.Precedence():
		return value{typ: reflect.TypeFor[bool](), bool: comparison(op, x, y)}
	case x.class() == text:
		result.text = concatenation(x.text, y.text, line)
	case x.class() == float:
		result.float = arithmetic(op, x.floatOperand(), y.floatOperand(), y.isConstant)
	case op == token.ADD || op == token.SUB || op == token.MUL:
		result.int = arithmetic(op, x.intOperand(), y.intOperand(), y.isConstant)
	case op == token.SHL || op == token.SHR:
		result.int = shift(op, x, y, line)
	case (op == token.QUO || op == token.REM) && isUnsigned(x.typ):
		result.int = division[uint64](op, x.intOperand(), y.intOperand(), line)
	case (op == token.QUO || op == token.REM) && y.isConstant:
		result.int = divisionBy(op, x.intOperand(), y.int(nil))
	case op == token.QUO || op == token.REM:
		result.int = division[int64](op, x.intOperand(), y.intOperand(), line)
	default:
		result.int = bitwise(op, x.intOperand(), y.intOperand())
	}
	return wrap(result)
}

func concatenation(x, y func(*frame) string, line int) func(*frame) string {
	return func(f *frame) string {
		left := x(f)
		right := y(f)
		f.makeText(len(left)+len(right), line)
		return left + right
	}
}

// arithmetic takes QUO only for floats.
func arithmetic[T int64 | float64](op token.Token, x, y operand[T], byConstant bool) func(*frame) T {
	if byConstant {
		return arithmeticBy(op, x, y.eval(nil))
	}
	switch op {
	case token.ADD:
		return func(f *frame) T { return x.in(f) + y.in(f) }
	case token.SUB:
		return func(f *frame) T { return x.in(f) - y.in(f) }
	case token.MUL:
		return func(f *frame) T { return x.in(f) * y.in(f) }
	}
	return func(f *frame) T { return x.in(f) / y.in(f) }
}

//go:noinline
func arithmeticBy[T int64 | float64](op token.Token, x operand[T], k T) func(*frame) T {
	switch op {
	case token.ADD:
		return func(f *frame) T { return x.in(f) + k }
	case token.SUB:
		return func(f *frame) T { return x.in(f) - k }
	case token.MUL:
		return func(f *frame) T { return x.in(f) * k }
	}
	return func(f *frame) T { return x.in(f) / k }
}

//go:noinline
func division[T int64 | uint64](op token.Token, x, y operand[int64], line int) func(*frame) int64 {
	return func(f *frame) int64 {
		dividend := T(x.in(f))
		divisor := T(y.in(f))
		if divisor == 0 {
			f.reach(line)
		}
		if op == token.QUO {
			return int64(dividend / divisor)
		}
		return int64(dividend % divisor)
	}
}

// divisionBy takes a constant, which Go does not allow to be zero.
//
//go:noinline
func divisionBy(op token.Token, x operand[int64], k int64) func(*frame) int64 {
	if k < 0 || bits.OnesCount64(uint64(k)) != 1 {
		if op == token.QUO {
			return func(f *frame) int64 { return x.in(f) / k }
		}
		return func(f *frame) int64 { return x.in(f) % k }
	}
	// A shift rounds down, so k-1 is first added to a negative number.
	if op == token.QUO {
		power := uint(bits.TrailingZeros64(uint64(k)))
		return func(f *frame) int64 {
			n := x.in(f)
			return (n + (n>>63)&(k-1)) >> power
		}
	}
	return func(f *frame) int64 {
		n := x.in(f)
		return n - (n+(n>>63)&(k-1))&-k
	}
}

//go:noinline
func bitwise(op token.Token, x, y operand[int64]) func(*frame) int64 {
	switch op {
	case token.AND:
		return func(f *frame) int64 { return x.in(f) & y.in(f) }
	case token.OR:
		return func(f *frame) int64 { return x.in(f) | y.in(f) }
	case token.XOR:
		return func(f *frame) int64 { return x.in(f) ^ y.in(f) }
	}
	return func(f *frame) int64 { return x.in(f) &^ y.in(f) }
}

func shift(op token.Token, x, y value, line int) func(*frame) int64 {
	require(x.class() == integer && y.class() == integer)
	countIsUnsigned := isUnsigned(y.typ)
	fillsWithZeros := isUnsigned(x.typ)
	return func(f *frame) int64 {
		n := x.int(f)
		count := y.int(f)
		if count < 0 && countIsUnsigned {
			count = 64
		} else if count < 0 {
			f.reach(line)
		}
		switch {
		case op == token.SHL:
			return n << count
		case fillsWithZeros:
			return int64(uint64(n) >> count)
		}
		return n >> count
	}
}

func comparison(op token.Token, x, y value) func(*frame) bool {
	wantsEqual := op == token.EQL
	require(isScalar(x.typ) == isScalar(y.typ))
	switch x.class() {
	case integer:
		if isUnsigned(x.typ) {
			return compare(op, x.unsignedOperand(), y.unsignedOperand(), y.isConstant)
		}
		return compare(op, x.intOperand(), y.intOperand(), y.isConstant)
	case float:
		return compare(op, x.floatOperand(), y.floatOperand(), y.isConstant)
	case text:
		return compare(op, x.textOperand(), y.textOperand(), y.isConstant)
	case boolean:
		return func(f *frame) bool { return (x.bool(f) == y.bool(f)) == wantsEqual }
	case reference, slice:
		return func(f *frame) bool {
			left := *(*unsafe.Pointer)(x.address(f))
			right := *(*unsafe.Pointer)(y.address(f))
			return (left == right) == wantsEqual
		}
	}
	panic(refusal{})
}

func unsigned(eval func(*frame) int64) func(*frame) uint64 {
	return func(f *frame) uint64 { return uint64(eval(f)) }
}

func compare[T cmp.Ordered](op token.Token, x, y operand[T], withConstant bool) func(*frame) bool {
	if withConstant {
		return compareWith(op, x, y.eval(nil))
	}
	switch op {
	case token.EQL:
		return func(f *frame) bool { return x.in(f) == y.in(f) }
	case token.NEQ:
		return func(f *frame) bool { return x.in(f) != y.in(f) }
	case token.LSS:
		return func(f *frame) bool { return x.in(f) < y.in(f) }
	case token.LEQ:
		return func(f *frame) bool { return x.in(f) <= y.in(f) }
	case token.GTR:
		return func(f *frame) bool { return x.in(f) > y.in(f) }
	}
	return func(f *frame) bool { return x.in(f) >= y.in(f) }
}

//go:noinline
func compareWith[T cmp.Ordered](op token.Token, x operand[T], k T) func(*frame) bool {
	switch op {
	case token.EQL:
		return func(f *frame) bool { return x.in(f) == k }
	case token.NEQ:
		return func(f *frame) bool { return x.in(f) != k }
	case token.LSS:
		return func(f *frame) bool { return x.in(f) < k }
	case token.LEQ:
		return func(f *frame) bool { return x.in(f) <= k }
	case token.GTR:
		return func(f *frame) bool { return x.in(f) > k }
	}
	return func(f *frame) bool { return x.in(f) >= k }
}

// extreme gives the max or min of two values.
func extreme(greatest bool, x, y value) value {
	result := value{typ: x.typ}
	switch {
	case x.class() == float:
		result.float = pick(greatest, x.float, y.float)
	case x.class() == text:
		result.text = pick(greatest, x.text, y.text)
	case isUnsigned(x.typ):
		eval := pick(greatest, unsigned(x.int), unsigned(y.int))
		result.int = func(f *frame) int64 { return int64(eval(f)) }
	default:
		result.int = pick(greatest, x.int, y.int)
	}
	return result
}

func pick[T cmp.Ordered](greatest bool, x, y func(*frame) T) func(*frame) T {
	if greatest {
		return func(f *frame) T { return max(x(f), y(f)) }
	}
	return func(f *frame) T { return min(x(f), y(f)) }
}
