package lower

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/rt"
)

// assignment becomes single assignments from temporaries. yaegi's multiple
// assignment has a call write its result before the other operands are read.
func assignment(l *lowerer, s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		l.update(s.Lhs[0], op, func(types.Type) operand { return l.rightOperand(op, s.Rhs[0]) })
		return
	}
	places := make([]place, len(s.Lhs))
	for i, e := range s.Lhs {
		places[i] = l.place(e)
	}
	values := l.list(s.Rhs)
	stores := make([]func(operand), len(places))
	for i, p := range places {
		if len(places) > 1 {
			values[i] = l.fix(values[i])
		}
		stores[i] = p.resolve(len(places) > 1)
	}
	for i, store := range stores {
		store(values[i])
	}
}

func incDec(l *lowerer, s *ast.IncDecStmt) {
	if id, ok := s.X.(*ast.Ident); ok && l.runtimeType(l.typeOf(id)) == reflect.TypeFor[int]() {
		if x := l.expr(id); token.IsIdentifier(x.text) {
			l.emit("%s%s", x.text, s.Tok)
			return
		}
	}
	op := token.ADD
	if s.Tok == token.DEC {
		op = token.SUB
	}
	l.update(s.X, op, func(t types.Type) operand { return l.literal(constant.MakeInt64(1), t) })
}

// update lowers "e op= y".
func (l *lowerer) update(e ast.Expr, op token.Token, right func(types.Type) operand) {
	target := l.place(e)
	y := right(l.typeOf(e))
	target.evaluate(false)
	x := target.locate()
	if hasInfo(x.typ, types.IsString) {
		y = l.name(y)
		l.askToJoin(x, y)
	}
	l.set(x, l.operate(x, op, y))
}

// askToJoin holds long text that += extends to the memory limit.
func (l *lowerer) askToJoin(x, y operand) {
	limiter := l.runtime
	l.when(fmt.Sprintf("len(%s) > %d", x.text, rt.LargeArray), func() {
		l.perform(func(v []reflect.Value) { limiter.Allocating(v[0].Len()+v[1].Len(), 1) }, x, y)
	})
}

// store assigns to an expression that is evaluated now.
func (l *lowerer) store(e ast.Expr, value operand) {
	store := l.place(e).resolve(false)
	store(value)
}

func (l *lowerer) set(target, value operand) {
	value = l.convert(value, target.typ)
	_, isBasic := target.typ.(*types.Basic)
	isPlainNumber := isBasic && hasInfo(target.typ, types.IsInteger|types.IsFloat)
	if isPlainNumber && token.IsIdentifier(target.text) {
		value.text = value.bare()
	}
	l.emit("%s = %s", target.text, value.text)
}

// discard evaluates x for the sake of its panic.
func (l *lowerer) discard(x operand) { l.name(x) }
