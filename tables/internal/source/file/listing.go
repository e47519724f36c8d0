package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/source/download"
)

// A listing is the files that a path stands for.
type listing struct {
	parts   []*part  // in sorted order, each file once
	leftOut []string // notices of what was passed over

	isFolder, isGlob bool
	// root is the steps of the folder, or those of the glob before its first pattern.
	root []string
}

func list(path string) (listing, error) {
	if path == "-" {
		return listing{parts: []*part{{path: path}}}, nil
	}
	if download.IsURL(path) {
		location, err := download.Locate(path)
		return listing{parts: []*part{{path: download.Mask(path), location: location}}}, err
	}
	expanded, err := Expand(path)
	if err != nil {
		return listing{}, err
	}
	if IsGlob(expanded) {
		return listGlob(expanded)
	}
	info, err := os.Stat(expanded)
	if err == nil && info.IsDir() {
		return listFolder(expanded)
	}
	return listing{parts: []*part{newPart(path, info)}}, nil // reading it will say what is wrong
}

// newPart gives the part for a path. Info is nil if the path could not be examined.
func newPart(path string, info fs.FileInfo) *part {
	p := &part{path: path, size: sizeOf(info)}
	if p.size > 0 {
		p.date = info.ModTime()
	}
	return p
}

func listGlob(pattern string) (listing, error) {
	paths, notices, err := Glob(pattern)
	if err != nil {
		return listing{}, err
	}
	l := listing{leftOut: notices, isGlob: true, root: steps(pattern)}
	isPattern := func(step string) bool { return strings.ContainsAny(step, "*?[") }
	if first := slices.IndexFunc(l.root, isPattern); first >= 0 {
		l.root = l.root[:first]
	}
	l.add(paths)
	if len(l.parts) == 0 && len(paths) > 0 {
		return listing{}, fmt.Errorf("%w, only folders; %s/** reads the files in them", noMatchError{}, strings.TrimRight(pattern, "/"))
	}
	return l, l.refuseEmpty(noMatchError{})
}

func listFolder(folder string) (listing, error) {
	paths, notices, err := FilesBeneath(folder)
	if err != nil {
		return listing{isFolder: true}, err
	}
	l := listing{leftOut: notices, isFolder: true, root: steps(folder)}
	l.add(paths)
	return l, l.refuseEmpty(errors.New("the folder has no files to read"))
}

// add makes a part of each path that is not a folder, nor a file that has one already.
// The files of a rotated log come oldest first.
func (l *listing) add(paths []string) {
	SortRotated(paths)
	seen := Index[string]{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil { // reading it will say why
			l.parts = append(l.parts, &part{path: path})
			continue
		}
		first, repeated := seen.Find(info)
		switch {
		case info.IsDir():
		case repeated:
			l.leftOut = append(l.leftOut, fmt.Sprintf("%s and %s are one file, which is read once", first, path))
		default:
			seen.Add(info, path)
			l.parts = append(l.parts, newPart(path, info))
		}
	}
}

func (l *listing) refuseEmpty(refusal error) error {
	switch {
	case len(l.parts) > 0:
		return nil
	case len(l.leftOut) > 0:
		return fmt.Errorf("%w; %s", refusal, l.leftOut[0])
	}
	return refusal
}

type noMatchError struct{ missingError }

func (noMatchError) Error() string { return "no file matches" }
