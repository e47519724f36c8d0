package charset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const blockBytes = 64 << 10

// DecodeLarge is Decode for a file that is not in memory. If that must be converted,
// store is given the text to keep. If not, it is left to its reader to find bad bytes.
func DecodeLarge(ctx context.Context, file *io.SectionReader, e encoding.Encoding,
	store func(io.Reader) (*io.SectionReader, error),
) (*io.SectionReader, error) {
	head, err := readAt(file, 0, openingBytes)
	if err != nil {
		return nil, err
	}
	rest, e := cutMark(head, e)
	text := from(file, int64(len(head)-len(rest)))
	if e != unicode.UTF8 {
		text, err = store(transform.NewReader(text, &converter{encoding: e, Transformer: e.NewDecoder()}))
		if err != nil {
			return nil, err
		}
	}
	text, err = skipHole(ctx, text)
	if err != nil {
		return nil, err
	}
	head, err = readAt(text, 0, openingBytes)
	if err != nil {
		return nil, err
	}
	if err := checkOpening(head); err != nil {
		return nil, cmp.Or(ValidateLarge(ctx, text), err)
	}
	return text, nil
}

// readAt gives n bytes, or as many as there are.
func readAt(file *io.SectionReader, offset int64, n int) ([]byte, error) {
	block := make([]byte, n)
	n, err := file.ReadAt(block, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return block[:n], err
}

func from(file *io.SectionReader, offset int64) *io.SectionReader {
	return io.NewSectionReader(file, offset, file.Size()-offset)
}

func skipHole(ctx context.Context, text *io.SectionReader) (*io.SectionReader, error) {
	block, err := readAt(text, 0, len(hole))
	if err != nil || string(block) != hole {
		return text, err
	}
	for offset := int64(0); ctx.Err() == nil; {
		block, err = readAt(text, offset, blockBytes)
		if err != nil {
			return nil, err
		}
		zeros := len(block) - len(bytes.TrimLeft(block, "\x00"))
		offset += int64(zeros)
		if zeros < blockBytes {
			return from(text, offset), nil
		}
	}
	return nil, ctx.Err()
}

// A converter is convert for a text that comes in blocks.
type converter struct {
	transform.Transformer
	encoding encoding.Encoding
	lines    lineCounter
}

func (c *converter) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = c.Transformer.Transform(dst, src, atEOF)
	text := dst[:written]
	if at := bytes.Index(text, []byte("\ufffd")); at >= 0 {
		back, err := c.encoding.NewEncoder().Bytes(text)
		if err != nil || !bytes.Equal(back, src[:read]) {
			c.lines.add(text[:at])
			return 0, 0, notEncoded(1+c.lines.ends, c.encoding)
		}
	}
	c.lines.add(text)
	return written, read, err
}
