package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/yaegi"
)

// A call is a function with its arguments, converted and ready. Variadic
// arguments are already in one slice.
type call struct {
	static  reflect.Value // the function, if it is known now
	dynamic operand       // otherwise, its value
	args    []operand
	results []types.Type
	callee  *types.Func // if it has a name

	// direct, if set, does what static does, without reflection.
	direct     yaegi.Direct
	takesFrame bool // direct takes the caller's frame before args
}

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

// function1 is helper for one result, except that body is given the operands
// themselves, and so must neither keep them nor wait.
func (l *lowerer) function1(t types.Type, body func([]reflect.Value) reflect.Value, args ...operand) call {
	c := l.helper([]types.Type{t}, func(v []reflect.Value) []reflect.Value { return []reflect.Value{body(v)} }, args...)
	c.direct = func(in, out []reflect.Value) { out[0].Set(body(in)) }
	return c
}

// procedure is helper for no result.
func (l *lowerer) procedure(body func([]reflect.Value), args ...operand) call {
	return l.helper(nil, func(v []reflect.Value) []reflect.Value { body(v); return nil }, args...)
}

// scriptCall returns a call that hands a declared function or method its caller's frame.
func scriptCall(fn *rt.Function) call {
	return call{static: fn.Value, takesFrame: true, direct: func(args, results []reflect.Value) {
		frameOf(args[0]).Call(fn, args[1:], results)
	}}
}

// compute and perform make the helper's call at once.
func (l *lowerer) compute(t types.Type, body func([]reflect.Value) reflect.Value, args ...operand) operand {
	return l.call(l.function1(t, body, args...))[0]
}

func (l *lowerer) perform(body func([]reflect.Value), args ...operand) {
	l.call(l.procedure(body, args...))
}

// call writes c, with its results going to new temporaries. Anywhere else,
// yaegi lets the callee write into the destination while it runs.
func (l *lowerer) call(c call) []operand {
	if c.direct != nil {
		if c.takesFrame {
			c.args = append([]operand{l.fn.frame}, c.args...)
		}
		l.at(l.pos)
		return l.invoke(c.direct, c.results, c.args...)
	}
	var callee string
	var t reflect.Type
	if c.static.IsValid() {
		callee, t = l.symbol(c.static), c.static.Type()
	} else {
		callee, t = l.name(c.dynamic).text, l.runtimeType(c.dynamic.typ)
	}
	args := texts(c.args)
	if t.IsVariadic() {
		args += "..."
	}
	l.at(l.pos)
	return l.define(c.results, callee+"("+args+")")
}

// invoke writes a direct call of a host function, and does not record its line.
func (l *lowerer) invoke(direct yaegi.Direct, results []types.Type, args ...operand) []operand {
	return l.invokeSymbol(yaegi.Symbol{Direct: direct}, results, args...)
}

func (l *lowerer) invokeSymbol(symbol yaegi.Symbol, results []types.Type, args ...operand) []operand {
	name := l.unique("S")
	symbol.Value = reflect.Zero(l.directType(results, args))
	l.symbols[name] = symbol
	return l.define(results, "h."+name+"("+texts(args)+")")
}

// define writes a call, and declares a temporary for each of its results.
func (l *lowerer) define(resultTypes []types.Type, text string) []operand {
	results := make([]operand, len(resultTypes))
	for i, t := range resultTypes {
		results[i] = operand{l.unique("t"), t, true}
	}
	if len(results) > 0 {
		text = texts(results) + " := " + text
	}
	l.emit("%s", text)
	return results
}

func callExpression(l *lowerer, e *ast.CallExpr) []operand {
	c := l.prepare(e)
	results := l.call(c)
	l.afterTableCall(c)
	return results
}

