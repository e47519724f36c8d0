package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"runtime"
	"strings"

	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables/host/cyclic"
)

func (l *lowerer) builtinName(e *ast.CallExpr) string {
	id, _ := ast.Unparen(e.Fun).(*ast.Ident)
	if qualified, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
		id = qualified.Sel
	}
	if builtin, ok := l.info.Uses[id].(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// builtinCall makes every built-in an ordinary call of a helper, which can
// also be deferred. yaegi lacks the newer ones and wraps the value of a panic.
func builtinCall(l *lowerer, e *ast.CallExpr) (call, bool) {
	switch name := l.builtinName(e); name {
	case "":
		return call{}, false
	case "make":
		return l.make(l.typeOf(e), l.list(e.Args[1:])...), true
	case "new":
		return l.new(e), true
	case "Sizeof", "Alignof", "Offsetof":
		return l.measure(name, e), true
	case "Add", "Slice", "SliceData", "String", "StringData":
		return l.unsafeCall(name, l.typeOf(e), l.list(e.Args)), true
	default:
		return l.builtin(name, e, l.list(e.Args)), true
	}
}

func (l *lowerer) builtin(name string, e *ast.CallExpr, args []operand) call {
	switch name {
	case "append":
		return l.append(args, e.Ellipsis.IsValid())
	case "copy":
		copyElements := func(v []reflect.Value) reflect.Value { return reflect.ValueOf(reflect.Copy(v[0], v[1])) }
		return l.valueHelper(intType(), copyElements, args...)
	case "delete":
		m, _ := under[*types.Map](args[0].typ)
		key := l.convert(args[1], m.Key())
		return l.voidHelper(func(v []reflect.Value) { v[0].SetMapIndex(v[1], reflect.Value{}) }, args[0], key)
	case "clear":
		return l.voidHelper(func(v []reflect.Value) { v[0].Clear() }, args...)
	case "close":
		return l.voidHelper(func(v []reflect.Value) { v[0].Close() }, args...)
	case "min", "max":
		return l.valueHelper(l.typeOf(e), func(v []reflect.Value) reflect.Value { return extreme(v, name == "min") }, args...)
	case "complex", "real", "imag":
		return l.complexPart(name, l.typeOf(e), args)
	case "panic":
		return l.voidHelper(raise, l.convert(args[0], l.anyType))
	case "recover":
		return call{static: reflect.ValueOf((*rt.Frame).Recover), args: []operand{l.fn.ownFrame}, results: []types.Type{l.anyType}}
	case "print", "println":
		write := l.hooks.Print
		return l.voidHelper(func(v []reflect.Value) { write(printed(v, name == "println")) }, args...)
	}
	panic(bridge.Unsupported("the built-in " + name))
}

func raise(v []reflect.Value) {
	if v[0].IsNil() {
		panic(new(runtime.PanicNilError))
	}
	panic(&rt.Panic{Value: v[0].Interface()})
}

func (l *lowerer) make(t types.Type, sizes ...operand) call {
	for i, size := range sizes {
		sizes[i] = l.convert(size, intType())
	}
	made := l.runtimeType(t)
	limiter := l.runtime
	return l.valueHelper(t, func(v []reflect.Value) reflect.Value {
		var length, capacity int
		if len(v) > 0 {
			length = int(v[0].Int())
			capacity = int(v[len(v)-1].Int())
		}
		switch {
		case made.Kind() == reflect.Map:
			return reflect.MakeMapWithSize(made, max(length, 0))
		case made.Kind() == reflect.Chan && length < 0:
			panic(rt.Error("makechan: size out of range"))
		case made.Kind() == reflect.Chan:
			return reflect.MakeChan(reflect.ChanOf(reflect.BothDir, made.Elem()), length).Convert(made)
		case length < 0:
			panic(rt.Errorf("makeslice: len out of range"))
		case capacity < length:
			panic(rt.Errorf("makeslice: cap out of range"))
		}
		limiter.Allocating(capacity, int(made.Elem().Size()))
		return reflect.MakeSlice(made, length, capacity)
	}, sizes...)
}

func (l *lowerer) new(e *ast.CallExpr) call {
	t := l.typeOf(e)
	var initial []operand
	if !l.info.Types[e.Args[0]].IsType() {
		initial = append(initial, l.expr(e.Args[0]))
	}
	made := l.runtimeType(elem(t))
	return l.valueHelper(t, func(v []reflect.Value) reflect.Value {
		pointer := reflect.New(made)
		if len(v) > 0 {
			pointer.Elem().Set(v[0])
		}
		return pointer
	}, initial...)
}

func (l *lowerer) append(args []operand, spread bool) call {
	slice := args[0]
	element := elem(args[0].typ)
	limiter := l.runtime
	elementBytes := int(l.runtimeType(element).Size())
	if len(args) == 2 && !spread {
		// Go allows append only for its value, so this is never deferred.
		value := l.convert(args[1], element)
		appendOne := func(v, out []reflect.Value) {
			n := v[0].Len()
			longer := out[0]
			limiter.Appending(v[0].Cap(), n+1, elementBytes)
			longer.Set(v[0])
			longer.Grow(1)
			longer.SetLen(n + 1)
			longer.Index(n).Set(v[1])
		}
		return call{direct: appendOne, args: []operand{slice, value}, results: []types.Type{slice.typ}}
	}
	var more operand
	if spread {
		more = l.convert(args[1], types.NewSlice(element))
	} else {
		more = l.pack(types.NewSlice(element), args[1:])
	}
	return l.valueHelper(slice.typ, func(v []reflect.Value) reflect.Value {
		limiter.Appending(v[0].Cap(), v[0].Len()+v[1].Len(), elementBytes)
		return reflect.AppendSlice(v[0], v[1])
	}, slice, more)
}

func extreme(values []reflect.Value, least bool) reflect.Value {
	best := reflect.New(values[0].Type()).Elem()
	best.Set(values[0])
	for _, v := range values[1:] {
		switch {
		case v.CanInt():
			best.SetInt(pick(best.Int(), v.Int(), least))
		case v.CanUint():
			best.SetUint(pick(best.Uint(), v.Uint(), least))
		case v.CanFloat():
			best.SetFloat(pick(best.Float(), v.Float(), least))
		default:
			best.SetString(pick(best.String(), v.String(), least))
		}
	}
	return best
}

func pick[T int64 | uint64 | float64 | string](a, b T, least bool) T {
	if least {
		return min(a, b)
	}
	return max(a, b)
}

func (l *lowerer) complexPart(name string, t types.Type, args []operand) call {
	result := l.runtimeType(t)
	return l.valueHelper(t, func(v []reflect.Value) reflect.Value {
		switch name {
		case "real":
			return reflect.ValueOf(real(v[0].Complex())).Convert(result)
		case "imag":
			return reflect.ValueOf(imag(v[0].Complex())).Convert(result)
		}
		return reflect.ValueOf(complex(v[0].Float(), v[1].Float())).Convert(result)
	}, args...)
}

func printed(values []reflect.Value, line bool) string {
	var words []string
	for _, v := range values {
		words = append(words, printedValue(v))
	}
	if line {
		return strings.Join(words, " ") + "\n"
	}
	return strings.Join(words, "")
}

// printedValue shows references by address, as the runtime does.
func printedValue(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func:
		return fmt.Sprintf("%#x", v.Pointer())
	case reflect.Slice:
		return fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
	case reflect.Interface:
		if v.IsNil() {
			return "(0x0,0x0)"
		}
	}
	return fmt.Sprint(cyclic.Printable(v))
}
