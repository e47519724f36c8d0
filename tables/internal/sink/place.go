package sink

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/file"
)

// A place is where a path leads.
type place struct {
	kind kind
	path string      // with no symbolic link
	info fs.FileInfo // nil unless something is there
}

type kind uint8

const (
	regular kind = iota // a file that may be replaced, or none yet
	stream              // a device, a FIFO, or one of the process's descriptors
	stdout
)

// locate follows links one at a time, as the last may lead to no file yet, or
// to a descriptor whose file is not ours to replace.
func locate(path string) (place, error) {
	switch path {
	case "":
		return place{}, errors.New("the path is empty")
	case "-":
		return place{kind: stdout}, nil
	}
	path, err := file.Expand(path)
	if err != nil {
		return place{}, err
	}
	const mostLinks = 40
	for range mostLinks {
		given, base := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(given, "."))
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("there is no directory %q", filepath.Clean(given))
		}
		if err != nil {
			return place{}, err
		}
		path = filepath.Join(dir, base)
		if dir == "/dev/fd" || dir == "/proc/"+strconv.Itoa(os.Getpid())+"/fd" {
			if base == "1" {
				return place{kind: stdout}, nil
			}
			return place{kind: stream, path: path}, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return examine(path)
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target // Join would cancel a link against ..
		}
	}
	return place{}, errors.New("too many levels of symbolic links")
}

// absolute gives a path that leads to the same place from any working directory.
func absolute(path string) (string, error) {
	path, err := file.Expand(path)
	if err != nil || filepath.IsAbs(path) || path == "-" || download.IsURL(path) {
		return path, err
	}
	dir, err := os.Getwd()
	return dir + string(filepath.Separator) + path, err // Join would cancel a link against ..
}

func examine(path string) (place, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return place{path: path}, nil
	case err != nil:
		return place{}, err
	case info.IsDir():
		return place{}, errors.New("it is a directory, not a file")
	case info.Mode().Perm()&0o222 == 0: // which binds root too
		return place{}, errReadOnly
	case info.Mode().IsRegular():
		return place{path: path, info: info}, nil
	}
	return place{kind: stream, path: path, info: info}, nil
}
