package modules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
	"golang.org/x/tools/go/packages"
)

// A Package is the source of a package, parsed.
type Package struct {
	Origin
	Name      string
	GoVersion string // of the language, such as "go1.21"; empty for the latest
	Fset      *token.FileSet
	Files     []*ast.File
	Texts     []string // of each file
	Imports   []string
	// Embedded has the files that go:embed names, by their slash-separated paths from Dir.
	Embedded map[string]string
	// Digest changes with the text of any file.
	Digest [sha256.Size]byte
}

// An Origin says which copy of a package is meant.
type Origin struct {
	Path, Dir string
	Version   string // of its module; empty if that is in a directory of the user's
}

func originOf(p *packages.Package) Origin {
	o := Origin{Path: p.ID, Dir: p.Dir}
	if p.Module != nil {
		o.Version = cmp.Or(p.Module.Replace, p.Module).Version
	}
	return o
}

// StandsFor gives an error unless o can serve where wanted is imported. As in Go, a later version can.
func (o Origin) StandsFor(wanted Origin) error {
	bothReleased := o.Version != "" && wanted.Version != ""
	isNewEnough := bothReleased && semver.Compare(o.Version, wanted.Version) >= 0
	if o.Dir == wanted.Dir || wanted.Dir == "" || isNewEnough {
		return nil
	}
	return fmt.Errorf("package %s is loaded from %s, and cannot also be loaded from %s", o.Path, o.Dir, wanted.Dir)
}

// VisibleFrom applies Go's rule for internal packages to code in the directory dir.
func (o Origin) VisibleFrom(dir string) bool {
	elements := strings.Split(o.Path, "/")
	root := o.Dir
	for _, element := range slices.Backward(elements) {
		root = filepath.Dir(root)
		if element == "internal" {
			relative, err := filepath.Rel(realPath(root), realPath(dir))
			return err == nil && filepath.IsLocal(relative)
		}
	}
	return true
}

// realPath is absolute and has no links, as far as that can be found out.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func read(listed *packages.Package) (*Package, error) {
	p := &Package{Origin: originOf(listed), Name: listed.Name, Fset: token.NewFileSet(), Embedded: map[string]string{}}
	if listed.Module != nil {
		p.GoVersion = "go" + cmp.Or(listed.Module.GoVersion, "1.16") // what a go.mod with no go line means
	}
	digest := sha256.New()
	fmt.Fprintln(digest, p.GoVersion)
	load := func(name string) ([]byte, error) {
		text, err := os.ReadFile(name)
		fmt.Fprintf(digest, "%q %d\n%s", name, len(text), text)
		return text, err
	}
	imports := map[string]bool{}
	for _, name := range listed.GoFiles {
		text, err := load(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(p.Fset, shortName(name), text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if feature := needsCompiler(file, listed.OtherFiles); feature != "" {
			return nil, mustCompile(listed.ID, feature)
		}
		for _, spec := range file.Imports {
			imports[PathOf(spec)] = true
		}
		p.Files = append(p.Files, file)
		p.Texts = append(p.Texts, string(text))
	}
	for _, name := range listed.EmbedFiles {
		text, err := load(name)
		if err != nil {
			return nil, err
		}
		relative, err := filepath.Rel(p.Dir, name)
		if err != nil {
			return nil, err
		}
		p.Embedded[filepath.ToSlash(relative)] = string(text)
	}
	p.Imports = slices.Sorted(maps.Keys(imports))
	digest.Sum(p.Digest[:0])
	return p, nil
}

// shortName gives a file under the working directory by its relative name, as the go command does.
func shortName(name string) string {
	dir, err := os.Getwd()
	if err != nil {
		return name
	}
	if relative, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return name
}

// PathOf gives the path of an import that the parser has accepted.
func PathOf(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

// needsCompiler names what a file uses that cannot be interpreted, if anything.
func needsCompiler(file *ast.File, otherFiles []string) string {
	if slices.ContainsFunc(file.Imports, isC) {
		return "cgo"
	}
	for _, group := range file.Comments {
		if slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:linkname ") }) {
			return "go:linkname"
		}
	}
	hasAssembly := slices.ContainsFunc(otherFiles, func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".s") })
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body == nil && hasAssembly {
			return "assembly"
		}
	}
	return ""
}

func isC(spec *ast.ImportSpec) bool { return PathOf(spec) == "C" }

func importsC(name string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
	return err == nil && slices.ContainsFunc(file.Imports, isC)
}

// A CompileOnlyError says that a package cannot be interpreted.
type CompileOnlyError struct{ Path, Feature string }

func (e *CompileOnlyError) Error() string {
	return fmt.Sprintf("package %s uses %s, which cannot be interpreted", e.Path, e.Feature)
}

func mustCompile(path, feature string) error { return &CompileOnlyError{path, feature} }

// IsGone reports whether the package's directory no longer has Go files.
func (o Origin) IsGone() bool {
	entries, _ := os.ReadDir(o.Dir)
	return !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}
