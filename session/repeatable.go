package session

import (
	"context"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/tables/host/lazyregexp"
)

// readingSources are the predeclared functions that may be called again unasked.
// Those that run a command or SQL, or take from a channel, are not among them.
var readingSources = []string{"Col", "EmptyTable", "Follow", "Format", "Formula", "FromEnd", "KeepLast", "LiveTables", "Merge", "NewTable", "Pattern", "Pools", "Read", "TimeTable", "Types"}

// queryTypes are what a query is made of. A method of one that gives another changes nothing.
var queryTypes = []string{"Table", "Grouped", "Intervals", "Chart", "Input"}

// usedInFormula finds the names that a formula calls, or takes a member of.
var usedInFormula = lazyregexp.New(`([\pL_][\pL\pN_]*)\s*[(.]`)

type watchStatementKey struct{}

// A watchStatement is a statement that is a call of Watch.
type watchStatement struct {
	s    *Session
	unit *check.Unit
	call *ast.CallExpr
}

// withWatchStatement notes in ctx a statement that is a call of Watch.
func (s *Session) withWatchStatement(ctx context.Context, unit *check.Unit) context.Context {
	statement, ok := unit.Statement.(*ast.ExprStmt)
	if !ok {
		return ctx
	}
	call, ok := statement.X.(*ast.CallExpr)
	if !ok {
		return ctx
	}
	fn, ok := typeutil.Callee(unit.Info, call).(*types.Func)
	if !ok || !isWatch(fn) {
		return ctx
	}
	return context.WithValue(ctx, watchStatementKey{}, watchStatement{s, unit, call})
}

// RepeatableWatch is given the context of a Watch. It gives the statement under way
// if running that again would only query and watch, and otherwise "".
func RepeatableWatch(ctx context.Context) string {
	w, ok := ctx.Value(watchStatementKey{}).(watchStatement)
	if !ok {
		return ""
	}
	for node := range ast.Preorder(w.call) {
		if node != w.call && !w.onlyReads(node) {
			return ""
		}
	}
	return strings.TrimSpace(w.unit.Pieces[0].Text)
}

// onlyReads judges a node apart from those within it.
func (w watchStatement) onlyReads(node ast.Node) bool {
	if e, ok := node.(ast.Expr); ok {
		value := w.unit.Info.Types[e].Value
		if value != nil && value.Kind() == constant.String && w.mayHaveEffects(constant.StringVal(value)) {
			return false
		}
	}
	switch node := node.(type) {
	case *ast.FuncLit:
		return false
	case *ast.UnaryExpr:
		return node.Op != token.ARROW
	case *ast.CallExpr:
		fn, ok := typeutil.Callee(w.unit.Info, node).(*types.Func)
		if ok && isPredeclared(fn) {
			return slices.Contains(readingSources, fn.Name())
		}
		return ok && isQueryMethod(fn) && isQueryType(w.unit.Info.TypeOf(node))
	}
	return true
}

// mayHaveEffects reports whether text, as a formula, would run script code that is not pure.
func (w watchStatement) mayHaveEffects(text string) bool {
	return slices.ContainsFunc(usedInFormula.FindAllStringSubmatch(text, -1), func(match []string) bool {
		binding, ok := names{s: w.s}.Lookup(match[1])
		return ok && binding.Script && !binding.Pure
	})
}

func isPredeclared(fn *types.Func) bool {
	return check.Receiver(fn) == nil && fn.Pkg() != nil && fn.Pkg().Path() == check.Provided
}

// isWatch reports whether fn is weir's Watch, as a function or as a method.
func isWatch(fn *types.Func) bool {
	return fn.Name() == "Watch" && (isPredeclared(fn) || isQueryMethod(fn))
}

func isQueryMethod(fn *types.Func) bool {
	receiver := fn.Signature().Recv()
	return receiver != nil && isQueryType(receiver.Type())
}

func isQueryType(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	if !ok {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	path := named.Obj().Pkg().Path()
	return (path == tablesPath || path == check.Provided) && slices.Contains(queryTypes, named.Obj().Name())
}
