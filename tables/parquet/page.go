package parquet

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/parquet/internal/snappy"
)

// A page is a header whose sizes have been checked.
type page struct {
	kind     format.PageType
	encoding format.Encoding
	count    int   // of values, nulls included
	at       int64 // where its bytes start in the file
	length   int   // as it is stored
	size     int   // once unpacked
	codec    format.CompressionCodec
	crc      uint32 // 0 if there is none
	words    bool   // its values are plain, and of eight bytes

	repBytes, defBytes       int             // in version 2, the levels are not compressed
	repEncoding, defEncoding format.Encoding // in version 1
}

// oldDictionary is PLAIN_DICTIONARY, the first writers' name for RLE_DICTIONARY.
const oldDictionary format.Encoding = 2

// isCoded reports whether the page has indexes into a dictionary.
func (p *page) isCoded() bool {
	return p.encoding == format.RLEDictionary || p.encoding == oldDictionary
}

func (p *page) end() int64 { return p.at + int64(p.length) }

// What a budget is charged for an entry, for each list around it, and for a page.
const flatBytes, boxedBytes, pageBytes = 8, 32, 128

// A pageWalk is a place among the pages of a column chunk.
type pageWalk struct {
	meta *chunkMetadata
	at   int64
	left int64 // entries
}

func newPageWalk(meta *chunkMetadata) pageWalk {
	return pageWalk{meta: meta, at: meta.start(), left: meta.NumValues}
}

// next gives the next page. After an error the walk has not moved.
func (w *pageWalk) next(file *window, l *leaf, b *budget) (*page, error) {
	if w.at < int64(len(magic)) || w.at >= file.size {
		return nil, damaged("a page is outside the file")
	}
	p, err := readPage(file, w.at, w.meta)
	if err != nil {
		return nil, err
	}
	entries := int64(p.count)
	if p.kind == format.DictionaryPage {
		entries = 0
	}
	switch {
	case entries > w.left:
		return nil, damaged("the pages have more values than the footer says")
	case p.kind == format.DictionaryPage && p.count/8 > p.size:
		return nil, damaged("a dictionary claims more values than it has bytes for")
	}
	if err := b.spend(1, int64(p.count)*(flatBytes+boxedBytes*int64(l.rep))+int64(p.size)+pageBytes); err != nil {
		return nil, err
	}
	w.at = p.end()
	w.left -= entries
	return p, nil
}

// listPages gives all the pages of a column chunk, whole.
func listPages(file *window, l *leaf, meta *chunkMetadata, b *budget) (parts []part, err error) {
	for walk := newPageWalk(meta); walk.left > 0; {
		p, err := walk.next(file, l, b)
		if err != nil {
			return nil, err
		}
		whole := part{page: p}
		if p.kind != format.DictionaryPage {
			whole.to = p.count
		}
		parts = append(parts, whole)
	}
	return parts, nil
}

// readPage reads the header at an offset. Only reading it shows how long it is.
func readPage(file *window, at int64, meta *chunkMetadata) (*page, error) {
	const shortest, usual, longest = 8, 256, 16 << 20
	left := file.size - at
	for want := min(max(meta.end()-at, shortest), usual); ; {
		data, err := file.from(at, int(min(want, left)))
		if err != nil {
			return nil, err
		}
		var h format.PageHeader
		n, err := unmarshal(data, &h)
		if err != nil && int64(len(data)) < min(left, longest) {
			want = 4 * int64(len(data))
			continue
		}
		if err != nil || h.CompressedPageSize < 0 || int64(n)+int64(h.CompressedPageSize) > left {
			return nil, damaged("a page's header cannot be read")
		}
		return newPage(&h, at+int64(n), meta)
	}
}

