package lower

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/yaegi"
)

// index checks bounds itself, so that the panic is Go's and not reflect's.
func index(l *lowerer, e *ast.IndexExpr) operand {
	x := l.expr(e.X)
	i := l.expr(e.Index)
	l.pos = e.Lbrack
	if is[*types.Map](x.typ) {
		return l.mapEntry(x, i)
	}
	if is[*types.Pointer](x.typ) {
		l.at(e.Lbrack)
		x = l.indirect(x)
	}
	if !is[*types.Array](x.typ) {
		x = l.name(x)
	}
	i = l.name(l.convert(i, intType()))
	if size := l.size("len", x); !size.isLiteral() {
		l.checkIndex(i, x, reflect.Value.Len)
	} else if !i.isLiteral() {
		l.checkIndex(i, size, func(v reflect.Value) int { return int(v.Int()) })
	}
	return l.element(x, i)
}

// checkIndex panics unless i is less than the length that measure finds from x.
func (l *lowerer) checkIndex(i, x operand, measure func(reflect.Value) int) {
	line := l.unit.Fset.Position(l.pos).Line
	if l.file() == "" {
		line = 0
	}
	fail := func(v, _ []reflect.Value) {
		frameOf(v[2]).Line = line
		if v[0].Int() < 0 {
			panic(rt.Errorf("index out of range [%d]", v[0].Int()))
		}
		panic(rt.Errorf("index out of range [%d] with length %d", v[0].Int(), measure(v[1])))
	}
	l.invokeSymbol(yaegi.Symbol{Direct: fail, IndexCheck: true}, nil, i, x, l.fn.frame)
}

// element gives x[i] for an int that is in range.
func (l *lowerer) element(x, i operand) operand {
	var t types.Type = types.Typ[types.Byte]
	if !is[*types.Basic](x.typ) {
		t = elem(x.typ)
	}
	return operand{text: x.text + "[" + i.text + "]", typ: t}
}

func (l *lowerer) mapEntry(m, key operand) operand {
	t, _ := under[*types.Map](m.typ)
	key = l.convert(key, t.Key())
	if key.isLiteral() {
		key = l.copy(key)
	}
	l.at(l.pos)
	return operand{text: m.text + "[" + key.text + "]", typ: t.Elem()}
}

// mapLookup lowers "v, ok := m[k]", in which yaegi leaves v as it was on a miss.
func mapLookup(l *lowerer, e ast.Expr) ([]operand, bool) {
	lookup, ok := e.(*ast.IndexExpr)
	if !ok || !l.wantsOK(e) {
		return nil, false
	}
	m := l.expr(lookup.X)
	t, _ := under[*types.Map](m.typ)
	key := l.convert(l.expr(lookup.Index), t.Key())
	find := func(v, out []reflect.Value) {
		found := v[0].MapIndex(v[1])
		out[1].SetBool(found.IsValid())
		if found.IsValid() {
			out[0].Set(found)
		} else {
			out[0].SetZero()
		}
	}
	return l.call(call{direct: find, args: []operand{m, key}, results: []types.Type{t.Elem(), boolType()}}), true
}

func (l *lowerer) wantsOK(e ast.Expr) bool { return is[*types.Tuple](l.info.TypeOf(e)) }

// length lowers len and cap.
func length(l *lowerer, e ast.Expr) ([]operand, bool) {
	c, ok := e.(*ast.CallExpr)
	if !ok {
		return nil, false
	}
	builtin := l.builtinName(c)
	if builtin != "len" && builtin != "cap" {
		return nil, false
	}
	size := l.size(builtin, l.expr(c.Args[0]))
	return []operand{l.fix(size)}, true
}

func (l *lowerer) size(builtin string, x operand) operand {
	t := x.typ
	if is[*types.Pointer](t) {
		t = elem(t)
	}
	if array, ok := under[*types.Array](t); ok {
		return integer(int(array.Len()))
	}
	return operand{text: builtin + "(" + x.text + ")", typ: intType()}
}

func slicing(l *lowerer, e *ast.SliceExpr) operand {
	x := l.expr(e.X)
	if is[*types.Array](x.typ) {
		x = l.address(x)
	}
	operands := []operand{x, integer(0)}
	if e.Low != nil {
		operands[1] = l.convert(l.expr(e.Low), intType())
	}
	for _, bound := range []ast.Expr{e.High, e.Max} {
		if bound != nil {
			operands = append(operands, l.convert(l.expr(bound), intType()))
		}
	}
	l.pos = e.Lbrack
	return l.compute(l.typeOf(e), slice, operands...)
}

// slice takes a string, slice or pointer to an array, and one to three bounds.
func slice(v []reflect.Value) reflect.Value {
	x := reflect.Indirect(v[0])
	low := int(v[1].Int())
	high := x.Len()
	limit := x.Len()
	measure := "length"
	if x.Kind() == reflect.Slice {
		limit = x.Cap()
		measure = "capacity"
	}
	if len(v) > 2 {
		high = int(v[2].Int())
	}
	switch {
	case len(v) > 3:
		most := int(v[3].Int())
		if most > limit {
			panic(rt.Errorf("slice bounds out of range [::%d] with %s %d", most, measure, limit))
		}
		if low < 0 || low > high || high > most {
			panic(rt.Errorf("slice bounds out of range [%d:%d:%d]", low, high, most))
		}
		return x.Slice3(low, high, most)
	case high < 0:
		panic(rt.Errorf("slice bounds out of range [:%d]", high))
	case high > limit:
		panic(rt.Errorf("slice bounds out of range [:%d] with %s %d", high, measure, limit))
	case low < 0:
		panic(rt.Errorf("slice bounds out of range [%d:]", low))
	case low > high:
		panic(rt.Errorf("slice bounds out of range [%d:%d]", low, high))
	}
	return x.Slice(low, high)
}
