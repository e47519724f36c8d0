package arrowcols

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/memory/pages"
)

const (
	stride     = 8192 // the most rows that a sink takes at once
	cellBytes  = 8
	boxedBytes = 32 // of a value in an any
)

// A sink gathers the values of successive arrays of one type. Only the rows that
// are asked for are looked at, so a value under a null or unused in a dictionary
// neither fails a column nor decides its type.
type sink interface {
	// add takes these rows of arr, of which column.Missing is a null.
	add(arr arrow.Array, rows column.Rows) error
	finish() (*part, error)
}

// A part is a sink's values: a vector, or the members of a struct that becomes columns.
type part struct {
	column.Vector
	goType, elem reflect.Type
	elemType     column.Type
	members      []*part
}

func (p *part) appendFields(fields []column.Field) []column.Field {
	if p.members == nil {
		return append(fields, column.Field{Type: p.Type, GoType: p.goType, Elem: p.elem, ElemType: p.elemType, Data: &p.Vector})
	}
	for _, m := range p.members {
		fields = m.appendFields(fields)
	}
	return fields
}

// A leaf is a column of the result, which the sinks of all that it nests share.
type leaf struct {
	*Builder
	name   string
	asText bool
	notice string
}

func (l *leaf) errorf(format string, args ...any) error {
	return fmt.Errorf("column %q %s", l.name, fmt.Sprintf(format, args...))
}

// newSink gives the sink for a field, which is within a column or else starts one at path.
func (b *Builder) newSink(f arrow.Field, path string, within *leaf) (sink, error) {
	if err := b.spend(len(path), 1); err != nil {
		return nil, err
	}
	switch t := f.Type.(type) {
	case arrow.ExtensionType:
		f.Type = t.StorageType()
		f.Metadata = arrow.NewMetadata([]string{extensionKey}, []string{t.ExtensionName()})
		s, err := b.newSink(f, path, within)
		return extensionSink{s}, err
	case *arrow.DictionaryType:
		f.Type = t.ValueType
		return b.newIndirect(f, path, within)
	case *arrow.RunEndEncodedType:
		f.Type = t.Encoded()
		return b.newIndirect(f, path, within)
	case *arrow.StructType:
		if isVariant(f) {
			return b.newVariant(f, t, path, within)
		}
		if within == nil && t.NumFields() > 0 {
			return b.newMembers(t, path+".", nil)
		}
	}
	if within != nil {
		return b.newValueSink(f, tally{leaf: within})
	}
	l := &leaf{Builder: b, name: path}
	b.leaves = append(b.leaves, l)
	return b.newValueSink(f, tally{leaf: l, expected: b.options.Rows})
}

const extensionKey = "ARROW:extension:name"

func (b *Builder) newValueSink(f arrow.Field, c tally) (sink, error) {
	c.verdict = new(verdict)
	b.verdicts = append(b.verdicts, c.verdict)
	switch t := f.Type.(type) {
	case *arrow.NullType:
		return &nullSink{c}, nil
	case *arrow.BooleanType:
		return &boolSink{tally: c}, nil
	case *arrow.Int8Type, *arrow.Int16Type, *arrow.Int32Type, *arrow.Int64Type,
		*arrow.Uint8Type, *arrow.Uint16Type, *arrow.Uint32Type, *arrow.Uint64Type:
		c.verdict.doubtful = t.ID() == arrow.UINT64
		return &intSink{tally: c, unsigned: t.ID() == arrow.UINT64}, nil
	case *arrow.Float16Type, *arrow.Float32Type, *arrow.Float64Type:
		return &floatSink{tally: c}, nil
	case arrow.DecimalType:
		return newDecimalSink(c, t)
	case *arrow.TimestampType, *arrow.Date32Type, *arrow.Date64Type, *arrow.Time32Type, *arrow.Time64Type, *arrow.DurationType:
		return newTimeSink(c, t), nil
	case arrow.BinaryDataType:
		return newTextSink(c, !t.IsUtf8(), false), nil
	case *arrow.FixedSizeBinaryType:
		name, _ := f.Metadata.GetValue(extensionKey)
		return newTextSink(c, true, name == "arrow.uuid" && t.ByteWidth == 16), nil
	case *arrow.StructType:
		members, err := b.newMembers(t, "", c.leaf)
		return &objectSink{tally: c, members: members, typ: t}, err
	case *arrow.MapType:
		c.verdict.doubtful = true
		entries, err := b.newMembers(t.Elem().(*arrow.StructType), "", c.leaf)
		return &mapSink{listSink{tally: c, elements: entries}}, err
	case arrow.ListLikeType:
		elements, err := b.newSink(t.ElemField(), "", c.leaf)
		return &listSink{tally: c, elements: elements}, err
	}
	return nil, c.errorf("has the Arrow type %s, which is not supported", f.Type.Name())
}

