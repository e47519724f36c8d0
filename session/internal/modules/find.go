package modules

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
)

const (
	needSource = packages.NeedName | packages.NeedFiles | packages.NeedModule | packages.NeedEmbedFiles
	needGraph  = needSource | packages.NeedImports | packages.NeedDeps
)

// An ImportError says why the package that was asked for by Path cannot be loaded.
type ImportError struct {
	Path string
	Err  error
}

func (e *ImportError) Error() string { return e.Err.Error() }
func (e *ImportError) Unwrap() error { return e.Err }

// Find reads the packages with the given paths and all that they import, except
// those that are compiled in. They come in the order in which Go initialises them.
func Find(ctx context.Context, paths []string, compiled func(path string) bool) ([]*Package, error) {
	roots, err := locate(ctx, paths, needGraph)
	if err != nil {
		return nil, err
	}
	g := graph{compiled: compiled, listed: map[string]*packages.Package{}, sources: map[string]*Package{}}
	for _, root := range roots {
		if err := g.read(root); err != nil {
			if failed, ok := errors.AsType[*ImportError](err); ok && failed.Path != root.ID {
				err = fmt.Errorf("%s needs %s: %w", root.ID, failed.Path, err)
			}
			return nil, &ImportError{root.ID, err}
		}
	}
	packages.Visit(roots, nil, func(p *packages.Package) {
		if g.listed[p.ID] == nil {
			g.listed[p.ID] = p
		}
	})
	return g.inOrder(), nil
}

// Files names the Go files of a package, which may be a standard one.
func Files(ctx context.Context, path string) ([]string, error) {
	roots, err := locate(ctx, []string{path}, needSource)
	if err != nil {
		return nil, err
	}
	if len(roots[0].GoFiles) == 0 {
		return nil, explain(roots[0])
	}
	return roots[0].GoFiles, nil
}

// Main reads the program that the operands of go run name: a directory, or Go files.
func Main(ctx context.Context, operands []string) (*Package, error) {
	w, err := current(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := w.list(ctx, needSource, operands)
	switch {
	case err != nil:
		return nil, err
	case len(listed) != 1:
		return nil, fmt.Errorf("%s is not one package of a module", strings.Join(operands, " "))
	case len(listed[0].Errors) > 0:
		return nil, listError(listed[0])
	case listed[0].Name != "main":
		return nil, fmt.Errorf("package %s is not a main package", listed[0].Name)
	}
	return read(listed[0])
}

// locate lists each path from the first workspace that has it. A package that none has holds its error.
func locate(ctx context.Context, paths []string, mode packages.LoadMode) ([]*packages.Package, error) {
	for _, path := range paths {
		isPattern := slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, path) || strings.Contains(path, "...")
		if module.CheckImportPath(path) != nil || isPattern {
			return nil, &ImportError{path, fmt.Errorf("%q is not an import path; write the whole path, from the name in go.mod on", path)}
		}
	}
	places, err := workspaces(ctx)
	if err != nil {
		return nil, &ImportError{paths[0], fmt.Errorf("cannot import %q: %w", paths[0], err)}
	}
	found := map[string]*packages.Package{}
	missing := slices.Clone(paths)
	for _, w := range places {
		if len(missing) == 0 {
			break
		}
		listed, err := w.list(ctx, mode, missing)
		if err != nil {
			return nil, &ImportError{missing[0], fmt.Errorf("cannot import %q: %w", missing[0], err)}
		}
		for _, p := range listed {
			if found[p.ID] == nil || p.Dir != "" {
				found[p.ID] = p
			}
			// What the user's go.mod requires must not come from elsewhere at another version.
			if p.Dir != "" || isRequired(p) {
				missing = slices.DeleteFunc(missing, func(path string) bool { return path == p.ID })
			}
		}
	}
	var roots []*packages.Package
	for _, path := range paths {
		if found[path] == nil {
			return nil, &ImportError{path, notFound(path)}
		}
		roots = append(roots, found[path])
	}
	return roots, nil
}

