package complete

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"strings"
)

// paths offers the entries of the directory that typed names. Unless whatever
// takes the path knows "~/", the home directory is written out in its place.
func paths(typed string, knowsHome bool) offer {
	if typed == "~" {
		return offer{typed: typed, choices: []choice{{name: "~/"}}}
	}
	dir, base := path.Split(typed)
	o := offer{typed: base}
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return offer{}
		}
		dir = home + "/" + rest
		if !knowsHome {
			o.oldDir = "~/" + rest
			o.newDir = dir
		}
	}
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // what cannot be listed has no candidates
	for _, entry := range entries {
		name := entry.Name()
		isHidden := base == "" && name[0] == '.'
		if isHidden || !hasPrefixFold(name, base) {
			continue
		}
		isLink := entry.Type()&fs.ModeSymlink != 0
		if entry.IsDir() || isLink && isDir(dir+name) {
			name += "/"
		}
		o.choices = append(o.choices, choice{name: name})
	}
	if base == ".." {
		o.choices = append(o.choices, choice{name: "../"})
	}
	return o
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
