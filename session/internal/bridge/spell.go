package bridge

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A speller writes types as %T does. Inside type arguments that means with the
// whole path of a package, and with the package of a private field.
type speller struct{ inArguments bool }

func spellArguments(arguments []types.Type) string {
	return strings.Join(speller{inArguments: true}.each(arguments), ",")
}

func (s speller) each(list []types.Type) (texts []string) {
	for _, t := range list {
		texts = append(texts, s.spell(t))
	}
	return texts
}

func (s speller) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return basic(t).String()
	case *types.Named:
		return s.named(t)
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Map:
		return "map[" + s.spell(t.Key()) + "]" + s.spell(t.Elem())
	case *types.Chan:
		prefixes := [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}
		return prefixes[t.Dir()] + s.spell(t.Elem())
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		return "struct " + braces(s.fields(t))
	case *types.Interface:
		return "interface " + braces(s.methods(t))
	}
	return t.String()
}

func (s speller) named(t *types.Named) string {
	name := t.Obj().Name()
	pkg := t.Obj().Pkg()
	if t.TypeArgs().Len() > 0 {
		name += "[" + spellArguments(slices.Collect(t.TypeArgs().Types())) + "]"
	}
	switch {
	case pkg == nil:
		return name
	case s.inArguments:
		return pkg.Path() + "." + name
	}
	return pkg.Name() + "." + name
}

func (s speller) signature(t *types.Signature) string {
	list := s.each(parts(t))
	in := list[:t.Params().Len()]
	out := list[t.Params().Len():]
	if t.Variadic() {
		in[len(in)-1] = "..." + strings.TrimPrefix(in[len(in)-1], "[]")
	}
	text := "(" + strings.Join(in, ", ") + ")"
	switch len(out) {
	case 0:
		return text
	case 1:
		return text + " " + out[0]
	}
	return text + " (" + strings.Join(out, ", ") + ")"
}

func (s speller) fields(t *types.Struct) (list []string) {
	for f := range t.Fields() {
		text := s.spell(f.Type())
		if !f.Embedded() {
			text = f.Name() + " " + text
			if s.inArguments && !f.Exported() {
				text = f.Pkg().Path() + "." + text
			}
		}
		if tag := t.Tag(len(list)); tag != "" {
			text += fmt.Sprintf(" %q", tag)
		}
		list = append(list, text)
	}
	return list
}

func (s speller) methods(t *types.Interface) (list []string) {
	for m := range t.Methods() {
		text := m.Name() + s.signature(m.Signature())
		if !m.Exported() {
			text = m.Pkg().Name() + "." + text
		}
		list = append(list, text)
	}
	return list
}

func braces(members []string) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(members, "; ") + " }"
}
