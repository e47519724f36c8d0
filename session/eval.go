package session

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/tables/host"
)

// eval carries out pieces in order, until one fails. Neighbouring imports, and
// neighbouring declarations, are taken together.
func (s *Session) eval(ctx context.Context, pieces []split.Piece) error {
	startsPackage := len(pieces) > 0 && pieces[0].Kind == split.Package
	if startsPackage || s.inputsOf(ctx).gathered != nil {
		return s.gather(ctx, pieces)
	}
	for len(pieces) > 0 {
		var err error
		var value result
		n := 1
		switch piece := pieces[0]; piece.Kind {
		case split.Import:
			n = leadingImports(pieces)
			err = s.importAll(ctx, pieces[:n])
		case split.Declaration:
			n = neighbours(pieces)
			err = explainResultInDeclaration(s.declare(ctx, pieces[:n]))
		default:
			s.inputsOf(ctx).clause = nil
			value, err = s.execute(ctx, piece, func() {})
			if value.isStoredError { // in a saved script, the bare error would be a failure
				pieces[0].Text = "interface{ Error() string }(" + strings.TrimSpace(piece.Text) + ")"
			}
		}
		if err != nil {
			return s.explainOrder(err)
		}
		if pieces[0].Kind != split.Import { // importAll notes each that succeeds
			kept := s.inputsOf(ctx).journal.note(pieces[:n]...)
			if kept {
				s.keepResult(ctx, value)
			}
		}
		pieces = pieces[n:]
	}
	return nil
}

// locked runs f with the script's names to itself. f must not run script code.
func (s *Session) locked(f func() error) error {
	s.scope.Lock()
	defer s.scope.Unlock()
	return f()
}

// run runs script code in the console's turn. An error without a place gets that of piece.
func (s *Session) run(ctx context.Context, piece split.Piece, code func()) error {
	err := s.runtime.Run(ctx, rt.Console, code)
	var p *rt.Panic
	if errors.As(err, &p) && p.File == "" {
		p.File = piece.File
		p.Line = piece.Line
	}
	if p != nil {
		s.inputsOf(ctx).stoppedBy = p
	}
	return err
}

// execute runs a statement, binds the names that it declares, and prints its values.
// It calls bound in the same turn once the names are bound.
func (s *Session) execute(ctx context.Context, piece split.Piece, bound func()) (result, error) {
	last := &s.inputsOf(ctx).last
	var withdraw func()
	var value result
	var unit *check.Unit
	var code func() []reflect.Value
	err := s.locked(func() (err error) {
		s.inputsOf(ctx).running = piece.Text
		var usesResult bool
		withdraw, usesResult = s.offerResult(last, piece.Text)
		unit, err = s.checker.Statement(piece)
		if err != nil {
			withdraw()
			return last.explain(err)
		}
		if !usesResult {
			s.expireResult(last)
		}
		code, err = s.program.Statement(unit)
		return err
	})
	if unit == nil {
		return value, err
	}
	var changed []string
	if err == nil {
		if s.mainIsPending && unit.Mentions(unit.Files[0])["main"] {
			s.mainIsPending = false
		}
		err = s.run(s.withWatchStatement(ctx, unit), piece, func() {
			var values []reflect.Value
			s.settle(func() {
				values = code()
				s.runtime.StopIfInterrupted()
				s.keepTables(unit)
			})
			changed = s.bindVariables(unit, withdraw)
			bound()
			value = s.printResult(ctx, unit, values)
		})
	}

	s.scope.Lock()
	defer s.scope.Unlock()
	withdraw()
	s.forgetUnbound(unit)
	s.refresh(changed)
	s.noteDrops(unit, err == nil)
	return value, err
}

// printResult prints a statement's values, or fails with the error among them. It needs the script's turn.
func (s *Session) printResult(ctx context.Context, unit *check.Unit, values []reflect.Value) result {
	isStoredError := s.inputsOf(ctx).isTyping && looksAtError(unit)
	if !isStoredError {
		values = s.withoutError(values)
	}
	s.print(values)
	value := resultOf(unit, values)
	value.isStoredError = isStoredError
	return value
}

