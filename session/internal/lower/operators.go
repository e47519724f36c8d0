package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/weir/weir/session/internal/rt"
)

func unary(l *lowerer, e *ast.UnaryExpr) operand {
	x := l.expr(e.X)
	switch e.Op {
	case token.AND:
		return l.address(x)
	case token.ADD:
		return x
	}
	return operand{text: "(" + e.Op.String() + x.text + ")", typ: x.typ}
}

func (l *lowerer) address(x operand) operand {
	return operand{text: "(&" + x.text + ")", typ: types.NewPointer(x.typ)}
}

func dereference(l *lowerer, e *ast.StarExpr) operand {
	pointer := l.expr(e.X)
	l.at(e.Pos())
	return l.indirect(pointer)
}

// indirect gives *pointer. If that is nil, yaegi panics where the value is used.
func (l *lowerer) indirect(pointer operand) operand {
	return operand{text: "(*" + pointer.text + ")", typ: elem(pointer.typ)}
}

func binary(l *lowerer, e *ast.BinaryExpr) operand {
	x := l.expr(e.X)
	if e.Op == token.LAND || e.Op == token.LOR {
		return l.shortCircuit(x, e)
	}
	y := l.rightOperand(e.Op, e.Y)
	l.pos = e.OpPos
	switch e.Op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return l.convert(l.compare(x, e.Op, y), l.typeOf(e))
	}
	return l.operate(x, e.Op, y)
}

// rightOperand gives a constant shift count a type, which the checker does not.
func (l *lowerer) rightOperand(op token.Token, e ast.Expr) operand {
	if count := l.info.Types[e].Value; count != nil && (op == token.SHL || op == token.SHR) {
		return l.literal(count, types.Typ[types.Uint64])
	}
	return l.expr(e)
}

// shortCircuit runs the code of the right operand only if it is needed.
func (l *lowerer) shortCircuit(x operand, e *ast.BinaryExpr) operand {
	result := l.copy(x)
	condition := result.text
	if e.Op == token.LOR {
		condition = "!" + condition
	}
	l.when(condition, func() { l.set(result, l.expr(e.Y)) })
	return result
}

func (l *lowerer) operate(x operand, op token.Token, y operand) operand {
	switch op {
	case token.QUO, token.REM:
		if !y.isLiteral() && hasInfo(x.typ, types.IsInteger) {
			l.at(l.pos)
		}
	case token.SHL, token.SHR:
		if x.isLiteral() {
			x = l.copy(x)
		}
		if !y.isLiteral() && !hasInfo(y.typ, types.IsUnsigned) {
			y = l.name(y)
			l.panicIf(y.text+" < 0", func([]reflect.Value) error { return rt.Errorf("negative shift amount") })
		}
	}
	return operand{text: "(" + x.text + " " + op.String() + " " + y.text + ")", typ: x.typ}
}

// bare gives the text of a binary operation without its parentheses, which cost
// yaegi a step, and any other operand as it is. It must be a whole expression.
func (x operand) bare() string {
	isBinary := x.text[0] == '(' && !strings.Contains("*&-^!", x.text[1:2]) && strings.HasSuffix(x.text, ")")
	if isBinary {
		return x.text[1 : len(x.text)-1]
	}
	return x.text
}

// compare leaves to yaegi only the comparisons of basic values, and those with nil.
func (l *lowerer) compare(x operand, op token.Token, y operand) operand {
	if x.isNil() {
		x, y = y, x
	}
	if l.runtimeType(x.typ).Kind() == reflect.UnsafePointer && !types.IsInterface(y.typ) {
		x = l.convert(x, types.Typ[types.Uintptr])
		y = l.convert(y, types.Typ[types.Uintptr])
	}
	if y.isNil() {
		x = l.name(x)
	} else if !is[*types.Basic](x.typ) || !is[*types.Basic](y.typ) {
		if types.AssignableTo(x.typ, y.typ) {
			x = l.convert(x, y.typ)
		}
		return l.compute(boolType(), func(v []reflect.Value) reflect.Value {
			isEqual := v[0].Interface() == v[1].Interface()
			return reflect.ValueOf(isEqual == (op == token.EQL))
		}, x, l.convert(y, x.typ))
	}
	return operand{text: "(" + x.text + " " + op.String() + " " + y.text + ")", typ: boolType()}
}

// panicIf writes a check whose error is made from the values of operands.
func (l *lowerer) panicIf(condition string, fault func([]reflect.Value) error, operands ...operand) {
	l.when(condition, func() {
		l.perform(func(v []reflect.Value) { panic(fault(v)) }, operands...)
	})
}
