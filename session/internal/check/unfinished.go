package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"strings"

	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/session/internal/symbols"
)

// cursorName is the name that stands where unfinished source ends.
const cursorName = "weir_cursor_"

// Following gives what may be named where src breaks off: the members of what
// comes before a final dot, or else all that is in scope. It binds nothing.
// The object is nil for a pre-declared name or a member of a package.
func (c *Checker) Following(src string) map[string]types.Object {
	info, file := c.unfinished(src)
	cursor := token.NoPos
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == cursorName {
			return c.selectable(info, selector.X)
		}
		if id, ok := node.(*ast.Ident); ok && id.Name == cursorName {
			cursor = id.Pos()
		}
	}
	if strings.HasSuffix(strings.TrimSpace(src), ".") {
		return nil
	}
	return c.inScope(info.Scopes[file].Innermost(cursor), cursor)
}

// unfinished checks src with cursorName after it, and its brackets closed.
func (c *Checker) unfinished(src string) (*types.Info, *ast.File) {
	u := &Unit{Package: c.pkg, Fset: token.NewFileSet()}
	// The parser gives a tree in spite of errors, and the checker types what it can of it.
	file, _ := parser.ParseFile(u.Fset, "", asFile(split.Finished(src+cursorName)), parser.SkipObjectResolution|parser.AllErrors)
	u.Files = []*ast.File{file}
	u.coverEarlierInputs()
	_ = c.run(u, false, func(types.Error) bool { return true })
	return u.Info, file
}

// asFile arranges an entry as a Go file. Each statement opens a block, since it
// may declare a name again.
func asFile(src string) string {
	var declarations, body strings.Builder
	depth := 0
	for _, piece := range split.Pieces("", 1, src) {
		switch piece.Kind {
		case split.Declaration:
			declarations.WriteString(piece.Text + "\n")
		case split.Statement, split.Variable:
			body.WriteString("{" + piece.Text + "\n")
			depth++
		}
	}
	return "package main\n" + declarations.String() + "func _() {" + body.String() + strings.Repeat("}", depth+1)
}

func (c *Checker) inScope(innermost *types.Scope, at token.Pos) map[string]types.Object {
	found := map[string]types.Object{}
	for _, name := range append(symbols.Packages(), Provided) {
		found[name] = types.NewPkgName(0, c.pkg, name, nil) // not loaded for the sake of its name
	}
	for _, name := range types.Universe.Names() {
		found[name] = nil
	}
	for _, path := range append([]string{Provided}, c.dotted...) {
		maps.Copy(found, c.exported(path))
	}
	maps.Copy(found, c.names)
	for scope := innermost; scope != nil && scope != c.pkg.Scope().Parent(); scope = scope.Parent() {
		for _, name := range scope.Names() {
			if in, obj := innermost.LookupParent(name, at); in == scope && name != cursorName {
				found[name] = obj
			}
		}
	}
	return found
}

func (c *Checker) exported(path string) map[string]types.Object {
	found := map[string]types.Object{}
	for _, name := range c.Members(path) {
		if token.IsExported(name) {
			found[name] = nil
		}
	}
	return found
}

// selectable gives what may follow x and a dot.
func (c *Checker) selectable(info *types.Info, x ast.Expr) map[string]types.Object {
	if id, ok := x.(*ast.Ident); ok {
		if pkg, ok := info.Uses[id].(*types.PkgName); ok {
			return c.exported(pkg.Imported().Path())
		}
	}
	operand := info.Types[x]
	if operand.Type == nil {
		return nil
	}
	found := map[string]types.Object{}
	for _, name := range memberNames(operand.Type, map[types.Type]bool{}) {
		// This leaves out what is unexported, ambiguous or in need of an address.
		obj, _, _ := types.LookupFieldOrMethod(operand.Type, operand.Addressable(), c.pkg, name)
		if _, isMethod := obj.(*types.Func); isMethod || obj != nil && !operand.IsType() {
			found[name] = obj
		}
	}
	return found
}

// memberNames lists the methods and fields of t and of all that it embeds.
func memberNames(t types.Type, seen map[types.Type]bool) (names []string) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	origin := types.Unalias(t)
	if named, ok := origin.(*types.Named); ok {
		origin = named.Origin()
	}
	if seen[origin] {
		return nil
	}
	seen[origin] = true
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			names = append(names, method.Obj().Name())
		}
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			names = append(names, field.Name())
			if field.Embedded() {
				names = append(names, memberNames(field.Type(), seen)...)
			}
		}
	}
	return names
}
