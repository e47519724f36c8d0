package compile

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"unicode/utf8"
	"unsafe"
)

func (c *compiler) expr(e ast.Expr) value {
	known := c.Info.Types[e]
	if known.Value != nil {
		return constantOf(known.Value, c.typeOf(e))
	}
	if known.IsNil() {
		return nilValue()
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.expr(e.X)
	case *ast.Ident:
		return c.identifier(e)
	case *ast.SelectorExpr:
		return c.selector(e)
	case *ast.StarExpr:
		return dereference(c.expr(e.X), c.line(e.Pos()))
	case *ast.UnaryExpr:
		return unary(e.Op, c.expr(e.X))
	case *ast.BinaryExpr:
		result := binary(e.Op, c.expr(e.X), c.rightOperand(e.Op, e.Y), c.line(e.OpPos))
		result.typ = c.typeOf(e)
		return result
	case *ast.IndexExpr:
		return c.index(e)
	case *ast.SliceExpr:
		return c.slicing(e)
	case *ast.CallExpr:
		return c.call(e)
	}
	panic(refusal{})
}

func (c *compiler) exprs(list []ast.Expr) []value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = c.expr(e)
	}
	return values
}

func constantOf(k constant.Value, t reflect.Type) value {
	x := value{typ: t, isConstant: true}
	switch x.class() {
	case integer:
		n, isSigned := constant.Int64Val(constant.ToInt(k))
		if !isSigned {
			large, _ := constant.Uint64Val(constant.ToInt(k))
			n = int64(large)
		}
		x.int = func(*frame) int64 { return n }
	case float:
		n, _ := constant.Float64Val(constant.ToFloat(k))
		n += 0 // no constant is -0, even one too small for a float
		x.float = func(*frame) float64 { return n }
	case boolean:
		b := constant.BoolVal(k)
		x.bool = func(*frame) bool { return b }
	default:
		require(k.Kind() == constant.String)
		s := constant.StringVal(k)
		x.text = func(*frame) string { return s }
	}
	return x
}

// nilValue is a nil slice, which also reads as a nil map or pointer.
func nilValue() value {
	blank := unsafe.Pointer(new(header))
	return value{typ: reflect.TypeFor[[]byte](), address: func(*frame) unsafe.Pointer { return blank }}
}

func (c *compiler) identifier(id *ast.Ident) value {
	v, ok := c.Info.Uses[id].(*types.Var)
	require(ok)
	t := c.runtimeType(v.Type())
	if index, isLocal := c.locals[v]; isLocal {
		return variable{t, index}.read()
	}
	if global, ok := c.Variable(v); ok {
		require(global.CanAddr() && global.Type() == t)
		address := global.Addr().UnsafePointer()
		return load(t, func(*frame) unsafe.Pointer { return address })
	}
	if !slices.Contains(c.captured, v) {
		c.captured = append(c.captured, v)
	}
	index := slices.Index(c.captured, v)
	return load(t, func(f *frame) unsafe.Pointer { return f.machine.Captured[index] })
}

func convert(x value, to reflect.Type) value {
	result := value{typ: to}
	switch from := x.class(); {
	case from == result.class() && x.typ.Kind() == to.Kind(), from == integer && result.class() == integer:
		x.typ = to
		return wrap(x)
	case from == float && result.class() == integer:
		// What a float too large for another type becomes depends on the processor.
		require(to.Size() == 8 && !isUnsigned(to))
		result.int = func(f *frame) int64 { return int64(x.float(f)) }
	case from == integer && result.class() == float && isUnsigned(x.typ):
		result.float = func(f *frame) float64 { return float64(uint64(x.int(f))) }
	case from == integer && result.class() == float:
		result.float = func(f *frame) float64 { return float64(x.int(f)) }
	case from == integer && result.class() == text:
		result.text = func(f *frame) string { return runeText(x.int(f)) }
	default:
		panic(refusal{})
	}
	return result
}

func runeText(n int64) string {
	if n < 0 || n > utf8.MaxRune {
		n = utf8.RuneError
	}
	return string(rune(n))
}

// wrap cuts an integer to the size of its type.
func wrap(x value) value {
	if x.class() != integer || x.typ.Size() == 8 {
		return x
	}
	eval := x.int
	spare := 64 - uint(x.typ.Bits())
	x.local = nil
	if isUnsigned(x.typ) {
		x.int = func(f *frame) int64 { return int64(uint64(eval(f)) << spare >> spare) }
	} else {
		x.int = func(f *frame) int64 { return eval(f) << spare >> spare }
	}
	return x
}
