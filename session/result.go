package session

import (
	"context"
	"errors"
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/lazyregexp"
)

// The name "it" is bound only while a statement that mentions it runs. So each
// console has its own, and it is never listed, served or captured by a declaration.
const resultName = "it"

// mentionsResult also finds the name in a formula.
var mentionsResult = lazyregexp.New(`\b` + resultName + `\b`).MatchString

// A result is the first value of a top-level expression. The zero result is none.
type result struct {
	typ   types.Type
	value reflect.Value // addressable
	// isStoredError is set if it was echoed only because it was typed at a terminal.
	isStoredError bool
}

// A lastResult is what "it" stands for. Session.scope guards it.
type lastResult struct {
	result
	// shortLived is set if it may hold a table, which must be free to go when its variables do.
	shortLived bool
	offered    bool // it has been bound, so a collection may have found it in use
	expired    bool
}

func resultOf(unit *check.Unit, values []reflect.Value) result {
	statement, isExpression := unit.Statement.(*ast.ExprStmt)
	if !isExpression || len(values) == 0 {
		return result{}
	}
	t := unit.Info.TypeOf(statement.X)
	if tuple, ok := t.(*types.Tuple); ok {
		t = tuple.At(0).Type()
	}
	value := reflect.New(values[0].Type()).Elem()
	value.Set(values[0])
	return result{typ: types.Default(t), value: value}
}

// keepResult makes r the last result, unless it is none.
func (s *Session) keepResult(ctx context.Context, r result) {
	if r.typ == nil {
		return
	}
	s.scope.Lock()
	defer s.scope.Unlock()
	last := &s.inputsOf(ctx).last
	s.dropResult(last)
	dynamicType := reflect.TypeOf(r.value.Interface())
	*last = lastResult{result: r, shortLived: mayHoldTable(dynamicType, map[reflect.Type]bool{})}
}

// offerResult binds "it" if src mentions it and the script has none of its own. It
// and withdraw, which may be called again, need s.scope.
func (s *Session) offerResult(last *lastResult, src string) (withdraw func(), offered bool) {
	if last.typ == nil || s.checker.Lookup(resultName) != nil || !mentionsResult(src) {
		return func() {}, false
	}
	obj := s.checker.NewVariable(resultName, last.typ)
	s.checker.Bind(obj)
	s.program.SetVariable(obj, last.value)
	last.offered = true
	return func() {
		s.program.Forget(obj)
		if s.checker.Lookup(resultName) == obj {
			s.checker.Unbind(resultName)
		}
	}, true
}

// expireResult drops a short-lived result, for a statement that does not use it. It needs s.scope.
func (s *Session) expireResult(last *lastResult) {
	if last.shortLived {
		s.dropResult(last)
		last.expired = true
	}
}

func (s *Session) dropResult(last *lastResult) {
	if last.shortLived && last.offered {
		tables.Control(s.engine).Collect()
	}
	*last = lastResult{}
}

// explain says why "it" is undefined, if it has expired.
func (last *lastResult) explain(err error) error {
	if fault, ok := errors.AsType[*check.Error](err); ok && fault.Undefined == resultName && last.expired {
		fault.Message = "undefined: it; a result that may hold a table lasts only until a statement that does not use it"
	}
	return err
}

// explainResultInDeclaration says why a declaration does not see "it".
func explainResultInDeclaration(err error) error {
	if fault, ok := errors.AsType[*check.Error](err); ok && fault.Undefined == resultName {
		fault.Message = "undefined: it; a declaration cannot use the last result, so give that a name first, as in x := it"
	}
	return err
}

// mayHoldTable reports whether a value of the dynamic type t could keep a table alive.
func mayHoldTable(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface, reflect.Func, reflect.UnsafePointer:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		return mayHoldTable(t.Elem(), seen)
	case reflect.Map:
		return mayHoldTable(t.Key(), seen) || mayHoldTable(t.Elem(), seen)
	case reflect.Struct:
		if strings.HasPrefix(t.PkgPath(), tablesPath) {
			return true
		}
		for f := range t.Fields() {
			if mayHoldTable(f.Type, seen) {
				return true
			}
		}
	}
	return false
}
