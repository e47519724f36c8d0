package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"reflect"

	"github.com/weir/weir/session/internal/check"
)

func forLoop(l *lowerer, s *ast.ForStmt) {
	l.stmt(s.Init)
	renew := l.perIteration(s)
	l.loop(s, func(t *target) {
		renew.begin()
		if s.Cond != nil {
			l.jumpUnless(l.expr(s.Cond).bare(), t.done)
		}
		l.stmt(s.Body)
	}, func() {
		renew.carry()
		l.stmt(s.Post)
		renew.save()
	})
}

// loop writes a loop that polls for interrupts every so many iterations.
func (l *lowerer) loop(s ast.Stmt, body func(*target), post func()) {
	budget := l.zero(intType()).text
	l.breakable(s, func(t *target) {
		top := l.newLabel()
		l.mark(top)
		body(t)
		l.mark(t.next)
		post()
		l.emit("%s--", budget)
		l.pos = s.Pos()
		l.when(budget+" < 0", func() { l.emit("%s = %s", budget, l.poll().text) })
		l.jump(top)
	})
}

func (l *lowerer) poll() operand {
	poll := func(args, results []reflect.Value) { results[0].SetInt(int64(frameOf(args[0]).Poll())) }
	return l.call(call{direct: poll, takesFrame: true, results: []types.Type{intType()}})[0]
}

// loopVariables gives each iteration of a loop its own variables. Each is reached
// through a pointer, which the end of an iteration points at a copy.
type loopVariables struct {
	l        *lowerer
	objects  []types.Object
	pointers []operand
}

func (l *lowerer) perIteration(s *ast.ForStmt) loopVariables {
	vars := loopVariables{l: l}
	init, ok := s.Init.(*ast.AssignStmt)
	if !ok || init.Tok != token.DEFINE || sharesLoopVariables(l.unit, s.Pos()) {
		return vars
	}
	for _, e := range init.Lhs {
		if obj := l.info.Defs[e.(*ast.Ident)]; obj != nil && l.names[obj] != "" && l.mayEscape(obj, s) {
			vars.objects = append(vars.objects, obj)
			vars.pointers = append(vars.pointers, l.copy(l.address(l.variable(obj))))
		}
	}
	return vars
}

// begin names this iteration's variables. The pointer is copied so that closures keep it.
func (v loopVariables) begin() {
	for i, obj := range v.objects {
		v.l.names[obj] = v.l.indirect(v.l.copy(v.pointers[i])).text
	}
}

// carry makes the next iteration's variables, for the post statement to change.
func (v loopVariables) carry() {
	for _, obj := range v.objects {
		v.l.names[obj] = v.l.copy(v.l.variable(obj)).text
	}
}

func (v loopVariables) save() {
	for i, obj := range v.objects {
		v.l.set(v.pointers[i], v.l.address(v.l.variable(obj)))
	}
}

// mayEscape reports whether a closure or pointer could outlive an iteration of s with obj.
func (l *lowerer) mayEscape(obj types.Object, s *ast.ForStmt) bool {
	mentions := func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		return l.info.Uses[id] == obj
	}
	return contains(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return contains(n, mentions)
		case *ast.UnaryExpr:
			return n.Op == token.AND && contains(n, mentions)
		case *ast.SelectorExpr:
			return l.info.Selections[n] != nil && l.info.Selections[n].Kind() == types.MethodVal && contains(n.X, mentions)
		case *ast.SliceExpr:
			return contains(n.X, mentions)
		}
		return false
	})
}

// sharesLoopVariables reports whether the loop at pos is in a file of a language
// version in which all the iterations of a loop have the same variables.
func sharesLoopVariables(u *check.Unit, pos token.Pos) bool {
	for file, v := range u.Info.FileVersions {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return v != "" && version.Compare(v, "go1.22") < 0
		}
	}
	return false
}
