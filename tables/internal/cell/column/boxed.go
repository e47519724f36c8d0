package column

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/memory/spill"
)

// movedValues is the cells of an Any column on disk. Only this process reads them, so
// the encoding names Go types and time zones by their places in lists that stay in memory.
//
// A value that cannot be copied without changing what it means stays in memory too: a
// pointer, a function, a channel, a struct with unexported fields, and any map but an
// object (map[string]any) that only one cell has.
type movedValues struct {
	codes    movedWords[uint32]
	encoded  movedDict
	types    []reflect.Type
	zones    []*time.Location
	resident []any
}

// An encoded interface starts with one of these, or with firstType plus the place of its type.
const (
	nilValue = iota
	residentValue
	firstType
)

const (
	// deepestValue bounds the encoding of a value that contains itself.
	deepestValue = 64
	// mostEncoded bounds that of lists which overlap, and so take less memory than their lengths suggest.
	mostEncoded = 256 << 20
)

var objectType = reflect.TypeFor[map[string]any]()

// An identity is shared by cells that have the very same list or object.
type identity struct {
	typ    reflect.Type
	start  unsafe.Pointer
	length int
}

func identify(v reflect.Value) (id identity, found bool) {
	switch v.Kind() {
	case reflect.Slice:
		return identity{v.Type(), v.UnsafePointer(), v.Len()}, true
	case reflect.Map:
		return identity{v.Type(), v.UnsafePointer(), 0}, true
	}
	return identity{}, false
}

func moveValues(file *spill.File, values []any) (*movedValues, error) {
	uses := map[identity]int{}
	for _, value := range values {
		if id, found := identify(reflect.ValueOf(value)); found {
			uses[id]++
		}
	}
	e := encoder{to: new(movedValues), numbers: map[reflect.Type]int{}}
	ends := []int64{0, 0}
	codes := make([]uint32, len(values))
	known := map[identity]uint32{}
	for i, value := range values {
		id, _ := identify(reflect.ValueOf(value))
		codes[i] = known[id]
		if codes[i] != 0 || value == nil {
			continue
		}
		isShared := uses[id] > 1
		e.cell(value, isShared && id.typ.Kind() == reflect.Map) // a script may still be writing it
		codes[i] = uint32(len(ends) - 1)
		ends = append(ends, int64(len(e.bytes)))
		if isShared {
			known[id] = codes[i]
		}
	}
	var err error
	e.to.codes, err = moveWords(file, codes)
	if err != nil {
		return nil, err
	}
	e.to.encoded, err = moveDict(file, DictOf(e.bytes, ends))
	return e.to, err
}

func (m *movedValues) usage() Usage {
	const boxBytes, deepest = 16, 3
	return Usage{
		Resident: boxBytes*int64(len(m.resident)) + contents(reflect.ValueOf(m.resident), deepest),
		Disk:     m.codes.extent.Size() + m.encoded.size(),
	}
}

func (m *movedValues) read(dst []any, rows Rows, base int) error {
	codes := make([]uint32, rows.N)
	encoded := make([]string, rows.N)
	if err := m.codes.read(codes, rows, base); err != nil {
		return err
	}
	if err := m.encoded.read(encoded, codes); err != nil {
		return err
	}
	for i, code := range codes {
		switch {
		case code == 0:
			dst[i] = nil
		case i > 0 && code == codes[i-1]:
			dst[i] = dst[i-1]
		default:
			d := decoder{from: m, rest: encoded[i]}
			dst[i] = d.boxed()
		}
	}
	return nil
}

type encoder struct {
	to      *movedValues
	numbers map[reflect.Type]int // places in to.types
	bytes   []byte
}

// cell encodes a value, or a reference to it if it must stay in memory.
func (e *encoder) cell(value any, stays bool) {
	start := len(e.bytes)
	if !stays && e.boxed(reflect.ValueOf(value), deepestValue) {
		return
	}
	e.bytes = e.bytes[:start]
	e.number(residentValue)
	e.number(uint64(len(e.to.resident)))
	e.to.resident = append(e.to.resident, value)
}

func (e *encoder) number(n uint64) { e.bytes = binary.AppendUvarint(e.bytes, n) }

func (e *encoder) signed(n int64) { e.number(uint64(n<<1 ^ n>>63)) }

func (e *encoder) text(s string) {
	e.number(uint64(len(s)))
	e.bytes = append(e.bytes, s...)
}

// length tells a nil list or object from an empty one.
func (e *encoder) length(v reflect.Value) {
	if v.IsNil() {
		e.number(0)
	} else {
		e.number(uint64(v.Len()) + 1)
	}
}

