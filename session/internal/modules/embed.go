package modules

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// An Embedding is a variable with go:embed directives, and the files that they name.
type Embedding struct {
	Variable *ast.Ident
	files    map[string]string
}

// Embeddings lists the package's variables that have go:embed directives.
func (p *Package) Embeddings() (list []Embedding, err error) {
	for _, file := range p.Files {
		comments := embedComments(file)
		for _, decl := range file.Decls {
			general, ok := decl.(*ast.GenDecl)
			if !ok || general.Tok != token.VAR {
				if len(comments) > 0 && comments[0].Pos() < decl.End() {
					return nil, p.misplaced(comments[0])
				}
				continue
			}
			for _, spec := range general.Specs {
				spec := spec.(*ast.ValueSpec)
				e := Embedding{Variable: spec.Names[0], files: map[string]string{}}
				for ; len(comments) > 0 && comments[0].Pos() < spec.Pos(); comments = comments[1:] {
					isOneBareVariable := len(spec.Names) == 1 && len(spec.Values) == 0
					namesFiles := p.addFiles(comments[0], e.files)
					if !isOneBareVariable || !namesFiles {
						return nil, p.misplaced(comments[0])
					}
				}
				if len(e.files) > 0 {
					list = append(list, e)
				}
			}
		}
	}
	return list, nil
}

func embedComments(file *ast.File) (comments []*ast.Comment) {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if d, ok := ast.ParseDirective(c.Slash, c.Text); ok && d.Tool == "go" && d.Name == "embed" {
				comments = append(comments, c)
			}
		}
	}
	return comments
}

func (p *Package) misplaced(c *ast.Comment) error {
	at := p.Fset.Position(c.Pos())
	return fmt.Errorf("%s:%d: go:embed must name files, and come before one variable with no initializer, in a file that imports \"embed\"", at.Filename, at.Line)
}

// addFiles adds the files that a directive names, and reports whether there are any.
func (p *Package) addFiles(c *ast.Comment, files map[string]string) (found bool) {
	directive, _ := ast.ParseDirective(c.Slash, c.Text)
	patterns, err := directive.ParseArgs()
	if err != nil {
		return false
	}
	for name, text := range p.Embedded {
		if slices.ContainsFunc(patterns, func(pattern ast.DirectiveArg) bool { return embeds(pattern.Arg, name) }) {
			files[name] = text
			found = true
		}
	}
	return found
}

// embeds reports whether a pattern names a file, or a directory that has it.
func embeds(pattern, name string) bool {
	pattern, all := strings.CutPrefix(pattern, "all:")
	for ; name != "."; name = path.Dir(name) {
		if matched, _ := path.Match(pattern, name); matched { // The go command has refused a bad pattern.
			return true
		}
		if hidden := strings.ContainsAny(path.Base(name)[:1], "._"); hidden && !all {
			return false
		}
	}
	return false
}

// Fill sets v, which is the variable.
func (e Embedding) Fill(v reflect.Value) error {
	if v.Type() == reflect.TypeFor[embed.FS]() {
		return fillFS(v.Addr().Interface().(*embed.FS), e.files)
	}
	isBytes := v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
	if !isBytes && v.Kind() != reflect.String {
		return fmt.Errorf("go:embed cannot apply to var of type %s", v.Type())
	}
	if len(e.files) > 1 {
		return fmt.Errorf("invalid go:embed: multiple files for type %s", v.Type())
	}
	for _, text := range e.files {
		if isBytes {
			v.SetBytes([]byte(text))
		} else {
			v.SetString(text)
		}
	}
	return nil
}

// An fsEntry mirrors the entries of an embed.FS, which only the compiler is meant to make.
type fsEntry struct {
	name string // a directory's ends in a slash
	data string
	_    [16]byte
}

func fillFS(to *embed.FS, files map[string]string) error {
	if !knowsFS() {
		return errors.New("embed.FS is not supported with the Go that built weir")
	}
	all := maps.Clone(files)
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			all[dir+"/"] = ""
		}
	}
	var entries []fsEntry
	for name, data := range all {
		entries = append(entries, fsEntry{name: name, data: data})
	}
	slices.SortFunc(entries, func(a, b fsEntry) int {
		x := strings.TrimSuffix(a.name, "/")
		y := strings.TrimSuffix(b.name, "/")
		return cmp.Or(strings.Compare(path.Dir(x), path.Dir(y)), strings.Compare(path.Base(x), path.Base(y)))
	})
	*(**[]fsEntry)(unsafe.Pointer(to)) = &entries
	return nil
}

// knowsFS reports whether an embed.FS is a pointer to a slice of fsEntry.
func knowsFS() bool {
	t := reflect.TypeFor[embed.FS]()
	if t.NumField() != 1 || t.Field(0).Type.String() != "*[]embed.file" {
		return false
	}
	entry := t.Field(0).Type.Elem().Elem()
	return entry.Size() == unsafe.Sizeof(fsEntry{}) && entry.Field(0).Name == "name" && entry.Field(1).Name == "data"
}
