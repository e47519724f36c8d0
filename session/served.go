package session

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"reflect"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/tables"
)

// Engine gives the engine of the script's tables.
func (s *Session) Engine() *tables.Engine { return s.engine }

// Concurrent gives the executor for snapshots.
func (s *Session) Concurrent() *exec.Pool { return s.concurrent }

// RunMain runs a main that was declared and that nothing has called.
func (s *Session) RunMain(ctx context.Context) error { return s.serial.run(ctx, s.runPendingMain) }

// Tables gives the script's variables that hold a table, as serial-1 finds them.
func (s *Session) Tables(ctx context.Context) (map[string]*tables.Table, error) {
	found := map[string]*tables.Table{}
	return found, s.serial.run(ctx, func(ctx context.Context) error {
		return s.run(ctx, split.Piece{}, func() {
			s.eachVariable(func(obj *types.Var, value reflect.Value) {
				if t, _ := value.Interface().(*tables.Table); t != nil {
					found[obj.Name()] = t
				}
			})
		})
	})
}

// CheckName refuses a name that Bind would.
func CheckName(name string) error {
	if !token.IsIdentifier(name) || name == "_" || name == check.Provided {
		return fmt.Errorf("%.80q cannot be the name of a variable", name)
	}
	return nil
}

// Bind does what the statement "name := t" would.
func (s *Session) Bind(ctx context.Context, name string, t *tables.Table) error {
	if err := CheckName(name); err != nil {
		return err
	}
	return s.serial.run(ctx, func(ctx context.Context) error {
		declaration := split.Pieces("upload", 1, name+" := (*"+check.Provided+".Table)(nil)")[0]
		_, err := s.execute(ctx, declaration, func() {
			s.scope.Lock()
			defer s.scope.Unlock()
			variable, _ := s.program.Value(s.checker.Lookup(name))
			variable.Set(reflect.ValueOf(t))
		})
		return err
	})
}
