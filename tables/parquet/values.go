package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/format/cells"
)

// A decoder is one worker's buffers for turning pages into values.
type decoder struct {
	unpacker
	budget          *budget
	ints, prefixes  []int32
	dictionary      []int64
	levels          []int32
	spans           []cells.Span
	joined, unsplit []byte
	flags           []uint8
}

func unsupported(l *leaf, e format.Encoding) error {
	return fmt.Errorf("the encoding %s is not supported for %s", e, l.Type.V)
}

// fixed gives n values of the leaf's width, one after another.
func (d *decoder) fixed(l *leaf, e format.Encoding, src []byte, n int) ([]byte, error) {
	size := n * l.width
	switch {
	case e != format.Plain && e != format.ByteStreamSplit:
		return nil, unsupported(l, e)
	case size > len(src):
		return nil, errShortPage
	case e == format.Plain:
		return src[:size], nil
	case size != len(src):
		return nil, damaged("a page has more values than it says")
	}
	return new(bytestreamsplit.Encoding).DecodeFixedLenByteArray(sized(&d.unsplit, size), src, l.width)
}

// words decodes values that fit 64 bits: ints, and the bits of floats.
func (d *decoder) words(l *leaf, e format.Encoding, src []byte, dst []int64) (err error) {
	fromBytes := l.fromBytes()
	switch stored := l.Type.V; {
	case fromBytes != nil:
		text, spans, err := d.strings(l, e, src, len(dst))
		for i := 0; err == nil && i < len(dst); i++ {
			dst[i], err = fromBytes(text[spans[i].Start:spans[i].End])
		}
		return err
	case e == format.DeltaBinaryPacked && stored == format.Int64:
		src, _, err = cutDeltas(src, len(dst), 64)
		if err != nil {
			return err
		}
		ints, err := new(delta.BinaryPackedEncoding).DecodeInt64(dst[:0:len(dst)], src)
		copy(dst, ints)
		if err != nil {
			return damaged("%w", err)
		}
		return nil
	case e == format.DeltaBinaryPacked && stored == format.Int32:
		ints, _, err := smallDeltas(&d.ints, src, len(dst))
		for i, value := range ints {
			dst[i] = int64(value)
		}
		return err
	}
	src, err = d.fixed(l, e, src, len(dst))
	if err != nil {
		return err
	}
	switch l.Type.V {
	case format.Int32:
		for i := range dst {
			dst[i] = int64(int32(binary.LittleEndian.Uint32(src[4*i:])))
		}
	case format.Float:
		for i := range dst {
			dst[i] = int64(math.Float64bits(float64(math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:])))))
		}
	default:
		copy(unsafecast.Slice[byte](dst), src)
	}
	return nil
}

func smallDeltas(buffer *[]int32, src []byte, n int) (ints []int32, rest []byte, err error) {
	src, rest, err = cutDeltas(src, n, 32)
	if err != nil {
		return nil, nil, err
	}
	ints, err = new(delta.BinaryPackedEncoding).DecodeInt32(sized(buffer, n), src)
	if err != nil {
		return nil, nil, damaged("%w", err)
	}
	return ints, rest, nil
}

func (d *decoder) bools(l *leaf, e format.Encoding, src []byte, dst []bool) error {
	switch e {
	case format.Plain:
		if len(dst) > 8*len(src) {
			return errShortPage
		}
		for i := range dst {
			dst[i] = src[i/8]>>(i%8)&1 != 0
		}
		return nil
	case format.RLE:
		runs, _, err := cutSized(src)
		if err != nil {
			return err
		}
		bits := sized(&d.ints, len(dst))
		err = readRuns(bits, runs, 1)
		for i, bit := range bits {
			dst[i] = bit != 0
		}
		return err
	}
	return unsupported(l, e)
}

// strings gives n byte strings as spans of a text.
func (d *decoder) strings(l *leaf, e format.Encoding, src []byte, n int) (text []byte, spans []cells.Span, err error) {
	spans = sized(&d.spans, n)
	switch {
	case e == format.DeltaLengthByteArray:
		text, err = d.byLengths(src, spans)
	case e == format.DeltaByteArray:
		text, err = d.byPrefixes(src, spans)
	case l.width > 0:
		text, err = d.fixed(l, e, src, n)
		for i := range spans {
			spans[i] = cells.Span{Start: uint32(i * l.width), End: uint32((i + 1) * l.width)}
		}
		return text, spans, err
	case e == format.Plain:
		text = src
		err = plainSpans(src, spans)
	default:
		err = unsupported(l, e)
	}
	for i := 0; err == nil && l.width > 0 && i < n; i++ {
		if int(spans[i].End-spans[i].Start) != l.width {
			err = damaged("a value is not of its column's fixed length")
		}
	}
	return text, spans, err
}

func plainSpans(src []byte, spans []cells.Span) error {
	end := 0
	for i := range spans {
		start := end + lengthBytes
		if start > len(src) {
			return errShortPage
		}
		end = start + int(binary.LittleEndian.Uint32(src[end:]))
		if end > len(src) {
			return errShortPage
		}
		spans[i] = cells.Span{Start: uint32(start), End: uint32(end)}
	}
	return nil
}

func (d *decoder) byLengths(src []byte, spans []cells.Span) ([]byte, error) {
	lengths, text, err := smallDeltas(&d.ints, src, len(spans))
	at := 0
	for i, length := range lengths {
		if length < 0 || int(length) > len(text)-at {
			return nil, errShortPage
		}
		spans[i] = cells.Span{Start: uint32(at), End: uint32(at) + uint32(length)}
		at += int(length)
	}
	return text, err
}

// byPrefixes decodes strings that each begin with a part of the one before.
func (d *decoder) byPrefixes(src []byte, spans []cells.Span) ([]byte, error) {
	prefixes, src, err := smallDeltas(&d.prefixes, src, len(spans))
	if err != nil {
		return nil, err
	}
	suffixes, err := d.byLengths(src, spans)
	if err != nil {
		return nil, err
	}
	size := 0
	last := 0
	for i, prefix := range prefixes {
		if prefix < 0 || int(prefix) > last {
			return nil, damaged("a value shares more bytes than the one before it has")
		}
		last = int(prefix) + int(spans[i].End-spans[i].Start)
		size += last
		if size > math.MaxInt32 {
			return nil, damaged("a page claims more than 2 GiB of text")
		}
	}
	if err := d.budget.spend(int64(size), 1); err != nil {
		return nil, err
	}
	text := sized(&d.joined, size)[:0]
	previous := 0
	for i, prefix := range prefixes {
		start := len(text)
		text = append(text, text[previous:previous+int(prefix)]...)
		text = append(text, suffixes[spans[i].Start:spans[i].End]...)
		spans[i] = cells.Span{Start: uint32(start), End: uint32(len(text))}
		previous = start
	}
	return text, nil
}
