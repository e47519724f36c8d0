package compile

import (
	"go/ast"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/types/typeutil"
)

// An invocation makes a call, and gives slots that begin with its results. They
// must be read before the next call.
type invocation func(*frame) []slot

func (c *compiler) call(e *ast.CallExpr) value {
	t := c.typeOf(e)
	if c.Info.Types[e.Fun].IsType() {
		return convert(c.expr(e.Args[0]), t)
	}
	if name := c.builtinName(e); name != "" {
		return builtin(name, c.exprs(e.Args))
	}
	if fn, ok := c.native(e); ok {
		if x, ok := c.directCall(fn, e); ok {
			return x
		}
	}
	invoke := c.invocation(e)
	switch classOf(t) {
	case integer:
		return value{typ: t, int: func(f *frame) int64 { return invoke(f)[0].int }}
	case float:
		return value{typ: t, float: func(f *frame) float64 { return invoke(f)[0].float }}
	case boolean:
		return value{typ: t, bool: func(f *frame) bool { return invoke(f)[0].bool }}
	}
	return c.filled(t, func(f *frame, to *slot) { *to = invoke(f)[0] })
}

func (c *compiler) builtinName(e *ast.CallExpr) string {
	if fn, ok := typeutil.Callee(c.Info, e).(*types.Builtin); ok {
		return fn.Name()
	}
	return ""
}

func builtin(name string, args []value) value {
	if name == "len" {
		return length(args[0])
	}
	require(name == "min" || name == "max")
	result := args[0]
	for _, arg := range args[1:] {
		result = extreme(name == "max", result, arg)
	}
	return result
}

// panicking compiles a call of panic, the one call that is of use as a statement.
func (c *compiler) panicking(e ast.Expr) stmt {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	require(ok && c.builtinName(call) == "panic")
	x := c.expr(call.Args[0])
	line := c.line(call.Pos())
	require(isScalar(x.typ))
	put := x.store()
	return func(f *frame) flow {
		var cause slot
		put(f, &cause)
		f.reach(line)
		panic(cause.get(x.typ).Interface())
	}
}

func (c *compiler) invocation(e *ast.CallExpr) invocation {
	if fn, ok := c.native(e); ok {
		return c.reflectedCall(fn, e)
	}
	number, isDeclared := c.Callee(e.Fun)
	require(isDeclared)
	signature := c.Info.TypeOf(e.Fun).Underlying().(*types.Signature)
	require(!signature.Variadic() || e.Ellipsis.IsValid())
	args := c.arguments(e)
	first := signature.Results().Len()
	line := c.line(e.Lparen)
	return func(f *frame) []slot {
		m := f.machine
		code := f.code.Callees[number]
		below := m.top
		if below.above == nil {
			below.above = &frame{machine: m}
		}
		callee := below.above
		m.top = callee
		callee.prepare(code)
		for k, put := range args {
			put(f, &callee.slots[first+k])
		}
		if f.depth >= m.Depth {
			f.reach(line)
			panic(Overflow{})
		}
		if m.step() {
			f.poll(line)
		}
		f.line = line
		callee.caller = f
		callee.depth = f.depth + 1
		code.body(callee)
		m.top = below
		return callee.slots
	}
}

func (c *compiler) arguments(e *ast.CallExpr) (args []store) {
	for _, x := range c.exprs(e.Args) {
		args = append(args, x.store())
	}
	return args
}

// several compiles a call with several results, or a look-up with its ok, into temporaries.
func (c *compiler) several(e ast.Expr) (stmt, []value) {
	tuple, ok := c.Info.TypeOf(e).(*types.Tuple)
	require(ok)
	first := c.slots
	var values []value
	for v := range tuple.Variables() {
		values = append(values, c.temporary(c.runtimeType(v.Type())).read())
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		invoke := c.invocation(e)
		return func(f *frame) flow {
			copy(f.slots[first:], invoke(f)[:len(values)])
			return next
		}, values
	case *ast.IndexExpr:
		m := c.expr(e.X)
		require(m.typ.Kind() == reflect.Map)
		find := c.lookup(m, e)
		return func(f *frame) flow {
			f.slots[first+1].bool = find(f, &f.slots[first])
			return next
		}, values
	}
	panic(refusal{})
}
