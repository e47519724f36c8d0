package session

import (
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables"
)

// settle runs f, and fails if a table does that f deferred and left unused. It needs the script's turn.
func (s *Session) settle(f func()) {
	if err := tables.Control(s.engine).Settle(f); err != nil {
		s.runtime.Fail(err)
	}
}

// try is the script's Try.
func (s *Session) try(f func()) error {
	return rt.Try(func() { s.settle(f) })
}

// keepTables evaluates the deferred tables that variables hold or are about to, so that
// a formula fails in the statement that has it. It needs the script's turn.
func (s *Session) keepTables(unit *check.Unit) {
	engine := tables.Control(s.engine)
	if !engine.HasDeferred() {
		return
	}
	for _, value := range s.variableValues(unit) {
		if err := engine.Keep(value.Interface()); err != nil {
			s.runtime.Fail(err)
		}
	}
}

// variableValues gives those of the script's tables, and of the ones that a statement declares.
func (s *Session) variableValues(unit *check.Unit) (values []reflect.Value) {
	add := func(_ *types.Var, value reflect.Value) {
		if value.Type() == reflect.TypeFor[*tables.Table]() {
			values = append(values, value)
		}
	}
	s.eachVariable(add)
	s.scope.Lock()
	defer s.scope.Unlock()
	for _, obj := range unit.Defined {
		if v, isVariable := obj.(*types.Var); isVariable {
			if value, ok := s.program.Value(v); ok {
				add(v, value)
			}
		}
	}
	return values
}
