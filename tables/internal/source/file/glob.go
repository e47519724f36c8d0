package file

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// anyDepth is the part of a glob that stands for any number of folders, or none.
const anyDepth = "**"

// IsGlob reports whether path is a pattern, and not a file's own name.
func IsGlob(path string) bool {
	_, err := os.Lstat(path)
	return err != nil && strings.ContainsAny(path, "*?[")
}

// Glob gives the sorted paths that match a pattern, and a notice for each folder
// that it had to look in and could not. The syntax is that of path.Match, with **.
// The paths may include folders, and several names for one file.
func Glob(pattern string) (paths, notices []string, err error) {
	root := filepath.VolumeName(pattern)
	pattern = filepath.ToSlash(pattern[len(root):])
	if strings.HasPrefix(pattern, "/") {
		root += string(filepath.Separator)
	}
	var parts []string
	for part := range strings.SplitSeq(pattern, "/") {
		if _, err := path.Match(part, ""); err != nil {
			return nil, nil, fmt.Errorf("%w, and as a glob it is malformed", missingError{})
		}
		if part != "" && part != "." {
			parts = append(parts, part)
		}
	}
	s := newSearch()
	s.match(root, parts)
	return slices.Sorted(maps.Keys(s.found)), s.notices, nil
}

// A search is one call of Glob or FilesBeneath. It spells a folder as the prefix of the paths in
// it: empty for the working directory, and otherwise with a last separator.
type search struct {
	listings map[string][]fs.DirEntry
	tried    map[attempt]bool // several ** lead to one folder in many ways
	found    map[string]bool
	notices  []string
	// hides, if set, picks the entries of a folder that the search is not to see.
	hides func(folder string, entry fs.DirEntry) bool
}

func newSearch() *search {
	return &search{listings: map[string][]fs.DirEntry{}, tried: map[attempt]bool{}, found: map[string]bool{}}
}

type attempt struct{ folder, pattern string }

// match finds what matches parts, of which there is at least one, in a folder.
func (s *search) match(folder string, parts []string) {
	this := attempt{folder, strings.Join(parts, "/")}
	if s.tried[this] {
		return
	}
	s.tried[this] = true

	part := parts[0]
	rest := parts[1:]
	before, after, spansFolders := cutAnyDepth(part)
	switch {
	case part == anyDepth && len(rest) == 0:
		s.match(folder, []string{anyDepth, "*"})
	case part == anyDepth:
		for _, below := range s.tree(folder) {
			s.match(below, rest)
		}
	case spansFolders && before == "":
		s.match(folder, slices.Concat([]string{anyDepth, "*" + after}, rest))
	case spansFolders:
		s.match(folder, slices.Concat([]string{before + "*" + after}, rest))
		s.match(folder, slices.Concat([]string{before + "*", anyDepth, "*" + after}, rest))
	case strings.ContainsAny(part, `*?[\`):
		for _, entry := range s.list(folder) {
			matched, _ := path.Match(part, entry.Name()) // Glob has checked the syntax
			if matched {
				s.enter(folder+entry.Name(), entry.Type(), rest)
			}
		}
	default:
		info, err := os.Lstat(folder + part)
		if err != nil {
			s.passOver(folder, err)
			return
		}
		s.enter(folder+part, info.Mode(), rest)
	}
}

// enter goes on from a path that has matched all the parts before rest.
func (s *search) enter(path string, mode fs.FileMode, rest []string) {
	switch {
	case len(rest) == 0:
		s.found[path] = true
	case mode.IsDir() || isLinkToFolder(path, mode):
		s.match(path+string(filepath.Separator), rest)
	}
}

// cutAnyDepth cuts a part around its first run of several stars, apart from
// those that are escaped or in brackets.
func cutAnyDepth(part string) (before, after string, found bool) {
	inBrackets := false
	for i := 0; i < len(part); i++ {
		switch {
		case part[i] == '\\':
			i++
		case part[i] == '[':
			inBrackets = true
		case part[i] == ']':
			inBrackets = false
		case !inBrackets && strings.HasPrefix(part[i:], anyDepth):
			return part[:i], strings.TrimLeft(part[i:], "*"), true
		}
	}
	return part, "", false
}

// tree gives top and the folders below it, each once. Links are followed last,
// so that a folder goes by its own name if it can. A link to a folder that holds
// the link, or that holds top, is a loop and is not followed.
func (s *search) tree(top string) (folders []string) {
	var links []string
	visited := map[string]bool{}
	var descend func(folder, resolved string)
	descend = func(folder, resolved string) {
		if visited[resolved] {
			return
		}
		visited[resolved] = true
		folders = append(folders, folder)
		for _, entry := range s.list(folder) {
			switch name := entry.Name(); {
			case entry.IsDir():
				descend(folder+name+string(filepath.Separator), filepath.Join(resolved, name))
			case isLinkToFolder(folder+name, entry.Type()):
				links = append(links, folder+name)
			}
		}
	}
	resolvedTop := resolve(top)
	descend(top, resolvedTop)
	for i := 0; i < len(links); i++ {
		parent, _ := filepath.Split(links[i])
		target := resolve(links[i])
		if !holds(target, resolvedTop) && !holds(target, resolve(parent)) {
			descend(links[i]+string(filepath.Separator), target)
		}
	}
	return folders
}

func (s *search) list(folder string) []fs.DirEntry {
	entries, listed := s.listings[folder]
	if listed {
		return entries
	}
	entries, err := os.ReadDir(folder + ".")
	if err != nil {
		s.passOver(folder, err)
	}
	if s.hides != nil {
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return s.hides(folder, entry) })
	}
	s.listings[folder] = entries
	return entries
}

// passOver notes a folder whose files may be missed.
func (s *search) passOver(folder string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		s.notices = append(s.notices, fmt.Sprintf("the folder %s is left out: %v", filepath.Clean(folder), WithoutPath(err)))
	}
}

func isLinkToFolder(path string, mode fs.FileMode) bool {
	if mode&fs.ModeSymlink == 0 {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// resolve gives the absolute path of a folder with no links in it, or the path
// as it is if the folder has gone.
func resolve(folder string) string {
	if !filepath.IsAbs(folder) {
		working, _ := os.Getwd()
		folder = working + string(filepath.Separator) + folder
	}
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return folder
	}
	return resolved
}

// holds reports whether inner is outer or lies below it. Both are resolved.
func holds(outer, inner string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}
