package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"unicode/utf8"
)

// A cursor steps through something. next leaves for done at the end, and otherwise
// gives the key and value; advance, if set, follows each iteration.
type cursor struct {
	next    func(done *label) []operand
	advance func()
}

// rangeLoop becomes a plain loop. yaegi's own gets offsets wrong in invalid
// UTF-8, and cannot be interrupted on a channel.
func rangeLoop(l *lowerer, s *ast.RangeStmt) {
	x := l.expr(s.X)
	if is[*types.Signature](x.typ) {
		l.rangeFunction(s, x)
		return
	}
	var c cursor
	switch {
	case is[*types.Map](x.typ):
		c = l.mapCursor(x)
	case is[*types.Chan](x.typ):
		c = l.channelCursor(l.fix(x))
	case hasInfo(x.typ, types.IsString):
		c = l.stringCursor(l.fix(x))
	case hasInfo(x.typ, types.IsInteger):
		c = l.counter(l.fix(x), nil)
	default:
		c = l.sequenceCursor(x, s.Value != nil)
	}
	if c.advance == nil {
		c.advance = func() {}
	}
	assign := l.rangeAssigner(s)
	l.loop(s, func(t *target) {
		assign(c.next(t.done))
		l.stmt(s.Body)
	}, c.advance)
}

func (l *lowerer) assignRange(s *ast.RangeStmt, values []operand) {
	var stores []func(operand)
	for _, e := range []ast.Expr{s.Key, s.Value} {
		if e != nil {
			stores = append(stores, l.place(e).resolve(s.Value != nil))
		}
	}
	for i, store := range stores {
		store(values[i])
	}
}

func (l *lowerer) counter(limit operand, value func(i operand) operand) cursor {
	i := l.zero(limit.typ)
	return cursor{
		next: func(done *label) []operand {
			l.jumpIf(l.compare(i, token.GEQ, limit).bare(), done)
			if value == nil {
				return []operand{i}
			}
			return []operand{i, value(i)}
		},
		advance: func() { l.set(i, l.operate(i, token.ADD, l.literal(constant.MakeInt64(1), i.typ))) },
	}
}

func (l *lowerer) sequenceCursor(x operand, withValues bool) cursor {
	if !withValues {
		return l.counter(l.fix(l.size("len", x)), nil)
	}
	x = l.fix(x)
	if is[*types.Pointer](x.typ) {
		x = l.indirect(x)
	}
	return l.counter(l.fix(l.size("len", x)), func(i operand) operand { return l.element(x, i) })
}

func (l *lowerer) stringCursor(s operand) cursor {
	offset := l.zero(intType())
	var width operand
	return cursor{
		next: func(done *label) []operand {
			l.jumpIf(l.compare(offset, token.GEQ, l.size("len", s)).bare(), done)
			decoded := l.invoke(func(v, out []reflect.Value) {
				r, width := utf8.DecodeRuneInString(v[0].String()[v[1].Int():])
				out[0].SetInt(int64(r))
				out[1].SetInt(int64(width))
			}, []types.Type{types.Typ[types.Rune], intType()}, s, offset)
			width = decoded[1]
			return []operand{offset, decoded[0]}
		},
		advance: func() { l.set(offset, l.operate(offset, token.ADD, width)) },
	}
}

func (l *lowerer) mapCursor(m operand) cursor {
	t, _ := under[*types.Map](m.typ)
	iterator := l.compute(l.anyType, func(v []reflect.Value) reflect.Value { return reflect.ValueOf(copies(v)[0].MapRange()) }, m)
	return cursor{next: func(done *label) []operand {
		entry := l.invoke(func(v, out []reflect.Value) {
			it := v[0].Interface().(*reflect.MapIter)
			more := it.Next()
			out[2].SetBool(more)
			if more {
				out[0].SetIterKey(it)
				out[1].SetIterValue(it)
			}
		}, []types.Type{t.Key(), t.Elem(), boolType()}, iterator)
		l.jumpUnless(entry[2].text, done)
		return entry[:2]
	}}
}

func (l *lowerer) channelCursor(ch operand) cursor {
	return cursor{next: func(done *label) []operand {
		received := l.receiveFrom(ch)
		l.jumpUnless(received[1].text, done)
		return received[:1]
	}}
}

// rangeAssigner returns what gives a range loop's variables the values of an iteration.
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
