package compile

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"unsafe"
)

// load gives the value of type t that is at an address.
func load(t reflect.Type, address func(*frame) unsafe.Pointer) value {
	x := value{typ: t}
	switch x.class() {
	case unsupported:
		panic(refusal{})
	case integer:
		x.int = loadInteger(t, address)
	case float:
		x.float = func(f *frame) float64 { return *(*float64)(address(f)) }
	case boolean:
		x.bool = func(f *frame) bool { return *(*bool)(address(f)) }
	case text:
		x.text = func(f *frame) string { return *(*string)(address(f)) }
	default:
		x.address = address
	}
	return x
}

func loadInteger(t reflect.Type, address func(*frame) unsafe.Pointer) func(*frame) int64 {
	switch size := t.Size(); {
	case size == 8:
		return extended[int64](address)
	case size == 4 && isUnsigned(t):
		return extended[uint32](address)
	case size == 4:
		return extended[int32](address)
	case size == 2 && isUnsigned(t):
		return extended[uint16](address)
	case size == 2:
		return extended[int16](address)
	case isUnsigned(t):
		return extended[uint8](address)
	}
	return extended[int8](address)
}

func extended[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](address func(*frame) unsafe.Pointer) func(*frame) int64 {
	return func(f *frame) int64 { return int64(*(*T)(address(f))) }
}

func dereference(pointer value, line int) value {
	require(pointer.typ.Kind() == reflect.Pointer)
	return load(pointer.typ.Elem(), func(f *frame) unsafe.Pointer {
		target := *(*unsafe.Pointer)(pointer.address(f))
		if target == nil {
			f.reach(line)
			_ = *(*byte)(target) // panics
		}
		return target
	})
}

// pointee gives what x points to, or x if it is no pointer.
func pointee(x value, line int) value {
	if x.typ.Kind() == reflect.Pointer {
		return dereference(x, line)
	}
	return x
}

func (c *compiler) selector(e *ast.SelectorExpr) value {
	selection := c.Info.Selections[e]
	if selection == nil {
		return c.identifier(e.Sel)
	}
	require(selection.Kind() == types.FieldVal)
	x := c.expr(e.X)
	var field reflect.StructField
	for _, i := range selection.Index() {
		owner := pointee(x, c.line(e.Sel.Pos()))
		require(owner.typ.Kind() == reflect.Struct && i < owner.typ.NumField())
		field = owner.typ.Field(i)
		address := owner.address
		offset := field.Offset
		x = load(field.Type, func(f *frame) unsafe.Pointer { return unsafe.Add(address(f), offset) })
	}
	require(field.Name == e.Sel.Name && x.typ == c.typeOf(e))
	return x
}

// position compiles an index or a bound, which may be a constant such as 2.0.
func (c *compiler) position(e ast.Expr) value {
	if k := c.Info.Types[e].Value; k != nil {
		return constantOf(k, reflect.TypeFor[int]())
	}
	return c.expr(e)
}

func (c *compiler) index(e *ast.IndexExpr) value {
	line := c.line(e.Lbrack)
	x := pointee(c.expr(e.X), line)
	if x.typ.Kind() == reflect.Map {
		return c.entry(x, e)
	}
	return element(x, c.position(e.Index), line)
}

// element gives x[at], for text, a slice or an array.
func element(x, at value, line int) value {
	index := at.intOperand()
	isUnsignedIndex := isUnsigned(at.typ)
	if x.class() == text {
		return value{typ: reflect.TypeFor[byte](), int: func(f *frame) int64 {
			s := x.text(f)
			i := index.in(f)
			if uint64(i) >= uint64(len(s)) {
				f.failIndex(i, isUnsignedIndex, len(s), line)
			}
			return int64(s[i])
		}}
	}
	elements := elementsOf(x)
	size := int64(x.typ.Elem().Size())
	return load(x.typ.Elem(), func(f *frame) unsafe.Pointer {
		list := elements(f)
		i := index.in(f)
		if uint64(i) >= uint64(list.len) {
			f.failIndex(i, isUnsignedIndex, list.len, line)
		}
		return unsafe.Add(list.data, i*size)
	})
}

// elementsOf takes a slice or an array.
func elementsOf(x value) func(*frame) header {
	address := x.address
	if x.class() == slice {
		return func(f *frame) header { return *(*header)(address(f)) }
	}
	require(x.typ.Kind() == reflect.Array)
	n := x.typ.Len()
	return func(f *frame) header { return header{address(f), n, n} }
}

// failIndex has Go panic for an index that is out of range.
func (f *frame) failIndex(i int64, isUnsignedIndex bool, length, line int) {
	f.reach(line)
	if isUnsignedIndex {
		_ = make([]struct{}, length)[uint64(i)]
	}
	_ = make([]struct{}, length)[i]
}

func length(x value) value {
	result := value{typ: reflect.TypeFor[int]()}
	switch x.typ.Kind() {
	case reflect.String:
		result.int = func(f *frame) int64 { return int64(len(x.text(f))) }
	case reflect.Map:
		result.int = func(f *frame) int64 { return int64(reflect.NewAt(x.typ, x.address(f)).Elem().Len()) }
	default:
		elements := elementsOf(x)
		result.int = func(f *frame) int64 { return int64(elements(f).len) }
	}
	return result
}

// slicing refuses an array, since a local one is not a variable that a slice could share.
func (c *compiler) slicing(e *ast.SliceExpr) value {
	x := c.expr(e.X)
	line := c.line(e.Lbrack)
	require(!e.Slice3 && (x.class() == text || x.class() == slice))
	low := constantOf(constant.MakeInt64(0), reflect.TypeFor[int]()).int
	if e.Low != nil {
		low = c.position(e.Low).int
	}
	var high func(*frame) int64
	if e.High != nil {
		high = c.position(e.High).int
	}
	bounds := func(f *frame, length int) (from, to int64) {
		from = low(f)
		to = int64(length)
		if high != nil {
			to = high(f)
		}
		f.reach(line)
		return from, to
	}
	if x.class() == text {
		return value{typ: x.typ, text: func(f *frame) string {
			s := x.text(f)
			from, to := bounds(f, len(s))
			return s[from:to]
		}}
	}
	elements := elementsOf(x)
	size := int64(x.typ.Elem().Size())
	return c.filled(x.typ, func(f *frame, result *slot) {
		list := elements(f)
		from, to := bounds(f, list.len)
		part := make([]struct{}, list.len, list.cap)[from:to]
		if cap(part) > 0 { // otherwise it would point past the array
			list.data = unsafe.Add(list.data, from*size)
		}
		result.ref = header{list.data, len(part), cap(part)}
	})
}
