package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/session/internal/split"
)

// Files are the parsed files of a package, each with imports of its own.
type Files struct {
	Fset      *token.FileSet
	Syntax    []*ast.File
	Texts     []string // of each file
	GoVersion string
}

// Package checks a package that a script imports, whose own imports must have been provided.
func (c *Checker) Package(path, name string, files Files) (*Unit, error) {
	return c.files(&Unit{Package: types.NewPackage(path, name), Imported: true}, files)
}

// Main checks the files of a program. Like any input, they see the top-level and pre-declared names.
func (c *Checker) Main(files Files) (*Unit, error) { return c.files(&Unit{Package: c.pkg}, files) }

func (c *Checker) files(u *Unit, files Files) (*Unit, error) {
	u.Fset = files.Fset
	u.Files = files.Syntax
	u.goVersion = files.GoVersion
	for i, file := range u.Files {
		u.Pieces = append(u.Pieces, split.Piece{Text: files.Texts[i], File: u.Fset.File(file.FileStart).Name(), Line: 1})
	}
	u.coverEarlierInputs()
	for _, file := range u.Files {
		c.describeImports(file)
	}
	// A program may use an import in its formulas alone.
	isUnusedImport := func(e types.Error) bool { return !u.Imported && e.Soft && strings.HasSuffix(e.Msg, "and not used") }
	if err := c.run(u, false, isUnusedImport); err != nil {
		return nil, err
	}
	for _, name := range u.Package.Scope().Names() {
		u.Defined = append(u.Defined, u.Package.Scope().Lookup(name))
	}
	return u, nil
}

// Provide makes pkg what its path imports from now on. It returns how to take that back.
func (c *Checker) Provide(pkg *types.Package) (undo func()) {
	before := c.packages[pkg.Path()]
	c.packages[pkg.Path()] = &library{pkg: pkg}
	return func() { c.packages[pkg.Path()] = before }
}

// Rebind makes the script's imports of a path stand for the package that was
// provided last, and returns the names whose meaning that changes.
func (c *Checker) Rebind(old *types.Package) (changed []string) {
	for name, obj := range c.names {
		if imported, ok := obj.(*types.PkgName); ok && imported.Imported() == old {
			c.Bind(types.NewPkgName(0, c.pkg, name, c.library(old.Path()).pkg))
			changed = append(changed, name)
		}
	}
	if slices.Contains(c.dotted, old.Path()) {
		changed = append(changed, old.Scope().Names()...)
	}
	return changed
}

// describeImports gives the compiled packages that a file imports the members that it mentions.
func (c *Checker) describeImports(file *ast.File) {
	paths := map[string]string{}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		lib := c.library(path)
		switch {
		case lib == nil: // the checker reports it
		case spec.Name == nil:
			paths[lib.pkg.Name()] = path
		case spec.Name.Name != ".":
			paths[spec.Name.Name] = path
		default: // any bare name may be a member
			for _, name := range c.Members(path) {
				c.Member(path, name)
			}
		}
	}
	for n := range ast.Preorder(file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && paths[id.Name] != "" {
				c.Member(paths[id.Name], selector.Sel.Name)
			}
		}
	}
}

// importer gives go/types the checker's packages.
type importer struct{ c *Checker }

func (i importer) Import(path string) (*types.Package, error) {
	lib := i.c.library(path)
	if lib == nil {
		return nil, fmt.Errorf("package %q is not supported in scripts", path)
	}
	if !lib.pkg.Complete() {
		lib.pkg.MarkComplete()
	}
	return lib.pkg, nil
}

// An ImportSite is an import path, and where it is written.
type ImportSite struct {
	Path, File string
	Line       int
}

// ImportsIn lists what a piece imports. One that does not parse imports nothing.
func ImportsIn(piece split.Piece) []ImportSite {
	u, err := parse(nil, []split.Piece{piece}, "package main; ", "\n")
	if err != nil {
		return nil
	}
	return Files{Fset: u.Fset, Syntax: u.Files}.Imports()
}

// Imports lists what the files import.
func (f Files) Imports() (sites []ImportSite) {
	for _, file := range f.Syntax {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			at := f.Fset.Position(spec.Pos())
			sites = append(sites, ImportSite{path, at.Filename, at.Line})
		}
	}
	return sites
}

// ImportNames gives the names under which u's files import packages, except any that
// stands for different packages in different files.
func (u *Unit) ImportNames() (names []types.Object) {
	var all []*types.PkgName
	for _, file := range u.Files {
		for _, spec := range file.Imports {
			if name := u.Info.PkgNameOf(spec); name != nil && name.Name() != "_" && name.Name() != "." {
				all = append(all, name)
			}
		}
	}
	for _, name := range all {
		differs := func(other *types.PkgName) bool {
			return other.Name() == name.Name() && other.Imported() != name.Imported()
		}
		if !slices.ContainsFunc(all, differs) {
			names = append(names, name)
		}
	}
	return names
}