// forgetUnbound frees what a statement declared, and no name has come to stand for. It needs s.scope.
func (s *Session) forgetUnbound(unit *check.Unit) {
	for _, obj := range unit.Defined {
		if s.checker.Lookup(obj.Name()) != obj {
			s.program.Forget(obj)
		}
	}
}

// bindVariables gives a statement's new variables their names, and returns the
// names whose meaning changed. A variable that keeps its type is only assigned,
// so that the functions that use it see the new value.
func (s *Session) bindVariables(unit *check.Unit, withdrawResult func()) (changed []string) {
	s.scope.Lock()
	defer s.scope.Unlock()
	withdrawResult() // so that "it := ..." makes a variable of the script's own
	// As in Go, "a, err := ..." with a new a assigns to the old err.
	_, isShort := unit.Statement.(*ast.AssignStmt)
	isNew := func(obj types.Object) bool { return s.checker.Lookup(obj.Name()) == nil }
	fits := types.Identical
	if isShort && slices.ContainsFunc(unit.Defined, isNew) {
		fits = types.AssignableTo
	}
	for _, obj := range unit.Defined {
		old, isVariable := s.checker.Lookup(obj.Name()).(*types.Var)
		if isVariable && fits(obj.Type(), old.Type()) {
			to, _ := s.program.Value(old)
			from, _ := s.program.Value(obj)
			to.Set(from)
			s.dropped(old)
			continue
		}
		replaced := s.bind(obj)
		if replaced {
			changed = append(changed, obj.Name())
		}
	}
	return changed
}

// bind makes a name stand for obj, and reports whether it stood for something else.
func (s *Session) bind(obj types.Object) (replaced bool) {
	old := s.checker.Lookup(obj.Name())
	s.checker.Bind(obj)
	if v, ok := obj.(*types.Var); ok {
		v.SetKind(types.PackageVar)
	}
	if old != nil {
		s.program.Forget(old)
		s.dropped(old)
		s.retire(obj.Name())
	}
	return old != nil
}

// outcome chooses what an input reports, given the cause that cut it short, if any.
func outcome(err, cause error) error {
	var exit *ExitError
	var p *rt.Panic
	switch {
	case errors.As(cause, &exit), errors.As(err, &exit):
		return exit
	case errors.As(cause, &p):
		return withTrace(cause)
	case cause != nil && errors.As(err, &p):
		return interruption{fmt.Sprintf("%s:%d: ", p.File, p.Line), cause}
	case cause != nil && err != nil:
		return interruption{"", cause}
	}
	return withTrace(err)
}

// withTrace adds the script's call stack to the text of a panic.
func withTrace(err error) error {
	if trace := rt.Trace(err); trace != "" {
		return fmt.Errorf("%w%s", err, trace)
	}
	return err
}

// An interruption is the error of an input whose context was cancelled.
type interruption struct {
	place string
	cause error
}

func (e interruption) Error() string { return e.place + "interrupted" }
func (e interruption) Unwrap() error { return e.cause }

// An inputState is what the session keeps between inputs, for itself and for each client. It belongs to serial-1.
type inputState struct {
	journal  journal
	last     lastResult
	running  string        // the latest statement to begin; Session.scope guards it
	isTyping bool          // the input under way came through EvalTyped
	comment  string        // the lines of comment that ended the latest input
	gathered []split.Piece // a package main that is arriving piece by piece
	// clause is that of a package main after which no statement has run.
	clause *split.Piece

	deferred  []rt.Deferred // at the top level, oldest first
	stoppedBy *rt.Panic     // what stopped the latest input, if anything did
	exited    atomic.Bool   // os.Exit was called, on any goroutine
}

func (s *Session) inputsOf(ctx context.Context) *inputState {
	if c, ok := host.ClientIn(ctx).(*Client); ok {
		return &c.inputs
	}
	return &s.inputs
}
