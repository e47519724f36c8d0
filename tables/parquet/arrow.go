package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/nesting"
)

// Parquet has no durations. Arrow's writers store them as ints, and say so in
// an Arrow schema under this key: an IPC message, in base 64.
const arrowKey = "ARROW:schema"

// Slots of the tables in Arrow's Message.fbs and Schema.fbs.
const (
	messageVersion, messageKind, messageHeader                      = 0, 1, 2
	schemaFields                                                    = 1
	fieldName, fieldNullable, fieldKind, fieldDetail, fieldChildren = 0, 1, 2, 3, 5
	timeUnit, timeZone                                              = 0, 1
)

// Members of Arrow's Type union.
const (
	arrowInt, arrowFloat, arrowBinary, arrowText, arrowBool = 2, 3, 4, 5, 6
	arrowDecimal, arrowDate, arrowTimestamp                 = 7, 8, 10
	arrowList, arrowStruct, arrowDuration                   = 12, 13, 18
)

const continuation = 0xFFFFFFFF // starts a message, before its length

// applyArrowSchema marks the leaves that hold durations or instants, and reports
// whether the Arrow schema, if there is one, could be read.
func applyArrowSchema(metadata []keyValue, leaves []*leaf) bool {
	i := slices.IndexFunc(metadata, func(kv keyValue) bool { return kv.Key == arrowKey })
	if i < 0 {
		return true
	}
	meanings := arrowMeanings(metadata[i].Value)
	if len(meanings) != len(leaves) {
		return false
	}
	for i, l := range leaves {
		switch m := meanings[i]; {
		case m.kind == span && l.kind == asStored && l.Type.V == format.Int64:
			l.meaning = m
		case m.kind == timestamp && l.kind == timestamp && !m.local:
			l.local = false
		}
	}
	return true
}

// arrowMeanings gives a meaning for each leaf of an encoded schema, or nil.
func arrowMeanings(encoded string) (meanings []meaning) {
	defer func() {
		if recover() != nil { // how flatbuffers reports an offset that is out of range
			meanings = nil
		}
	}()
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil
	}
	if binary.LittleEndian.Uint32(data) == continuation {
		data = data[4:]
	}
	data = data[4:]
	message := flatTable{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
	pending := message.table(messageHeader).pushFields(nil, schemaFields)
	for visits := 0; len(pending) > 0; visits++ {
		if visits+len(pending) > len(data) { // the offsets run in a circle
			return nil
		}
		last := len(pending) - 1
		field := pending[last]
		pending = field.pushFields(pending[:last], fieldChildren)
		if len(pending) == last {
			meanings = append(meanings, field.meaning())
		}
	}
	return meanings
}

type flatTable struct{ flatbuffers.Table }

func slotAt(slot int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*slot) }

func (t flatTable) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slotAt(slot)))
}

func (t flatTable) table(slot int) (inner flatTable) {
	t.Union(&inner.Table, t.offset(slot))
	return inner
}

// pushFields appends a vector of tables, last first.
func (t flatTable) pushFields(stack []flatTable, slot int) []flatTable {
	if at := t.offset(slot); at != 0 {
		for i := min(t.VectorLen(at), len(t.Bytes)) - 1; i >= 0; i-- {
			position := t.Indirect(t.Vector(at) + flatbuffers.UOffsetT(4*i))
			stack = append(stack, flatTable{flatbuffers.Table{Bytes: t.Bytes, Pos: position}})
		}
	}
	return stack
}

