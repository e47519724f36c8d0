package state

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

// finishWrite checks that the output at path is as the last run left it, and adds what that left pending.
func (f *folder) finishWrite(path string, end fileEnd, pending *Blob) error {
	out, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return changedOutput("it is missing")
	} else if err != nil {
		return err
	}
	defer out.Close()
	rest := io.NewSectionReader(bytes.NewReader(nil), 0, 0)
	if pending != nil {
		held, err := os.Open(f.pathOf(pending.Name))
		if err != nil {
			return err
		}
		defer held.Close()
		rest = io.NewSectionReader(held, 0, pending.Size)
	}
	written, err := checkOutput(out, end, rest)
	if err != nil {
		return err
	}
	return appendAll(out, io.NewSectionReader(rest, written, rest.Size()-written))
}

// checkOutput checks that the output is what end describes, followed by a start of pending.
// It gives the length of that start.
func checkOutput(out *os.File, end fileEnd, pending *io.SectionReader) (written int64, _ error) {
	info, err := out.Stat()
	if err != nil {
		return 0, err
	}
	written = info.Size() - end.Size
	switch {
	case written < 0:
		return 0, changedOutput(fmt.Sprintf("it has %d bytes, and had %d", info.Size(), end.Size))
	case written > pending.Size():
		return 0, changedOutput("something else has added to it")
	}
	found, endErr := endOf(out, end.Size)
	theirs, theirErr := sumOf(out, end.Size, written)
	ours, ourErr := sumOf(pending, 0, written)
	if err := cmp.Or(endErr, theirErr, ourErr); err != nil {
		return 0, err
	}
	if found != end || theirs != ours {
		return 0, changedOutput("it has other content")
	}
	return written, nil
}

func sumOf(r io.ReaderAt, offset, n int64) (uint32, error) {
	sum := crc32.NewIEEE()
	_, err := io.Copy(sum, io.NewSectionReader(r, offset, n))
	return sum.Sum32(), err
}

func changedOutput(how string) error {
	return fmt.Errorf("the output has changed since the last run: %s; put it back, or %s", how, startAfresh)
}