// functionCall takes every call that no other rule has.
func functionCall(l *lowerer, e *ast.CallExpr) (call, bool) {
	if fn, arguments := l.staticFunction(e.Fun); fn != nil {
		c := call{static: l.functionValue(fn, arguments)}
		if _, compiled := l.checker.Compiled(fn); !compiled {
			c = scriptCall(l.instance(fn, arguments).Function)
		}
		c.callee = fn
		return l.withArguments(c, l.signatureOf(fn, arguments), e), true
	}
	fn := l.expr(e.Fun)
	signature, _ := under[*types.Signature](fn.typ)
	return l.withArguments(call{dynamic: fn}, signature, e), true
}

func (l *lowerer) withArguments(c call, signature *types.Signature, e *ast.CallExpr) call {
	values := l.list(e.Args)
	params := signature.Params()
	l.pos = e.Lparen
	last := params.Len() - 1
	if signature.Variadic() && !e.Ellipsis.IsValid() {
		values = append(values[:last:last], l.pack(params.At(last).Type(), values[last:]))
	}
	for i, value := range values {
		c.args = append(c.args, l.convert(value, params.At(i).Type()))
	}
	for result := range signature.Results().Variables() {
		c.results = append(c.results, result.Type())
	}
	return l.passLocals(c, e)
}

func expressionStatement(l *lowerer, s *ast.ExprStmt) {
	values := l.values(s.X)
	if e, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
		l.failOnDroppedError(e, values)
	}
}

// deliver lowers an expression at the top level, whose values the session prints.
func (l *lowerer) deliver(e ast.Expr, values *[]reflect.Value) {
	results := l.values(e)
	if c, ok := ast.Unparen(e).(*ast.CallExpr); ok && isPrinting(l.callee(c)) {
		return
	}
	if len(results) > 0 {
		l.perform(func(v []reflect.Value) { *values = v }, results...)
	}
}

// callee returns the function or method that e calls by name, or nil.
func (l *lowerer) callee(e *ast.CallExpr) *types.Func {
	if s, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
		fn, _ := l.info.Uses[s.Sel].(*types.Func)
		return fn
	}
	fn, _ := l.staticFunction(e.Fun)
	return fn
}

func isPrinting(fn *types.Func) bool {
	names := []string{"fmt.Print", "fmt.Printf", "fmt.Println", "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln"}
	return fn != nil && slices.Contains(names, fn.FullName())
}

// later evaluates the function and arguments of e now, and hands the call to a method of frame.
func (l *lowerer) later(e *ast.CallExpr, frame operand, hand func(*rt.Frame, func())) {
	c, mustSucceed, runtime := l.prepare(e), l.mustSucceed(e), l.runtime
	l.pos = e.Pos()
	operands := append([]operand{frame}, c.args...)
	static := c.static
	if !static.IsValid() {
		operands = append(operands, c.dynamic)
	}
	l.perform(func(v []reflect.Value) {
		fn := static
		args := v[1:]
		if !static.IsValid() {
			fn = args[len(args)-1]
			args = args[:len(args)-1]
		}
		hand(frameOf(v[0]), func() {
			if results := rt.Call(fn, args); mustSucceed {
				if err, failed := results[len(results)-1].Interface().(error); failed {
					runtime.Fail(err)
				}
			}
		})
	}, operands...)
}

func frameOf(v reflect.Value) *rt.Frame { return (*rt.Frame)(v.UnsafePointer()) }

// deferStatement leaves deferred calls to the host: yaegi's can deadlock, and
// would let a script recover from an interrupt.
func deferStatement(l *lowerer, s *ast.DeferStmt) {
	if l.fn.topLevel {
		l.later(s.Call, l.fn.frame, l.hooks.Defer)
	} else {
		l.later(s.Call, l.fn.ownFrame, (*rt.Frame).Defer)
	}
}

// goStatement has the host start the goroutine, so that its panic is only an error.
func goStatement(l *lowerer, s *ast.GoStmt) { l.later(s.Call, l.fn.frame, (*rt.Frame).Go) }
