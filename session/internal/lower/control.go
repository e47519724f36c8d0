package lower

import (
	"go/ast"
	"go/token"
	"slices"
)

// All control flow becomes if and goto. Since every variable has a unique name,
// blocks need no braces.

// A label is a place in the lowered text.
type label struct {
	name  string
	yield *yieldBody // the one that contains it
}

// A target is a statement that break, and perhaps continue, may leave.
type target struct {
	stmt       ast.Stmt
	name       string
	next, done *label
}

func (l *lowerer) newLabel() *label { return &label{l.unique("L"), l.fn.yield} }

func (l *lowerer) mark(at *label) {
	l.emit("%s:\n{\n}", at.name)
	l.line = 0
}

func (l *lowerer) jump(to *label) {
	if to.yield != l.fn.yield {
		l.fn.yield.leave(l, to)
		return
	}
	l.emit("goto %s", to.name)
}

func (l *lowerer) jumpIf(condition string, to *label) { l.when(condition, func() { l.jump(to) }) }

func (l *lowerer) jumpUnless(condition string, to *label) {
	l.emit("if %s {\n} else {\n%s}", condition, l.textOf(func() { l.jump(to) }))
}

// breakable writes s, which break leaves. next is where continue goes, if s is a loop.
func (l *lowerer) breakable(s ast.Stmt, write func(t *target)) {
	fn := l.fn
	t := &target{stmt: s, next: l.newLabel(), done: l.newLabel()}
	if n := len(fn.targets); n > 0 && fn.targets[n-1].stmt == s {
		t.name = fn.targets[n-1].name
	}
	fn.targets = append(fn.targets, t)
	write(t)
	fn.targets = fn.targets[:len(fn.targets)-1]
	l.mark(t.done)
}

func block(l *lowerer, s *ast.BlockStmt) { l.stmts(s.List) }

func (l *lowerer) stmts(list []ast.Stmt) {
	for _, s := range list {
		for s, ok := s.(*ast.LabeledStmt); ok; s, ok = s.Stmt.(*ast.LabeledStmt) {
			l.fn.labels[s.Label.Name] = l.newLabel()
		}
	}
	for _, s := range list {
		l.stmt(s)
	}
}

func empty(*lowerer, *ast.EmptyStmt) {}

func ifStatement(l *lowerer, s *ast.IfStmt) {
	l.stmt(s.Init)
	condition := l.expr(s.Cond).bare()
	if s.Else == nil {
		l.when(condition, func() { l.stmt(s.Body) })
		return
	}
	then := l.textOf(func() { l.stmt(s.Body) })
	otherwise := l.textOf(func() { l.stmt(s.Else) })
	l.emit("if %s {\n%s} else {\n%s}", condition, then, otherwise)
}

func labelled(l *lowerer, s *ast.LabeledStmt) {
	fn := l.fn
	if fn.labels[s.Label.Name] == nil {
		fn.labels[s.Label.Name] = l.newLabel()
	}
	l.mark(fn.labels[s.Label.Name])
	fn.targets = append(fn.targets, &target{stmt: s.Stmt, name: s.Label.Name})
	l.stmt(s.Stmt)
	fn.targets = fn.targets[:len(fn.targets)-1]
}

func branch(l *lowerer, s *ast.BranchStmt) {
	switch s.Tok {
	case token.FALLTHROUGH: // The next clause follows in the text.
		return
	case token.GOTO:
		l.poll()
		l.jump(l.fn.labels[s.Label.Name])
		return
	}
	for _, t := range slices.Backward(l.fn.targets) {
		isLoop := isNode[*ast.ForStmt](t.stmt) || isNode[*ast.RangeStmt](t.stmt)
		isOnlyLabel := t.done == nil
		namesAnother := s.Label != nil && s.Label.Name != t.name
		switch {
		case isOnlyLabel || namesAnother:
			continue
		case s.Tok == token.BREAK:
			l.jump(t.done)
			return
		case isLoop:
			l.jump(t.next)
			return
		}
	}
}
