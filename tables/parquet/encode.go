package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// An encoder is one worker's buffers, and the chunk that it has in hand.
type encoder struct {
	sizes
	*output
	*encodedChunk
	gathered
	page, runs, packed []byte
	slots              []uint32 // one more than a place in distinct, or 0
	distinct           []int64  // the dictionary of a chunk of ints
}

// appendValues appends the gathered values [lo, hi) to a page.
type appendValues func(page []byte, lo, hi int) ([]byte, error)

// encode turns what was gathered into pages.
func (e *encoder) encode() error {
	e.bytes.Reset()
	e.hasNanos = e.stored == column.Time && slices.ContainsFunc(e.ints, func(n int64) bool { return n%1000 != 0 })
	e.meta = format.ColumnMetaData{Type: e.physical(), PathInSchema: e.path, Codec: format.Snappy, NumValues: int64(len(e.defs))}
	switch e.stored.Kind() {
	case column.Bool:
		return e.dataPages(format.Plain, nil, e.appendBools)
	case column.Float:
		e.boundFloats()
		return e.dataPages(format.Plain, nil, appendFloats(e.floats))
	case column.String:
		return e.encodeStrings()
	case column.Decimal:
		return e.encodeDecimals()
	case column.Int, column.Time, column.Date, column.Duration:
		return e.encodeInts()
	case column.Any: // stored as text, or as a list's elements
	}
	panic(column.Unexpected(e.stored))
}

func appendFloats(values []float64) appendValues {
	return func(page []byte, lo, hi int) ([]byte, error) {
		return append(page, unsafecast.Slice[byte](values[lo:hi])...), nil
	}
}

// appendInts takes ints, or the days or unscaled digits that stand for the leaf's values.
func (o *output) appendInts(values []int64) appendValues {
	return func(page []byte, lo, hi int) ([]byte, error) { return o.appendPlain(page, values[lo:hi]...), nil }
}

func (o *output) appendPlain(page []byte, values ...int64) []byte {
	switch o.physical() {
	case format.Int32:
		for _, n := range values {
			page = binary.LittleEndian.AppendUint32(page, uint32(n))
		}
	case format.FixedLenByteArray:
		for _, n := range values {
			page = decimal.FromInt(n).AppendBigEndian(page, decimalBytes)
		}
	default:
		page = append(page, unsafecast.Slice[byte](values)...)
	}
	return page
}

// encodeDecimals treats them as ints if they all fit one.
func (e *encoder) encodeDecimals() error {
	for _, v := range e.decimals {
		n, fits := v.Int()
		if !fits {
			return e.encodeLongDecimals()
		}
		e.ints = append(e.ints, n)
	}
	return e.encodeInts()
}

func (e *encoder) encodeLongDecimals() error {
	stats := &e.meta.Statistics
	stats.MinValue = slices.MinFunc(e.decimals, decimal.Compare).AppendBigEndian(nil, decimalBytes)
	stats.MaxValue = slices.MaxFunc(e.decimals, decimal.Compare).AppendBigEndian(nil, decimalBytes)
	return e.dataPages(format.Plain, nil, func(page []byte, lo, hi int) ([]byte, error) {
		for _, v := range e.decimals[lo:hi] {
			page = v.AppendBigEndian(page, decimalBytes)
		}
		return page, nil
	})
}

func (e *encoder) appendBools(page []byte, lo, hi int) ([]byte, error) {
	at := len(page)
	page = append(page, make([]byte, (hi-lo+7)/8)...)
	for i, set := range e.bools[lo:hi] {
		if set {
			page[at+i/8] |= 1 << (i % 8)
		}
	}
	return page, nil
}

// boundFloats states no bounds if there is a NaN, which readers would then skip.
func (e *encoder) boundFloats() {
	least := math.Inf(1)
	most := math.Inf(-1)
	for _, f := range e.floats {
		if f >= least && f <= most {
			continue
		}
		if math.IsNaN(f) {
			return
		}
		least = min(least, f)
		most = max(most, f)
	}
	if least == 0 { // the format asks that bounds cover both zeros
		least = math.Copysign(0, -1)
	}
	if most == 0 { // which -0 equals
		most = 0
	}
	if len(e.floats) > 0 {
		e.meta.Statistics.MinValue = binary.LittleEndian.AppendUint64(nil, math.Float64bits(least))
		e.meta.Statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, math.Float64bits(most))
	}
}