func newPage(h *format.PageHeader, at int64, meta *chunkMetadata) (*page, error) {
	p := &page{kind: h.Type, at: at, length: int(h.CompressedPageSize), size: int(h.UncompressedPageSize), codec: meta.Codec, crc: uint32(h.CRC)}
	switch v1, v2, dict := &h.DataPageHeader.V, &h.DataPageHeaderV2.V, &h.DictionaryPageHeader.V; {
	case h.Type == format.DataPage && h.DataPageHeader.Valid:
		p.count = int(v1.NumValues)
		p.encoding = v1.Encoding
		p.repEncoding = v1.RepetitionLevelEncoding
		p.defEncoding = v1.DefinitionLevelEncoding
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		p.count = int(v2.NumValues)
		p.encoding = v2.Encoding
		p.repBytes = int(v2.RepetitionLevelsByteLength)
		p.defBytes = int(v2.DefinitionLevelsByteLength)
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			p.codec = format.Uncompressed
		}
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		p.count = int(dict.NumValues)
		p.encoding = format.Plain
	default:
		return nil, damaged("a page is of an unknown kind")
	}
	if min(p.count, p.repBytes, p.defBytes) < 0 || p.repBytes+p.defBytes > min(p.size, p.length) {
		return nil, damaged("a page claims an impossible size")
	}
	p.words = p.encoding == format.Plain && (meta.Type == format.Int64 || meta.Type == format.Double)
	return p, nil
}

// An unpacker is one worker's decompressors and their buffer.
type unpacker struct {
	buffer []byte // borrowed
	zstd   *zstd.Decoder
}

// A body is a page's bytes, unpacked. In version 1 the levels are at the start of values.
type body struct{ reps, defs, values []byte }

// unpack gives a page's body, valid until the next call or the window moves.
func (u *unpacker) unpack(file *window, p *page) (b body, err error) {
	stored, err := file.from(p.at, p.length)
	if err != nil {
		return b, err
	}
	stored = stored[:p.length]
	if p.crc != 0 && crc32.ChecksumIEEE(stored) != p.crc {
		return b, damaged("a page fails its checksum")
	}
	levels := p.repBytes + p.defBytes
	b = body{reps: stored[:p.repBytes], defs: stored[p.repBytes:levels], values: stored[levels:]}
	if p.codec != format.Uncompressed && len(b.values) > 0 {
		b.values, err = u.decompress(p, b.values, p.size-levels)
	}
	return b, err
}

func (u *unpacker) decompress(p *page, src []byte, size int) ([]byte, error) {
	if cap(u.buffer) < size+slack {
		pages.GiveBack(u.buffer)
		u.buffer = pages.Borrow[byte](size + slack)
	}
	u.buffer = u.buffer[:size]
	dst := u.buffer
	var n int
	var err error
	switch p.codec {
	case format.Snappy:
		n, err = len(dst), snappy.Decode(dst, src, p.words)
	case format.Zstd:
		n, err = u.unzstd(dst, src)
	case format.Gzip:
		var r io.Reader
		r, err = gzip.NewReader(bytes.NewReader(src))
		if err == nil {
			n, err = readAll(dst, r)
		}
	case format.Brotli:
		n, err = readAll(dst, brotli.NewReader(bytes.NewReader(src)))
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(src, dst)
	case format.Lz4:
		n, err = unpackHadoopLZ4(dst, src)
	default:
		return nil, fmt.Errorf("its compression, %s, is not supported", p.codec)
	}
	if err != nil || n != len(dst) {
		return nil, damaged("a page cannot be unpacked as %s", p.codec)
	}
	return dst, nil
}

func (u *unpacker) unzstd(dst, src []byte) (n int, err error) {
	if u.zstd == nil {
		u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return 0, err
		}
	}
	out, err := u.zstd.DecodeAll(src, dst[:0:len(dst)+slack])
	return len(out), err
}

// readAll fills dst, and reads on so that r verifies its checksum.
func readAll(dst []byte, r io.Reader) (int, error) {
	n, err := io.ReadFull(r, dst)
	if err != nil {
		return n, err
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return n + int(extra), err
}

// unpackHadoopLZ4 reads blocks that each follow their two sizes. Some writers
// gave the same codec number to one bare block.
func unpackHadoopLZ4(dst, src []byte) (int, error) {
	n := 0
	rest := src
	for len(rest) >= 8 {
		size := int(binary.BigEndian.Uint32(rest))
		stored := int(binary.BigEndian.Uint32(rest[4:]))
		if stored > len(rest)-8 {
			break
		}
		if got, err := lz4.UncompressBlock(rest[8:8+stored], dst[n:]); err != nil || got != size {
			break
		}
		n = n + size
		rest = rest[8+stored:]
	}
	if len(rest) > 0 {
		return lz4.UncompressBlock(src, dst)
	}
	return n, nil
}
