package check

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// builtinSignatures spells what go/types has no one type for.
var builtinSignatures = map[string]string{
	"append":  "(slice []T, elems ...T) []T",
	"cap":     "(v T) int",
	"clear":   "(mapOrSlice T)",
	"close":   "(c chan<- T)",
	"complex": "(re, im float64) complex128",
	"copy":    "(dst, src []T) int",
	"delete":  "(m map[K]V, key K)",
	"imag":    "(c complex128) float64",
	"len":     "(v T) int",
	"make":    "(T, size ...int) T",
	"max":     "(x T, more ...T) T",
	"min":     "(x T, more ...T) T",
	"new":     "(T) *T",
	"panic":   "(v any)",
	"print":   "(args ...any)",
	"println": "(args ...any)",
	"real":    "(c complex128) float64",
	"recover": "() any",
}

// Signature spells the function that src breaks off at the start of an argument of, or gives "".
func (c *Checker) Signature(src string, qualifier types.Qualifier) string {
	info, file := c.unfinished(src)
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok || !slices.ContainsFunc(call.Args, isCursor) {
			continue
		}
		name := ""
		typ := info.TypeOf(call.Fun)
		if callee := typeutil.Callee(info, call); callee != nil {
			name = callee.Name()
			typ = callee.Type()
			if _, ok := callee.(*types.Builtin); ok && builtinSignatures[name] != "" {
				return "func " + name + builtinSignatures[name]
			}
		}
		if typ == nil || info.Types[call.Fun].IsType() {
			return ""
		}
		if signature, ok := typ.Underlying().(*types.Signature); ok {
			return "func " + name + types.TypeString(signature, qualifier)[len("func"):]
		}
	}
	return ""
}

// Fields lists the keys still open to the struct literal that src breaks off at the start of an element of.
func (c *Checker) Fields(src string) []string {
	info, file := c.unfinished(src)
	for node := range ast.Preorder(file) {
		literal, ok := node.(*ast.CompositeLit)
		if ok && slices.ContainsFunc(literal.Elts, isCursor) && info.TypeOf(literal) != nil {
			return c.unusedFields(info.TypeOf(literal), literal.Elts[:len(literal.Elts)-1])
		}
	}
	return nil
}

func (c *Checker) unusedFields(t types.Type, given []ast.Expr) (names []string) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok { // as in []*T{{
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	used := map[string]bool{"_": true}
	for _, element := range given {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return nil // a literal has keys for all its values or for none
		}
		used[types.ExprString(pair.Key)] = true
	}
	for field := range fields.Fields() {
		if !used[field.Name()] && (field.Exported() || field.Pkg() == c.pkg) {
			names = append(names, field.Name())
		}
	}
	return names
}

func isCursor(x ast.Expr) bool {
	id, ok := x.(*ast.Ident)
	return ok && id.Name == cursorName
}
