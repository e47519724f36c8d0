package lower

import (
	"go/ast"
	"go/types"
	"reflect"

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
		removes := ok && (fn.Name() == "delete" || fn.Name() == "clear")
		return removes && CanHoldTable(u.Info.TypeOf(c.Args[0]))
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

// noteDrop tells the session when a top-level variable may have lost a table.
func (l *lowerer) noteDrop(e ast.Expr, t types.Type) {
	topLevel := contains(e, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		_, ok := l.variables[l.info.Uses[id]]
		return ok
	})
	if topLevel && CanHoldTable(t) {
		l.emit("%s()", l.symbol(reflect.ValueOf(l.hooks.Dropped)))
	}
}

// CanHoldTable reports whether a value of type t might keep a table alive.
func CanHoldTable(t types.Type) bool { return canHoldTable(t, map[types.Type]bool{}) }

func canHoldTable(t types.Type, seen map[types.Type]bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		pkg := named.Obj().Pkg()
		if seen[named] || pkg == nil || pkg.Path() == "time" {
			return false
		}
		if pkg.Path() != "main" && !is[*types.Basic](t) {
			return true
		}
		seen[named] = true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Map:
		return canHoldTable(u.Key(), seen) || canHoldTable(u.Elem(), seen)
	case interface{ Elem() types.Type }:
		return canHoldTable(u.Elem(), seen)
	case *types.Struct:
		for f := range u.Fields() {
			if canHoldTable(f.Type(), seen) {
				return true
			}
		}
		return false
	}
	return true
}
