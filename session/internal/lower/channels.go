package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
)

// Channel operations go through the host, which ends the turn while they wait
// and lets them be interrupted.

func asReceive(e ast.Expr) (*ast.UnaryExpr, bool) {
	u, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return u, ok && u.Op == token.ARROW
}

func receive(l *lowerer, e ast.Expr) ([]operand, bool) {
	u, ok := asReceive(e)
	if !ok {
		return nil, false
	}
	values := l.receiveFrom(l.expr(u.X))
	if !l.wantsOK(e) {
		values = values[:1]
	}
	return values, true
}

func (l *lowerer) receiveFrom(ch operand) []operand {
	runtime := l.runtime
	receiveOne := func(v, out []reflect.Value) {
		value, ok := v[0].TryRecv()
		if !value.IsValid() {
			_, value, ok = runtime.AwaitCase(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: copies(v)[0]})
		}
		out[0].Set(value)
		out[1].SetBool(ok)
	}
	return l.call(call{direct: receiveOne, args: []operand{ch}, results: []types.Type{elem(ch.typ), boolType()}})
}

func send(l *lowerer, s *ast.SendStmt) {
	runtime := l.runtime
	ch := l.expr(s.Chan)
	value := l.convert(l.expr(s.Value), elem(ch.typ))
	l.call(call{args: []operand{ch, value}, direct: func(v, _ []reflect.Value) {
		sent := v[0].TrySend(v[1])
		if !sent {
			v = copies(v)
			runtime.AwaitCase(reflect.SelectCase{Dir: reflect.SelectSend, Chan: v[0], Send: v[1]})
		}
	}})
}

func selectStatement(l *lowerer, s *ast.SelectStmt) {
	var ordered, defaults []*ast.CommClause
	for _, clause := range s.Body.List {
		if clause := clause.(*ast.CommClause); clause.Comm != nil {
			ordered = append(ordered, clause)
		} else {
			defaults = append(defaults, clause)
		}
	}
	chosen, received, ok := l.choose(s, ordered, len(defaults) > 0)
	l.breakable(s, func(t *target) {
		for i, clause := range append(ordered, defaults...) {
			l.when(chosen.text+" == "+integer(i).text, func() {
				if assign, isAssign := clause.Comm.(*ast.AssignStmt); isAssign {
					for j, e := range assign.Lhs {
						l.store(e, []operand{received[i], ok}[j])
					}
				}
				l.stmts(clause.Body)
			})
		}
	})
}

// choose evaluates the cases in order and selects one. A receiving case leaves its value in received.
func (l *lowerer) choose(s ast.Stmt, cases []*ast.CommClause, hasDefault bool) (chosen operand, received []operand, ok operand) {
	var operands []operand // for each case a channel, and a value to send or where to receive one
	sends := make([]bool, len(cases))
	received = make([]operand, len(cases))
	for i, clause := range cases {
		var from ast.Expr
		switch comm := clause.Comm.(type) {
		case *ast.SendStmt:
			ch := l.fix(l.expr(comm.Chan))
			value := l.convert(l.expr(comm.Value), elem(ch.typ))
			operands = append(operands, ch, l.fix(value))
			sends[i] = true
			continue
		case *ast.AssignStmt:
			from = comm.Rhs[0]
		case *ast.ExprStmt:
			from = comm.X
		}
		u, _ := asReceive(from)
		ch := l.fix(l.expr(u.X))
		received[i] = l.zero(elem(ch.typ))
		operands = append(operands, ch, l.address(received[i]))
	}
	runtime := l.runtime
	l.pos = s.Pos()
	results := l.call(l.helper([]types.Type{intType(), boolType()}, func(v []reflect.Value) []reflect.Value {
		list := make([]reflect.SelectCase, len(sends))
		for i := range list {
			list[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: v[2*i]}
			if sends[i] {
				list[i].Dir = reflect.SelectSend
				list[i].Send = v[2*i+1]
			}
		}
		i, value, ok := runtime.Select(list, hasDefault)
		if i < len(list) && !sends[i] {
			v[2*i+1].Elem().Set(value)
		}
		return []reflect.Value{reflect.ValueOf(i), reflect.ValueOf(ok)}
	}, operands...))
	return results[0], received, results[1]
}
