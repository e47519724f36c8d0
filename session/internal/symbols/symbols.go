// Package symbols lists what scripts can use of the packages that are compiled
// in: the standard library, the package of decimal cells, and those of weir --with.
// No table is built until a script mentions its package. Start with Load.
package symbols

import (
	"slices"
)

//go:generate go run ./gen

// DecimalPath is the package of the value that a decimal cell gives. DecimalFile is
// where it is listed, relative to the root of weir's module.
const (
	DecimalPath = "github.com/shopspring/decimal"
	DecimalFile = "session/internal/symbols/decimal.go"
)

// A listed is a compiled package, or the part of it that some platforms have.
type listed struct {
	path, name string
	isImplicit bool // its name needs no import
	entries    func() []Entry
}

// compiled is filled by the generated files as the program starts, and then only read.
var compiled []listed

// Register adds a package, which scripts must import. Only an init function may call it.
func Register(path, name string, entries func() []Entry) {
	compiled = append(compiled, listed{path: path, name: name, entries: entries})
}

// Load builds the table of a compiled package, or gives nil if there is none.
func Load(path string) (name string, members Table) {
	if path == instancesName {
		return path, instances()
	}
	for _, pkg := range compiled {
		if pkg.path != path {
			continue
		}
		if members == nil {
			name = pkg.name
			members = Table{}
		}
		for _, entry := range pkg.entries() {
			members[entry.Name] = valueOf(entry)
		}
	}
	restoreHandlers(path)
	return name, members
}

// Has reports whether a package is compiled in, or is one that [Source] gives.
func Has(path string) bool {
	isCompiled := slices.ContainsFunc(compiled, func(pkg listed) bool { return pkg.path == path })
	return isCompiled || slices.Contains(uncompiled, path)
}

// Paths lists the packages for which [Has] holds, in order.
func Paths() []string {
	paths := slices.Clone(uncompiled)
	for _, pkg := range compiled {
		paths = append(paths, pkg.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Path returns the import path of the package that a bare name stands for.
func Path(name string) (path string, ok bool) {
	if slices.Contains(uncompiled, name) || name == instancesName {
		return name, true
	}
	for _, pkg := range compiled {
		if pkg.isImplicit && pkg.name == name {
			return pkg.path, true
		}
	}
	return "", false
}

// Packages lists the names that scripts can use with no import, in order.
func Packages() []string {
	names := slices.Clone(uncompiled)
	for _, pkg := range compiled {
		if pkg.isImplicit {
			names = append(names, pkg.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Refusal says why a standard package cannot work in a script. It is empty for any other path.
func Refusal(path string) string {
	switch path {
	case "plugin":
		return "a plugin must be built together with the program that opens it; use weir --with"
	case "runtime/cgo", "runtime/race":
		return "it works only in compiled code"
	case "syscall/js":
		return "it works only in WebAssembly"
	}
	return ""
}
