package dyntype

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// Check reports whether the running Go lays types out as this package expects.
// No type may be made if it gives an error.
func Check() error { return checked() }

var checked = sync.OnceValue(func() error { return checkSamples(samples()) })

// The samples are compiled types, one for each shape of descriptor.
type (
	sampleInt       int16
	samplePointer   *string
	sampleSlice     []string
	sampleArray     [3]*string
	sampleChan      <-chan string
	sampleFunc      func(string, int) bool
	sampleMap       map[int32]string
	sampleInterface interface{ Sample() }
	sampleStruct    struct {
		A         int8 `sample:"a"`
		sampleInt `sample:"b"`
	}
)

func (sampleInt) Sample() {}

// A sample is a type and a test of the part that is particular to its kind.
type sample struct {
	typ   reflect.Type
	agree func(*descriptor) bool
}

func sampleOf[T, Part any](agree func(*Part, *tail) bool) sample {
	t := reflect.TypeFor[T]()
	return sample{t, func(d *descriptor) bool {
		// The runtime's tail is shorter than ours, so only a copy may be seen as one.
		var end tail
		const word = unsafe.Alignof(*d)
		partSize := (unsafe.Sizeof(*new(Part)) + word - 1) / word * word
		rest := unsafe.Add(unsafe.Pointer(d), unsafe.Sizeof(*d)+partSize)
		end.uncommon = *(*uncommon)(rest)
		if t.Kind() == reflect.Func {
			params := (**descriptor)(unsafe.Add(rest, unsafe.Offsetof(end.params)))
			copy(end.params[:], unsafe.Slice(params, t.NumIn()+t.NumOut()))
		}
		return tailAgrees(t, &end) && agree((*Part)(unsafe.Add(unsafe.Pointer(d), unsafe.Sizeof(*d))), &end)
	}}
}

func samples() []sample {
	text := descriptorOf(reflect.TypeFor[string]())
	return []sample{
		sampleOf[sampleInt](func(*struct{}, *tail) bool { return methodsAgree() }),
		sampleOf[samplePointer](func(p *elemPart, _ *tail) bool { return p.elem == text }),
		sampleOf[sampleSlice](func(p *elemPart, _ *tail) bool { return p.elem == text }),
		sampleOf[sampleArray](func(p *arrayPart, _ *tail) bool { return p.Len == 3 }),
		sampleOf[sampleChan](func(p *chanPart, _ *tail) bool { return p.Elem == text && p.Dir == int(reflect.RecvDir) }),
		sampleOf[sampleMap](func(p *mapPart, _ *tail) bool { return p.Elem == text }),
		sampleOf[sampleFunc](func(p *funcPart, end *tail) bool { return *p == funcPart{2, 1} && end.params[0] == text }),
		sampleOf[sampleInterface](func(p *interfacePart, _ *tail) bool { return len(p.methods) == 1 }),
		sampleOf[sampleStruct](func(p *structPart, _ *tail) bool {
			return len(p.fields) == 2 && p.fields[1].Offset == 2 && p.fields[1].typ == descriptorOf(reflect.TypeFor[sampleInt]()) &&
				nameAgrees(p.fields[0].name, "A", `sample:"a"`, nameExported) &&
				nameAgrees(p.fields[1].name, "sampleInt", `sample:"b"`, nameEmbedded)
		}),
	}
}

func checkSamples(list []sample) error {
	for _, s := range list {
		d := descriptorOf(s.typ)
		if !headAgrees(s.typ, d) || !s.agree(d) {
			return fmt.Errorf("this build's %s describes %s types in a way that weir does not know", runtime.Version(), s.typ.Kind())
		}
	}
	return nil
}

func headAgrees(t reflect.Type, d *descriptor) bool {
	const flags = flagUncommon | flagExtraStar | flagNamed
	sameMemory := d.size == t.Size() && int(d.align) == t.Align() && int(d.fieldAlign) == t.FieldAlign()
	sameKind := reflect.Kind(d.kind) == t.Kind() && d.flags&flags == flags
	return sameMemory && sameKind && (d.equal != nil) == t.Comparable()
}

// tailAgrees fails if a part has changed size, since the tail has then moved.
// All the samples share one package, and so the offset of its name.
func tailAgrees(t reflect.Type, end *tail) bool {
	first := (*uncommon)(unsafe.Add(unsafe.Pointer(descriptorOf(reflect.TypeFor[sampleInt]())), unsafe.Sizeof(descriptor{})))
	methods := t.NumMethod()
	if t.Kind() == reflect.Interface {
		methods = 0
	}
	samePackage := end.pkgPath != 0 && end.pkgPath == first.pkgPath
	sameMethods := int(end.uncommon.methods) == methods && int(end.exported) == methods
	return samePackage && sameMethods
}

// methodsAgree compares a method's entry with that of an interface that it implements.
func methodsAgree() bool {
	end := unsafe.Add(unsafe.Pointer(descriptorOf(reflect.TypeFor[sampleInt]())), unsafe.Sizeof(descriptor{}))
	wanted := partOf[interfacePart](descriptorOf(reflect.TypeFor[sampleInterface]())).methods
	return uintptr((*uncommon)(end).methodsOffset) == unsafe.Sizeof(uncommon{}) && len(wanted) == 1 &&
		(*method)(unsafe.Add(end, unsafe.Sizeof(uncommon{}))).name == wanted[0].name
}

func nameAgrees(encoded *byte, name, tag string, flags byte) bool {
	size := 3 + len(name) + len(tag) // with the flags and two short lengths
	return unsafe.String(encoded, size) == unsafe.String(encodeName(name, tag, flags), size)
}
