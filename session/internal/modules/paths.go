package modules

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Paths lists what can be imported from the current module, its direct
// dependencies and weir's own module. It leaves out whatever it cannot read.
func Paths(ctx context.Context) []string {
	places, _ := workspaces(ctx)
	var paths []string
	for _, w := range places {
		required, _ := w.requirements(ctx)
		var wanted []string
		for _, r := range required {
			if !r.Indirect || w.dir == OwnDir() { // which has no code, and so no direct ones
				wanted = append(wanted, r.Path)
			}
		}
		paths = append(paths, w.packagesOf(ctx, nil)...)
		if len(wanted) > 0 {
			paths = append(paths, w.packagesOf(ctx, wanted)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// packagesOf walks modules, or the main ones if none is named. A pattern with
// "..." would need the go.mod of every indirect dependency, which may not be here.
func (w workspace) packagesOf(ctx context.Context, modules []string) (paths []string) {
	out, _ := w.run(ctx, slices.Concat([]string{"list", "-m", "-e", "-json"}, w.flags, []string{"--"}, modules)...)
	decoder := json.NewDecoder(bytes.NewReader(out))
	for {
		var m struct{ Path, Dir string }
		if err := decoder.Decode(&m); err != nil {
			return paths
		}
		if m.Dir == "" {
			continue
		}
		_ = fs.WalkDir(os.DirFS(m.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || name == ".":
				return ctx.Err()
			case entry.IsDir() && !mayHoldPackages(filepath.Join(m.Dir, name)):
				return fs.SkipDir
			case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
				o := Origin{Path: path.Join(m.Path, path.Dir(name)), Dir: filepath.Join(m.Dir, path.Dir(name))}
				if o.VisibleFrom(".") {
					paths = append(paths, o.Path)
				}
			}
			return ctx.Err()
		})
	}
}

func mayHoldPackages(dir string) bool {
	name := filepath.Base(dir)
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	isModule := err == nil
	return !isModule && name != "testdata" && name != "vendor" && !strings.ContainsAny(name[:1], "._")
}