// A tally counts a sink's cells and holds their nulls.
type tally struct {
	*leaf
	n, expected int
	nulls       []bool // nil until one is
	verdict     *verdict
}

// count accounts for rows of arr that take size bytes each, and gives their
// null flags, which may be nil if there are none.
func (c *tally) count(arr arrow.Array, rows column.Rows, size int) ([]bool, error) {
	if err := c.spend(rows.N, size); err != nil {
		return nil, err
	}
	start := c.n
	c.n += rows.N
	if c.n > column.MaxRows {
		return nil, c.errorf("has more elements than the limit of %d", column.MaxRows)
	}
	if c.nulls != nil {
		extend(&c.nulls, rows.N, c.expected)
	}
	valid := validity(arr)
	offset := arr.Data().Offset()
	if valid == nil && rows.List == nil {
		return nil, nil
	}
	for i := range rows.N {
		row := rows.At(i)
		if row == column.Missing || valid != nil && bitutil.BitIsNotSet(valid, offset+row) {
			if c.nulls == nil {
				extend(&c.nulls, c.n, c.expected)
			}
			c.nulls[start+i] = true
		}
	}
	if c.nulls == nil {
		return nil, nil
	}
	return c.nulls[start:], nil
}

// validity gives an array's bitmap, or nil if it has no nulls.
func validity(arr arrow.Array) []byte {
	if arr.NullN() == 0 {
		return nil
	}
	if arr.NullBitmapBytes() == nil {
		panic("it has nulls but does not say where")
	}
	return arr.NullBitmapBytes()
}

func (c *tally) isNull(i int) bool { return c.nulls != nil && c.nulls[i] }

// part gives v with the count and the nulls, and gives the column the sink's notice.
func (c *tally) part(v column.Vector) *part {
	c.notice = cmp.Or(c.verdict.notice, c.notice)
	v.N = c.n
	v.Nulls = c.nulls
	return &part{Vector: v}
}

// texts gives a String part, with text called for each cell that is not null.
func (c *tally) texts(text func(b []byte, i int) []byte) (*part, error) {
	dict := column.NewDictBuilder()
	codes := make([]uint32, c.n)
	var b []byte
	for i := range codes {
		if !c.isNull(i) {
			b = text(b[:0], i)
			codes[i] = dict.Code(string(b))
			if err := c.spend(len(b), 1); err != nil {
				return nil, err
			}
		}
	}
	return c.part(column.Vector{Type: column.String, Codes: codes, Dict: dict.Dict()}), nil
}

// boxed gives an Any part, with value called for each cell that is not null.
func boxed[T any](c *tally, value func(i int) T) (*part, error) {
	values := make([]any, c.n)
	for i := range values {
		if i%stride == 0 && c.run.Ctx.Err() != nil {
			return nil, c.run.Ctx.Err()
		}
		if !c.isNull(i) {
			values[i] = value(i)
		}
	}
	p := c.part(column.Vector{Type: column.Any, Anys: values})
	p.goType = reflect.TypeFor[T]()
	return p, nil
}

// extend lengthens *s by n zeros and gives them. Room is first made for expected, and then doubles.
func extend[T any](s *[]T, n, expected int) []T {
	start := len(*s)
	if start+n > cap(*s) {
		grown := pages.Make[T](max(start+n, expected, 2*start))
		copy(grown, *s)
		*s = grown
	}
	*s = (*s)[:start+n]
	return (*s)[start:]
}
