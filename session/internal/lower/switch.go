package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

// switchStatement becomes tests and jumps. yaegi ignores all but the first
// condition of a case, and reorders cases around a default.
func switchStatement(l *lowerer, s *ast.SwitchStmt) {
	l.stmt(s.Init)
	test := func(e ast.Expr) operand {
		if types.IsInterface(l.typeOf(e)) {
			return l.compare(l.boolean(true), token.EQL, l.expr(e))
		}
		return l.expr(e)
	}
	if s.Tag != nil {
		tag := l.copy(l.expr(s.Tag))
		test = func(e ast.Expr) operand { return l.compare(tag, token.EQL, l.expr(e)) }
	}
	l.clauses(s, s.Body, test, func(*ast.CaseClause) {})
}

// clauses writes a switch whose cases are decided by test. enter begins each clause.
func (l *lowerer) clauses(s ast.Stmt, body *ast.BlockStmt, test func(ast.Expr) operand, enter func(*ast.CaseClause)) {
	l.breakable(s, func(t *target) {
		starts := make([]*label, len(body.List))
		otherwise := t.done
		for i, clause := range body.List {
			starts[i] = l.newLabel()
			if clause.(*ast.CaseClause).List == nil {
				otherwise = starts[i]
			}
			for _, e := range clause.(*ast.CaseClause).List {
				l.jumpIf(test(e).text, starts[i])
			}
		}
		l.jump(otherwise)
		for i, clause := range body.List {
			clause := clause.(*ast.CaseClause)
			l.mark(starts[i])
			enter(clause)
			l.stmts(clause.Body)
			if !fallsThrough(clause.Body) {
				l.jump(t.done)
			}
		}
	})
}

func fallsThrough(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *ast.LabeledStmt:
		return fallsThrough([]ast.Stmt{last.Stmt})
	case *ast.BranchStmt:
		return last.Tok == token.FALLTHROUGH
	}
	return isNode[*ast.EmptyStmt](body[len(body)-1]) && fallsThrough(body[:len(body)-1])
}

func typeSwitch(l *lowerer, s *ast.TypeSwitchStmt) {
	l.stmt(s.Init)
	var guard ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		guard = assign.Rhs[0]
	} else {
		guard = s.Assign.(*ast.ExprStmt).X
	}
	x := l.fix(l.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X))
	asserted := map[ast.Expr]operand{}
	l.clauses(s, s.Body, func(e ast.Expr) operand {
		if l.info.Types[e].IsNil() {
			return l.compare(x, token.EQL, l.expr(e))
		}
		result := l.assert(x, l.typeOf(e))
		asserted[e] = result[0]
		return result[1]
	}, func(clause *ast.CaseClause) {
		if obj := l.info.Implicits[clause]; obj != nil {
			value := x
			if len(clause.List) == 1 && !l.info.Types[clause.List[0]].IsNil() {
				value = asserted[clause.List[0]]
			}
			l.set(l.declare(obj), value)
		}
	})
}
