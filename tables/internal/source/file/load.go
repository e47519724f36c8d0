package file

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/pages"
	"github.com/weir/weir/tables/internal/work"
)

const blockBytes = 4 << 20

// load gives all the bytes at path, unpacked.
func load(env Env, path string) ([]byte, error) {
	if path == "-" {
		if env.Stdin == nil {
			return nil, errors.New("it is not free to be read as data")
		}
		return loadStream(env, path, func() (io.ReadCloser, error) { return io.NopCloser(env.Stdin), nil })
	}
	path, err := Expand(path)
	if err != nil {
		return nil, err
	}
	info, err := Stat(path)
	var data []byte
	switch {
	case err != nil:
	case isLarge(path, info):
		data, err = loadLarge(env.IO, path)
	default: // pipes have no size, and system files a false one
		data, err = loadStream(env, path, func() (io.ReadCloser, error) { return os.Open(path) })
	}
	return data, WithoutPath(err)
}

func isLarge(path string, info os.FileInfo) bool {
	return info.Mode().IsRegular() && info.Size() > blockBytes && !IsPacked(path) && !startsPacked(path)
}

// loadLarge reads a file's blocks in parallel.
func loadLarge(run *work.Run, path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if err := run.Afford(info.Size()); err != nil {
		return nil, err
	}
	data := pages.Dirty[byte](int(info.Size()))
	err = run.Tasks((len(data)+blockBytes-1)/blockBytes, func(_ *work.Worker, i int) error {
		start := i * blockBytes
		_, err := f.ReadAt(data[start:min(start+blockBytes, len(data))], int64(start))
		return err
	})
	if errors.Is(err, io.EOF) {
		err = errors.New("the file shrank while it was being read")
	}
	return data, err
}

// loadStream reads to the end. Neither opening a pipe nor reading one can be
// interrupted, so a goroutine does both, and is left behind on cancellation.
func loadStream(env Env, path string, open func() (io.ReadCloser, error)) (data []byte, err error) {
	run := env.IO
	r, w := io.Pipe()
	defer r.Close()
	defer context.AfterFunc(run.Ctx, func() { r.Close() })()
	go func() {
		source, err := open()
		if err == nil {
			_, err = io.Copy(w, source)
			source.Close()
		}
		w.CloseWithError(err)
	}()
	err = run.Tasks(1, func(*work.Worker, int) error {
		unpacked, err := unpack(bufio.NewReader(r), path)
		if err != nil {
			return err
		}
		defer unpacked.Close()
		data, err = readAll(env, unpacked)
		return err
	})
	return data, err
}

// readAll holds text to the limit for a record as it goes.
func readAll(env Env, r io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(&metered{r: r, run: env.IO})
	head, err := buffered.Peek(format.HeadBytes)
	switch {
	case errors.Is(err, io.EOF):
		return bytes.Clone(head), nil
	case err != nil:
		return nil, err
	case env.Formats.IsBinary(head):
		return io.ReadAll(buffered)
	}
	return io.ReadAll(&lineLimit{r: buffered})
}

// metered stops a stream while there is room for io.ReadAll's last copy of it.
type metered struct {
	r    io.Reader
	run  *work.Run
	read int64
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	before := m.read
	if m.read += int64(n); m.read/blockBytes > before/blockBytes {
		err = cmp.Or(m.run.Afford(m.read), err)
	}
	return n, err
}

// A lineLimit stops a stream that runs on with no line end, before it fills the memory.
type lineLimit struct {
	r      io.Reader
	length int
}

func (l *lineLimit) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.length += n; bytes.IndexByte(p[:n], '\n') >= 0 || bytes.IndexByte(p[:n], '\r') >= 0 {
		l.length = 0
	}
	if l.length > cells.MaxRecordBytes {
		err = fmt.Errorf("a record is longer than the limit of %d MiB", cells.MaxRecordBytes>>20)
	}
	return n, err
}
