package session

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/lower"
	"github.com/weir/weir/tables"
)

// The collector decides which live tables are still wanted. A Tick runs it only
// if told that one may have been dropped, which is worked out here.

// dropped notes that a name no longer has its old value.
func (s *Session) dropped(obj types.Object) {
	if _, ok := obj.(*types.Var); ok && lower.CanHoldTable(obj.Type()) {
		tables.Control(s.engine).Collect()
	}
}

// made notes the result of a call of the table API.
func (s *Session) made(result reflect.Value) {
	if isLive(result) {
		s.madeLive.Store(true)
	}
}

func isLive(v reflect.Value) bool {
	switch v := v.Interface().(type) {
	case *tables.Table:
		return v != nil && v.IsLive()
	case *tables.Partitioned:
		return v.IsLive()
	case *tables.Input:
		return true
	}
	return false
}

// noteDrops notes what a statement that has ended may have let go of. It needs s.scope.
func (s *Session) noteDrops(unit *check.Unit, succeeded bool) {
	madeLive := s.madeLive.Swap(false)
	keepsAllItMade := !madeLive || succeeded && s.keepsItsChain(unit)
	if !keepsAllItMade || lower.RemovesTables(unit) {
		tables.Control(s.engine).Collect()
	}
}

// keepsItsChain reports whether a statement only assigns a chain of operations
// whose end is live, and so needs all the rest.
func (s *Session) keepsItsChain(unit *check.Unit) bool {
	assign, ok := unit.Statement.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) > 1 || !s.program.IsChain(unit, assign.Rhs[0]) {
		return false
	}
	id, ok := assign.Lhs[0].(*ast.Ident)
	if !ok {
		return false
	}
	v, ok := s.program.Value(s.checker.Lookup(id.Name))
	return ok && isLive(v)
}
