package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/dyntype"
	"github.com/weir/weir/session/internal/rt"
)

// A method is lowered to a function that takes the receiver first.
type method struct {
	*types.Func
	path     []int      // the embedded fields that lead to the receiver
	receiver types.Type // what target takes: that field, its address or what it points to
	target   reflect.Value
	script   *rt.Function // whose value target is, if a script declared the method
}

// method looks up, in t, the method that has the name and package of name.
func (p *Program) method(t types.Type, name *types.Func) method {
	obj, path, _ := types.LookupFieldOrMethod(t, true, name.Pkg(), name.Name())
	m := method{Func: obj.(*types.Func), path: path[:len(path)-1]}
	for _, i := range m.path {
		s, _ := under[*types.Struct](pointee(t))
		t = s.Field(i).Type()
	}
	t = pointee(t)
	if types.IsInterface(t) {
		m.receiver = t
		m.target = p.interfaceMethod(t, m.Func)
		return m
	}
	m.receiver = t
	if is[*types.Pointer](m.Signature().Recv().Type()) {
		m.receiver = types.NewPointer(t)
	}
	if p.types.IsCompiled(t) {
		compiled, _ := p.types.Runtime(m.receiver).MethodByName(m.Name())
		m.target = p.hooks.Adapt(m.FullName(), compiled.Func)
	} else {
		arguments := types.Unalias(t).(*types.Named).TypeArgs()
		m.script = p.instance(m.Func, slices.Collect(arguments.Types())).Function
		m.target = m.script.Value
	}
	return m
}

func pointee(t types.Type) types.Type {
	if is[*types.Pointer](t) {
		return elem(t)
	}
	return t
}

func (p *Program) interfaceMethod(t types.Type, fn *types.Func) reflect.Value {
	receiver := p.types.Runtime(t)
	m, _ := receiver.MethodByName(bridge.MethodName(fn))
	dispatch := reflect.MakeFunc(dyntype.WithReceiver(receiver, m.Type), func(v []reflect.Value) []reflect.Value {
		if v[0].IsNil() {
			panic(rt.ErrNil)
		}
		return rt.Call(v[0].Method(m.Index), v[1:])
	})
	return p.hooks.Adapt(fn.FullName(), dispatch)
}

// bind evaluates the receiver of a selected method.
func (l *lowerer) bind(e *ast.SelectorExpr) (method, operand) {
	x := l.expr(e.X)
	l.pos = e.Sel.Pos()
	m := l.method(x.typ, l.info.Uses[e.Sel].(*types.Func))
	x = l.follow(x, m.path)
	switch {
	case is[*types.Pointer](m.receiver) && !is[*types.Pointer](x.typ):
		x = l.address(x)
	case !is[*types.Pointer](m.receiver) && is[*types.Pointer](x.typ):
		x = l.indirect(x)
	}
	return m, x
}

func methodCall(l *lowerer, e *ast.CallExpr) (call, bool) {
	s, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if !ok || l.info.Selections[s] == nil || l.info.Selections[s].Kind() != types.MethodVal {
		return call{}, false
	}
	m, receiver := l.bind(s)
	c := call{static: m.target}
	if m.script != nil {
		c = scriptCall(m.script)
	} else if types.IsInterface(m.receiver) {
		c = l.interfaceCall(m)
	}
	c.args = []operand{receiver}
	c.callee = m.Func
	return l.withArguments(c, m.Signature(), e), true
}

// An implementation is a script's method of some type.
type implementation struct {
	method
	signature reflect.Type
}

// implementations gives the table, from each reflect.Type to its *implementation, for the methods of fn's name.
func (p *Program) implementations(fn *types.Func) *sync.Map {
	if p.methodTables[fn.Id()] == nil {
		p.methodTables[fn.Id()] = new(sync.Map)
	}
	return p.methodTables[fn.Id()]
}

// interfaceCall goes straight to the method if the value in the interface is a script's.
func (l *lowerer) interfaceCall(m method) call {
	table := l.implementations(m.Func)
	signature := l.runtimeType(m.Type())
	target := m.target
	return call{static: target, takesFrame: true, direct: func(v, results []reflect.Value) {
		frame := frameOf(v[0])
		args := v[1:]
		if args[0].IsNil() {
			panic(rt.ErrNil)
		}
		found, _ := table.Load(args[0].Elem().Type())
		if own, ok := found.(*implementation); ok && own.script != nil && own.signature == signature {
			args[0] = own.receiverIn(args[0].Elem())
			frame.Call(own.script, args, results)
		} else {
			setAll(results, rt.Call(target, args))
		}
	}}
}

func (l *lowerer) methodValue(e *ast.SelectorExpr) operand {
	m, receiver := l.bind(e)
	t := l.typeOf(e)
	bound := l.runtimeType(t)
	target := m.target
	return l.compute(t, func(v []reflect.Value) reflect.Value {
		receiver := copies(v)[0]
		if receiver.Kind() == reflect.Interface && receiver.IsNil() {
			panic(rt.ErrNil)
		}
		return reflect.MakeFunc(bound, func(args []reflect.Value) []reflect.Value {
			return rt.Call(target, append([]reflect.Value{receiver}, args...))
		})
	}, receiver)
}

func (l *lowerer) methodExpression(e *ast.SelectorExpr) operand {
	m := l.method(l.typeOf(e.X), l.info.Uses[e.Sel].(*types.Func))
	t := l.typeOf(e)
	return l.capture(reflect.MakeFunc(l.runtimeType(t), m.dispatch), t)
}

// dispatch calls m with a value of the type in which it was looked up, and arguments.
func (m method) dispatch(args []reflect.Value) []reflect.Value {
	args[0] = m.receiverIn(args[0])
	if m.script != nil {
		return m.script.Call(args)
	}
	return rt.Call(m.target, args)
}

// receiverIn finds the receiver of m in a value of the type in which it was looked up.
func (m method) receiverIn(whole reflect.Value) reflect.Value {
	v := whole
	if len(m.path) > 0 && v.Kind() != reflect.Pointer {
		v = reflect.New(v.Type())
		v.Elem().Set(whole)
	}
	for _, i := range m.path {
		v = dyntype.Field(reflect.Indirect(v), i)
	}
	if want := m.target.Type().In(0); want.Kind() == reflect.Pointer && v.Kind() != reflect.Pointer {
		v = v.Addr()
	} else if want.Kind() != reflect.Pointer {
		v = reflect.Indirect(v)
	}
	if !v.IsValid() {
		panic(rt.ErrNil)
	}
	return v
}