func (w workspace) list(ctx context.Context, mode packages.LoadMode, patterns []string) ([]*packages.Package, error) {
	listed, err := packages.Load(&packages.Config{Context: ctx, Mode: mode, Dir: w.dir, Env: w.env, BuildFlags: w.flags}, patterns...)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return listed, nil
	}
	if _, stderr, ok := strings.Cut(err.Error(), "stderr: "); ok {
		return nil, errors.New(strings.TrimSpace(stderr))
	}
	return nil, err
}

// isRequired reports whether a go.mod has the module of a package that is not on this computer.
func isRequired(p *packages.Package) bool {
	return slices.ContainsFunc(p.Errors, func(e packages.Error) bool {
		return strings.Contains(e.Msg, "missing go.sum entry") || strings.HasPrefix(e.Msg, "module lookup disabled")
	})
}

func notFound(path string) error {
	if !isPackagePath(path) {
		return fmt.Errorf("package %q is neither in the standard library nor in this directory's module", path)
	}
	return fmt.Errorf("package %q is not in this directory's module or its dependencies; :get %s fetches it", path, path)
}

// explain words the failure of a package that could not be listed.
func explain(p *packages.Package) error {
	switch {
	case isRequired(p):
		return fmt.Errorf("package %q is in a module that has not been downloaded; go mod tidy fetches it for your module, and :get for weir's", p.ID)
	case p.Dir == "" && len(p.Errors) > 0 && !strings.Contains(p.Errors[0].Msg, "ambiguous"):
		return notFound(p.ID)
	case len(p.GoFiles) == 0 && slices.ContainsFunc(p.IgnoredFiles, importsC):
		return mustCompile(p.ID, "cgo")
	case len(p.Errors) > 0:
		return listError(p)
	}
	return fmt.Errorf("package %q has no Go files", p.ID)
}

func listError(p *packages.Package) error {
	e := p.Errors[0]
	if e.Pos == "" {
		return errors.New(e.Msg)
	}
	return fmt.Errorf("%s: %s", e.Pos, e.Msg)
}

// A graph is the packages that some imports lead to, by path.
type graph struct {
	compiled func(path string) bool
	listed   map[string]*packages.Package
	sources  map[string]*Package // those that are not compiled in
}

func (g *graph) read(p *packages.Package) error {
	if g.compiled(p.ID) {
		return nil
	}
	if first := g.sources[p.ID]; first != nil {
		return first.StandsFor(originOf(p))
	}
	if len(p.Errors) > 0 || len(p.GoFiles) == 0 {
		return &ImportError{p.ID, explain(p)}
	}
	if p.Module == nil {
		return &ImportError{p.ID, fmt.Errorf("package %q is not supported in scripts", p.ID)}
	}
	if p.Name == "main" {
		return &ImportError{p.ID, fmt.Errorf("%q is a program, not an importable package", p.ID)}
	}
	source, err := read(p)
	if err != nil {
		return &ImportError{p.ID, err}
	}
	g.listed[p.ID] = p
	g.sources[p.ID] = source
	for _, path := range slices.Sorted(maps.Keys(p.Imports)) {
		if err := g.read(p.Imports[path]); err != nil {
			return err
		}
	}
	return nil
}

// inOrder follows the Go specification: again and again, it takes the first package by
// path whose imports have been taken. Compiled ones count, since they delay their importers.
func (g *graph) inOrder() (order []*Package) {
	taken := map[string]bool{}
	isReady := func(path string) bool {
		for _, imported := range g.listed[path].Imports {
			if !taken[imported.ID] {
				return false
			}
		}
		return true
	}
	waiting := slices.Sorted(maps.Keys(g.listed))
	for len(waiting) > 0 {
		i := max(slices.IndexFunc(waiting, isReady), 0) // The go command has refused any cycle.
		if source := g.sources[waiting[i]]; source != nil {
			order = append(order, source)
		}
		taken[waiting[i]] = true
		waiting = slices.Delete(waiting, i, i+1)
	}
	return order
}
