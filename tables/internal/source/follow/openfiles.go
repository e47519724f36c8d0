package follow

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/weir/weir/tables/internal/source/file"
)

// mostOpen bounds the descriptors that a source holds, and so the deleted files whose space it keeps.
const mostOpen = 100

// openFiles are the files that have a handle. Those that changed last stay open,
// so that they can be finished even if they are deleted.
type openFiles []*diskFile

// open gives f a handle, and may close others. Its error is errChanged if f has lost its name.
func (o *openFiles) open(f *diskFile) error {
	if f.handle != nil {
		return nil
	}
	o.trim()
	handle, err := f.disk.open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return errChanged
	} else if err != nil {
		return file.WithoutPath(err)
	}
	info, err := handle.Stat()
	if err != nil || !os.SameFile(info, f.info) {
		_ = handle.Close() // nothing was read
		return errChanged
	}
	f.handle = handle
	*o = append(*o, f)
	return nil
}

// trim closes files that can be opened again, until no more than mostOpen are open.
func (o *openFiles) trim() {
	for len(*o) > mostOpen {
		f := o.nextToClose()
		if f == nil {
			return
		}
		o.close(f)
	}
}

// nextToClose gives the file that changed longest ago among those that can be opened again, or nil.
func (o *openFiles) nextToClose() (oldest *diskFile) {
	for _, f := range *o {
		if !f.listed || f.unpacker != nil {
			continue
		}
		if oldest == nil || f.info.ModTime().Before(oldest.info.ModTime()) {
			oldest = f
		}
	}
	return oldest
}

func (o *openFiles) close(f *diskFile) {
	if f.handle == nil {
		return
	}
	f.stopUnpacking()
	_ = f.handle.Close() // it was only read
	f.handle = nil
	*o = slices.DeleteFunc(*o, func(other *diskFile) bool { return other == f })
}
