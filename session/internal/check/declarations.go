package check

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/weir/weir/session/internal/split"
)

// Declarations checks pieces together, as the files of a package. Methods of
// earlier types take effect at once: call [Unit.Undo] if the unit is not kept.
func (c *Checker) Declarations(pieces []split.Piece) (*Unit, error) {
	return c.declarations(c.pkg, pieces)
}

func (c *Checker) declarations(pkg *types.Package, pieces []split.Piece) (*Unit, error) {
	u, err := parse(pkg, pieces, "package "+pkg.Name()+"; ", "\n")
	if err != nil {
		return nil, err
	}
	// go/types attaches methods only to the types that it declares. The others
	// must be in place before any body is checked, and so need a pass of their own.
	late := c.lateMethods(u)
	if len(late) > 0 {
		err = c.run(u, true, tolerateNothing)
		if err == nil {
			err = c.attach(u, late)
		}
	}
	if err == nil {
		err = c.run(u, false, tolerateNothing)
	}
	if err == nil {
		err = c.attach(u, late)
	}
	if err != nil {
		u.Undo()
		return nil, err
	}
	for _, name := range pkg.Scope().Names() {
		u.Defined = append(u.Defined, pkg.Scope().Lookup(name))
	}
	return u, nil
}

// lateMethods finds the methods whose types were declared by an earlier input.
func (c *Checker) lateMethods(u *Unit) (late []*ast.FuncDecl) {
	var declared []string
	for _, file := range u.Files {
		declared = append(declared, Declares(file)...)
	}
	for _, file := range u.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil && !slices.Contains(declared, receiverName(fn)) {
				late = append(late, fn)
			}
		}
	}
	return late
}

func (c *Checker) attach(u *Unit, methods []*ast.FuncDecl) error {
	for _, decl := range methods {
		fn := u.Info.Defs[decl.Name].(*types.Func)
		named := Receiver(fn)
		if s, ok := named.Underlying().(*types.Struct); ok {
			for field := range s.Fields() {
				if field.Name() == fn.Name() {
					return u.ErrorAt(decl.Name.Pos(), "field and method with the same name "+fn.Name())
				}
			}
		}
		refresh := func() {
			if named.TypeParams().Len() > 0 {
				c.types.Refresh(c.names)
			}
		}
		u.undo = append(u.undo, refresh)
		methods := slices.Collect(named.Methods())
		if i := slices.IndexFunc(methods, func(m *types.Func) bool { return m.Name() == fn.Name() }); i >= 0 {
			u.save(methods[i])
			*methods[i] = *fn
		} else {
			u.save(named)
			named.AddMethod(fn)
		}
		refresh()
	}
	return nil
}

// save lets Undo restore what pointer points to. go/types cannot remove a method.
func (u *Unit) save(pointer any) {
	live := reflect.ValueOf(pointer).Elem()
	saved := reflect.New(live.Type()).Elem()
	saved.Set(live)
	u.undo = append(u.undo, func() { live.Set(saved) })
}

// Undo takes back the methods that u gave to earlier types.
func (u *Unit) Undo() {
	for _, undo := range slices.Backward(u.undo) {
		undo()
	}
}

// Receiver returns the type on which a method is declared, uninstantiated, or
// nil for a function or the method of an unnamed interface.
func Receiver(fn *types.Func) *types.Named {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	t := types.Unalias(recv.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.Origin()
	}
	return nil
}

func receiverName(fn *ast.FuncDecl) (name string) {
	for _, field := range fn.Recv.List {
		for n := range ast.Preorder(field.Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

// DeclaredBy is [Declares] for a piece. One that does not parse declares nothing.
func DeclaredBy(piece split.Piece) []string {
	u, err := parse(nil, []split.Piece{piece}, "package main; ", "\n")
	if err != nil {
		return nil
	}
	return Declares(u.Files[0])
}

// Declares lists the functions, types, constants and methods (as "T.M") of a file.
func Declares(file *ast.File) (names []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil {
				names = append(names, receiverName(decl)+"."+decl.Name.Name)
			} else {
				names = append(names, decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, id := range spec.Names {
						names = append(names, id.Name)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "init" })
}

// Mentions returns the top-level names and the methods (as "T.M") that a file of u uses.
func (u *Unit) Mentions(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(file) {
		id, _ := n.(*ast.Ident)
		obj := u.Info.Uses[id]
		if obj == nil {
			continue
		}
		if fn, ok := obj.(*types.Func); ok && Receiver(fn) != nil {
			names[Receiver(fn).Obj().Name()+"."+fn.Name()] = true
		} else if v, ok := obj.(*types.Var); !ok || v.Kind() == types.PackageVar {
			names[obj.Name()] = true
		}
	}
	return names
}
