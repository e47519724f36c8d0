package lower

import (
	"go/ast"
	"reflect"

	"github.com/weir/weir/session/internal/rt"
)

// later evaluates the function and arguments of e now, and hands the call to a method of frame.
func (l *lowerer) later(e *ast.CallExpr, frame operand, hand func(*rt.Frame, func())) {
	c := l.prepare(e)
	mustSucceed := l.mustSucceed(e)
	runtime := l.runtime
	l.pos = e.Pos()
	operands := append([]operand{frame}, c.args...)
	static := c.static
	if !static.IsValid() {
		operands = append(operands, c.dynamic)
	}
	l.perform(func(v []reflect.Value) {
		fn := static
		args := v[1:]
		if !static.IsValid() {
			fn = args[len(args)-1]
			args = args[:len(args)-1]
		}
		hand(frameOf(v[0]), func() {
			results := rt.Call(fn, args)
			if !mustSucceed {
				return
			}
			if err, failed := results[len(results)-1].Interface().(error); failed {
				runtime.Fail(err)
			}
		})
	}, operands...)
}

// deferStatement leaves deferred calls to the host: yaegi's can deadlock, and
// would let a script recover from an interrupt.
func deferStatement(l *lowerer, s *ast.DeferStmt) {
	if l.fn.topLevel {
		l.later(s.Call, l.fn.frame, l.hooks.Defer)
	} else {
		l.later(s.Call, l.fn.ownFrame, (*rt.Frame).Defer)
	}
}

// goStatement has the host start the goroutine, so that its panic is only an error.
func goStatement(l *lowerer, s *ast.GoStmt) { l.later(s.Call, l.fn.frame, (*rt.Frame).Go) }
