// Package dyntype makes the types that package reflect cannot: named types,
// recursive types, interfaces, and types with methods. With them a script's
// values are ordinary Go values, which fmt, json, sort and errors treat as
// they would a compiled program's. Such a type is never freed.
package dyntype

import (
	"go/token"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A Type is a type under construction.
type Type struct {
	descriptor *descriptor
	tail       *tail
	copyPart   func(from *descriptor)
	pointer    *Type
	slots      map[string]*slot // the methods installed so far
	methods    []Method
	unused     bool // see PromiseUnused
}

// New starts a type that prints as name and has the kind, size and pointers of
// layout. Other types may refer to it at once; one of the Set methods completes
// it. pkgPath is empty unless the type is named.
func New(pkgPath, name string, layout reflect.Type) *Type {
	t := newType(pkgPath, name, layout)
	t.pointer = newType("", "*"+name, reflect.TypeFor[*byte]())
	partOf[elemPart](t.pointer.descriptor).elem = t.descriptor
	t.descriptor.ptrToThis = typeOffset(t.pointer.Reflect())
	return t
}

func newType(pkgPath, name string, layout reflect.Type) *Type {
	t := &Type{slots: map[string]*slot{}}
	t.descriptor, t.tail, t.copyPart = allocate(layout.Kind())
	d := t.descriptor
	*d = *descriptorOf(layout)
	d.flags = d.flags&^(flagExtraStar|flagNamed) | flagUncommon
	d.hash = rand.Uint32()
	d.str = nameOffset(name, 0)
	d.ptrToThis = 0
	if pkgPath != "" {
		d.flags |= flagNamed
		t.tail.pkgPath = nameOffset(pkgPath, 0)
	}
	t.tail.methodsOffset = uint32(unsafe.Offsetof(t.tail.methods))
	t.SetUnderlying(layout)
	return t
}

// Reflect returns the type.
func (t *Type) Reflect() reflect.Type { return t.descriptor.reflectType() }

// Pointer returns the type of pointers to t, which has methods of its own.
func (t *Type) Pointer() *Type { return t.pointer }

// SetUnderlying gives t the elements, fields or parameters of u, which must
// have t's layout.
func (t *Type) SetUnderlying(u reflect.Type) {
	t.copyPart(descriptorOf(u))
	if u.Kind() != reflect.Func {
		return
	}
	for i := range u.NumIn() {
		t.tail.params[i] = descriptorOf(u.In(i))
	}
	for i := range u.NumOut() {
		t.tail.params[u.NumIn()+i] = descriptorOf(u.Out(i))
	}
}

// SetFields completes a struct, whose layout must have had fields of the same sizes.
func (t *Type) SetFields(pkgPath string, fields []reflect.StructField) {
	part := partOf[structPart](t.descriptor)
	list := slices.Clone(part.fields)
	for i, f := range fields {
		var flags byte
		if token.IsExported(f.Name) {
			flags |= nameExported
		}
		if f.Anonymous {
			flags |= nameEmbedded
		}
		list[i].name = encodeName(f.Name, string(f.Tag), flags)
		list[i].typ = descriptorOf(f.Type)
	}
	*part = structPart{encodeName(pkgPath, "", 0), list}
}

// SetInterface completes an interface. Every method, here and in SetMethods,
// is marked as exported, so that reflection can call it.
func (t *Type) SetInterface(methods []Method) {
	var list []interfaceMethod
	for _, m := range byName(methods) {
		list = append(list, interfaceMethod{nameOffset(m.Name, nameExported), typeOffset(m.Type)})
	}
	*partOf[interfacePart](t.descriptor) = interfacePart{methods: list}
}

func byName(methods []Method) []Method {
	return slices.SortedFunc(slices.Values(methods), func(a, b Method) int { return strings.Compare(a.Name, b.Name) })
}

// Field returns the i'th field of an addressable struct, settable even if it is unexported.
func Field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}
