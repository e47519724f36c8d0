package lower

import (
	"go/ast"
	"go/types"
	"math"
	"reflect"
	"unsafe"

	"github.com/weir/weir/session/internal/rt"
)

// A script's values have Go's layout and never move, so package unsafe means what it does in Go.

// pointerIn reads a pointer of any type, or a uintptr.
func pointerIn(v reflect.Value) unsafe.Pointer {
	if v.Kind() == reflect.Uintptr {
		address := uintptr(v.Uint())
		return *(*unsafe.Pointer)(unsafe.Pointer(&address))
	}
	return v.UnsafePointer()
}

// pointerAs is the inverse of pointerIn.
func pointerAs(t reflect.Type, p unsafe.Pointer) reflect.Value {
	if t.Kind() == reflect.Uintptr {
		return reflect.ValueOf(uintptr(p)).Convert(t)
	}
	return reflect.NewAt(t, unsafe.Pointer(&p)).Elem()
}

// measure takes the sizes that depend on a type parameter; the others are
// constants. It does not evaluate its argument.
func (l *lowerer) measure(name string, e *ast.CallExpr) call {
	var n uintptr
	switch arg := ast.Unparen(e.Args[0]); name {
	case "Sizeof":
		n = l.runtimeType(l.typeOf(arg)).Size()
	case "Alignof":
		n = uintptr(l.runtimeType(l.typeOf(arg)).Align())
	default:
		selected := arg.(*ast.SelectorExpr)
		t := l.runtimeType(pointee(l.typeOf(selected.X)))
		for _, i := range l.info.Selections[selected].Index() {
			n += t.Field(i).Offset
			t = t.Field(i).Type
		}
	}
	return l.valueHelper(l.typeOf(e), func([]reflect.Value) reflect.Value { return reflect.ValueOf(n) })
}

func (l *lowerer) unsafeCall(name string, t types.Type, args []operand) call {
	result := l.runtimeType(t)
	if args[0].isNil() {
		args[0] = l.convert(args[0], types.Typ[types.UnsafePointer])
	}
	if len(args) == 2 {
		args[1] = l.convert(args[1], intType())
	}
	return l.valueHelper(t, func(v []reflect.Value) reflect.Value {
		p := v[0].UnsafePointer()
		switch name {
		case "Add":
			return reflect.ValueOf(unsafe.Add(p, v[1].Int()))
		case "Slice":
			return reflect.SliceAt(result.Elem(), p, spanLength(name, p, v[1], result.Elem().Size()))
		case "String":
			return reflect.ValueOf(unsafe.String((*byte)(p), spanLength(name, p, v[1], 1)))
		}
		return pointerAs(result, p)
	}, args...)
}

// spanLength makes Go's checks of a length for elements of the given size at p.
func spanLength(name string, p unsafe.Pointer, length reflect.Value, size uintptr) int {
	n := int(length.Int())
	switch {
	case p == nil && n > 0:
		panic(rt.Errorf("unsafe.%s: ptr is nil and len is not zero", name))
	case n < 0 || size > 0 && uintptr(n) > (math.MaxUint-uintptr(p))/size:
		panic(rt.Errorf("unsafe.%s: len out of range", name))
	}
	return n
}
