package file

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A file may unpack to freeBytes, and mostRatio times what has been read of it.
const (
	freeBytes  = 128 << 20
	mostRatio  = 250
	mostWindow = 128 << 20 // of zstd; its own command stops at the same
	magicBytes = 4
)

// packingOf gives "gzip", "zstd" or "" for a file that begins with head.
func packingOf(head []byte) string {
	isSkippableFrame := len(head) >= magicBytes && head[0]&0xf0 == 0x50 && string(head[1:magicBytes]) == "\x2a\x4d\x18"
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) || isSkippableFrame:
		return "zstd"
	}
	return ""
}

// unpack gives what r holds, unpacked if it is packed.
func unpack(r *bufio.Reader, path string) (io.ReadCloser, error) {
	head, err := r.Peek(magicBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	u := &unpacker{packing: packingOf(head), source: counter{r: r}}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case u.packing == "gzip":
		u.ReadCloser, err = gzip.NewReader(&u.source)
		return u, u.explain(err)
	case u.packing == "zstd":
		decoder, err := zstd.NewReader(&u.source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(mostWindow), zstd.WithDecoderMaxMemory(mostWindow))
		if err == nil {
			u.ReadCloser = decoder.IOReadCloser()
		}
		return u, err
	case extension == ".gz" || extension == ".zst":
		return nil, fmt.Errorf("it is named %s but is not compressed that way; if it is already unpacked, rename it", extension)
	}
	return io.NopCloser(r), nil
}

// An unpacker stops a small file that would fill the memory.
type unpacker struct {
	io.ReadCloser
	packing  string
	source   counter
	unpacked int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	u.unpacked += int64(n)
	if u.unpacked > freeBytes+mostRatio*u.source.n {
		return n, fmt.Errorf("it unpacks past the limit of %d MiB plus %d times its size; to read it anyway, unpack it first", freeBytes>>20, mostRatio)
	}
	return n, u.explain(err)
}

func (u *unpacker) explain(err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is cut short", u.packing)
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("its zstd window is past the limit of %d MiB; to read it anyway, unpack it first", mostWindow>>20)
	}
	return fmt.Errorf("cannot unpack the %s data: %w", u.packing, err)
}

type counter struct {
	r io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

// StartsPacked reports whether a file that begins with head is compressed in a way that Unpack knows.
func StartsPacked(head []byte) bool { return packingOf(head) != "" }

// Unpack gives the content of the compressed file that r reads.
func Unpack(r io.Reader, path string) (io.ReadCloser, error) {
	return unpack(bufio.NewReader(r), path)
}
