package file

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
)

// An unreadableError says that a file's bytes cannot be had, or are in no format.
// Unlike a lack of memory or of room, it is the fault of that file alone.
type unreadableError struct{ error }

func (e unreadableError) Unwrap() error { return e.error }

// unreadableOnError marks the errors of a reader as unreadableErrors.
type unreadableOnError struct{ r io.Reader }

func (b unreadableOnError) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreadableError{WithoutPath(err)}
	}
	return n, err
}

// isOptional reports whether the reading can do without a part. A folder of logs has files
// that nobody means to read, but one whose name says that it is data is left out only
// if it is a link to nothing.
func (r *reading) isOptional(p *part) bool {
	if len(r.parts) == 1 || r.job.Strict {
		return false
	}
	if p.size == 0 && isDangling(p.path) {
		return true
	}
	name := p.name()
	if IsPacked(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	stated, err := r.env.Formats.Stated(name, codec.Options{})
	return stated == nil && err == nil
}

func isDangling(path string) bool {
	_, linkErr := os.Readlink(path)
	_, err := os.Stat(path)
	return linkErr == nil && errors.Is(err, os.ErrNotExist)
}

// keepReadable calls f for the parts, and leaves out the optional ones that it finds unreadable.
// If none is left, that is an error.
func (r *reading) keepReadable(f func(p *part) error) error {
	faults := make([]error, len(r.parts))
	err := r.each(r.env.IO, func(i int, p *part) error {
		err := f(p)
		_, isUnreadable := errors.AsType[unreadableError](err)
		if isUnreadable && r.env.IO.Ctx.Err() == nil && r.isOptional(p) {
			faults[i] = err
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	var kept []*part
	for i, p := range r.parts {
		if faults[i] == nil {
			kept = append(kept, p)
		} else {
			r.leftOut = append(r.leftOut, fmt.Sprintf("%s is left out: %v", p.path, faults[i]))
		}
	}
	if len(kept) == 0 {
		return named(r.parts[0].path, faults[0])
	}
	r.parts = kept
	return nil
}

var errNotText = errors.New("it is not text; if it is, name its Encoding")

// screen looks at the start of an optional part, so that one of no use is not read through.
func (r *reading) screen(p *part) error {
	if !r.isOptional(p) {
		return nil
	}
	if err := r.checkStart(p); err != nil {
		return unreadableError{WithoutPath(err)}
	}
	return nil
}

func (r *reading) checkStart(p *part) error {
	info, err := Stat(p.path)
	if err != nil || sizeOf(info) == 0 { // a pipe can be read only once
		return err
	}
	if _, err := r.env.Formats.Stated(p.name(), codec.Options{}); err != nil {
		return err
	}
	f, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer f.Close()
	unpacked, err := unpack(bufio.NewReader(f), p.name())
	if err != nil {
		return err
	}
	defer unpacked.Close()
	start, zeros, err := pastZeros(interruptible{r.env.IO.Ctx, unpacked})
	if err != nil {
		return err
	}
	if zeros == 0 {
		found, err := r.env.Formats.Confirm(nil, start, codec.Options{})
		if err != nil || found != nil {
			return err
		}
	}
	isAllZeros := zeros > 0 && len(start) == 0
	if r.job.Encoding == "" && (isAllZeros || looksBinary(start)) {
		return errNotText
	}
	return nil
}

// pastZeros gives a few bytes that follow the zeros with which a truncated log may begin.
func pastZeros(r io.Reader) (start []byte, zeros int, err error) {
	const enough, mostZeros = 512, 1 << 30
	buffered := bufio.NewReader(r)
	for zeros < mostZeros {
		block, err := buffered.Peek(buffered.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, err
		}
		rest := bytes.TrimLeft(block, "\x00")
		if len(rest) == len(block) {
			return block[:min(len(block), enough)], zeros, nil
		}
		n, _ := buffered.Discard(len(block) - len(rest)) // they are in the buffer
		zeros += n
	}
	return nil, zeros, nil
}

// looksBinary reports whether a file's first line has a zero byte, or its start is full
// of control characters, and no byte-order mark accounts for that.
func looksBinary(start []byte) bool {
	const mostControls = 8 // one in so many bytes
	hasMark := bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
	if hasMark {
		return false
	}
	firstLine, _, _ := bytes.Cut(start, []byte{'\n'})
	controls := 0
	for _, c := range start {
		if c < ' ' && !strings.ContainsRune("\t\n\r\b\f\x1b", rune(c)) {
			controls++
		}
	}
	isFullOfControls := controls*mostControls > len(start) && slices.Contains(start, 0)
	return slices.Contains(firstLine, 0) || isFullOfControls
}

// checkPlain refuses plain text that is not UTF-8. Beside logs, that makes it unreadable.
func (r *reading) checkPlain(p *part) error {
	err := p.badBytes
	if !p.isPlain() || !r.mayHaveLogs {
		return err
	}
	if p.file != nil {
		err = charset.ValidateLarge(r.env.IO.Ctx, p.file)
	}
	if errors.Is(err, charset.ErrNotUTF8) {
		return unreadableError{err}
	}
	return p.explain(err)
}
