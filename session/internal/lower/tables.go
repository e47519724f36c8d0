package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
)

// afterTableCall stops a statement that was interrupted inside a call, which
// may have returned an error that the script would carry on from.
func (l *lowerer) afterTableCall(c call) {
	if l.isTableAPI(c.callee) {
		l.emit("%s()", l.symbol(reflect.ValueOf(l.runtime.StopIfInterrupted)))
	} else if l.mayTakeFormulas(c) {
		l.perform(func(v []reflect.Value) { frameOf(v[0]).Offer(nil) }, l.fn.frame)
	}
}

// reportResult tells the session of the table that an operation makes.
func (l *lowerer) reportResult(c call) call {
	givesTable := len(c.results) == 1 && l.roleOf(c.results[0]).MayBeLive
	makesNone := len(c.args) > 0 && l.roleOf(c.args[0].typ).MakesNoLiveTable
	if !l.isTableAPI(c.callee) || !givesTable || makesNone {
		return c
	}
	operation := c.static
	made := l.hooks.Made
	c.direct = nil
	c.static = reflect.MakeFunc(operation.Type(), func(args []reflect.Value) []reflect.Value {
		results := rt.Call(operation, args)
		made(results[0])
		return results
	})
	return c
}

// IsChain reports whether every call in e is of the table API and gives a table or a part of an operation.
func (p *Program) IsChain(u *check.Unit, e ast.Expr) bool {
	return !containsOutsideLiterals(e, func(n ast.Node) bool {
		c, ok := n.(*ast.CallExpr)
		if !ok {
			return false
		}
		fn, _ := typeutil.Callee(u.Info, c).(*types.Func)
		return !p.isTableAPI(fn) || !p.roleOf(u.Info.TypeOf(c)).InChain
	})
}

// RemovesTables reports whether a statement deletes from or clears something that could hold a table.
func RemovesTables(u *check.Unit) bool {
	return containsOutsideLiterals(u.Statement, func(n ast.Node) bool {
		c, ok := n.(*ast.CallExpr)
		if !ok {
			return false
		}
		fn, ok := typeutil.Callee(u.Info, c).(*types.Builtin)
		return ok && (fn.Name() == "delete" || fn.Name() == "clear") && CanHoldTable(u.Info.TypeOf(c.Args[0]))
	})
}

// mustSucceed reports whether e calls the table API for an error that stops the statement if it is dropped.
func (l *lowerer) mustSucceed(e *ast.CallExpr) bool {
	fn := l.callee(e)
	if !l.isTableAPI(fn) || fn.FullName() == check.Provided+".Try" {
		return false
	}
	results := fn.Signature().Results()
	return results.Len() > 0 && l.runtimeType(results.At(results.Len()-1).Type()) == reflect.TypeFor[error]()
}

// failOnDroppedError stops the statement if it ignores an error of the table API.
func (l *lowerer) failOnDroppedError(e *ast.CallExpr, results []operand) {
	if l.mustSucceed(e) {
		err := results[len(results)-1]
		l.when(err.text+" != nil", func() { l.call(call{static: reflect.ValueOf(l.runtime.Fail), args: []operand{err}}) })
	}
}

// takesFormulas picks out the methods whose final ...any holds formulas rather than values.
func (l *lowerer) takesFormulas(fn *types.Func) bool {
	if fn == nil || check.Receiver(fn) == nil || !fn.Signature().Variadic() {
		return false
	}
	params := fn.Signature().Params()
	return l.roleOf(check.Receiver(fn)).TakesFormulas && types.IsInterface(elem(params.At(params.Len()-1).Type()))
}

// mayTakeFormulas picks out the calls through a value or interface that look like an operation's.
func (l *lowerer) mayTakeFormulas(c call) bool {
	if len(c.args) == 0 || len(c.results) != 1 || !l.roleOf(c.results[0]).FromFormulas {
		return false
	}
	last, ok := under[*types.Slice](c.args[len(c.args)-1].typ)
	return ok && types.IsInterface(last.Elem())
}

// passLocals adds to a call's formulas the local names that they might mention.
func (l *lowerer) passLocals(c call, e *ast.CallExpr) call {
	c = l.reportResult(c)
	direct := l.takesFormulas(c.callee)
	if !direct && (l.isTableAPI(c.callee) || !l.mayTakeFormulas(c)) {
		return c
	}
	var names []string
	var values []operand
	exact := map[string]reflect.Value{}
	for _, obj := range l.locals(e) {
		if number, ok := UntypedNumber(obj); ok {
			exact[obj.Name()] = number
		} else if k, ok := obj.(*types.Const); !ok {
			names, values = append(names, obj.Name()), append(values, l.variable(obj))
		} else {
			names, values = append(names, obj.Name()), append(values, l.literal(k.Val(), types.Default(k.Type())))
		}
	}
	if len(names) == 0 && len(exact) == 0 {
		return c
	}
	handOver := l.hooks.Locals
	gather := func(v []reflect.Value) any {
		locals := maps.Clone(exact)
		for i, name := range names {
			locals[name] = v[i]
		}
		return handOver(locals)
	}
	if !direct { // The callee may be the script's own, and must get no extra argument.
		l.perform(func(v []reflect.Value) { frameOf(v[0]).Offer(gather(v[1:])) }, append([]operand{l.fn.frame}, values...)...)
		return c
	}
	formulas := &c.args[len(c.args)-1]
	*formulas = l.compute(formulas.typ, func(v []reflect.Value) reflect.Value {
		return reflect.ValueOf(append(slices.Clip(v[0].Interface().([]any)), gather(copies(v[1:]))))
	}, append([]operand{*formulas}, values...)...)
	return c
}

// UntypedNumber gives an untyped numeric constant as formulas take it: as a
// constant.Value, which is exact, and whose kind tells an int from a float.
func UntypedNumber(obj types.Object) (reflect.Value, bool) {
	k, ok := obj.(*types.Const)
	if !ok {
		return reflect.Value{}, false
	}
	switch k.Type() {
	case types.Typ[types.UntypedInt], types.Typ[types.UntypedRune]:
		return reflect.ValueOf(constant.ToInt(k.Val())), true
	case types.Typ[types.UntypedFloat]:
		return reflect.ValueOf(constant.ToFloat(k.Val())), true
	}
	return reflect.Value{}, false
}

// locals lists the local variables and constants that are visible at e and that its arguments might spell.
func (l *lowerer) locals(e *ast.CallExpr) (objects []types.Object) {
	var innermost *types.Scope
	for _, file := range l.unit.Files {
		if scope := l.info.Scopes[file].Innermost(e.Lparen); scope != nil {
			innermost = scope
		}
	}
	for scope := innermost; scope != nil && scope != l.unit.Package.Scope(); scope = scope.Parent() {
		for _, name := range scope.Names() {
			obj := scope.Lookup(name)
			_, isConstant := obj.(*types.Const)
			if _, visible := innermost.LookupParent(name, e.Lparen); visible == obj && (isConstant || l.names[obj] != "") && l.maySpell(e, name) {
				objects = append(objects, obj)
			}
		}
	}
	return objects
}

// maySpell is false only if no formula of e can contain name.
func (l *lowerer) maySpell(e *ast.CallExpr, name string) bool {
	return slices.ContainsFunc(e.Args, func(arg ast.Expr) bool {
		value := l.info.Types[arg].Value
		return value == nil || value.Kind() == constant.String && strings.Contains(constant.StringVal(value), name)
	})
}
