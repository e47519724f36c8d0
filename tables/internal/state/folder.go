package state

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

const (
	lockName       = "weir-lock"
	checkpointName = "weir-checkpoint"
	blobPrefix     = "weir-data-"

	privateFile   fs.FileMode = 0o600
	privateFolder fs.FileMode = 0o700
)

// A folder is a state folder that this process has locked.
type folder struct {
	path    string
	lock    *flock.Flock
	written []byte   // the checkpoint that is on disk
	blobs   []string // that it names
}

func openFolder(path string) (*folder, *checkpoint, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(path, privateFolder); err != nil {
		return nil, nil, err
	}
	f := &folder{path: path}
	f.lock = flock.New(f.pathOf(lockName), flock.SetPermissions(privateFile))
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, nil, err
	}
	if !locked {
		return nil, nil, errors.New("another weir is using it")
	}
	saved, err := f.load()
	if err != nil {
		return nil, nil, errors.Join(err, f.close())
	}
	return f, saved, nil
}

func (f *folder) close() error { return f.lock.Unlock() }

func (f *folder) pathOf(name string) string { return filepath.Join(f.path, filepath.Base(name)) }

func damaged(cause string) error {
	return fmt.Errorf("it is damaged: %s; %s", cause, startAfresh)
}

// startAfresh ends the errors that no further restart would mend.
const startAfresh = "to start afresh, remove the state folder and move the outputs away"

// load checks the whole folder, and only then removes what a crash left in it.
func (f *folder) load() (*checkpoint, error) {
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), blobPrefix) {
			found = append(found, entry.Name())
		}
	}
	data, err := os.ReadFile(f.pathOf(checkpointName))
	switch {
	case errors.Is(err, fs.ErrNotExist) && len(found) > 0:
		return nil, damaged(checkpointName + " is missing")
	case errors.Is(err, fs.ErrNotExist):
		hasOnlyLock := len(entries) == 1
		return f.begin(hasOnlyLock)
	case err != nil:
		return nil, err
	}
	saved, err := decode(data)
	if err != nil {
		return nil, err
	}
	if err := f.loadBlobs(saved); err != nil {
		return nil, err
	}
	f.written = data
	f.blobs = found
	f.keepOnly(saved)
	return saved, nil
}

// begin saves the first checkpoint, which is empty. It makes the folder private, unless that has other files.
func (f *folder) begin(hasOnlyLock bool) (*checkpoint, error) {
	if hasOnlyLock {
		_ = os.Chmod(f.path, privateFolder) // it may be another user's, and the files are private in any case
	}
	empty := new(checkpoint)
	return empty, f.save(empty)
}

func writeAndClose(file *os.File, data []byte) error {
	_, err := file.Write(data)
	return cmp.Or(err, file.Sync(), file.Close())
}

// save replaces the checkpoint. After a crash at any moment the folder has the old one or the new, whole.
func (f *folder) save(c *checkpoint) error {
	for _, b := range slices.Concat(c.blobs()) {
		if b.Name != "" {
			continue
		}
		if err := f.store(b); err != nil {
			return err
		}
	}
	data, err := c.encode()
	if err != nil {
		return err
	}
	if bytes.Equal(data, f.written) {
		return nil
	}
	next, err := os.OpenFile(f.pathOf(checkpointName+".next"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, privateFile)
	if err != nil {
		return err
	}
	if err := writeAndClose(next, data); err != nil {
		return err
	}
	if err := os.Rename(next.Name(), f.pathOf(checkpointName)); err != nil {
		return err
	}
	if err := syncFolder(f.path); err != nil {
		return err
	}
	f.written = data
	f.keepOnly(c)
	return nil
}

// syncFolder makes a folder's names durable. Windows has no such call.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return cmp.Or(dir.Sync(), dir.Close())
}
