package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
)

// traits decides whether a function touches only its own variables. Given scalar
// arguments, it can then reach no memory that it did not make.
func (l *lowerer) traits(fn ast.Node) rt.Traits {
	own := map[types.Object]bool{}
	for n := range ast.Preorder(fn) {
		id, _ := n.(*ast.Ident)
		own[l.info.Defs[id]] = true
		own[l.info.Implicits[n]] = true
	}
	var traits rt.Traits
	for n := range ast.Preorder(fn) {
		traits.WhyTurns = l.whyTurns(n, own, &traits)
		if traits.WhyTurns != "" {
			break
		}
	}
	l.noteClock(fn, &traits)
	return traits
}

// whyTurns gives "" unless n itself could reach shared memory. It notes the declared functions that n names.
func (l *lowerer) whyTurns(n ast.Node, own map[types.Object]bool, traits *rt.Traits) string {
	switch n := n.(type) {
	case *ast.GoStmt:
		return "starts a goroutine"
	case *ast.SelectStmt, *ast.SendStmt:
		return "uses a channel"
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return "uses a channel"
		}
	case *ast.Ident:
		if obj := l.info.Uses[n]; obj != nil && obj.Pkg() == types.Unsafe {
			return "uses unsafe"
		}
		switch obj := l.info.Uses[n].(type) {
		case *types.Var:
			if !own[obj] && !obj.IsField() {
				return "uses " + obj.Name()
			}
		case *types.Builtin:
			if obj.Name() == "print" || obj.Name() == "println" {
				return "calls " + obj.Name()
			}
		case *types.Func:
			mayBePure := l.noteCallee(n, obj, traits)
			if !mayBePure {
				return "calls " + shortName(obj)
			}
		case *types.TypeName, *types.Const:
			if l.hasScriptMethods(obj) {
				return "uses " + obj.Name() + ", which has methods"
			}
		}
	}
	return ""
}

// hasScriptMethods reports whether obj's type has methods, which could be called through an interface.
func (l *lowerer) hasScriptMethods(obj types.Object) bool {
	return obj.Pkg() != nil && !l.types.IsCompiled(obj.Type()) && types.NewMethodSet(types.NewPointer(obj.Type())).Len() > 0
}

func shortName(fn *types.Func) string {
	if fn.Signature().Recv() != nil || fn.Pkg().Path() == check.Provided {
		return fn.Name()
	}
	return fn.Pkg().Name() + "." + fn.Name()
}

// noteCallee adds a declared function to the callees, whose purity is judged when it is needed.
// Of any other function it reports whether it is pure.
func (l *lowerer) noteCallee(id *ast.Ident, fn *types.Func, traits *rt.Traits) (mayBePure bool) {
	if fn.Pkg() == nil {
		return false
	}
	if fn.Signature().Recv() == nil && l.functions[keyOf(fn)] != nil {
		traits.Callees = append(traits.Callees, l.instance(l.staticFunction(id)).Function)
		return true
	}
	functions := []string{"fmt.Sprint", "fmt.Sprintf", "fmt.Errorf", "errors.New", check.Provided + ".GoroutineName"}
	return isInPurePackage(fn) || slices.Contains(functions, fn.FullName())
}

// isInPurePackage reports whether fn can touch nothing but its arguments.
func isInPurePackage(fn *types.Func) bool {
	packages := []string{"math", "math/bits", "math/cmplx", "strconv", "strings", "unicode", "unicode/utf8"}
	return slices.Contains(packages, fn.Pkg().Path())
}
