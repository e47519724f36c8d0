package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/modules"
	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/session/internal/symbols"
)

// An importedPackage is one that was loaded from source, and initialised.
type importedPackage struct {
	source *modules.Package
	unit   *check.Unit
	// dormant is set from a Reset until the package is next imported.
	dormant atomic.Bool
}

// imported gives nil unless the package with that path came from source. It is for any goroutine.
func (s *Session) imported(path string) *importedPackage {
	entry, _ := s.imports.Load(path)
	p, _ := entry.(*importedPackage)
	return p
}

func isBuiltIn(path string) bool { return path == check.Provided || symbols.Has(path) }

// leadingImports counts the import declarations that pieces start with.
func leadingImports(pieces []split.Piece) int {
	if n := slices.IndexFunc(pieces, func(p split.Piece) bool { return p.Kind != split.Import }); n >= 0 {
		return n
	}
	return len(pieces)
}

// importAll carries out import declarations. Their packages are loaded together, for Go's order of initialisation.
func (s *Session) importAll(ctx context.Context, pieces []split.Piece) error {
	var sites []check.ImportSite
	for _, piece := range pieces {
		sites = append(sites, check.ImportsIn(piece)...)
	}
	if err := s.require(ctx, sites); err != nil {
		return err
	}
	for _, piece := range pieces {
		if err := s.locked(func() error { return s.checker.Import(piece) }); err != nil {
			return err
		}
		s.inputsOf(ctx).journal.note(piece)
	}
	return nil
}

// require loads the packages of some imports, unless they are built in or in use.
func (s *Session) require(ctx context.Context, sites []check.ImportSite) error {
	var missing, repeated []string
	for _, site := range sites {
		if reason := symbols.Refusal(site.Path); reason != "" {
			return errorAt(site, fmt.Sprintf("package %q is not supported in scripts: %s", site.Path, reason))
		}
		if s.isInUse(site.Path) {
			repeated = append(repeated, site.Path)
		} else if !isBuiltIn(site.Path) && !slices.Contains(missing, site.Path) {
			missing = append(missing, site.Path)
		}
	}
	var found []*modules.Package
	if len(missing) > 0 {
		var err error
		found, err = modules.Find(ctx, missing, isBuiltIn)
		if err != nil {
			return placeImportError(err, sites)
		}
	}
	for _, site := range sites {
		origin, isFromSource := s.originOf(site.Path, found)
		if isFromSource && !origin.VisibleFrom(filepath.Dir(site.File)) {
			return errorAt(site, "use of internal package "+site.Path+" not allowed")
		}
	}
	var fresh []*modules.Package
	for _, p := range found {
		if !s.isInUse(p.Path) {
			if s.isStale(p, fresh) {
				fresh = append(fresh, p)
			}
			continue
		}
		if err := s.imported(p.Path).source.StandsFor(p.Origin); err != nil {
			return placeImportError(&modules.ImportError{Path: missing[0], Err: fmt.Errorf("%w; try :reload", err)}, sites)
		}
	}
	if err := s.load(ctx, fresh); err != nil {
		return err
	}
	s.markInUse(found)
	if len(repeated) > 0 {
		again, _ := modules.Find(ctx, repeated, isBuiltIn) // what is loaded works without its source
		found = append(found, again...)
	}
	s.noteEdits(found)
	return nil
}

// isInUse reports whether a package from source has been imported since the last Reset.
func (s *Session) isInUse(path string) bool {
	loaded := s.imported(path)
	return loaded != nil && !loaded.dormant.Load()
}

func (s *Session) markInUse(packages []*modules.Package) {
	for _, p := range packages {
		if loaded := s.imported(p.Path); loaded != nil {
			loaded.dormant.Store(false)
		}
	}
}

func (s *Session) originOf(path string, found []*modules.Package) (modules.Origin, bool) {
	if s.isInUse(path) {
		return s.imported(path).source.Origin, true
	}
	if i := slices.IndexFunc(found, func(p *modules.Package) bool { return p.Path == path }); i >= 0 {
		return found[i].Origin, true
	}
	return modules.Origin{}, false
}

func errorAt(site check.ImportSite, message string) error {
	return &check.Error{File: site.File, Line: site.Line, Message: message}
}

// placeImportError gives err the place of the import that it is about.
func placeImportError(err error, sites []check.ImportSite) error {
	failed, ok := errors.AsType[*modules.ImportError](err)
	if !ok || errors.Is(err, context.Canceled) {
		return err
	}
	message := err.Error()
	if _, ok := errors.AsType[*modules.CompileOnlyError](err); ok {
		message += "; weir --with " + failed.Path + " compiles it in"
	}
	i := slices.IndexFunc(sites, func(site check.ImportSite) bool { return site.Path == failed.Path })
	return errorAt(sites[max(i, 0)], message)
}

// A loading is a package that has been compiled, and is yet to be initialised.
type loading struct {
	*importedPackage
	initialise, undo func()
}

// load compiles packages, and then initialises them in order. Each replaces any
// other of its path. After an error, those that were not initialised are forgotten.
func (s *Session) load(ctx context.Context, sources []*modules.Package) error {
	var pending []loading
	defer func() {
		s.scope.Lock()
		defer s.scope.Unlock()
		for _, p := range pending {
			p.undo()
		}
	}()
	for _, source := range sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		p, err := s.compilePackage(source)
		if err != nil {
			return err
		}
		pending = append(pending, p)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		p := pending[0]
		if err := s.initialise(ctx, p); err != nil {
			return err
		}
		s.imports.Store(p.source.Path, p.importedPackage)
	}
	return nil
}

func (s *Session) compilePackage(source *modules.Package) (loading, error) {
	s.scope.Lock()
	defer s.scope.Unlock()
	unit, err := s.checker.Package(source.Path, source.Name, filesOf(source))
	if err != nil {
		return loading{}, err
	}
	initialise, err := s.declareFiles(unit, source)
	if err != nil {
		return loading{}, err
	}
	undo := s.checker.Provide(unit.Package)
	return loading{&importedPackage{source: source, unit: unit}, initialise, undo}, nil
}

// declareFiles compiles a checked package, and fills in its embedded files.
func (s *Session) declareFiles(unit *check.Unit, source *modules.Package) (initialise func(), err error) {
	embeddings, err := source.Embeddings()
	if err != nil {
		return nil, err
	}
	initialise, err = s.program.Declare(unit)
	if err != nil {
		return nil, err
	}
	for _, e := range embeddings {
		variable, ok := s.program.Value(unit.Info.Defs[e.Variable])
		if !ok { // Its name is blank.
			continue
		}
		if err := e.Fill(variable); err != nil {
			return nil, unit.ErrorAt(e.Variable.Pos(), err.Error())
		}
	}
	return initialise, nil
}

func filesOf(p *modules.Package) check.Files {
	return check.Files{Fset: p.Fset, Syntax: p.Files, Texts: p.Texts, GoVersion: p.GoVersion}
}

// firstLine is where to place a failure of a package that has no better place.
func firstLine(p *modules.Package) split.Piece {
	at := p.Fset.Position(p.Files[0].Package)
	return split.Piece{File: at.Filename, Line: at.Line}
}
