package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/check"
)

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
	direct := l.takesFormulas(c.callee)
	indirect := !l.isTableAPI(c.callee) && l.mayTakeFormulas(c)
	if !direct && !indirect {
		return c
	}
	var names []string
	var values []operand
	exact := map[string]reflect.Value{}
	for _, obj := range l.locals(e) {
		if number, ok := UntypedNumber(obj); ok {
			exact[obj.Name()] = number
			continue
		}
		names = append(names, obj.Name())
		if k, isConstant := obj.(*types.Const); isConstant {
			values = append(values, l.literal(k.Val(), types.Default(k.Type())))
		} else {
			values = append(values, l.variable(obj))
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
		offer := func(v []reflect.Value) { frameOf(v[0]).Offer(gather(v[1:])) }
		l.perform(offer, append([]operand{l.fn.frame}, values...)...)
		return c
	}
	formulas := &c.args[len(c.args)-1]
	*formulas = l.compute(formulas.typ, func(v []reflect.Value) reflect.Value {
		given := slices.Clip(v[0].Interface().([]any))
		locals := gather(copies(v[1:]))
		return reflect.ValueOf(append(given, locals))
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
			hasValue := isConstant || l.names[obj] != ""
			_, visible := innermost.LookupParent(name, e.Lparen)
			if visible == obj && hasValue && l.maySpell(e, name) {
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
