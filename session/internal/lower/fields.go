package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"unsafe"

	"github.com/weir/weir/session/internal/rt"
)

func selector(l *lowerer, e *ast.SelectorExpr) operand {
	selection := l.info.Selections[e]
	switch {
	case selection == nil:
		return l.expr(e.Sel)
	case selection.Kind() == types.MethodVal:
		return l.methodValue(e)
	case selection.Kind() == types.MethodExpr:
		return l.methodExpression(e)
	}
	x := l.expr(e.X)
	l.pos = e.Sel.Pos()
	return l.follow(x, selection.Index())
}

// follow selects a field by its path, spelling out embedded fields and pointers.
func (l *lowerer) follow(x operand, path []int) operand {
	for _, i := range path {
		x = l.field(x, i)
	}
	return x
}

// field reaches an unexported field through a helper: yaegi selects with
// reflection, which would make it read-only.
func (l *lowerer) field(x operand, i int) operand {
	pointer := l.address(x)
	if is[*types.Pointer](x.typ) {
		l.at(l.pos)
		pointer = x
		x = l.indirect(pointer)
	}
	s, _ := under[*types.Struct](x.typ)
	f := s.Field(i)
	if f.Exported() {
		return operand{text: x.text + "." + f.Name(), typ: f.Type()}
	}
	offset := l.runtimeType(x.typ).Field(i).Offset
	locate := func(v, out []reflect.Value) {
		if v[0].IsNil() {
			panic(rt.ErrNil)
		}
		*(*unsafe.Pointer)(unsafe.Pointer(out[0].UnsafeAddr())) = unsafe.Add(v[0].UnsafePointer(), offset)
	}
	address := l.call(call{direct: locate, args: []operand{pointer}, results: []types.Type{types.NewPointer(f.Type())}})[0]
	return l.indirect(address)
}
