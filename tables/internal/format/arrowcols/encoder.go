package arrowcols

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/nesting"
)

// ErrTooLarge says that a column's text or elements pass what one batch can
// address. Fewer rows at a time may succeed.
var ErrTooLarge = errors.New("its values are larger than Arrow's limit of 2 GiB")

// An Encoder makes record batches of vectors. It is safe for concurrent use.
type Encoder struct {
	schema  *arrow.Schema
	shapes  []*nesting.Shape // by field
	packers []packer         // by field
	zone    *time.Location
}

// NewEncoder gives an encoder for fields, whatever their values. Times in values that go out as text are in zone.
func NewEncoder(fields []column.Field, zone *time.Location) *Encoder {
	return NewShapedEncoder(fields, nesting.AllDeclared(fields), zone)
}

// NewShapedEncoder is NewEncoder for values that are known to have these shapes.
func NewShapedEncoder(fields []column.Field, shapes []*nesting.Shape, zone *time.Location) *Encoder {
	out := make([]arrow.Field, len(fields))
	for i, f := range fields {
		out[i] = arrow.Field{Name: f.Name, Type: shapeType(shapes[i]), Nullable: true}
	}
	return &Encoder{schema: arrow.NewSchema(out, nil), shapes: shapes, packers: make([]packer, len(fields)), zone: zone}
}

func shapeType(s *nesting.Shape) arrow.DataType {
	switch s.Kind {
	case nesting.Bytes:
		return arrow.BinaryTypes.Binary
	case nesting.List:
		return arrow.ListOf(shapeType(s.Element))
	case nesting.Object:
		members := make([]arrow.Field, len(s.Members))
		for i, m := range s.Members {
			members[i] = arrow.Field{Name: m.Name, Type: shapeType(m.Shape), Nullable: true}
			if m.Absent {
				members[i].Metadata = arrow.NewMetadata([]string{absentKey}, []string{"true"})
			}
		}
		return arrow.StructOf(members...)
	default:
		return scalarType(s.Type)
	}
}

func scalarType(t column.Type) arrow.DataType {
	switch t.Kind() {
	case column.Int:
		return arrow.PrimitiveTypes.Int64
	case column.Float:
		return arrow.PrimitiveTypes.Float64
	case column.Decimal:
		return &arrow.Decimal128Type{Precision: decimal.MaxDigits, Scale: int32(t.Scale())}
	case column.Bool:
		return arrow.FixedWidthTypes.Boolean
	case column.Date:
		return arrow.FixedWidthTypes.Date32
	case column.Time:
		return arrow.FixedWidthTypes.Timestamp_ns
	case column.Duration:
		return arrow.FixedWidthTypes.Duration_ns
	case column.String, column.Any:
		return arrow.BinaryTypes.String
	}
	panic(column.Unexpected(t))
}

// Schema gives the schema of every batch.
func (e *Encoder) Schema() *arrow.Schema { return e.schema }

// Batch gives n rows, from a vector for each field. It shares memory with the
// vectors and with s, which may be nil, so it is valid as long as they are. It
// need not be released.
func (e *Encoder) Batch(s *column.Scratch, chunk []column.Vector, n int) (arrow.RecordBatch, error) {
	arrays := make([]arrow.Array, len(chunk))
	for i := range chunk {
		data, err := e.encodeField(s, i, &chunk[i])
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", e.schema.Field(i).Name, err)
		}
		arrays[i] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(e.schema, arrays, int64(n)), nil
}

func (e *Encoder) encodeField(s *column.Scratch, field int, v *column.Vector) (arrow.ArrayData, error) {
	t := e.schema.Field(field).Type
	if packed := e.packers[field].packedFor(v); packed != nil {
		return packed.encode(s, t, v), nil
	}
	return e.encode(s, t, e.shapes[field], v)
}

func (e *Encoder) encode(s *column.Scratch, t arrow.DataType, shape *nesting.Shape, v *column.Vector) (arrow.ArrayData, error) {
	switch v.Type.Kind() {
	case column.Int, column.Time, column.Duration, column.Date:
		if t.ID() != arrow.DATE32 { // a field may declare any of these to be ints
			return newData(s, t, v, nil, arrow.GetBytes(v.Ints[:v.N])), nil
		}
		days := s.Slots(v.N)
		for i := range days {
			days[i] = int32(v.Ints[i])
		}
		return newData(s, t, v, nil, arrow.GetBytes(days)), nil
	case column.Float:
		return newData(s, t, v, nil, arrow.GetBytes(v.Floats[:v.N])), nil
	case column.Decimal: // a Value is laid out as Arrow's are
		first := (*byte)(unsafe.Pointer(unsafe.SliceData(v.Decimals)))
		return newData(s, t, v, nil, unsafe.Slice(first, decimal.Size*v.N)), nil
	case column.Bool:
		return newData(s, t, v, nil, bitmapOf(s, v.Bools[:v.N], 0)), nil
	case column.String:
		return encodeStrings(s, t, v)
	case column.Any:
		values := make([]reflect.Value, v.N)
		for i := range values {
			values[i] = nesting.Cell(v, i)
		}
		return e.encodeValues(s, t, shape, values)
	}
	panic(column.Unexpected(v.Type))
}

