package file

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/weir/weir/tables/internal/source/download"
)

// Several is files, folders and globs that make one table.
type Several []func() (paths, notices []string, err error)

// SeveralLabel gives what messages call a path together with others.
func SeveralLabel(first string, others []string) string {
	if len(others) == 1 {
		return Label(first) + " and " + Label(others[0])
	}
	return fmt.Sprintf("%s and %d more", Label(first), len(others))
}

// NewSeveral refuses a path that is no file, folder or glob.
func NewSeveral(paths []string) (several Several, _ error) {
	for _, given := range paths {
		path, err := Expand(given)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		isSpecial := err == nil && !info.IsDir() && !info.Mode().IsRegular()
		switch {
		case path == "-" || download.IsURL(path) || isSpecial:
			return nil, fmt.Errorf("%s is not a file, folder or glob, which the option Also needs: use Merge", Label(given))
		case IsGlob(path):
			several = append(several, func() ([]string, []string, error) { return Glob(path) })
		case err != nil:
			_, err = Stat(path)
			return nil, named(given, err)
		case info.IsDir():
			several = append(several, func() ([]string, []string, error) { return FilesBeneath(path) })
		default:
			several = append(several, func() ([]string, []string, error) { return existing(path), nil, nil })
		}
	}
	return several, nil
}

// existing gives path, unless nothing has that name now.
func existing(path string) []string {
	if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return []string{path}
}

// Files gives the sorted paths that there are now, and a notice for each thing that is left out.
func (s Several) Files() (paths, notices []string, err error) {
	for _, list := range s {
		found, leftOut, err := list()
		if err != nil {
			return nil, nil, err
		}
		paths = append(paths, found...)
		notices = append(notices, leftOut...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), notices, nil
}

// listSeveral gives the files of all the paths, in the order that a glob would.
func listSeveral(paths []string) (listing, error) {
	if _, err := NewSeveral(paths); err != nil {
		return listing{}, err
	}
	var all listing
	var files []string
	for _, path := range paths {
		one, err := list(path)
		if err != nil {
			return listing{}, named(path, err)
		}
		all.leftOut = append(all.leftOut, one.leftOut...)
		all.isGlob = all.isGlob || one.isGlob || one.isFolder
		for _, p := range one.parts {
			expanded, err := Expand(p.path)
			if err != nil {
				return listing{}, err
			}
			files = append(files, expanded)
		}
	}
	slices.Sort(files)
	all.add(slices.Compact(files))
	return all, nil
}
