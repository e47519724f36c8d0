package rebuild

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/weir/weir/session/internal/symbols"
	"github.com/weir/weir/session/internal/symbols/listing"
)

const listingLayout = `package listing

import %s

func Entries() []%[2]s {
	return []%[2]s{
%s}
}
`

const relayLayout = `package listing

import inner %q

var Entries = inner.Entries
`

// mainLayout sets two variables of package main.
const mainLayout = `package main

import (
"` + weirModule + `/session/rebuild"
%s)

var _ = rebuild.Register

func init() {
version, builtWith = %q, %#v
%s}
`

// generate writes a listing of each package and the code that registers them.
// It returns the overlay file that puts these in place for the go command.
func (b *build) generate(patterns []string) (overlayFile string, err error) {
	loaded, err := b.load(patterns)
	if err != nil {
		return "", err
	}
	files := map[string]string{}
	var imports, calls strings.Builder
	for i, pkg := range loaded {
		name := fmt.Sprint("weirlisting", i)
		entries, generic := listing.Entries(pkg.Types, "listed")
		if len(generic) > 0 {
			b.tell("%s: generic names cannot be compiled in, and are left out: %s", pkg.PkgPath, strings.Join(generic, ", "))
		}
		text := fmt.Sprintf(listingLayout, listing.Import(pkg.PkgPath, "listed", entries), listing.EntryType, strings.Join(entries, ""))
		importPath, err := b.place(files, pkg, name, text)
		if err != nil {
			return "", err
		}
		if pkg.PkgPath == symbols.DecimalPath { // weir's own listing may be of another version
			files[filepath.Join(b.sourceDir(), symbols.DecimalFile)] = "package symbols\n"
		}
		fmt.Fprintf(&imports, "%s %q\n", name, importPath)
		fmt.Fprintf(&calls, "rebuild.Register(%q, %q, %s.Entries)\n", pkg.PkgPath, pkg.Name, name)
	}
	files[filepath.Join(b.sourceDir(), "listings.go")] = fmt.Sprintf(mainLayout, &imports, b.Version, b.Packages, &calls)
	return b.writeOverlay(files)
}

// load compiles the packages, and leaves out those of the standard library and commands.
func (b *build) load(patterns []string) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule | packages.NeedTypes,
		Dir:  b.sourceDir(), Env: b.environment(), BuildFlags: buildFlags(),
	}, patterns...)
	if err != nil {
		return nil, err
	}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, errors.New(pkg.Errors[0].Msg)
		}
		if symbols.Refusal(pkg.PkgPath) != "" {
			return nil, fmt.Errorf("%s cannot be compiled in by itself; name a package that uses it", pkg.PkgPath)
		}
	}
	loaded = slices.DeleteFunc(loaded, func(pkg *packages.Package) bool { return pkg.Name == "main" || len(pkg.GoFiles) == 0 })
	if len(loaded) == 0 {
		return nil, fmt.Errorf("%s: no package there can be imported", strings.Join(b.Packages, ", "))
	}
	loaded = slices.DeleteFunc(loaded, func(pkg *packages.Package) bool { return pkg.Module == nil })
	for _, pkg := range loaded {
		if err := b.checkVersion(pkg.PkgPath, pkg.Module.Version); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// place adds the listing of pkg to files, as a package of the given name, and returns its import path.
func (b *build) place(files map[string]string, pkg *packages.Package, name, text string) (string, error) {
	if !isInternal(pkg.PkgPath) {
		files[filepath.Join(b.sourceDir(), name, "listing.go")] = text
		return path.Join(weirModule, name), nil
	}
	if !pkg.Module.Main || isInternal(pkg.Module.Path) {
		return "", fmt.Errorf("%s is internal to a module that is not yours", pkg.PkgPath)
	}
	// The listing goes below pkg, and the parent of each internal directory passes it on.
	dir := pkg.Dir
	parent := pkg.PkgPath
	files[filepath.Join(dir, name, "listing.go")] = text
	importPath := path.Join(parent, name)
	for isInternal(parent) {
		leavesInternal := path.Base(parent) == "internal"
		dir = filepath.Dir(dir)
		parent = path.Dir(parent)
		if leavesInternal {
			files[filepath.Join(dir, name, "listing.go")] = fmt.Sprintf(relayLayout, importPath)
			importPath = path.Join(parent, name)
		}
	}
	return importPath, nil
}

func isInternal(importPath string) bool { return strings.Contains(importPath+"/", "/internal/") }

func (b *build) writeOverlay(files map[string]string) (string, error) {
	replace := map[string]string{}
	for name, text := range files {
		replace[name] = filepath.Join(b.dir, fmt.Sprint("overlay", len(replace), ".txt"))
		if err := os.WriteFile(replace[name], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	file := filepath.Join(b.dir, "overlay.json")
	return file, os.WriteFile(file, text, 0o600)
}
