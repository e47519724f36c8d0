package session

import (
	"context"
	"go/types"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/modules"
	"github.com/weir/weir/session/internal/split"
)

// gather takes pieces of a package main. One that arrives whole runs at once.
// One that arrives piece by piece runs at the first bare statement, or in Finish.
func (s *Session) gather(ctx context.Context, pieces []split.Piece) error {
	inputs := s.inputsOf(ctx)
	whole := inputs.gathered == nil && len(pieces) > 1
	n := slices.IndexFunc(pieces, func(p split.Piece) bool { return p.Kind == split.Statement })
	if n < 0 {
		n = len(pieces)
	}
	inputs.gathered = append(inputs.gathered, pieces[:n]...)
	if n == len(pieces) && !whole {
		return nil
	}
	if err := s.declareGathered(ctx); err != nil {
		return err
	}
	if n < len(pieces) {
		return s.eval(ctx, pieces[n:])
	}
	return s.runPendingMain(ctx)
}

func (s *Session) declareGathered(ctx context.Context) error {
	inputs := s.inputsOf(ctx)
	clause := inputs.gathered[0]
	pieces := inputs.gathered[1:]
	inputs.gathered = nil
	if words := strings.Fields(clause.Text); len(words) < 2 || words[1] != "main" {
		return &check.Error{File: clause.File, Line: clause.Line, Message: "only package main can be run"}
	}
	n := leadingImports(pieces)
	if err := s.importAll(ctx, pieces[:n]); err != nil {
		return err
	}
	pieces = pieces[n:]
	err := s.declare(ctx, pieces)
	if err == nil {
		inputs.journal.noteProgram(pieces)
		inputs.clause = &clause
	}
	return err
}

// runPendingMain runs a main that was declared and never called.
func (s *Session) runPendingMain(ctx context.Context) error {
	if s.inputsOf(ctx).gathered != nil {
		if err := s.declareGathered(ctx); err != nil {
			return err
		}
	}
	if !s.mainIsPending {
		return nil
	}
	s.mainIsPending = false
	s.scope.Lock()
	main, ok := s.checker.Lookup("main").(*types.Func)
	s.scope.Unlock()
	if !ok || main.Signature().Params().Len() > 0 {
		return nil
	}
	return s.eval(ctx, []split.Piece{{Text: "main()", File: "main", Line: 1}})
}

// checkMain refuses a script that ends with a package main that gave it nothing to run.
func (s *Session) checkMain(ctx context.Context) error {
	clause := s.inputsOf(ctx).clause
	return s.locked(func() error {
		if clause == nil || s.checker.Lookup("main") != nil {
			return nil
		}
		return &check.Error{File: clause.File, Line: clause.Line, Message: "function main is undeclared in the main package"}
	})
}

// compileProgram puts the files of a package main into effect. Formulas and later inputs see its names and imports.
func (s *Session) compileProgram(source *modules.Package) (initialise func(), err error) {
	s.scope.Lock()
	defer s.scope.Unlock()
	unit, err := s.checker.Main(filesOf(source))
	if err != nil {
		return nil, err
	}
	if unit.Package.Scope().Lookup("main") == nil {
		return nil, unit.ErrorAt(source.Files[0].Package, "function main is undeclared in the main package")
	}
	initialise, err = s.declareFiles(unit, source)
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, obj := range append(unit.ImportNames(), unit.Defined...) {
		replaced := s.bind(obj)
		if replaced {
			changed = append(changed, obj.Name())
		}
	}
	s.refresh(changed)
	return initialise, nil
}
