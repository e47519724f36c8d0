package session

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/weir/weir/session/internal/modules"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables/host/lazyregexp"
)

// Reload loads again the imported packages whose source has changed, and those that
// import them, and gives their paths. One that fails stays as it was, as do the changed
// packages that are related to it by imports. So there may be both paths and an error.
func (s *Session) Reload(ctx context.Context) (paths []string, err error) {
	err = s.serial.run(ctx, func(ctx context.Context) (err error) {
		paths, err = s.reload(ctx)
		return err
	})
	return paths, err
}

func (s *Session) reload(ctx context.Context) (paths []string, err error) {
	inUse := map[string]*importedPackage{}
	for path, loaded := range s.imports.Range {
		if s.isInUse(path.(string)) {
			inUse[path.(string)] = loaded.(*importedPackage)
		}
	}
	found, err := s.findAgain(ctx, inUse)
	if err != nil {
		return nil, err
	}
	s.markInUse(found)
	var stale []*modules.Package
	for _, p := range found {
		if s.isStale(p, stale) {
			stale = append(stale, p)
		}
	}
	var failures []error
	for _, group := range relatedGroups(stale) {
		if err := s.replace(ctx, group); err != nil {
			failures = append(failures, err)
			continue
		}
		for _, p := range group {
			paths = append(paths, p.Path)
		}
	}
	return paths, errors.Join(failures...)
}

// isStale reports whether p has to be loaded, given those before it that have to be.
func (s *Session) isStale(p *modules.Package, stale []*modules.Package) bool {
	old := s.imported(p.Path)
	if old == nil || old.source.Digest != p.Digest {
		return true
	}
	wasReplaced := func(dependency *types.Package) bool {
		current := s.imported(dependency.Path())
		return current != nil && current.unit.Package != dependency
	}
	isImported := func(other *modules.Package) bool { return slices.Contains(p.Imports, other.Path) }
	return slices.ContainsFunc(stale, isImported) || slices.ContainsFunc(old.unit.Package.Imports(), wasReplaced)
}

// relatedGroups parts packages so that none imports one of another group. Each group keeps their order.
func relatedGroups(packages []*modules.Package) [][]*modules.Package {
	groupOf := map[string]int{}
	for i, p := range packages {
		for _, path := range p.Imports {
			joined, isListed := groupOf[path]
			if !isListed {
				continue
			}
			for member, group := range groupOf {
				if group == joined {
					groupOf[member] = i
				}
			}
		}
		groupOf[p.Path] = i
	}
	groups := make([][]*modules.Package, len(packages))
	for _, p := range packages {
		groups[groupOf[p.Path]] = append(groups[groupOf[p.Path]], p)
	}
	return slices.DeleteFunc(groups, func(group []*modules.Package) bool { return group == nil })
}

// replace loads all of a group in place of the old packages, or none.
func (s *Session) replace(ctx context.Context, group []*modules.Package) error {
	before := map[string]*importedPackage{}
	for _, p := range group {
		before[p.Path] = s.imported(p.Path)
	}
	err := s.load(ctx, group)

	s.scope.Lock()
	defer s.scope.Unlock()
	var changed []string
	for _, p := range group {
		switch old := before[p.Path]; {
		case err == nil && old != nil:
			changed = append(changed, s.checker.Rebind(old.unit.Package)...)
		case err != nil && old != nil: // Its importers still use the old one.
			s.checker.Provide(old.unit.Package)
			s.imports.Store(p.Path, old)
		case err != nil:
			s.imports.Delete(p.Path)
		}
	}
	s.refresh(changed)
	return err
}

// findAgain reads the present source of loaded packages. One that is gone stays as
// it is, unless another still imports it.
func (s *Session) findAgain(ctx context.Context, loaded map[string]*importedPackage) ([]*modules.Package, error) {
	for paths := slices.Sorted(maps.Keys(loaded)); len(paths) > 0; {
		found, err := modules.Find(ctx, paths, isBuiltIn)
		failed, ok := errors.AsType[*modules.ImportError](err)
		if !ok || !loaded[failed.Path].source.IsGone() {
			return found, err
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == failed.Path })
	}
	return nil, nil
}

// saysRegistered matches the panics of flag, net/http, expvar, database/sql, encoding/gob and the like.
var saysRegistered = lazyregexp.New(`(?i)flag redefined|conflicts with pattern|reuse of exported|called twice|regist.*duplicate|duplicate.*regist|already registered`).MatchString

// initialise runs a package's initialisers. No registry lets go of what an earlier copy put there.
func (s *Session) initialise(ctx context.Context, p loading) error {
	isRepeat := s.initialised[p.source.Path]
	s.initialised[p.source.Path] = true
	if isRepeat {
		restore := s.process.HideRedefinedFlags()
		defer restore()
	}
	err := s.run(ctx, firstLine(p.source), p.initialise)
	if panicked, ok := errors.AsType[*rt.Panic](err); ok && isRepeat && saysRegistered(panicked.Error()) {
		return fmt.Errorf("package %s registers something as it starts, so loading it again needs a restart of weir\n%s", p.source.Path, panicked.Error())
	}
	return err
}

// noteEdits tells of the packages that an import leaves as they were loaded, though their files have changed.
func (s *Session) noteEdits(found []*modules.Package) {
	told := map[string]bool{}
	for _, p := range found {
		loaded := s.imported(p.Path)
		isEdited := loaded != nil && loaded.source.Dir == p.Dir && loaded.source.Digest != p.Digest
		if isEdited && !told[p.Path] {
			told[p.Path] = true
			s.notify("package " + p.Path + " has changed since it was loaded; :reload takes that in")
		}
	}
}
