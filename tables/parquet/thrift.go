package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// unmarshal decodes the Thrift struct that data starts with, and gives its length.
func unmarshal(data []byte, into any) (int, error) {
	r := &boundedReader{BytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(data), items: len(data)}
	err := thrift.NewDecoder(r).Decode(into)
	return r.BytesRead(), err
}

// A boundedReader refuses lists that claim more items than there are bytes, for
// which the decoder would allocate, and nesting that would overflow its stack.
type boundedReader struct {
	thrift.BytesReader
	items int     // that lists may yet claim
	open  []int32 // at each depth, the structs that have yet to end
}

var errThrift = errors.New("impossible size")

func (r *boundedReader) ReadField() (thrift.Field, error) {
	const deepest = 64
	f, err := r.BytesReader.ReadField()
	switch last := len(r.open) - 1; {
	case f.Type == thrift.MAP || f.Type == thrift.SET || last > deepest: // Parquet has no maps or sets
		return f, errThrift
	case f.Type == thrift.STRUCT:
		r.open = append(r.open, 1)
	case f.Type == thrift.STOP && last >= 0:
		r.open[last]--
		if r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return f, err
}

func (r *boundedReader) ReadList() (thrift.List, error) {
	list, err := r.BytesReader.ReadList()
	nested := list.Type == thrift.LIST || list.Type == thrift.SET || list.Type == thrift.MAP
	r.items -= int(list.Size)
	if list.Size < 0 || r.items < 0 || nested {
		return list, errThrift
	}
	if list.Type == thrift.STRUCT && list.Size > 0 {
		r.open = append(r.open, list.Size)
	}
	return list, err
}

// Discard is how the decoder passes over the bytes of a field that it does not know.
func (r *boundedReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
