package compile

import (
	"reflect"
	"unsafe"
)

// A class is how values of a type are held.
type class uint8

const (
	unsupported class = iota
	integer           // of any size, extended to 64 bits
	float
	boolean
	text
	reference // a map or pointer
	slice
	aggregate // a struct or array
)

func classOf(t reflect.Type) class {
	switch kind := t.Kind(); {
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		return integer
	case kind == reflect.Float64:
		return float
	case kind == reflect.Bool:
		return boolean
	case kind == reflect.String:
		return text
	case kind == reflect.Map || kind == reflect.Pointer:
		return reference
	case kind == reflect.Slice:
		return slice
	case kind == reflect.Struct || kind == reflect.Array:
		return aggregate
	}
	return unsupported
}

func isScalar(t reflect.Type) bool { return classOf(t) >= integer && classOf(t) <= text }

func isUnsigned(t reflect.Type) bool { return t.Kind() >= reflect.Uint && t.Kind() <= reflect.Uintptr }

// A header is laid out as a slice is. Its first word also serves as a map or pointer.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

// A slot holds a variable in the field of its class. For an aggregate, ref.data
// points to a copy that nothing writes.
type slot struct {
	int   int64
	float float64
	bool  bool
	text  string
	ref   header
}

// A value is a compiled expression. Only the function for its type's class is set:
// address for all but scalars. Evaluating it has no effect but that it may panic.
type value struct {
	typ     reflect.Type
	int     func(*frame) int64
	float   func(*frame) float64
	bool    func(*frame) bool
	text    func(*frame) string
	address func(*frame) unsafe.Pointer
	// isConstant is set if it can be evaluated with no frame.
	isConstant bool
	// local is set if it is just that variable.
	local *variable
}

func (v value) class() class { return classOf(v.typ) }

// A store evaluates an expression in a frame, and puts the result in a slot of any frame.
type store func(f *frame, to *slot)

func (v value) store() store {
	switch v.class() {
	case integer:
		x := v.intOperand()
		return func(f *frame, to *slot) { to.int = x.in(f) }
	case float:
		x := v.floatOperand()
		return func(f *frame, to *slot) { to.float = x.in(f) }
	case boolean:
		eval := v.bool
		return func(f *frame, to *slot) { to.bool = eval(f) }
	case text:
		eval := v.text
		return func(f *frame, to *slot) { to.text = eval(f) }
	case reference:
		address := v.address
		return func(f *frame, to *slot) { to.ref.data = *(*unsafe.Pointer)(address(f)) }
	case slice:
		address := v.address
		return func(f *frame, to *slot) { to.ref = *(*header)(address(f)) }
	}
	return func(f *frame, to *slot) { to.set(reflect.NewAt(v.typ, v.address(f)).Elem()) }
}

// set puts a Go value in s.
func (s *slot) set(v reflect.Value) {
	switch classOf(v.Type()) {
	case integer:
		if v.CanInt() {
			s.int = v.Int()
		} else {
			s.int = int64(v.Uint())
		}
	case float:
		s.float = v.Float()
	case boolean:
		s.bool = v.Bool()
	case text:
		s.text = v.String()
	case reference:
		s.ref.data = v.UnsafePointer()
	case slice:
		s.ref = header{v.UnsafePointer(), v.Len(), v.Cap()}
	default:
		copied := reflect.New(v.Type())
		copied.Elem().Set(v)
		s.ref.data = copied.UnsafePointer()
	}
}

// get gives a copy of what s holds, which has type t.
func (s *slot) get(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	s.copyTo(v)
	return v
}

func (s *slot) copyTo(v reflect.Value) {
	switch t := v.Type(); classOf(t) {
	case integer:
		if v.CanInt() {
			v.SetInt(s.int)
		} else {
			v.SetUint(uint64(s.int))
		}
	case float:
		v.SetFloat(s.float)
	case boolean:
		v.SetBool(s.bool)
	case text:
		v.SetString(s.text)
	case aggregate:
		v.Set(reflect.NewAt(t, s.ref.data).Elem())
	default:
		v.Set(reflect.NewAt(t, unsafe.Pointer(&s.ref)).Elem())
	}
}

// A variable is a slot of the function being compiled.
type variable struct {
	typ   reflect.Type
	index int
}

func (v variable) read() value {
	x := value{typ: v.typ, local: &v}
	i := v.index
	switch x.class() {
	case integer:
		x.int = func(f *frame) int64 { return f.slots[i].int }
	case float:
		x.float = func(f *frame) float64 { return f.slots[i].float }
	case boolean:
		x.bool = func(f *frame) bool { return f.slots[i].bool }
	case text:
		x.text = func(f *frame) string { return f.slots[i].text }
	case aggregate:
		x.address = func(f *frame) unsafe.Pointer { return f.slots[i].ref.data }
	default:
		x.address = func(f *frame) unsafe.Pointer { return unsafe.Pointer(&f.slots[i].ref) }
	}
	return x
}

// assign gives the statement that sets v to x and then goes on as then says.
func (v variable) assign(x value, then flow) stmt {
	i := v.index
	switch x.class() {
	case integer:
		source := x.intOperand()
		return func(f *frame) flow {
			f.slots[i].int = source.in(f)
			return then
		}
	case float:
		source := x.floatOperand()
		return func(f *frame) flow {
			f.slots[i].float = source.in(f)
			return then
		}
	}
	put := x.store()
	return func(f *frame) flow {
		put(f, &f.slots[i])
		return then
	}
}

func (v variable) zero() stmt {
	var blank slot
	blank.set(reflect.Zero(v.typ))
	return func(f *frame) flow {
		f.slots[v.index] = blank
		return next
	}
}

// filled gives the value of type t that fill leaves in a slot. It does not take numbers.
func (c *compiler) filled(t reflect.Type, fill store) value {
	held := c.temporary(t)
	i := held.index
	x := value{typ: t}
	switch x.class() {
	case boolean:
		x.bool = func(f *frame) bool {
			s := &f.slots[i]
			fill(f, s)
			return s.bool
		}
	case text:
		x.text = func(f *frame) string {
			s := &f.slots[i]
			fill(f, s)
			return s.text
		}
	default:
		address := held.read().address
		x.address = func(f *frame) unsafe.Pointer {
			fill(f, &f.slots[i])
			return address(f)
		}
	}
	return x
}
