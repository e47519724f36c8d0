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

// scriptCall returns a call that hands a declared function or method its caller's frame.
func scriptCall(fn *rt.Function) call {
	return call{static: fn.Value, takesFrame: true, direct: func(args, results []reflect.Value) {
		frameOf(args[0]).Call(fn, args[1:], results)
	}}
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
		callee = l.symbol(c.static)
		t = c.static.Type()
	} else {
		callee = l.name(c.dynamic).text
		t = l.runtimeType(c.dynamic.typ)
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

// withArguments evaluates the arguments of e, and completes c with them and with its results.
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
	c = l.reportResult(c)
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
