package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/rt"
)

func typeAssertion(l *lowerer, e *ast.TypeAssertExpr) []operand {
	x := l.expr(e.X)
	t := l.typeOf(e.Type)
	l.pos = e.Lparen
	if l.wantsOK(e) {
		return l.assert(x, t)
	}
	want := l.runtimeType(t)
	return []operand{l.compute(t, func(v []reflect.Value) reflect.Value {
		if !holds(v[0], want) {
			panic(assertionError(v[0], want))
		}
		return v[0].Elem()
	}, x)}
}

// assert gives the two values of x.(t).
func (l *lowerer) assert(x operand, t types.Type) []operand {
	want := l.runtimeType(t)
	return l.call(l.helper([]types.Type{t, boolType()}, func(v []reflect.Value) []reflect.Value {
		if !holds(v[0], want) {
			return withOK(reflect.Value{}, want)
		}
		return withOK(v[0].Elem(), want)
	}, x))
}

// holds reports whether the interface v can be asserted to want.
func holds(v reflect.Value, want reflect.Type) bool {
	if v.IsNil() {
		return false
	}
	if want.Kind() == reflect.Interface {
		return v.Elem().Type().Implements(want)
	}
	return v.Elem().Type() == want
}

// assertionError words the failure as Go's runtime does.
func assertionError(v reflect.Value, want reflect.Type) error {
	wantsInterface := want.Kind() == reflect.Interface
	if wantsInterface && !v.IsNil() {
		have := v.Elem().Type()
		for m := range want.Methods() {
			if _, ok := have.MethodByName(m.Name); !ok {
				return rt.Error(fmt.Sprintf("interface conversion: %s is not %s: missing method %s", have, want, m.Name))
			}
		}
	}
	static := v.Type().String()
	if wantsInterface {
		static = "interface"
	}
	dynamic := "nil"
	if !v.IsNil() {
		dynamic = v.Elem().Type().String()
	}
	return rt.Error(fmt.Sprintf("interface conversion: %s is %s, not %s", static, dynamic, want))
}

// withOK returns v and true, or if v is invalid, the zero of t and false.
func withOK(v reflect.Value, t reflect.Type) []reflect.Value {
	if !v.IsValid() {
		return []reflect.Value{reflect.Zero(t), reflect.ValueOf(false)}
	}
	return []reflect.Value{v, reflect.ValueOf(true)}
}
