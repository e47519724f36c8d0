package session

import (
	"context"
	"fmt"
	"os"

	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/tables"
)

// Reset ends every AppendTo, live table and listener, and forgets the script's
// names, its last result, and what Script would give. Packages stay loaded,
// and the next import of each takes in any edits.
func (s *Session) Reset(ctx context.Context) error {
	return s.serial.run(ctx, func(ctx context.Context) error {
		engine := tables.Control(s.engine)
		unwritten := engine.Flush(ctx)
		if err := engine.StopAll(ctx); err != nil {
			return err
		}
		s.scope.Lock()
		defer s.scope.Unlock()
		for _, name := range s.checker.Names() {
			s.program.Forget(s.checker.Lookup(name))
		}
		s.checker.Reset()
		for _, loaded := range s.imports.Range {
			loaded.(*importedPackage).dormant.Store(true)
		}
		s.declarations = nil
		s.mainIsPending = false
		clear(s.refused)
		clear(s.comments)
		inputs := s.inputsOf(ctx)
		inputs.journal = newJournal(inputs.journal.keep)
		inputs.last = lastResult{}
		inputs.gathered = nil
		inputs.clause = nil
		return unwritten
	})
}

// Chdir changes the working directory of the process, as a statement that Script will have.
func (s *Session) Chdir(ctx context.Context, dir string) error {
	return s.serial.run(ctx, func(ctx context.Context) error {
		if err := os.Chdir(dir); err != nil {
			return err
		}
		s.inputsOf(ctx).journal.note(split.Piece{Text: fmt.Sprintf("os.Chdir(%q)", dir)})
		return nil
	})
}
