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

// A kind is what is at a place.
type kind uint8

const (
	regular kind = iota // a file that may be replaced, or none yet
	stream              // a device, a FIFO, or one of the process's descriptors
	stdout
)

// locate finds where a path leads. It follows links one at a time, as the last may lead
// to no file yet, or to a descriptor whose file must not be replaced.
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
		isDescriptor := dir == "/dev/fd" || dir == "/proc/"+strconv.Itoa(os.Getpid())+"/fd"
		if isDescriptor {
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

// examine gives the place at a path that is not a link.
func examine(path string) (place, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return place{path: path}, nil
	case err != nil:
		return place{}, err
	case info.IsDir():
		return place{}, errors.New("it is a directory, not a file")
	case info.Mode().Perm()&0o222 == 0: // even for root
		return place{}, errReadOnly
	case info.Mode().IsRegular():
		return place{path: path, info: info}, nil
	}
	return place{kind: stream, path: path, info: info}, nil
}

var errReadOnly = errors.New("the file is read-only")

// RegularPath gives the absolute path of the regular file that a path names, or would make. It is "" for anything else.
func RegularPath(path string) string {
	p, err := locate(path)
	if err != nil || p.kind != regular {
		return ""
	}
	path, _ = absolute(p.path) // Open reports what is wrong with a path
	return path
}
