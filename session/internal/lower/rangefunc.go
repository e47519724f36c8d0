package lower

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/rt"
)

// A yieldBody is the body of a range over a function, which becomes a literal.
// To jump out of it, the literal records where to and returns false.
type yieldBody struct {
	exit  operand // 0 while the loop runs, and then one more than an index of exits, or -1
	exits []*label
}

func (y *yieldBody) leave(l *lowerer, to *label) {
	y.exits = append(y.exits, to)
	l.emit("%s = %d\nreturn %s", y.exit.text, len(y.exits), l.boolean(false).text)
}

func (l *lowerer) rangesOverFunction(n ast.Node) bool {
	s, ok := n.(*ast.RangeStmt)
	return ok && is[*types.Signature](l.typeOf(s.X))
}

func (l *lowerer) rangeFunction(s *ast.RangeStmt, sequence operand) {
	signature, _ := under[*types.Signature](sequence.typ)
	yield, _ := under[*types.Signature](signature.Params().At(0).Type())
	sequence = l.fix(sequence)
	l.breakable(s, func(t *target) {
		body := &yieldBody{exit: l.zero(intType())}
		site := l.innerSite("-range")
		code := l.code(func() { l.yieldLiteral(s, t, body, yield) })
		l.pos = s.Pos()
		yieldValue := l.wrap(code, signature.Params().At(0).Type(), rt.Body{Site: site})
		l.call(call{dynamic: sequence, args: []operand{yieldValue}})
		for i, exit := range body.exits {
			l.jumpIf(body.exit.text+" == "+integer(i+1).text, exit)
		}
		l.emit("%s--", body.exit.text)
	})
}

// yieldLiteral gives the body a frame of its own, since any goroutine may call it.
func (l *lowerer) yieldLiteral(s *ast.RangeStmt, t *target, body *yieldBody, yield *types.Signature) {
	outer := l.fn.yield
	outerFrame := l.fn.frame
	l.fn.yield = body
	l.fn.frame = l.newFrame()
	l.line = 0
	t.next = l.newLabel()
	var params []operand
	for v := range yield.Params().Variables() {
		params = append(params, operand{l.unique("p"), v.Type(), true})
	}
	l.emit("%s {", l.header(append([]operand{l.fn.frame}, params...), []types.Type{boolType()}))
	l.panicIf(body.exit.text+" != 0", func(v []reflect.Value) error {
		if v[0].Int() < 0 {
			return rt.Errorf("range function continued iteration after whole loop exit")
		}
		return rt.Errorf("range function continued iteration after function for loop body returned false")
	}, body.exit)
	l.poll()
	l.assignRange(s, params)
	l.stmt(s.Body)
	l.mark(t.next)
	l.emit("return %s\n}", l.boolean(true).text)
	l.fn.yield = outer
	l.fn.frame = outerFrame
	l.line = 0
}