func (t flatTable) meaning() meaning {
	switch t.GetByteSlot(slotAt(fieldKind), 0) {
	case arrowDuration:
		const milliseconds = 1
		units := [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
		detail := t.table(fieldDetail)
		return meaning{kind: span, unit: units[detail.GetInt16Slot(slotAt(timeUnit), milliseconds)]}
	case arrowTimestamp:
		detail := t.table(fieldDetail)
		zone := detail.offset(timeZone)
		return meaning{kind: timestamp, local: zone == 0 || detail.VectorLen(zone) == 0}
	}
	return meaning{}
}

// arrowSchema gives the encoded Arrow schema of the columns.
func arrowSchema(nodes []*outputNode) string {
	const version5, schemaMessage = 4, 1
	b := flatbuffers.NewBuilder(0)
	all := buildFields(b, nodes)
	b.StartObject(schemaFields + 1)
	b.PrependUOffsetTSlot(schemaFields, all, 0)
	schema := b.EndObject()
	b.StartObject(messageHeader + 1)
	b.PrependInt16Slot(messageVersion, version5, 0)
	b.PrependByteSlot(messageKind, schemaMessage, 0)
	b.PrependUOffsetTSlot(messageHeader, schema, 0)
	b.Finish(b.EndObject())
	padding := make([]byte, -b.Offset()&7) // to a multiple of eight bytes
	body := append(b.FinishedBytes(), padding...)
	head := binary.LittleEndian.AppendUint32(nil, continuation)
	head = binary.LittleEndian.AppendUint32(head, uint32(len(body)))
	return base64.StdEncoding.EncodeToString(append(head, body...))
}

func buildFields(b *flatbuffers.Builder, nodes []*outputNode) flatbuffers.UOffsetT {
	fields := make([]flatbuffers.UOffsetT, len(nodes))
	for i, n := range nodes {
		fields[i] = buildField(b, n)
	}
	return b.CreateVectorOfTables(fields)
}

func buildField(b *flatbuffers.Builder, n *outputNode) flatbuffers.UOffsetT {
	text := b.CreateString(n.name)
	inner := buildFields(b, n.children)
	kind, detail := buildType(b, n.shape)
	b.StartObject(fieldChildren + 1)
	b.PrependUOffsetTSlot(fieldName, text, 0)
	b.PrependBoolSlot(fieldNullable, true, false)
	b.PrependByteSlot(fieldKind, kind, 0)
	b.PrependUOffsetTSlot(fieldDetail, detail, 0)
	b.PrependUOffsetTSlot(fieldChildren, inner, 0)
	return b.EndObject()
}

func buildType(b *flatbuffers.Builder, shape *nesting.Shape) (kind byte, detail flatbuffers.UOffsetT) {
	utc := b.CreateSharedString("UTC")
	b.StartObject(2)
	switch shape.Kind {
	case nesting.List:
		kind = arrowList
	case nesting.Object:
		kind = arrowStruct
	case nesting.Bytes:
		kind = arrowBinary
	default:
		kind = buildScalar(b, shape.Type, utc)
	}
	return kind, b.EndObject()
}

// buildScalar fills in the table that b has begun.
func buildScalar(b *flatbuffers.Builder, t column.Type, utc flatbuffers.UOffsetT) (kind byte) {
	const intBits, intSigned, floatPrecision, decimalPrecision, decimalScale = 0, 1, 0, 0, 1 // slots
	const double, nanoseconds, days, milliseconds = 2, 3, 0, 1
	switch t.Kind() {
	case column.Int:
		kind = arrowInt
		b.PrependInt32Slot(intBits, 64, 0)
		b.PrependBoolSlot(intSigned, true, false)
	case column.Float:
		kind = arrowFloat
		b.PrependInt16Slot(floatPrecision, double, 0)
	case column.Decimal:
		kind = arrowDecimal
		b.PrependInt32Slot(decimalPrecision, decimal.MaxDigits, 0)
		b.PrependInt32Slot(decimalScale, int32(t.Scale()), 0)
	case column.Bool:
		kind = arrowBool
	case column.Date:
		kind = arrowDate
		b.PrependInt16Slot(timeUnit, days, milliseconds)
	case column.Time:
		kind = arrowTimestamp
		b.PrependInt16Slot(timeUnit, nanoseconds, 0)
		b.PrependUOffsetTSlot(timeZone, utc, 0)
	case column.Duration:
		kind = arrowDuration
		b.PrependInt16Slot(timeUnit, nanoseconds, 0)
	case column.String, column.Any:
		kind = arrowText
	}
	return kind
}
