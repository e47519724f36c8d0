package bridge

import (
	"go/types"
	"reflect"
	"slices"
)

// A local is a type declared in a generic function, for one list of type arguments.
type local struct {
	arguments []types.Type
	named     *types.Named
}

// Local returns the type that a declaration in a generic function stands for
// when the function has the arguments outer, and the type itself has own.
// underlying may call Local again for the same type.
func (b *Types) Local(obj *types.TypeName, outer, own []types.Type, underlying func() types.Type) *types.Named {
	arguments := slices.Concat(outer, own)
	for _, known := range b.locals[obj] {
		if slices.EqualFunc(known.arguments, arguments, types.Identical) {
			return known.named
		}
	}
	list := spellArguments(outer)
	if len(own) > 0 {
		list += ";" + spellArguments(own)
	}
	named := types.NewNamed(types.NewTypeName(obj.Pos(), obj.Pkg(), obj.Name()+"["+list+"]", nil), nil, nil)
	b.locals[obj] = append(b.locals[obj], local{arguments, named})
	named.SetUnderlying(underlying())
	return named
}

// Refresh must follow any change to the methods of a generic type. An instance
// keeps the methods that it first saw, so Refresh resets, in place, each one that
// the runtime has or that names lead to.
func (b *Types) Refresh(names map[string]types.Object) {
	b.Context = types.NewContext()
	seen := map[types.Type]bool{}
	var visit func(types.Type)
	visit = func(t types.Type) {
		t = types.Unalias(t)
		if seen[t] || b.IsCompiled(t) {
			return
		}
		seen[t] = true
		if named, ok := t.(*types.Named); ok && named.TypeArgs().Len() > 0 {
			// Without validation, Instantiate has no error to give.
			fresh, _ := types.Instantiate(nil, named.Origin(), slices.Collect(named.TypeArgs().Types()), false)
			reflect.ValueOf(named).Elem().Set(reflect.ValueOf(fresh).Elem())
		}
		for _, part := range parts(t) {
			visit(part)
		}
	}
	for _, obj := range names {
		visit(obj.Type())
	}
	for _, defined := range b.defined {
		visit(defined.Checked)
	}
}

// parts lists the types that t is made of, without expanding an instance.
func parts(t types.Type) (list []types.Type) {
	switch t := t.(type) {
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			return slices.AppendSeq([]types.Type{t.Origin()}, t.TypeArgs().Types())
		}
		return append(typesOf(slices.Collect(t.Methods())), t.Underlying())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		return typesOf(slices.Collect(t.Fields()))
	case *types.Interface:
		return typesOf(slices.Collect(t.Methods()))
	case *types.Signature:
		return typesOf(slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()))
	}
	return nil
}

func typesOf[O types.Object](objects []O) (list []types.Type) {
	for _, obj := range objects {
		list = append(list, obj.Type())
	}
	return list
}
