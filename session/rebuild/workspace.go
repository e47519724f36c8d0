package rebuild

import (
	"fmt"
	gobuild "go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const weirModule = "github.com/weir/weir"

// locals are the user's modules: the one around the current directory, or those of its workspace.
type locals struct {
	dirs, paths  []string
	replacements []string // of the user's go.work, as arguments for go work edit
	files        []string // that say all this
}

func findLocals() (l locals, err error) {
	workFile := os.Getenv("GOWORK")
	if workFile == "" || workFile == "auto" {
		workFile = findAbove("go.work")
	}
	if workFile != "" && workFile != "off" {
		err = l.addWorkspace(workFile)
	} else if modFile := findAbove("go.mod"); modFile != "" {
		err = l.addModule(filepath.Dir(modFile))
	}
	return l, err
}

// findAbove gives the nearest file of that name in or above the current directory, or "".
func findAbove(name string) string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	for {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file
		}
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func (l *locals) addModule(dir string) error {
	file := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if path := modfile.ModulePath(text); path != weirModule { // the workspace has that already
		l.dirs = append(l.dirs, dir)
		l.paths = append(l.paths, path)
		l.files = append(l.files, file)
	}
	return nil
}

func (l *locals) addWorkspace(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(file, text, nil)
	if err != nil {
		return err
	}
	absolute := func(dir string) string {
		if filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(filepath.Dir(file), dir)
	}
	l.files = append(l.files, file)
	for _, use := range work.Use {
		if err := l.addModule(absolute(use.Path)); err != nil {
			return err
		}
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			r.New = module.Version{Path: absolute(r.New.Path)}
		}
		l.replacements = append(l.replacements, "-replace="+r.Old.String()+"="+r.New.String())
	}
	return nil
}

func (l *locals) contain(path string) bool {
	return slices.ContainsFunc(l.paths, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

// makeWorkspace unpacks weir's source, and joins it with the user's modules.
func (b *build) makeWorkspace() error {
	for _, old := range []string{b.sourceDir(), b.workFile()} {
		if err := os.RemoveAll(old); err != nil {
			return err
		}
	}
	if err := os.CopyFS(b.sourceDir(), b.Source); err != nil {
		return err
	}
	if err := b.goCommand(append([]string{"work", "init", b.sourceDir()}, b.local.dirs...)...).Run(); err != nil {
		return fmt.Errorf("go work init: %w", err)
	}
	if len(b.local.replacements) == 0 {
		return nil
	}
	if err := b.goCommand(append([]string{"work", "edit"}, b.local.replacements...)...).Run(); err != nil {
		return fmt.Errorf("go work edit: %w", err)
	}
	return nil
}

// resolve fetches the packages that the workspace lacks, and gives the patterns that name them all there.
func (b *build) resolve() (patterns []string, err error) {
	var wanted []string
	for _, pkg := range b.Packages {
		if isDirectory(pkg) {
			dir, err := filepath.Abs(pkg)
			if err != nil {
				return nil, err
			}
			patterns = append(patterns, dir)
			continue
		}
		path, _, hasVersion := strings.Cut(pkg, "@")
		patterns = append(patterns, path)
		isAvailable := !hasVersion && (b.local.contain(path) || b.provides(path))
		if !isAvailable {
			wanted = append(wanted, pkg)
		}
	}
	if len(wanted) == 0 {
		return patterns, nil
	}
	get := b.goCommand(append([]string{"get", "--"}, wanted...)...)
	get.Env = append(get.Env, "GOWORK=off") // so that only the copy of weir's go.mod can change
	if err := get.Run(); err != nil {
		return nil, fmt.Errorf("go get: %w", err)
	}
	if err := b.goCommand("work", "use").Run(); err != nil { // what was fetched may need a newer Go
		return nil, fmt.Errorf("go work use: %w", err)
	}
	return patterns, nil
}

func isDirectory(pkg string) bool {
	return gobuild.IsLocalImport(filepath.ToSlash(pkg)) || filepath.IsAbs(pkg)
}

// provides reports whether the workspace has the packages of a pattern, and all that they import.
func (b *build) provides(pattern string) bool {
	list := b.goCommand("list", "-mod=readonly", "-deps", "--", pattern)
	list.Stderr = nil
	out, err := list.Output()
	return err == nil && len(out) > 0
}

// checkVersion refuses a package whose module is not at the release that was
// asked for, as when the user's go.mod requires a later one.
func (b *build) checkVersion(path, version string) error {
	for _, pkg := range b.Packages {
		named, wanted, _ := strings.Cut(pkg, "@")
		isRelease := wanted != "" && module.CanonicalVersion(wanted) == wanted
		if named == path && isRelease && strings.TrimSuffix(version, "+incompatible") != strings.TrimSuffix(wanted, "+incompatible") {
			return fmt.Errorf("%s: your module has another version of it; leave out the version to use that", pkg)
		}
	}
	return nil
}
