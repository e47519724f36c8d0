package bridge

import (
	"fmt"
	"go/types"
	"reflect"
	"unsafe"

	"github.com/weir/weir/session/internal/dyntype"
)

// Runtime returns the runtime's type for t, making it if a script defined it.
// A new type has no methods until they are set through [Types.Defined].
func (b *Types) Runtime(t types.Type) reflect.Type {
	t = types.Unalias(t)
	switch t := t.(type) {
	case *types.Basic:
		return basic(t)
	case *types.Named:
		if compiled := b.compiled[t]; compiled != nil {
			return compiled
		}
		if t.Obj().Pkg() == nil {
			return reflect.TypeFor[error]()
		}
	case *types.Pointer:
		return reflect.PointerTo(b.Runtime(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(b.Runtime(t.Elem()))
	case *types.Array:
		return reflect.ArrayOf(int(t.Len()), b.Runtime(t.Elem()))
	case *types.Map:
		return reflect.MapOf(b.Runtime(t.Key()), b.Runtime(t.Elem()))
	case *types.Chan:
		dirs := [...]reflect.ChanDir{types.RecvOnly: reflect.RecvDir, types.SendOnly: reflect.SendDir, types.SendRecv: reflect.BothDir}
		return reflect.ChanOf(dirs[t.Dir()], b.Runtime(t.Elem()))
	case *types.Signature:
		return b.once(t, func() reflect.Type { return reflect.FuncOf(b.tuple(t.Params()), b.tuple(t.Results()), t.Variadic()) })
	case *types.Interface:
		if t.NumMethods() == 0 {
			return reflect.TypeFor[any]()
		}
	case *types.Struct:
		if isPlain(t) {
			return b.once(t, func() reflect.Type { return reflect.StructOf(b.structFields(t)) })
		}
	}
	return b.once(t, func() reflect.Type { return b.define(t) })
}

// once remembers what build gives for t. reflect would make a second function or
// struct type after one of its parts had gained a method.
func (b *Types) once(t types.Type, build func() reflect.Type) reflect.Type {
	if b.runtime.At(t) == nil {
		b.runtime.Set(t, build())
	}
	return b.runtime.At(t).(reflect.Type)
}

func (b *Types) tuple(t *types.Tuple) (list []reflect.Type) {
	for v := range t.Variables() {
		list = append(list, b.Runtime(v.Type()))
	}
	return list
}

// isPlain reports whether reflect can make s itself.
func isPlain(s *types.Struct) bool {
	for f := range s.Fields() {
		if !f.Exported() || f.Embedded() {
			return false
		}
	}
	return true
}

func (b *Types) structFields(s *types.Struct) []reflect.StructField {
	fields := make([]reflect.StructField, s.NumFields())
	for i := range fields {
		f := s.Field(i)
		fields[i] = reflect.StructField{Name: f.Name(), Type: b.Runtime(f.Type()), Tag: reflect.StructTag(s.Tag(i)), Anonymous: f.Embedded()}
	}
	return fields
}

// define records the new type before it follows t's parts, which may lead back to t.
func (b *Types) define(t types.Type) reflect.Type {
	if err := dyntype.Check(); err != nil {
		panic(Unsupported(err.Error() + ", so the type " + speller{}.spell(t)))
	}
	var pkgPath string
	if named, ok := t.(*types.Named); ok {
		pkgPath = named.Obj().Pkg().Path()
	}
	defined := dyntype.New(pkgPath, speller{}.spell(t), b.layout(t))
	b.runtime.Set(t, defined.Reflect())
	switch u := t.Underlying().(type) {
	case *types.Interface:
		var methods []dyntype.Method
		for m := range u.Methods() {
			methods = append(methods, dyntype.Method{Name: MethodName(m), Type: b.Runtime(m.Type())})
		}
		defined.SetInterface(methods)
		return defined.Reflect()
	case *types.Struct:
		if b.structs[u] == nil { // A compiled struct's fields came with its layout.
			defined.SetFields(ownerOf(u), b.structFields(u))
		}
	default:
		defined.SetUnderlying(b.Runtime(u))
	}
	defined.PromiseUnused()
	b.defined = append(b.defined, Defined{t, defined})
	return defined.Reflect()
}

// MethodName gives a method's name at run time. An imported package's unexported
// method has the package in its name, so that no other package's method matches it.
func MethodName(m *types.Func) string {
	if m.Exported() || m.Pkg().Path() == "main" {
		return m.Name()
	}
	return m.Name() + "·" + m.Pkg().Path()
}

// ownerOf gives the path of the package that can name the unexported fields of s.
func ownerOf(s *types.Struct) string {
	for f := range s.Fields() {
		if !f.Exported() && f.Pkg() != nil {
			return f.Pkg().Path()
		}
	}
	return ""
}

// layout returns a type that memory, equality and hashing cannot tell from t,
// without following any pointer.
func (b *Types) layout(t types.Type) reflect.Type {
	if b.IsCompiled(t) {
		return b.Runtime(t)
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basic(u)
	case *types.Pointer:
		return reflect.TypeFor[*byte]()
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map:
		return reflect.TypeFor[map[int]int]()
	case *types.Chan:
		return reflect.TypeFor[chan int]()
	case *types.Signature:
		return reflect.TypeFor[func()]()
	case *types.Array:
		return reflect.ArrayOf(int(u.Len()), b.layout(u.Elem()))
	case *types.Struct:
		if compiled := b.structs[u]; compiled != nil {
			return compiled
		}
		fields := make([]reflect.StructField, u.NumFields())
		for i := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: b.layout(u.Field(i).Type())}
			if u.Field(i).Name() == "_" {
				fields[i].Name = "_"
				fields[i].PkgPath = "main"
			}
		}
		return reflect.StructOf(fields)
	}
	if t.Underlying().(*types.Interface).NumMethods() == 0 {
		return reflect.TypeFor[any]()
	}
	return reflect.TypeFor[error]()
}

func basic(t *types.Basic) reflect.Type {
	samples := [...]any{
		types.Bool: false, types.String: "", types.UnsafePointer: unsafe.Pointer(nil),
		types.Int: 0, types.Int8: int8(0), types.Int16: int16(0), types.Int32: int32(0), types.Int64: int64(0),
		types.Uint: uint(0), types.Uint8: uint8(0), types.Uint16: uint16(0), types.Uint32: uint32(0), types.Uint64: uint64(0),
		types.Uintptr: uintptr(0), types.Float32: float32(0), types.Float64: 0.0,
		types.Complex64: complex64(0), types.Complex128: 0i,
	}
	return reflect.TypeOf(samples[types.Default(t).(*types.Basic).Kind()])
}
