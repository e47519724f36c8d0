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
		n = len(dst)
		err = snappy.Decode(dst, src, p.words)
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
		got, err := lz4.UncompressBlock(rest[8:8+stored], dst[n:])
		if err != nil || got != size {
			break
		}
		n += size
		rest = rest[8+stored:]
	}
	if len(rest) > 0 {
		return lz4.UncompressBlock(src, dst)
	}
	return n, nil
}
