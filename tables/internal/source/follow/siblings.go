package follow

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"time"
)

// A folderListing is the files with rotated names in a folder, as of its modification time.
type folderListing struct {
	modified    time.Time
	mustRecheck bool // the folder may have changed and kept that time
	rotated     []sibling
}

// isCurrent reports whether there is a listing, and the folder has not changed since.
func (l *folderListing) isCurrent(folder fs.FileInfo) bool {
	return l != nil && !l.mustRecheck && l.modified.Equal(folder.ModTime())
}

// A sibling is a file whose name is a rotated form of a base.
type sibling struct{ path, base string }

// siblings gives the rotated forms of the followed bases, but for those among paths, which are sorted.
func (t *tail) siblings(paths []string) (found []string) {
	folders := map[string]*folderListing{}
	for base, l := range t.logs {
		folder, _ := filepath.Split(base)
		if !l.rotates || folders[folder] != nil {
			continue
		}
		folders[folder] = t.listFolder(folder)
		for _, s := range folders[folder].rotated {
			_, followed := slices.BinarySearch(paths, s.path)
			owner := t.logs[s.base]
			if owner != nil && owner.rotates && !followed {
				found = append(found, s.path)
			}
		}
	}
	t.folders = folders
	slices.Sort(found)
	return found
}

// listFolder gives no names for a folder that cannot be listed.
func (t *tail) listFolder(folder string) *folderListing {
	info, err := t.disk.stat(cmp.Or(folder, "."))
	if err != nil {
		return &folderListing{mustRecheck: true}
	}
	if known := t.folders[folder]; known.isCurrent(info) {
		return known
	}
	listing := &folderListing{modified: info.ModTime(), mustRecheck: tooRecent(info.ModTime())}
	entries, _ := t.disk.readDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		path := folder + entry.Name()
		if name := t.target.nameOf(path); !name.IsBase() {
			listing.rotated = append(listing.rotated, sibling{path, name.Base})
		}
	}
	return listing
}
