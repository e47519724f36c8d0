package state

import (
	"bytes"
	"crypto/rand"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Blob is bytes that never change, and so are stored once, in a file of their own.
type Blob struct {
	Name string // of its file; "" until it is stored
	Size int64
	Sum  uint32

	data []byte // nil if it is only on disk
}

// NewBlob keeps data, which nobody may write afterwards.
func NewBlob(data []byte) *Blob { return &Blob{data: data} }

// Bytes gives the content of a blob that NewBlob made, or that came in a Position.
func (b *Blob) Bytes() []byte { return b.data }

// loadBlobs checks every blob that a checkpoint names, and reads the samples into memory.
func (f *folder) loadBlobs(saved *checkpoint) error {
	samples, pending := saved.blobs()
	for _, b := range samples {
		var content bytes.Buffer
		if err := f.copyBlob(&content, b); err != nil {
			return err
		}
		b.data = content.Bytes()
	}
	for _, b := range pending {
		if err := f.copyBlob(io.Discard, b); err != nil {
			return err
		}
	}
	return nil
}

// copyBlob copies a blob's content, and checks its size and sum.
func (f *folder) copyBlob(to io.Writer, b *Blob) error {
	file, err := os.Open(f.pathOf(b.Name))
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(b.Name + " is missing")
	} else if err != nil {
		return err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	size, err := io.Copy(io.MultiWriter(to, sum), file)
	if err == nil && (size != b.Size || sum.Sum32() != b.Sum) {
		return damaged(b.Name + " is not as it was written")
	}
	return err
}

// createBlob gives a new file, and a blob that has its name.
func (f *folder) createBlob() (*os.File, Blob, error) {
	name := blobPrefix + strings.ToLower(rand.Text())
	file, err := os.OpenFile(f.pathOf(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, privateFile)
	return file, Blob{Name: name}, err
}

// store writes a blob that is only in memory, and gives it its name.
func (f *folder) store(b *Blob) error {
	file, stored, err := f.createBlob()
	if err != nil {
		return err
	}
	if err := writeAndClose(file, b.data); err != nil {
		return err
	}
	b.Name = stored.Name
	b.Size = int64(len(b.data))
	b.Sum = crc32.ChecksumIEEE(b.data)
	return nil
}

// keepOnly removes the blobs that c no longer names.
func (f *folder) keepOnly(c *checkpoint) {
	named := map[string]bool{}
	for _, b := range slices.Concat(c.blobs()) {
		named[b.Name] = true
	}
	for _, name := range f.blobs {
		if !named[name] {
			_ = os.Remove(f.pathOf(name)) // the next run tries again
		}
	}
	f.blobs = slices.Collect(maps.Keys(named))
}
