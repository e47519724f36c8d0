package bridge

import (
	"go/types"
	"reflect"
	"strings"
)

// Checked describes a compiled type to the checker.
func (b *Types) Checked(t reflect.Type) types.Type {
	if known := b.checked[t]; known != nil {
		return known
	}
	switch {
	case t == reflect.TypeFor[error]():
		return types.Universe.Lookup("error").Type()
	case t == reflect.TypeFor[any]():
		return types.Universe.Lookup("any").Type()
	case t.PkgPath() == "" || t.Kind() == reflect.UnsafePointer:
		return b.structure(t)
	case t.PkgPath() == "iter":
		// Scripts have their own iter.Seq, to which only the bare function type is assignable.
		return b.structure(t)
	}
	pkgName, _, _ := strings.Cut(t.String(), ".")
	pkg := b.Package(t.PkgPath(), pkgName)
	named := types.NewNamed(types.NewTypeName(0, pkg, t.Name(), nil), nil, nil)
	b.checked[t] = named
	b.compiled[named] = t
	named.SetUnderlying(b.structure(t))
	if t.Kind() != reflect.Interface {
		b.addMethods(named, t)
	}
	return named
}

func (b *Types) addMethods(named *types.Named, t reflect.Type) {
	pkg := named.Obj().Pkg()
	for m := range reflect.PointerTo(t).Methods() {
		var receiver types.Type = named
		if _, byValue := t.MethodByName(m.Name); !byValue {
			receiver = types.NewPointer(named)
		}
		signature := b.signature(types.NewParam(0, pkg, "", receiver), m.Type, 1)
		named.AddMethod(types.NewFunc(0, pkg, m.Name, signature))
	}
}

// structure describes t without its name.
func (b *Types) structure(t reflect.Type) types.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(b.Checked(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(b.Checked(t.Elem()))
	case reflect.Array:
		return types.NewArray(b.Checked(t.Elem()), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(b.Checked(t.Key()), b.Checked(t.Elem()))
	case reflect.Chan:
		dirs := [...]types.ChanDir{reflect.RecvDir: types.RecvOnly, reflect.SendDir: types.SendOnly, reflect.BothDir: types.SendRecv}
		return types.NewChan(dirs[t.ChanDir()], b.Checked(t.Elem()))
	case reflect.Func:
		return b.signature(nil, t, 0)
	case reflect.Struct:
		return b.fields(t)
	case reflect.Interface:
		return b.methods(t)
	case reflect.UnsafePointer:
		return types.Typ[types.UnsafePointer]
	case reflect.Uint8:
		return types.Universe.Lookup("byte").Type()
	}
	return types.Universe.Lookup(t.Kind().String()).Type()
}

// signature describes the function type t without its first skip parameters.
func (b *Types) signature(receiver *types.Var, t reflect.Type, skip int) *types.Signature {
	var in, out []*types.Var
	for i := skip; i < t.NumIn(); i++ {
		in = append(in, types.NewParam(0, nil, "", b.Checked(t.In(i))))
	}
	for result := range t.Outs() {
		out = append(out, types.NewParam(0, nil, "", b.Checked(result)))
	}
	return types.NewSignatureType(receiver, nil, nil, types.NewTuple(in...), types.NewTuple(out...), t.IsVariadic())
}

// fields gives a private field only a stand-in for its type, since following
// those would describe most of the program.
func (b *Types) fields(t reflect.Type) *types.Struct {
	var fields []*types.Var
	var tags []string
	for f := range t.Fields() {
		var typ types.Type
		if f.IsExported() || f.Anonymous && hasExportedField(f.Type) {
			typ = b.Checked(f.Type)
		} else {
			typ = standIn(f.Type)
			f.Anonymous = false
		}
		fields = append(fields, types.NewField(0, types.NewPackage(f.PkgPath, ""), f.Name, typ, f.Anonymous))
		tags = append(tags, string(f.Tag))
	}
	s := types.NewStruct(fields, tags)
	b.structs[s] = t
	return s
}

// standIn has the size and alignment of t, and is comparable if t is.
func standIn(t reflect.Type) types.Type {
	words := [...]types.BasicKind{1: types.Uint8, 2: types.Uint16, 4: types.Uint32, 8: types.Uint64}
	memory := types.NewArray(types.Typ[words[t.Align()]], int64(t.Size())/int64(t.Align()))
	if t.Comparable() {
		return memory
	}
	return types.NewStruct([]*types.Var{
		types.NewField(0, nil, "_", types.NewArray(types.NewSlice(memory), 0), false),
		types.NewField(0, nil, "_", memory, false),
	}, nil)
}

func hasExportedField(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return false
	}
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() {
			return true
		}
	}
	return false
}

// methods leaves out private methods, which the compiled types that implement
// the interface do not show either.
func (b *Types) methods(t reflect.Type) *types.Interface {
	var methods []*types.Func
	for m := range t.Methods() {
		if m.IsExported() {
			methods = append(methods, types.NewFunc(0, nil, m.Name, b.signature(nil, m.Type, 0)))
		}
	}
	return types.NewInterfaceType(methods, nil)
}
