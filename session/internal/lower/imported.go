package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"reflect"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
)

// A function of an imported package is compiled when compiled code first
// mentions it, so that a script pays only for the part that it can reach.

// Member is Value for a member of the imported package u. It compiles what the value needs.
func (p *Program) Member(u *check.Unit, obj types.Object) (v reflect.Value, ok bool) {
	err := p.build(u, func() {
		if fn, isFunction := obj.(*types.Func); isFunction {
			v = p.functionValue(fn, nil)
			ok = true
		} else {
			v, ok = p.Value(obj)
		}
	})
	return v, ok && err == nil
}

// compileOrPostpone is compileInstance, except that an imported function that is
// refused fails only if it is called. The script can neither mend it nor avoid its mention.
func (p *Program) compileOrPostpone(in *instance) (body rt.Body) {
	if !in.of.unit.Imported {
		return p.compileInstance(in)
	}
	p.allocate(in)
	defer func() {
		if r := recover(); r != nil {
			cause := refusal(r, in.of.unit, in.of.decl.Pos())
			body = rt.Body{Err: fmt.Errorf("%w; weir --with %s compiles the package in", cause, in.of.unit.Package.Path())}
		}
	}()
	return p.compileInstance(in)
}

// sharesLoopVariables reports whether the loop at pos is in a file of a language
// version in which all the turns of a loop have the same variables.
func sharesLoopVariables(u *check.Unit, pos token.Pos) bool {
	for file, v := range u.Info.FileVersions {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return v != "" && version.Compare(v, "go1.22") < 0
		}
	}
	return false
}

// rangeAssigner returns what gives a range loop's variables the values of a turn.
func (l *lowerer) rangeAssigner(s *ast.RangeStmt) func(values []operand) {
	if s.Tok != token.DEFINE || !sharesLoopVariables(l.unit, s.Pos()) {
		return func(values []operand) { l.assignRange(s, values) }
	}
	shared := map[int]operand{}
	for i, e := range []ast.Expr{s.Key, s.Value} {
		if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
			shared[i] = l.declare(l.info.Defs[id])
		}
	}
	return func(values []operand) {
		for i, value := range values {
			if variable, ok := shared[i]; ok {
				l.set(variable, value)
			}
		}
	}
}
