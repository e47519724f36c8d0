package lower

import (
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/rt"
)

// A helper is a host function that is made while lowering, for the types at hand.
// Its body runs with the script, so it must not use the lowerer: callers copy what
// it needs into locals first.

// directType gives the type of a host function made for args.
func (l *lowerer) directType(results []types.Type, args []operand) reflect.Type {
	in := make([]reflect.Type, len(args))
	out := make([]reflect.Type, len(results))
	for i, x := range args {
		in[i] = l.runtimeType(x.typ)
	}
	for i, t := range results {
		out[i] = l.runtimeType(t)
	}
	return reflect.FuncOf(in, out, false)
}

// helper returns a call of a host function made for the types of args. body is given copies of them.
func (l *lowerer) helper(results []types.Type, body func([]reflect.Value) []reflect.Value, args ...operand) call {
	direct := func(in, out []reflect.Value) { setAll(out, body(copies(in))) }
	return call{static: reflect.MakeFunc(l.directType(results, args), body), direct: direct, args: args, results: results}
}

func setAll(variables, values []reflect.Value) {
	for i, v := range variables {
		v.Set(values[i])
	}
}

// copies gives the present values of the operands of a direct call.
func copies(operands []reflect.Value) []reflect.Value {
	list := make([]reflect.Value, len(operands))
	for i, v := range operands {
		list[i] = v.Convert(v.Type()) // which copies a variable
	}
	return list
}

// valueHelper is helper for one result, except that body is given the operands
// themselves, and so must neither keep them nor wait.
func (l *lowerer) valueHelper(t types.Type, body func([]reflect.Value) reflect.Value, args ...operand) call {
	c := l.helper([]types.Type{t}, func(v []reflect.Value) []reflect.Value { return []reflect.Value{body(v)} }, args...)
	c.direct = func(in, out []reflect.Value) { out[0].Set(body(in)) }
	return c
}

// voidHelper is helper for no result.
func (l *lowerer) voidHelper(body func([]reflect.Value), args ...operand) call {
	return l.helper(nil, func(v []reflect.Value) []reflect.Value {
		body(v)
		return nil
	}, args...)
}

// compute writes a call of a valueHelper, and gives its result.
func (l *lowerer) compute(t types.Type, body func([]reflect.Value) reflect.Value, args ...operand) operand {
	return l.call(l.valueHelper(t, body, args...))[0]
}

// perform writes a call of a voidHelper.
func (l *lowerer) perform(body func([]reflect.Value), args ...operand) {
	l.call(l.voidHelper(body, args...))
}

func frameOf(v reflect.Value) *rt.Frame { return (*rt.Frame)(v.UnsafePointer()) }
