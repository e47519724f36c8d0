package sink

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/encode"
)

// blockBytes is how much of an existing file is looked at in one go.
const blockBytes = 64 << 10

// An existing is the text that is in a file before rows are appended.
type existing struct {
	*os.File
	size    int64
	charset encode.Charset
}

// openExisting gives a file that must be closed.
func openExisting(path string, charset encode.Charset) (existing, error) {
	f, err := os.Open(path)
	if err != nil {
		return existing{}, err
	}
	info, err := f.Stat()
	if err != nil {
		return existing{}, errors.Join(err, f.Close())
	}
	return existing{File: f, size: info.Size(), charset: charset}, nil
}

// raw gives the bytes from an offset on.
func (e existing) raw(from int64) io.Reader { return io.NewSectionReader(e.File, from, e.size-from) }

// text gives all the file as UTF-8. If it is to be that already, bad bytes stay as they are.
func (e existing) text() io.Reader {
	if e.charset.Encoding == unicode.UTF8 {
		return e.raw(0)
	}
	return e.charset.Encoding.NewDecoder().Reader(e.raw(0))
}

// endsWith reports whether the file's last character is this line end.
func (e existing) endsWith(lineEnd string) (bool, error) {
	want := e.encode(lineEnd)
	last, err := io.ReadAll(e.raw(max(e.size-int64(len(want)), 0)))
	return bytes.Equal(last, want), err
}

// encode gives ASCII text in the file's encoding. That cannot fail, as every encoding has ASCII.
func (e existing) encode(text string) []byte {
	encoded, _ := e.charset.Encode([]byte(text))
	return encoded
}

// eachBlock gives take whole lines of r, for as long as it wants more. What take does not use
// starts the next block. If r ends first, rest is what is left of it.
func eachBlock(ctx context.Context, r io.Reader, take func(lines []byte) (used int, more bool)) (rest []byte, err error) {
	for ctx.Err() == nil {
		held := len(rest)
		want := max(blockBytes, held) // so that a long record is not scanned again and again
		rest = slices.Grow(rest, want)
		n, err := io.ReadFull(r, rest[held:held+want])
		ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !ended {
			return nil, err
		}
		rest = rest[:held+n]
		used, more := take(rest[:codec.WholeLines(rest)])
		if !more {
			return nil, nil
		}
		rest = append(rest[:0], rest[used:]...)
		if ended {
			return rest, nil
		}
		if len(rest) > cells.MaxRecordBytes {
			return nil, fmt.Errorf("the file has a record longer than the limit of %d MiB", cells.MaxRecordBytes>>20)
		}
	}
	return nil, ctx.Err()
}

// firstRecords gives add the cells of each record in about the first block. If the file
// ends there, rest is any last record that has no line end.
func (e existing) firstRecords(ctx context.Context, separator string, add func(cells []string)) (rest []byte, err error) {
	taken := 0
	return eachBlock(ctx, e.text(), func(lines []byte) (used int, more bool) {
		used = delimited.Records(lines, separator, add)
		taken += used
		return used, taken < blockBytes
	})
}

// checkEncoding refuses to mix UTF-8 with another encoding, after which neither
// would read the file. It judges by the first lines that are not ASCII.
func (e existing) checkEncoding(ctx context.Context) error {
	sawOther := false // a character that is not ASCII
	isUTF8 := false
	judge := func(lines []byte) (used int, more bool) {
		sawOther = !isASCII(lines)
		isUTF8 = utf8.Valid(lines)
		return len(lines), !sawOther
	}
	rest, err := eachBlock(ctx, e.raw(0), judge)
	if err != nil {
		return err
	}
	if !sawOther {
		judge(rest)
	}
	writesUTF8 := e.charset.Encoding == unicode.UTF8
	switch {
	case !sawOther || isUTF8 == writesUTF8:
		return nil
	case isUTF8:
		return errors.New("the file is UTF-8, and the rows are not ASCII: leave out Encoding")
	}
	return errors.New(`the file is not UTF-8, and the rows are not ASCII: name the file's encoding, as in Encoding("windows-1252")`)
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}
