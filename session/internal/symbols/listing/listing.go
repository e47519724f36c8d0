// Package listing writes the Go source that lists a package's members for scripts.
// Both the generator of package symbols and weir --with use it. Start with Entries.
package listing

import (
	"fmt"
	"go/constant"
	"go/types"
	"strings"
)

// EntryType spells symbols.Entry, so that a listing needs no import of weir's.
const EntryType = "struct{ Name, Kind string; Value any }"

// Entries gives a symbols.Entry literal for each exported member of pkg, which is
// imported as alias. generic names those that are left out for want of a compiled form.
func Entries(pkg *types.Package, alias string) (entries, generic []string) {
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		switch {
		case !obj.Exported():
		case isGeneric(obj):
			generic = append(generic, name)
		default:
			kind, value := describe(obj, alias+"."+name)
			entries = append(entries, fmt.Sprintf("{%q, %q, %s},\n", name, kind, value))
		}
	}
	return entries, generic
}

// Import gives the import that entries need. With none, the package is still linked.
func Import(path, alias string, entries []string) string {
	if !strings.Contains(strings.Join(entries, ""), alias+".") {
		alias = "_"
	}
	return fmt.Sprintf("%s %q\n", alias, path)
}

// isGeneric also holds for an interface that can only be a constraint.
func isGeneric(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Func:
		return obj.Signature().TypeParams().Len() > 0
	case *types.TypeName:
		if constraint, ok := obj.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			return true
		}
		t, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList })
		return ok && t.TypeParams().Len() > 0
	}
	return false
}

func describe(obj types.Object, name string) (kind, value string) {
	switch obj := obj.(type) {
	case *types.TypeName:
		return "type", "(*" + name + ")(nil)"
	case *types.Var:
		return "var", "&" + name
	case *types.Const:
		return describeConstant(obj, name)
	}
	return "func", name
}

// describeConstant leaves the value to the compiler where it can, so that it suits the platform.
func describeConstant(c *types.Const, name string) (kind, value string) {
	basic, _ := c.Type().(*types.Basic)
	if basic == nil || basic.Info()&types.IsUntyped == 0 {
		return "const", name
	}
	switch basic.Kind() {
	case types.UntypedBool:
		return "bool", name
	case types.UntypedString:
		return "string", name
	case types.UntypedRune:
		return "rune", integer(c.Val(), name)
	case types.UntypedInt:
		return "int", integer(c.Val(), name)
	case types.UntypedComplex:
		return "complex", fmt.Sprintf("[2]string{%q, %q}", constant.Real(c.Val()).ExactString(), constant.Imag(c.Val()).ExactString())
	}
	return "float", fmt.Sprintf("%q", c.Val().ExactString())
}

func integer(v constant.Value, name string) string {
	if _, fits := constant.Int64Val(v); fits {
		return "int64(" + name + ")"
	}
	if _, fits := constant.Uint64Val(v); fits {
		return "uint64(" + name + ")"
	}
	return fmt.Sprintf("%q", v.ExactString())
}
