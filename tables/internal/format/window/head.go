package window

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/segment"
)

// Head gives the first whole lines of a file: n bytes or a little more, if it has them.
func Head(file *io.SectionReader, n int) ([]byte, error) {
	b := &buffer{file: file}
	end, err := b.endOfLine(n - 1)
	if err != nil {
		return nil, withLineNumber(file, err)
	}
	return b.data[:end], charset.Check(b.data[:end], 1)
}

// Size gives the bytes for a segment of lines like those of sample.
func Size(pieceBytes, chunkRows int, sample []byte) int {
	const mostPieces = 8
	lineBytes := len(sample)/(charset.Lines(sample)+1) + 1
	return min(mostPieces*pieceBytes, lineBytes*segment.Rows(chunkRows))
}

// Lines gives where the lines after the first skip start, and the Size for them.
func Lines(file *io.SectionReader, skip, pieceBytes, chunkRows int) (start, size int, err error) {
	start, err = Skip(file, skip)
	if err != nil {
		return 0, 0, err
	}
	sample, err := Range(file, start, start+pieceBytes/16)
	return start, Size(pieceBytes, chunkRows, sample), err
}

// Range gives the bytes [start, end) of a file, or those of them that it has.
func Range(file *io.SectionReader, start, end int) ([]byte, error) {
	b := &buffer{file: file, offset: start}
	err := b.fill(end)
	return b.data, err
}

// Walk gives yield the lines of a file from an offset on, some whole ones at a time,
// for as long as it returns true.
func Walk(file *io.SectionReader, start int, yield func(lines []byte, start int) bool) error {
	const firstStride, longestStride = 4 << 10, 256 << 10
	b := newBuffer(file, start)
	defer b.release()
	for stride := firstStride; start < b.size(); stride = min(2*stride, longestStride) {
		b.offset = start
		b.data = b.data[:0]
		end, err := b.endOfLine(start + stride)
		if err != nil {
			return withLineNumber(file, err)
		}
		if !yield(b.at(start, end), start) {
			break
		}
		start = end
	}
	return nil
}

// withLineNumber adds the line number to a longLineError. It gives any other error as it is.
func withLineNumber(file *io.SectionReader, err error) error {
	long, isLong := errors.AsType[longLineError](err)
	if !isLong {
		return err
	}
	line := 1
	walkErr := Walk(io.NewSectionReader(file, 0, int64(long.start)), 0, func(lines []byte, _ int) bool {
		line += charset.Lines(lines)
		return true
	})
	return cmp.Or(walkErr, fmt.Errorf("line %d: %w", line, err))
}

// Skip gives the offset of what follows the first n lines of a file.
func Skip(file *io.SectionReader, n int) (int, error) {
	if n == 0 {
		return 0, nil
	}
	offset := 0
	err := Walk(file, 0, func(lines []byte, _ int) bool {
		for ; n > 0 && len(lines) > 0; n-- {
			length := lineLength(lines)
			length += endLength(lines[length:])
			lines = lines[length:]
			offset += length
		}
		return n > 0
	})
	return offset, err
}

// firstLine checks what comes before a part's records, and gives the line of the first.
func (p *Part) firstLine() (int, error) {
	if p.Start == 0 {
		return 1, nil
	}
	first := 1
	var invalid error
	err := Walk(p.File, 0, func(lines []byte, start int) bool {
		before := lines[:min(len(lines), p.Start-start)]
		invalid = p.check(before, first)
		first += charset.Lines(before)
		return invalid == nil && start+len(lines) < p.Start
	})
	if err != nil {
		return 0, err
	}
	return first, invalid
}

// lineCount gives the number of lines in a text with so many line ends. The last may have none.
func lineCount(text []byte, ends int) int {
	if len(text) == 0 || bytes.ContainsAny(text[len(text)-1:], "\r\n") {
		return ends
	}
	return ends + 1
}