// newData gives an array with the length and nulls of v.
func newData(s *column.Scratch, t arrow.DataType, v *column.Vector, children []arrow.ArrayData, buffers ...[]byte) arrow.ArrayData {
	all := make([]*memory.Buffer, 1, 3)
	nulls := 0
	if v.Nulls != nil {
		valid := bitmapOf(s, v.Nulls[:v.N], 0xff)
		all[0] = memory.NewBufferBytes(valid)
		nulls = v.N - bitutil.CountSetBits(valid, 0, v.N)
	}
	for _, b := range buffers {
		all = append(all, memory.NewBufferBytes(b))
	}
	return array.NewData(t, v.N, all, children, nulls, 0)
}

func scratchBytes(s *column.Scratch, n int) []byte { return arrow.GetBytes(s.Ints((n + 7) / 8))[:n] }

// bitmapOf gives a bitmap of flags, with the bits of flip inverted in each byte.
func bitmapOf(s *column.Scratch, flags []bool, flip byte) []byte {
	bitmap := scratchBytes(s, (len(flags)+7)/8)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
	for i := range bitmap {
		eight := bytes[8*i:]
		if len(eight) < 8 {
			eight = append(make([]byte, 0, 8), eight...)[:8]
		}
		// Each byte is 0 or 1, and the product gathers those bits in its top byte.
		bitmap[i] = byte(binary.LittleEndian.Uint64(eight)*0x0102040810204080>>56) ^ flip
	}
	return bitmap
}

func (e *Encoder) encodeValues(s *column.Scratch, t arrow.DataType, shape *nesting.Shape, values []reflect.Value) (arrow.ArrayData, error) {
	if shape.Kind != nesting.List && shape.Kind != nesting.Object {
		cells, err := shape.Cells(s, values, e.zone)
		if err != nil {
			return nil, err
		}
		return e.encode(s, t, shape, &cells)
	}
	outline := &column.Vector{N: len(values), Nulls: s.Bools(len(values))}
	for i, v := range values {
		if err := shape.Check(v, true); err != nil {
			return nil, err
		}
		outline.Nulls[i] = !v.IsValid()
	}
	if shape.Kind == nesting.List {
		offsets, child, err := e.encodeElements(s, t.(*arrow.ListType).Elem(), shape.Element, values)
		if err != nil {
			return nil, err
		}
		return newData(s, t, outline, []arrow.ArrayData{child}, arrow.GetBytes(offsets)), nil
	}
	children, err := e.encodeMembers(s, t.(*arrow.StructType), shape.Members, values)
	if err != nil {
		return nil, err
	}
	return newData(s, t, outline, children), nil
}

func (e *Encoder) encodeElements(s *column.Scratch, t arrow.DataType, shape *nesting.Shape, lists []reflect.Value) (offsets []int32, _ arrow.ArrayData, _ error) {
	offsets = s.Slots(len(lists) + 1)
	offsets[0] = 0
	size := 0
	for i, list := range lists {
		if list.IsValid() {
			size += list.Len()
		}
		offsets[i+1] = int32(size)
	}
	if size > math.MaxInt32 {
		return nil, nil, ErrTooLarge
	}
	elements := make([]reflect.Value, 0, size)
	for i, list := range lists {
		for k := range int(offsets[i+1] - offsets[i]) {
			elements = append(elements, nesting.Element(list, k))
		}
	}
	child, err := e.encodeValues(s, t, shape, elements)
	return offsets, child, err
}

func (e *Encoder) encodeMembers(s *column.Scratch, t *arrow.StructType, members []nesting.Member, objects []reflect.Value) (_ []arrow.ArrayData, err error) {
	children := make([]arrow.ArrayData, len(members))
	values := make([]reflect.Value, len(objects))
	for k, m := range members {
		for i, object := range objects {
			values[i] = m.Of(object)
		}
		children[k], err = e.encodeValues(s, t.Field(k).Type, m.Shape, values)
		if err != nil {
			return nil, err
		}
	}
	return children, nil
}
