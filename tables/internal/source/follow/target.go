package follow

import "github.com/weir/weir/tables/internal/source/file"

// A target is what is followed: a path, a glob or a folder.
type target struct {
	path string
	many bool
	// list gives the paths that match now, and notices of what was left out.
	list func() (paths, notices []string, err error)
}

func oneFile(path string) target {
	list := func() (paths, notices []string, err error) { return []string{path}, nil, nil }
	return target{path: path, list: list}
}

func manyFiles(path string, find func(path string) (paths, notices []string, err error)) target {
	list := func() (paths, notices []string, err error) { return find(path) }
	return target{path: path, many: true, list: list}
}

// nameOf parses a path. If it is the only one followed, it is a base even if it looks rotated.
func (t target) nameOf(path string) file.Rotation {
	if !t.many && path == t.path {
		return file.Rotation{Base: path, Unpacked: path}
	}
	return file.RotationOf(path)
}
