package file

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/source/hive"
)

// FilesBeneath gives the sorted paths of the data in a folder, at any depth, and a
// notice for each thing that it left out and that may be data too.
func FilesBeneath(top string) (paths, notices []string, err error) {
	if !os.IsPathSeparator(top[len(top)-1]) {
		top += string(filepath.Separator)
	}
	s := newSearch()
	s.hides = func(folder string, entry fs.DirEntry) bool {
		if bookkeeping.MatchString(entry.Name()) {
			return true
		}
		reason := whyNotData(folder, entry)
		if reason != "" {
			s.notices = append(s.notices, fmt.Sprintf("%s is left out, as %s", folder+entry.Name(), reason))
		}
		return reason != ""
	}
	for _, folder := range s.tree(top) {
		if kind := versionedKind(folder); kind != "" {
			return nil, nil, fmt.Errorf("%s is %s table, whose files may hold rows that were deleted; a glob reads them regardless", filepath.Clean(folder), kind)
		}
		for _, entry := range s.list(folder) {
			path := folder + entry.Name()
			if !entry.IsDir() && !isLinkToFolder(path, entry.Type()) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return paths, s.notices, nil
}

// bookkeeping matches hidden names, and what writers and file managers leave beside the data.
var bookkeeping = lazyregexp.New(`^\.|\.crc$|_\$folder\$$|^_(SUCCESS|metadata|common_metadata|(started|committed)_\w+)$|^(Thumbs\.db|desktop\.ini)$`)

var prose = lazyregexp.New(`(?i)^(readme|licen[cs]e)(\.(md|txt|rst))?$`)

// whyNotData gives the reason to leave an entry out, or "".
func whyNotData(folder string, entry fs.DirEntry) string {
	name := entry.Name()
	mode := entry.Type()
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(folder + name)
		if err != nil { // reading it will say why
			return ""
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir() && hive.IsPartition(name):
		return ""
	case strings.HasPrefix(name, "_"):
		return "its name starts with _"
	case mode.IsDir():
		return ""
	case !mode.IsRegular():
		return "it is not an ordinary file"
	case prose.MatchString(name):
		return "it is not named as data"
	}
	return ""
}

// versionedKind names the kind of table, if a log in the folder says which of its files count.
func versionedKind(folder string) string {
	has := func(name string) bool {
		_, err := os.Stat(folder + name)
		return err == nil
	}
	if has("_delta_log") {
		return "a Delta"
	}
	if has(".hoodie") {
		return "a Hudi"
	}
	entries, _ := os.ReadDir(folder + "metadata") // most folders have none
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".metadata.json") }) {
		return "an Iceberg"
	}
	return ""
}
