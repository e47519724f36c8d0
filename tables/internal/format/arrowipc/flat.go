package arrowipc

import (
	"encoding/binary"
	"iter"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// The slots of Arrow's FlatBuffers tables, whose generated readers the library does not export.
const (
	footerSchema, footerDictionaries, footerBatches = 1, 2, 3

	messageVersion, messageType, messageHeader, messageBodyLength, messageMetadata = 0, 1, 2, 3, 4

	schemaEndianness, schemaFields, schemaMetadata = 0, 1, 2

	fieldName, fieldKind, fieldType, fieldDictionary, fieldChildren, fieldMetadata = 0, 2, 3, 4, 5, 6

	batchRows, batchNodes, batchBuffers, batchCompression, batchVariadics = 0, 1, 2, 3, 4

	dictionaryID, dictionaryBatch = 0, 1
	compressionCodec              = 0
	pairKey, pairValue            = 0, 1
	timestampZone, unionIDs       = 1, 1
)

const (
	pairBytes  = 16 // a node is a length and a count of nulls, and a buffer an offset and a length
	blockBytes = 24 // offset, length of metadata, length of body
)

// A flat is a FlatBuffers table. Its methods panic at an offset or length out of range.
type flat struct{ flatbuffers.Table }

func root(b []byte) flat { return flat{flatbuffers.Table{Bytes: b, Pos: flatbuffers.GetUOffsetT(b)}} }

func place(slot int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*slot) }

func (t flat) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(place(slot)))
}
func (t flat) has(slot int) bool    { return t.offset(slot) != 0 }
func (t flat) byte(slot int) byte   { return t.GetByteSlot(place(slot), 0) }
func (t flat) int16(slot int) int16 { return t.GetInt16Slot(place(slot), 0) }
func (t flat) int64(slot int) int64 { return t.GetInt64Slot(place(slot), 0) }

func (t flat) at(pointer flatbuffers.UOffsetT) flat {
	return flat{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(pointer)}}
}

func (t flat) table(slot int) flat {
	if !t.has(slot) {
		panic("a part of its metadata is missing")
	}
	return t.at(t.Pos + t.offset(slot))
}

// vector gives the bytes of a string, or of a vector whose elements have this size.
func (t flat) vector(slot, size int) []byte {
	if !t.has(slot) {
		return nil
	}
	return t.Bytes[t.Vector(t.offset(slot)):][:t.VectorLen(t.offset(slot))*size]
}

func (t flat) tables(slot int) iter.Seq[flat] {
	return func(yield func(flat) bool) {
		const size = flatbuffers.SizeUOffsetT
		for i := range len(t.vector(slot, size)) / size {
			if !yield(t.at(t.Vector(t.offset(slot)) + flatbuffers.UOffsetT(i*size))) {
				return
			}
		}
	}
}

// messageKind gives the kind of the message that has this metadata.
func messageKind(meta []byte) ipc.MessageType { return ipc.MessageType(root(meta).byte(messageType)) }

func int64At(b []byte) int64 { return int64(binary.LittleEndian.Uint64(b)) }
