package rebuild

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A stamp has the state of each file and directory of the user's that a build depends on.
type stamp map[string]string

// anyEntry ends the name of a directory in which every file could be source, because some are embedded.
const anyEntry = "/."

// stateOf changes when a file is written, or when a directory gains or loses
// an entry that could be source. Other files come and go as scripts run.
func stateOf(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	extensions := strings.Fields(".go .s .S .c .h .cc .cpp .cxx .hh .hpp .hxx .m .f .F .f90 .syso")
	var sources []string
	entries, _ := os.ReadDir(name) // an unreadable directory counts as empty
	for _, entry := range entries {
		if entry.IsDir() || strings.HasSuffix(name, anyEntry) || slices.Contains(extensions, filepath.Ext(entry.Name())) {
			sources = append(sources, entry.Name())
		}
	}
	return strings.Join(sources, "/")
}

// stampInputs covers the packages in reach of patterns that are not of a published version.
func (b *build) stampInputs(patterns []string) (stamp, error) {
	roots, err := packages.Load(&packages.Config{
		Mode: packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedModule | packages.NeedImports | packages.NeedDeps,
		Dir:  b.sourceDir(), Env: b.environment(), BuildFlags: buildFlags(),
	}, patterns...)
	if err != nil {
		return nil, err
	}
	names := slices.Clone(b.local.files)
	for pkg := range packages.Postorder(roots) {
		if !isEditable(pkg.Module) {
			continue
		}
		names = slices.Concat(names, pkg.GoFiles, pkg.OtherFiles, pkg.IgnoredFiles, pkg.EmbedFiles, []string{pkg.Module.GoMod})
		for _, file := range pkg.EmbedFiles {
			names = append(names, filepath.Dir(file)+anyEntry)
		}
		for dir := pkg.Dir; len(dir) >= len(pkg.Module.Dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			names = append(names, dir) // a pattern may come to match a new package above it
		}
	}
	s := stamp{}
	for _, name := range names {
		s[name] = stateOf(name)
	}
	return s, nil
}

func isEditable(m *packages.Module) bool {
	if m == nil || m.Path == weirModule {
		return false
	}
	return m.Main || m.Replace != nil && m.Replace.Version == ""
}

func (b *build) stampFile() string { return filepath.Join(b.dir, "stamp.json") }

func (s stamp) save(file string) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}

// isCurrent reports whether the cache has the binary, and nothing that it was built from has changed.
func (b *build) isCurrent() bool {
	text, err := os.ReadFile(b.stampFile())
	if err != nil || stateOf(b.binary()) == "" {
		return false
	}
	var saved stamp
	if err := json.Unmarshal(text, &saved); err != nil {
		return false
	}
	for name, state := range saved {
		if stateOf(name) != state {
			return false
		}
	}
	return true
}
