package arrowipc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
)

// Claims total the sizes that a file's metadata states. The library allocates
// what it is told to, so they are checked before it sees the file.
type Claims struct {
	Rows int64
	// What is left for buffers and for decoded metadata. FlatBuffers may refer
	// to one table many times, so a small schema can stand for a vast one.
	data, metadata int64
}

// NewClaims allows a file of this size to unpack to limit.
func NewClaims(fileBytes int, limit int64) *Claims {
	const freeMetadata, metadataPerByte = 1 << 25, 8
	return &Claims{data: limit, metadata: freeMetadata + metadataPerByte*int64(fileBytes)}
}

func (c *Claims) takeData(n int64) error {
	switch {
	case n < 0:
		return Damaged("a size is negative")
	case n > c.data:
		return arrowcols.ErrLimit
	}
	c.data -= n
	return nil
}

func (c *Claims) takeRows(rows int64) error {
	if rows < 0 || rows > column.MaxRows-c.Rows {
		return fmt.Errorf("it claims more rows than the limit of %d", column.MaxRows)
	}
	c.Rows += rows
	return nil
}

func (c *Claims) takeMetadata(texts ...[]byte) error {
	const entryBytes = 128
	c.metadata -= entryBytes
	for _, text := range texts {
		c.metadata -= int64(len(text))
	}
	if c.metadata < 0 {
		return Damaged("its metadata describes far more than it holds")
	}
	return nil
}

func (c *Claims) message(f frame) error {
	m := root(f.meta)
	if ipc.MetadataVersion(m.int16(messageVersion)) < ipc.MetadataV4 {
		return errors.New("it is damaged, or from before Arrow 0.8")
	}
	if err := c.pairs(m, messageMetadata); err != nil {
		return err
	}
	kind := messageKind(f.meta)
	header := m.table(messageHeader)
	switch kind {
	case ipc.MessageSchema:
		return c.schema(header)
	case ipc.MessageDictionaryBatch:
		return c.batch(header.table(dictionaryBatch), f.body)
	case ipc.MessageRecordBatch:
		if err := c.takeRows(header.int64(batchRows)); err != nil {
			return err
		}
		return c.batch(header, f.body)
	default:
		return fmt.Errorf("it holds an Arrow message of the kind %s, which is not a table", kind)
	}
}

func (c *Claims) pairs(t flat, slot int) error {
	for pair := range t.tables(slot) {
		if err := c.takeMetadata(pair.vector(pairKey, 1), pair.vector(pairValue, 1)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Claims) schema(s flat) error {
	return cmp.Or(c.pairs(s, schemaMetadata), c.fields(s, schemaFields, 0))
}

func (c *Claims) fields(parent flat, slot, depth int) error {
	const (
		maxDepth         = 64 // the library's limit
		timestamp, union = 10, 14
	)
	for f := range parent.tables(slot) {
		if depth > maxDepth {
			return fmt.Errorf("its types nest deeper than the limit of %d", maxDepth)
		}
		var detail []byte
		switch f.byte(fieldKind) {
		case timestamp:
			detail = f.table(fieldType).vector(timestampZone, 1)
		case union:
			detail = f.table(fieldType).vector(unionIDs, 4)
		}
		if err := cmp.Or(c.takeMetadata(f.vector(fieldName, 1), detail), c.pairs(f, fieldMetadata)); err != nil {
			return err
		}
		if err := c.fields(f, fieldChildren, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *Claims) batch(b flat, body []byte) error {
	for node := range slices.Chunk(b.vector(batchNodes, pairBytes), pairBytes) {
		if err := c.takeData(int64At(node) >> 3); err != nil { // a bit for each cell, at the least
			return err
		}
	}
	buffers := b.vector(batchBuffers, pairBytes)
	for count := range slices.Chunk(b.vector(batchVariadics, 8), 8) {
		if n := int64At(count); n < 0 || n > int64(len(buffers)/pairBytes) {
			return Damaged("a column claims more buffers than there are")
		}
	}
	for buffer := range slices.Chunk(buffers, pairBytes) {
		if int64At(buffer[8:]) == 0 {
			continue
		}
		_, rest, found := cut(body, int64At(buffer))
		content, _, whole := cut(rest, int64At(buffer[8:]))
		if !found || !whole {
			return errOutsideMessage
		}
		if b.has(batchCompression) {
			if err := c.packed(content, b.table(batchCompression).byte(compressionCodec)); err != nil {
				return err
			}
		}
	}
	return nil
}

// packed checks a compressed buffer, which starts with its full size, or -1 if it was left as it is.
func (c *Claims) packed(content []byte, codec byte) error {
	bestRatios := [...]int64{255, 1 << 15} // of lz4 and zstd
	switch size := int64At(content); {
	case int(codec) >= len(bestRatios):
		return errors.New("it is compressed with something other than lz4 or zstd")
	case size == -1:
		return nil
	case size > bestRatios[codec]*int64(len(content)):
		return Damaged(fmt.Sprintf("%d bytes claim to unpack to %d", len(content), size))
	default:
		return c.takeData(size)
	}
}
