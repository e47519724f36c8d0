package parquet

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/variant"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// A member is a key of a JSON object, and a value that jsonText takes.
type member struct {
	name  string
	value any
}

// jsonText takes JSON text, an object's []member or nil. It sorts the keys, so
// that the text does not depend on how a value was shredded.
func jsonText(value any) string {
	switch x := value.(type) {
	case string:
		return x
	case []member:
		slices.SortStableFunc(x, func(a, b member) int { return strings.Compare(a.name, b.name) })
		b := []byte{'{'}
		for i, m := range x {
			if i > 0 {
				b = append(b, ',')
			}
			b = column.AppendJSON(b, m.name, nil)
			b = append(b, ':')
			b = append(b, jsonText(m.value)...)
		}
		return string(append(b, '}'))
	}
	return "null"
}

func arrayText(elements []any) string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = jsonText(element)
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// intJSON gives the JSON for an int that has this meaning.
func (m meaning) intJSON(n int64, zone *time.Location) string {
	switch m.kind {
	case unsigned:
		return strconv.FormatUint(uint64(n), 10)
	case fixedPoint:
		return string(decimal.AppendLong(nil, big.NewInt(n), m.scale))
	case date:
		return `"` + string(appendDay(nil, n)) + `"`
	case timestamp:
		return `"` + string(m.appendTimestamp(nil, n, zone)) + `"`
	case span:
		return m.timeOf(n).Format(`"15:04:05.999999999"`)
	default:
		return strconv.FormatInt(n, 10)
	}
}

func uuidJSON(b []byte) string {
	return fmt.Sprintf(`"%x-%x-%x-%x-%x"`, b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func binaryJSON(b []byte) string { return `"` + base64.StdEncoding.EncodeToString(b) + `"` }

// A variantDecoder reads the binary encoding of VARIANT. It walks objects and
// arrays itself, because the library sets no limit on their depth, nor on how
// often their offsets lead to the same bytes.
type variantDecoder struct {
	zone   *time.Location
	budget *budget

	metadata string // as stored
	keys     variant.Metadata
	left     int // values that the bytes in hand could yet hold
}

func badVariant() error { return damaged("a VARIANT cannot be decoded") }

// use sets the keys that the next values refer to.
func (d *variantDecoder) use(metadata string) (err error) {
	if metadata == d.metadata {
		return nil
	}
	d.metadata = metadata
	d.keys, err = variant.DecodeMetadata([]byte(metadata))
	if err != nil {
		return badVariant()
	}
	return nil
}

// decode gives JSON text, or an object's []member.
func (d *variantDecoder) decode(data []byte) (any, error) {
	d.left = len(data)
	return d.value(data, 0)
}

func (d *variantDecoder) value(data []byte, depth int) (any, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("a VARIANT is nested deeper than the limit of %d", maxNesting)
	}
	if len(data) == 0 || d.left == 0 {
		return nil, badVariant()
	}
	d.left--
	switch variant.BasicType(data[0] & 3) {
	case variant.BasicObject:
		return d.object(data, depth)
	case variant.BasicArray:
		return d.array(data, depth)
	default:
		scalar, err := variant.Decode(d.keys, data)
		if err != nil {
			return nil, badVariant()
		}
		text := scalarJSON(scalar, d.zone)
		return text, d.budget.spend(1, int64(len(text)))
	}
}

func (d *variantDecoder) object(data []byte, depth int) (any, error) {
	header := int(data[0] >> 2)
	isLarge := header&16 != 0
	keyBytes := header>>2&3 + 1
	offsetBytes := header&3 + 1
	items, ok := cutItems(data[1:], isLarge, keyBytes, offsetBytes)
	if !ok {
		return nil, badVariant()
	}
	members := make([]member, len(items))
	for i, item := range items {
		name, err := d.keys.Lookup(item.key)
		if err != nil {
			return nil, badVariant()
		}
		if err := d.budget.spend(1, int64(len(name))); err != nil {
			return nil, err
		}
		value, err := d.value(item.data, depth+1)
		if err != nil {
			return nil, err
		}
		members[i] = member{name, value}
	}
	return members, nil
}

func (d *variantDecoder) array(data []byte, depth int) (any, error) {
	header := int(data[0] >> 2)
	isLarge := header&4 != 0
	offsetBytes := header&3 + 1
	items, ok := cutItems(data[1:], isLarge, 0, offsetBytes)
	if !ok {
		return nil, badVariant()
	}
	elements := make([]any, len(items))
	for i, item := range items {
		element, err := d.value(item.data, depth+1)
		if err != nil {
			return nil, err
		}
		elements[i] = element
	}
	return arrayText(elements), nil
}

// An item is a value of an object or array. Its data may run on past its end.
type item struct {
	key  int
	data []byte
}

// cutItems reads a count, that many keys, one more offset than that, and the values.
func cutItems(data []byte, large bool, keyBytes, offsetBytes int) (items []item, ok bool) {
	countBytes := 1
	if large {
		countBytes = 4
	}
	if len(data) < countBytes {
		return nil, false
	}
	count := littleEndian(data[:countBytes])
	keys := data[countBytes:]
	if len(keys) < count*(keyBytes+offsetBytes)+offsetBytes {
		return nil, false
	}
	offsets := keys[count*keyBytes:]
	values := offsets[(count+1)*offsetBytes:]
	size := littleEndian(offsets[count*offsetBytes:][:offsetBytes])
	if size > len(values) {
		return nil, false
	}
	items = make([]item, count)
	for i := range items {
		start := littleEndian(offsets[i*offsetBytes:][:offsetBytes])
		if start > size {
			return nil, false
		}
		items[i] = item{littleEndian(keys[i*keyBytes:][:keyBytes]), values[start:size]}
	}
	return items, true
}

func littleEndian(b []byte) (n int) {
	for i, digit := range b {
		n |= int(digit) << (8 * i)
	}
	return n
}

func scalarJSON(v variant.Value, zone *time.Location) string {
	var m meaning
	switch v.Type() {
	case variant.PrimitiveInt8, variant.PrimitiveInt16, variant.PrimitiveInt32, variant.PrimitiveInt64:
	case variant.PrimitiveDecimal4, variant.PrimitiveDecimal8:
		m = meaning{kind: fixedPoint, scale: int(v.Scale())}
	case variant.PrimitiveDate:
		m = meaning{kind: date}
	case variant.PrimitiveTime:
		m = meaning{kind: span, unit: time.Microsecond}
	case variant.PrimitiveTimestamp, variant.PrimitiveTimestampNTZ:
		m = meaning{kind: timestamp, unit: time.Microsecond, local: v.Type() == variant.PrimitiveTimestampNTZ}
	case variant.PrimitiveTimestampNanos, variant.PrimitiveTimestampNTZNanos:
		m = meaning{kind: timestamp, unit: time.Nanosecond, local: v.Type() == variant.PrimitiveTimestampNTZNanos}
	case variant.PrimitiveDecimal16:
		digits := v.Decimal16Value()
		slices.Reverse(digits[:])
		return string(decimal.AppendLong(nil, decimal.LongFromBigEndian(digits[:]), int(v.Scale())))
	case variant.PrimitiveUUID:
		id := v.UUIDValue()
		return uuidJSON(id[:])
	case variant.PrimitiveBinary:
		return binaryJSON(v.Bytes())
	case variant.PrimitiveFloat, variant.PrimitiveDouble:
		return string(column.AppendJSON(nil, v.FloatValue(), zone))
	default:
		return string(column.AppendJSON(nil, v.GoValue(), zone))
	}
	return m.intJSON(v.Int(), zone)
}