// codedPages writes a dictionary of so many entries, and then the codes.
func (e *encoder) codedPages(dictionary []byte, entries int) error {
	detail := format.DictionaryPageHeader{NumValues: int32(entries), Encoding: format.Plain}
	if err := e.emit(format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(detail)}, dictionary); err != nil {
		return err
	}
	e.meta.DataPageOffset = e.meta.TotalCompressedSize
	e.meta.Encoding = []format.Encoding{format.Plain}
	runs := rle.Encoding{BitWidth: max(1, bits.Len(uint(entries-1)))}
	return e.dataPages(format.RLEDictionary, nil, func(page []byte, lo, hi int) (_ []byte, err error) {
		e.runs, err = runs.EncodeInt32(e.runs, unsafecast.Slice[int32](e.codes[lo:hi]))
		page = append(page, byte(runs.BitWidth))
		return append(page, e.runs...), err
	})
}

// dataPages writes the levels and values. Length gives a value's size, if that varies.
func (e *encoder) dataPages(encoding format.Encoding, length func(int) int, values appendValues) (err error) {
	e.meta.Encoding = append(e.meta.Encoding, format.RLE, encoding)
	top := e.def
	for lo, value := 0, 0; lo < len(e.defs) && err == nil; {
		hi := e.pageEnd(lo, value, top, length)
		present := bytes.Count(e.defs[lo:hi], []byte{top})
		e.page = e.page[:0]
		if e.rep > 0 {
			err = e.appendLevels(e.reps[lo:hi], e.rep)
		}
		err = errors.Join(err, e.appendLevels(e.defs[lo:hi], top))
		if err != nil {
			return err
		}
		e.page, err = values(e.page, value, value+present)
		if err != nil {
			return err
		}
		detail := format.DataPageHeader{NumValues: int32(hi - lo), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE}
		detail.Statistics.NullCount = int64(hi - lo - present)
		e.meta.Statistics.NullCount += detail.Statistics.NullCount
		err = e.emit(format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(detail)}, e.page)
		lo = hi
		value += present
	}
	return err
}

// pageEnd gives where to end the page that starts at entry lo, which is between rows.
func (e *encoder) pageEnd(lo, value int, top uint8, length func(int) int) int {
	hi := min(lo+e.pageValues, len(e.defs))
	for at, size := lo, 0; length != nil && at < hi; at++ {
		if e.defs[at] == top {
			size += length(value)
			value++
			if size >= e.pageBytes {
				hi = at + 1
			}
		}
	}
	for hi < len(e.reps) && e.reps[hi] != 0 {
		hi++
	}
	return hi
}

func (e *encoder) appendLevels(levels []uint8, top uint8) (err error) {
	if top == 1 {
		e.runs = appendFlags(e.runs[:0], levels)
	} else {
		e.runs, err = (&rle.Encoding{BitWidth: bits.Len8(top)}).EncodeLevels(e.runs, levels)
	}
	e.page = binary.LittleEndian.AppendUint32(e.page, uint32(len(e.runs)))
	e.page = append(e.page, e.runs...)
	return err
}

// emit compresses a page and adds it to the chunk.
func (e *encoder) emit(h format.PageHeader, body []byte) error {
	const largest = 1 << 30
	if len(body) > largest {
		return errors.New("a cell is larger than the limit of 1 GiB")
	}
	packed := s2.EncodeSnappy(sized(&e.packed, s2.MaxEncodedLen(len(body))), body)
	h.UncompressedPageSize = int32(len(body))
	h.CompressedPageSize = int32(len(packed))
	h.CRC = int32(crc32.ChecksumIEEE(packed))
	head, err := thrift.Marshal(new(thrift.CompactProtocol), &h)
	e.bytes.Write(head)
	e.bytes.Write(packed)
	e.meta.TotalUncompressedSize += int64(len(head) + len(body))
	e.meta.TotalCompressedSize += int64(len(head) + len(packed))
	return err
}