// boxed encodes the content of an interface, and reports whether it could.
func (e *encoder) boxed(v reflect.Value, depth int) bool {
	if !v.IsValid() {
		e.number(nilValue)
		return true
	}
	number, known := e.numbers[v.Type()]
	if !known {
		number = len(e.to.types)
		e.numbers[v.Type()] = number
		e.to.types = append(e.to.types, v.Type())
	}
	e.number(uint64(firstType + number))
	return e.value(v, depth)
}

func (e *encoder) value(v reflect.Value, depth int) bool {
	if depth == 0 || len(e.bytes) > mostEncoded || !v.CanInterface() {
		return false
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		e.signed(v.Int())
	case v.CanUint():
		e.number(v.Uint())
	case v.CanFloat():
		e.bytes = binary.LittleEndian.AppendUint64(e.bytes, math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		e.number(1)
	case kind == reflect.Bool:
		e.number(0)
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Interface:
		return e.boxed(v.Elem(), depth-1)
	case v.Type() == Time.GoType():
		e.time(v.Interface().(time.Time))
	case v.Type() == Decimal.GoType():
		encoded, err := v.Interface().(decimal.Boxed).MarshalBinary()
		e.text(string(encoded))
		return err == nil
	case v.Type() == objectType:
		e.length(v)
		for key, member := range v.Interface().(map[string]any) {
			e.text(key)
			if !e.boxed(reflect.ValueOf(member), depth-1) {
				return false
			}
		}
	case kind == reflect.Slice:
		e.length(v)
		return e.each(v.Len(), v.Index, depth)
	case kind == reflect.Array:
		return e.each(v.Len(), v.Index, depth)
	case kind == reflect.Struct:
		return e.each(v.NumField(), v.Field, depth)
	default:
		return false
	}
	return true
}

func (e *encoder) each(n int, at func(int) reflect.Value, depth int) bool {
	for i := range n {
		if !e.value(at(i), depth-1) {
			return false
		}
	}
	return true
}

func (e *encoder) time(t time.Time) {
	zone := slices.Index(e.to.zones, t.Location())
	if zone < 0 {
		zone = len(e.to.zones)
		e.to.zones = append(e.to.zones, t.Location())
	}
	e.signed(t.Unix())
	e.number(uint64(t.Nanosecond()))
	e.number(uint64(zone))
}

// A decoder undoes what an encoder did.
type decoder struct {
	from *movedValues
	rest string
}

func (d *decoder) take(n int) string {
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(unsafe.Slice(unsafe.StringData(d.rest), len(d.rest)))
	d.take(size)
	return n
}

func (d *decoder) signed() int64 {
	n := d.number()
	return int64(n>>1) ^ -int64(n&1)
}

// text gives a copy, so that a value which is kept does not hold all that was read with it.
func (d *decoder) text() string { return strings.Clone(d.take(int(d.number()))) }

func (d *decoder) decimal() (boxed decimal.Boxed) {
	if err := boxed.UnmarshalBinary([]byte(d.text())); err != nil {
		panic(err) // this process encoded it
	}
	return boxed
}

func (d *decoder) boxed() any {
	switch tag := d.number(); tag {
	case nilValue:
		return nil
	case residentValue:
		return d.from.resident[d.number()]
	default:
		v := reflect.New(d.from.types[tag-firstType]).Elem()
		d.value(v)
		return v.Interface()
	}
}

// value sets v, which is zero.
func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(d.signed())
	case v.CanUint():
		v.SetUint(d.number())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(binary.LittleEndian.Uint64([]byte(d.take(8)))))
	case kind == reflect.Bool:
		v.SetBool(d.number() == 1)
	case kind == reflect.String:
		v.SetString(d.text())
	case kind == reflect.Interface:
		if content := d.boxed(); content != nil {
			v.Set(reflect.ValueOf(content))
		}
	case v.Type() == Time.GoType():
		seconds := d.signed()
		nanos := int64(d.number())
		v.Set(reflect.ValueOf(time.Unix(seconds, nanos).In(d.from.zones[d.number()])))
	case v.Type() == Decimal.GoType():
		v.Set(reflect.ValueOf(d.decimal()))
	case v.Type() == objectType:
		v.Set(reflect.ValueOf(d.object()))
	case kind == reflect.Slice:
		if n := int(d.number()) - 1; n >= 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
			d.each(n, v.Index)
		}
	case kind == reflect.Array:
		d.each(v.Len(), v.Index)
	case kind == reflect.Struct:
		d.each(v.NumField(), v.Field)
	}
}

func (d *decoder) each(n int, at func(int) reflect.Value) {
	for i := range n {
		d.value(at(i))
	}
}

func (d *decoder) object() map[string]any {
	n := int(d.number()) - 1
	if n < 0 {
		return nil
	}
	object := make(map[string]any, n)
	for range n {
		key := d.text()
		object[key] = d.boxed()
	}
	return object
}
