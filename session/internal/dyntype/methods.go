package dyntype

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"
)

// A Method is a method of a type made here.
type Method struct {
	Name string
	Type reflect.Type // without the receiver
	// Call takes the receiver and then the arguments, as for reflect.MakeFunc.
	Call func([]reflect.Value) []reflect.Value
}

// A method table holds bare code addresses, with no room for a closure. So each
// method takes one of a fixed run of stubs, and the n'th stub jumps to the n'th
// closure. Like the runtime's own record of types, these belong to the process.
var (
	closures  [stubCount]unsafe.Pointer
	stubsUsed atomic.Int32
)

const stubCount = 1 << 14

// hashStep moves a type's look-ups clear of the runtime's table of the interfaces that it
// lacks. It does not move them in the small cache of a type assertion, which would bring
// the old answer back when it grew: what [Type.Calls] finds therefore stays true.
const hashStep = 64

// A slot is an installed method.
type slot struct {
	entry method
	typ   reflect.Type
	call  atomic.Pointer[Method]
}

// PromiseUnused says that no value of t, or pointer to one, is used before its next SetMethods.
func (t *Type) PromiseUnused() {
	t.unused = true
	t.pointer.unused = true
}

// MayBeUsed reports whether compiled code may have seen t with the methods that it has now.
func (t *Type) MayBeUsed() bool { return !t.unused }

// Methods returns what SetMethods was last given.
func (t *Type) Methods() []Method { return t.methods }

// SetMethods replaces the method set of t. Values of t that already exist gain
// the new methods.
func (t *Type) SetMethods(methods []Method) error {
	if len(methods) > maxMethods {
		return fmt.Errorf("a type with more than %d methods is not supported", maxMethods)
	}
	var entries []method
	for _, m := range byName(methods) {
		s := t.slots[m.Name]
		if s == nil || s.typ != m.Type {
			var err error
			s, err = t.newSlot(m)
			if err != nil {
				return err
			}
			t.slots[m.Name] = s
		}
		s.call.Store(&m)
		entries = append(entries, s.entry)
	}
	if !slices.Equal(entries, t.tail.methods[:t.tail.uncommon.methods]) {
		copy(t.tail.methods[:], entries)
		t.tail.uncommon.methods = uint16(len(entries))
		t.tail.exported = uint16(len(entries))
		// The runtime remembers by hash which interfaces a type does not implement.
		// But reflect finds function and struct types by hash too, so it changes only if it must.
		if !t.unused {
			t.descriptor.hash += hashStep
		}
	}
	t.methods = methods
	t.unused = false
	return nil
}

func (t *Type) newSlot(m Method) (*slot, error) {
	s := &slot{typ: m.Type}
	call := func(args []reflect.Value) []reflect.Value { return t.call(s.call.Load(), args) }
	direct, err := stubFor(reflect.MakeFunc(WithReceiver(t.Reflect(), m.Type), call))
	viaInterface := direct
	if err == nil && !t.fitsInterfaceWord() {
		viaInterface, err = stubFor(reflect.MakeFunc(WithReceiver(reflect.PointerTo(t.Reflect()), m.Type),
			func(args []reflect.Value) []reflect.Value {
				args[0] = args[0].Elem()
				return call(args)
			}))
	}
	s.entry = method{nameOffset(m.Name, nameExported), typeOffset(m.Type), viaInterface, direct}
	return s, err
}

// fitsInterfaceWord reports whether an interface holds a value of t itself, rather than a pointer to it.
func (t *Type) fitsInterfaceWord() bool {
	zero := reflect.Zero(t.Reflect()).Interface()
	return (*interfaceWords)(unsafe.Pointer(&zero)).data == nil
}

// WithReceiver returns the function type f with a new first parameter.
func WithReceiver(receiver, f reflect.Type) reflect.Type {
	in := slices.AppendSeq([]reflect.Type{receiver}, f.Ins())
	return reflect.FuncOf(in, slices.Collect(f.Outs()), f.IsVariadic())
}

func stubFor(f reflect.Value) (offset, error) {
	if firstStub() == nil {
		return 0, fmt.Errorf("methods are not supported on %s", runtime.GOARCH)
	}
	n := int(stubsUsed.Add(1)) - 1
	if n >= stubCount {
		return 0, errors.New("too many methods have been declared in this process")
	}
	closures[n] = Closure(f)
	return register(unsafe.Add(firstStub(), n*stubSize)), nil
}

// Closure returns the address that identifies a function value.
func Closure(f reflect.Value) unsafe.Pointer {
	boxed := f.Interface()
	return (*interfaceWords)(unsafe.Pointer(&boxed)).data
}
