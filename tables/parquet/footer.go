package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

var errEncrypted = errors.New("the file is encrypted, which is not supported")

var errNoFooter = errors.New("the file is cut short or still being written: it has no Parquet footer")

// A footer is the part of a file's metadata that reading needs. The library's
// own structs refuse valid files, because they require a value for each key.
type footer struct {
	Schema       thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	RowGroups    thrift.Slice[rowGroup]             `thrift:"4,required"`
	KeyValues    thrift.Slice[keyValue]             `thrift:"5,optional"`
	CreatedBy    string                             `thrift:"6,optional"`
	ColumnOrders thrift.Slice[columnOrder]          `thrift:"7,optional"`
}

// A columnOrder says how a leaf's statistics were compared.
type columnOrder struct {
	ByType thrift.Null[struct{}] `thrift:"1,optional"`
}

type keyValue struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

type rowGroup struct {
	Columns thrift.Slice[columnChunk] `thrift:"1,required"`
	NumRows int64                     `thrift:"3,required"`
}

type columnChunk struct {
	FilePath       string                      `thrift:"1,optional"`
	MetaData       chunkMetadata               `thrift:"3,optional"`
	CryptoMetadata format.ColumnCryptoMetaData `thrift:"8,optional"`
}

type chunkMetadata struct {
	Type                  format.Type             `thrift:"1,required"`
	Codec                 format.CompressionCodec `thrift:"4,required"`
	NumValues             int64                   `thrift:"5,required"`
	TotalUncompressedSize int64                   `thrift:"6,optional"`
	TotalCompressedSize   int64                   `thrift:"7,optional"`
	DataPageOffset        int64                   `thrift:"9,required"`
	DictionaryPageOffset  int64                   `thrift:"11,optional"`
	Statistics            statistics              `thrift:"12,optional"`
}

type statistics struct {
	Max       []byte             `thrift:"1,optional"`
	Min       []byte             `thrift:"2,optional"`
	NullCount thrift.Null[int64] `thrift:"3,optional"`
	MaxValue  []byte             `thrift:"5,optional"`
	MinValue  []byte             `thrift:"6,optional"`
}

// start gives the offset of a chunk's first page.
func (m *chunkMetadata) start() int64 {
	first := m.DictionaryPageOffset
	if first > 0 && (first < m.DataPageOffset || m.DataPageOffset == 0) {
		return first
	}
	return m.DataPageOffset
}

// end is only a guide to how much to read: some writers state too small a size.
func (m *chunkMetadata) end() int64 { return m.start() + m.TotalCompressedSize }

// readFooter gives a file's metadata, which shares no memory with the window.
func readFooter(file *window) (*footer, error) {
	const trailer = 4 + len(magic)
	start, err := file.from(0, int(min(file.size, int64(len(magic)))))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(start, []byte("PARE")):
		return nil, errEncrypted
	case !bytes.HasPrefix(start, []byte(magic)):
		return nil, errors.New("it is not a Parquet file: it does not start with " + magic)
	case file.size < int64(len(magic)+trailer):
		return nil, errNoFooter
	}
	end := file.size - int64(trailer)
	last, err := file.from(end, trailer)
	if err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(last, []byte(magic)) {
		return nil, errNoFooter
	}
	size := int64(binary.LittleEndian.Uint32(last))
	if size > end-int64(len(magic)) {
		return nil, damaged("its footer claims %d bytes of the %d that there are", size, file.size)
	}
	data, err := file.from(end-size, int(size))
	if err != nil {
		return nil, err
	}
	meta := new(footer)
	if _, err := unmarshal(bytes.Clone(data[:size]), meta); err != nil {
		return nil, damaged("its footer cannot be read")
	}
	return meta, nil
}
