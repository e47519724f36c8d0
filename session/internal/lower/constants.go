package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"reflect"
	"strconv"
)

// constantValue gives yaegi each constant expression as a finished, typed value.
func constantValue(l *lowerer, e ast.Expr) ([]operand, bool) {
	value := l.info.Types[e].Value
	if value == nil {
		return nil, false
	}
	return []operand{l.literal(value, l.typeOf(e))}, true
}

func (l *lowerer) literal(value constant.Value, t types.Type) operand {
	v, ok := l.constant(value, t)
	if !ok {
		panic(l.unit.ErrorAt(l.pos, "constant "+value.String()+" overflows "+t.String()))
	}
	if v.Type() == reflect.TypeFor[int]() && 0 <= v.Int() && v.Int() <= math.MaxInt32 {
		return integer(int(v.Int()))
	}
	return l.capture(v, t)
}

func integer(n int) operand { return operand{strconv.Itoa(n), intType(), true} }

func (l *lowerer) boolean(b bool) operand { return l.capture(reflect.ValueOf(b), boolType()) }

// constant reports false if an integer does not fit in 64 bits.
func (p *Program) constant(value constant.Value, t types.Type) (v reflect.Value, ok bool) {
	v = reflect.New(p.types.Runtime(t)).Elem()
	ok = true
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(value))
	case v.Kind() == reflect.String:
		v.SetString(constant.StringVal(value))
	case v.CanInt():
		var n int64
		n, ok = constant.Int64Val(constant.ToInt(value))
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, ok = constant.Uint64Val(constant.ToInt(value))
		v.SetUint(n)
	case v.CanFloat():
		f, _ := constant.Float64Val(constant.ToFloat(value))
		v.SetFloat(f)
	default:
		re, _ := constant.Float64Val(constant.Real(value))
		im, _ := constant.Float64Val(constant.Imag(value))
		v.SetComplex(complex(re, im))
	}
	return v, ok
}
