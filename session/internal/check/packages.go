package check

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/session/internal/symbols"
)

// A library is an imported package. A compiled one gets each member when a script first mentions it.
type library struct {
	pkg     *types.Package
	members symbols.Table
}

func (c *Checker) library(path string) *library {
	if lib, ok := c.packages[path]; ok {
		return lib
	}
	var lib *library
	if path == "unsafe" {
		lib = &library{pkg: types.Unsafe}
	} else if src, ok := symbols.Source(path); ok {
		lib = &library{pkg: c.types.Package(path, filepath.Base(path))}
		u, err := c.declarations(lib.pkg, split.Pieces("", 1, src)[1:])
		if err != nil {
			panic(fmt.Errorf("package %s: %w", path, err))
		}
		c.generic = append(c.generic, u)
	} else if name, members := c.load(path); members != nil {
		lib = &library{pkg: c.types.Package(path, name), members: members}
	}
	c.packages[path] = lib
	return lib
}

// Generic lists the packages loaded from source so far, oldest first.
func (c *Checker) Generic() []*Unit { return c.generic }

// implicitImport gives the package that a script may use by name with no import, or nil.
func (c *Checker) implicitImport(into *types.Package, name string) types.Object {
	path, ok := symbols.Path(name)
	if name == Provided {
		path = Provided
	} else if !ok {
		return nil
	}
	return types.NewPkgName(0, into, name, c.library(path).pkg)
}

// Import checks an import declaration and binds its names.
func (c *Checker) Import(piece split.Piece) error {
	u, err := parse(c.pkg, []split.Piece{piece}, "package main; ", "\n")
	if err != nil {
		return err
	}
	var names []*types.PkgName
	for _, spec := range u.Files[0].Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		lib := c.library(path)
		if lib == nil {
			return u.ErrorAt(spec.Pos(), fmt.Sprintf("package %q is not supported in scripts", path))
		}
		name := lib.pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		names = append(names, types.NewPkgName(0, c.pkg, name, lib.pkg))
	}
	for _, name := range names {
		if name.Name() == "." {
			c.dotted = append(c.dotted, name.Imported().Path())
		} else if name.Name() != "_" {
			c.Bind(name)
		}
	}
	return nil
}

// bare finds a name that needs no qualifier: of a dot import, or pre-declared.
func (c *Checker) bare(name string) types.Object {
	for _, path := range slices.Backward(c.dotted) {
		if obj := c.Member(path, name); obj != nil && obj.Exported() {
			return obj
		}
	}
	return c.Member(Provided, name)
}

// Member returns a member of the package with the given path, or nil.
func (c *Checker) Member(path, name string) types.Object {
	lib := c.library(path)
	if lib == nil {
		return nil
	}
	scope := lib.pkg.Scope()
	if v, ok := lib.members[name]; ok && scope.Lookup(name) == nil {
		scope.Insert(c.describe(lib.pkg, name, v))
	}
	if source, ok := symbols.Supplement(path, name); ok {
		scope.Insert(c.Member(source, name))
	}
	return scope.Lookup(name)
}

// describe gives the checker's view of v, a member of a compiled package.
func (c *Checker) describe(pkg *types.Package, name string, v reflect.Value) (obj types.Object) {
	switch entry := v.Interface().(type) {
	case symbols.TypeName:
		return types.NewTypeName(0, pkg, name, c.types.Checked(entry.Type))
	case symbols.Untyped:
		return types.NewConst(0, pkg, name, types.Typ[entry.Kind], entry.Value)
	}
	t := c.types.Checked(v.Type())
	switch {
	case v.CanAddr():
		obj = types.NewVar(0, pkg, name, t)
	case v.Kind() == reflect.Func:
		obj = types.NewFunc(0, pkg, name, t.(*types.Signature))
	case v.CanInt():
		return types.NewConst(0, pkg, name, t, constant.MakeInt64(v.Int()))
	case v.CanUint():
		return types.NewConst(0, pkg, name, t, constant.MakeUint64(v.Uint()))
	case v.Kind() == reflect.Bool:
		return types.NewConst(0, pkg, name, t, constant.MakeBool(v.Bool()))
	case v.CanComplex():
		re := constant.MakeFloat64(real(v.Complex()))
		im := constant.MakeFloat64(imag(v.Complex()))
		return types.NewConst(0, pkg, name, t, constant.BinaryOp(re, token.ADD, constant.MakeImag(im)))
	case v.CanFloat():
		return types.NewConst(0, pkg, name, t, constant.MakeFloat64(v.Float()))
	default:
		return types.NewConst(0, pkg, name, t, constant.MakeString(v.String()))
	}
	c.values[obj] = v
	return obj
}

// Compiled returns the function or variable that a member of a compiled package stands for.
func (c *Checker) Compiled(obj types.Object) (reflect.Value, bool) {
	v, ok := c.values[obj]
	return v, ok
}

// PackagePath returns the path of the package that a name stands for, or nothing.
func (c *Checker) PackagePath(name string) string {
	obj := c.names[name]
	if obj == nil {
		obj = c.implicitImport(c.pkg, name)
	}
	if pkg, ok := obj.(*types.PkgName); ok {
		return pkg.Imported().Path()
	}
	return ""
}

// Members lists the members of the package with the given path.
func (c *Checker) Members(path string) []string {
	switch lib := c.library(path); {
	case lib == nil:
		return nil
	case lib.members == nil:
		return lib.pkg.Scope().Names()
	default:
		return slices.Sorted(maps.Keys(lib.members))
	}
}
