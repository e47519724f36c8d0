package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/weir/weir/session/internal/modules"
)

// PackagePath gives the import path that a name stands for, or nothing. It is for any goroutine.
func (s *Session) PackagePath(name string) string {
	s.scope.Lock()
	defer s.scope.Unlock()
	return s.checker.PackagePath(name)
}

// PackageFiles names the Go files of a package that the go command finds without
// downloading it. It is for any goroutine.
func (s *Session) PackageFiles(ctx context.Context, path string) ([]string, error) {
	return modules.Files(ctx, path)
}

// ImportPaths lists the packages of the current module, of its direct dependencies,
// and of what Get has fetched. It is for any goroutine.
func (s *Session) ImportPaths(ctx context.Context) []string { return modules.Paths(ctx) }

// Get fetches MODULE[@VERSION] into a module of weir's own, from which it can then be
// imported. It gives the modules that were added or changed, as PATH@VERSION.
func (s *Session) Get(ctx context.Context, module string) ([]string, error) {
	return modules.Get(ctx, module)
}

// UsesOtherVersion reports whether a package of the module PATH@VERSION is imported at another version.
func (s *Session) UsesOtherVersion(module string) bool {
	root, version, _ := strings.Cut(module, "@")
	for _, loaded := range s.imports.Range {
		source := loaded.(*importedPackage).source
		isInModule := strings.HasPrefix(source.Path+"/", root+"/")
		if isInModule && s.isInUse(source.Path) && source.Version != "" && source.Version != version {
			return true
		}
	}
	return false
}

// EvalProgram runs a program as go run does. Its operands are a directory, or Go files.
func (s *Session) EvalProgram(ctx context.Context, operands []string) error {
	return s.serial.run(ctx, func(ctx context.Context) error {
		source, err := modules.Main(ctx, operands)
		if err != nil {
			return fmt.Errorf("weir: cannot run %s: %w", operands[0], err)
		}
		if err := s.require(ctx, filesOf(source).Imports()); err != nil {
			return err
		}
		initialise, err := s.compileProgram(source)
		if err != nil {
			return err
		}
		if err := s.run(ctx, firstLine(source), initialise); err != nil {
			return err
		}
		s.mainIsPending = true
		return s.runPendingMain(ctx)
	})
}
