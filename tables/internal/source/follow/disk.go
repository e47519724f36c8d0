package follow

import (
	"io/fs"
	"os"
)

// A disk makes the calls by which a tail looks at files. Before each it calls
// itself, unless it is nil, so that a test can change the files at that moment.
type disk func()

func (d disk) callHook() {
	if d != nil {
		d()
	}
}

func (d disk) stat(path string) (fs.FileInfo, error) {
	d.callHook()
	return os.Stat(path)
}

func (d disk) readDir(path string) ([]fs.DirEntry, error) {
	d.callHook()
	return os.ReadDir(path)
}

func (d disk) open(path string) (*os.File, error) {
	d.callHook()
	return os.Open(path)
}

func (d disk) statOpen(handle *os.File) (fs.FileInfo, error) {
	d.callHook()
	return handle.Stat()
}

func (d disk) readAt(handle *os.File, buffer []byte, offset int64) (int, error) {
	d.callHook()
	return handle.ReadAt(buffer, offset)
}
