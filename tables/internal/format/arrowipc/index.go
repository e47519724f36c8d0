package arrowipc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables/internal/memory/pages"
)

// ErrInOrderOnly says that batches cannot be read apart from those before them.
var ErrInOrderOnly = errors.New("its batches can only be read in order")

// An Index is the metadata of a file or stream, by which any field of any record
// batch can be read alone. It is safe for concurrent use.
type Index struct {
	Schema *arrow.Schema
	// Ended is false for a stream that has no end mark.
	Ended bool

	file         *io.SectionReader
	limit        int64
	schema       flat
	version      int16
	dictionaries []frame
	batches      []placed
	fields       []*field
}

// A placed is a message whose body is still in the file.
type placed struct {
	meta     []byte
	at, size int64
}

func (p placed) header() flat { return root(p.meta).table(messageHeader) }

// NewIndex reads all but the bodies of the record batches. Nothing may unpack to more than limit.
func NewIndex(ctx context.Context, file *io.SectionReader, limit int64) (x *Index, err error) {
	defer CatchDamage(&err)
	x = &Index{file: file, limit: limit}
	start, err := x.read(0, min(int64(len(FileMagic)), file.Size()))
	if err != nil {
		return nil, err
	}
	c := NewClaims(int(file.Size()), limit)
	switch {
	case bytes.HasPrefix(start, []byte(FileMagic)):
		err = x.listFile(ctx, c)
	case bytes.HasPrefix(start, []byte(StreamMagic)):
		err = x.listStream(ctx, c)
	default:
		err = ErrInOrderOnly
	}
	if err != nil {
		return nil, err
	}
	all := slices.Collect(x.schema.tables(schemaFields))
	r, err := ipc.NewReaderFromMessageReader(&frames{{meta: x.schemaOf(all)}})
	if err != nil {
		return nil, Damaged(err)
	}
	x.Schema = r.Schema()
	x.placeFields(all)
	return x, nil
}

// Batches gives the number of record batches.
func (x *Index) Batches() int { return len(x.batches) }

// Rows gives the number of rows in a record batch.
func (x *Index) Rows(batch int) int { return int(x.batches[batch].header().int64(batchRows)) }

func (x *Index) read(at, size int64) ([]byte, error) {
	if at < 0 || size < 0 || size > x.file.Size()-at {
		return nil, errCutShort
	}
	// arrow-go points at a whole value even in a buffer that is too short for one.
	const widestValue = 32
	data := pages.Dirty[byte](int(size) + widestValue)[:size:size]
	n, err := x.file.ReadAt(data, at)
	switch {
	case n == len(data):
		return data, nil
	case errors.Is(err, io.EOF):
		return nil, errCutShort
	}
	return nil, err
}

func (x *Index) listFile(ctx context.Context, c *Claims) error {
	const trailer = int64(4 + len(FileMagic))
	end := x.file.Size() - trailer
	last, err := x.read(end, trailer)
	if err != nil {
		return err
	}
	if !bytes.HasSuffix(last, []byte(FileMagic)) {
		return errCutShort
	}
	size := int64(binary.LittleEndian.Uint32(last))
	data, err := x.read(end-size, size)
	if err != nil {
		return err
	}
	footer := root(data)
	x.Ended = true
	x.version = int16(ipc.MetadataV5)
	x.schema = footer.table(footerSchema)
	if err := c.schema(x.schema); err != nil {
		return err
	}
	unclaimed := x.file.Size()
	blocks := slices.Concat(footer.vector(footerDictionaries, blockBytes), footer.vector(footerBatches, blockBytes))
	for block := range slices.Chunk(blocks, blockBytes) {
		headBytes := int64(binary.LittleEndian.Uint32(block[8:]))
		head, err := x.read(int64At(block), headBytes)
		if err != nil {
			return err
		}
		meta, _, hasMeta := cutMeta(head)
		p := placed{meta: meta, at: int64At(block) + headBytes, size: int64At(block[16:])}
		unclaimed -= headBytes + p.size
		if !hasMeta || unclaimed < 0 {
			return errCutShort
		}
		if err := x.add(ctx, p, c); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) listStream(ctx context.Context, c *Claims) error {
	const prefixBytes = 8
	for at := int64(0); at < x.file.Size(); {
		prefix, err := x.read(at, prefixBytes)
		if err != nil {
			return err
		}
		if !bytes.HasPrefix(prefix, []byte(StreamMagic)) {
			return errCutShort
		}
		meta, err := x.read(at+prefixBytes, int64(binary.LittleEndian.Uint32(prefix[4:])))
		if err != nil {
			return err
		}
		p := placed{meta: meta, at: at + prefixBytes + int64(len(meta))}
		x.Ended = len(meta) == 0
		switch {
		case x.Ended && p.at < x.file.Size():
			return errMoreFollows
		case x.Ended && at == 0:
			return errCutShort
		case x.Ended:
			return nil
		}
		p.size = root(meta).int64(messageBodyLength)
		if at == 0 {
			err = x.addSchema(p, c)
		} else {
			err = x.add(ctx, p, c)
		}
		if err != nil {
			return err
		}
		at = p.at + p.size
	}
	return nil
}

func (x *Index) addSchema(p placed, c *Claims) error {
	m := root(p.meta)
	if messageKind(p.meta) != ipc.MessageSchema || p.size != 0 {
		return Damaged("it does not start with a schema")
	}
	x.version = m.int16(messageVersion)
	x.schema = p.header()
	return c.message(frame{meta: p.meta})
}

// add notes a record batch, or loads a dictionary.
func (x *Index) add(ctx context.Context, p placed, c *Claims) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.size < 0 || p.size > x.file.Size()-p.at {
		return errCutShort
	}
	kind := messageKind(p.meta)
	if kind == ipc.MessageRecordBatch {
		x.batches = append(x.batches, p)
		return c.takeRows(p.header().int64(batchRows))
	}
	if kind != ipc.MessageDictionaryBatch || len(x.batches) > 0 {
		return ErrInOrderOnly
	}
	body, err := x.read(p.at, p.size)
	if err != nil {
		return err
	}
	f := frame{p.meta, body}
	x.dictionaries = append(x.dictionaries, f)
	return c.message(f)
}
