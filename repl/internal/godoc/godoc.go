// Package godoc lays out the documentation in Go source, much as go doc does.
// [Package] is for an imported package, and [Declaration] for what a script has declared.
package godoc

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

const indent = "    "

// A page is the text being written about one package.
type page struct {
	strings.Builder
	fset  *token.FileSet
	pkg   *doc.Package
	width int
}

// Package documents the package made of the named files or, if member is not
// empty, that one of it, such as Cut or Builder.Len. Comments are wrapped to width.
func Package(path string, files []string, member string, width int) (string, error) {
	p := &page{fset: token.NewFileSet(), width: width}
	var parsed []*ast.File
	for _, name := range files {
		file, err := parser.ParseFile(p.fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return "", err
		}
		parsed = append(parsed, file)
	}
	var mode doc.Mode
	if path == "builtin" { // whose names are in lower case
		mode = doc.AllDecls
	}
	var err error
	p.pkg, err = doc.NewFromFiles(p.fset, parsed, path, mode)
	if err != nil {
		return "", err
	}
	if path != "builtin" {
		fmt.Fprintf(p, "package %s // import %q\n\n", p.pkg.Name, path)
	}
	if member == "" {
		p.overview()
		return p.text(), nil
	}
	found := p.member(member)
	if !found {
		return "", fmt.Errorf("package %s has no %s", path, member)
	}
	return p.text(), nil
}

// Declaration documents the source of one declaration, and lists the given methods.
func Declaration(source string, methods []string, width int) (string, error) {
	p := &page{fset: token.NewFileSet(), pkg: &doc.Package{}, width: width}
	for i, source := range append([]string{source}, methods...) {
		file, err := parser.ParseFile(p.fset, "", "package main\n"+source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return "", err
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.GenDecl:
				p.entry(decl, decl.Doc.Text())
			case *ast.FuncDecl:
				if i == 0 {
					p.entry(decl, decl.Doc.Text())
				} else {
					p.WriteString(p.code(decl) + "\n")
				}
			}
		}
	}
	return p.text(), nil
}

func (p *page) text() string { return strings.TrimRight(p.String(), "\n") + "\n" }

func (p *page) overview() {
	if p.pkg.Doc != "" {
		p.comment(p.pkg.Doc, "")
		p.WriteString("\n")
	}
	p.listValues("", p.pkg.Consts, p.pkg.Vars)
	p.listFunctions("", p.pkg.Funcs)
	for _, t := range p.pkg.Types {
		p.WriteString("type " + t.Name + "\n")
		p.listValues(indent, t.Consts, t.Vars)
		p.listFunctions(indent, t.Funcs)
	}
}

func (p *page) listValues(margin string, lists ...[]*doc.Value) {
	for _, v := range slices.Concat(lists...) {
		names := strings.Join(v.Names[:min(len(v.Names), 3)], ", ")
		if len(v.Names) > 3 {
			names += ", …"
		}
		fmt.Fprintf(p, "%s%s %s\n", margin, v.Decl.Tok, names)
	}
}

func (p *page) listFunctions(margin string, lists ...[]*doc.Func) {
	for _, f := range slices.Concat(lists...) {
		p.WriteString(margin + p.code(f.Decl) + "\n")
	}
}

// member writes the entry for a name, and reports whether there is one.
func (p *page) member(name string) bool {
	name, selected, isSelector := strings.Cut(name, ".")
	functions := p.pkg.Funcs
	values := slices.Concat(p.pkg.Consts, p.pkg.Vars)
	for _, t := range p.pkg.Types {
		switch {
		case t.Name == name && isSelector:
			return p.function(t.Methods, selected) || p.field(t, selected)
		case t.Name == name:
			p.entry(t.Decl, t.Doc)
			p.listValues("", t.Consts, t.Vars)
			p.listFunctions("", t.Funcs, t.Methods)
			return true
		}
		functions = slices.Concat(functions, t.Funcs)
		values = slices.Concat(values, t.Consts, t.Vars)
	}
	return !isSelector && (p.function(functions, name) || p.value(values, name))
}

func (p *page) function(among []*doc.Func, name string) bool {
	i := slices.IndexFunc(among, func(f *doc.Func) bool { return f.Name == name })
	if i >= 0 {
		p.entry(among[i].Decl, among[i].Doc)
	}
	return i >= 0
}

func (p *page) value(among []*doc.Value, name string) bool {
	i := slices.IndexFunc(among, func(v *doc.Value) bool { return slices.Contains(v.Names, name) })
	if i >= 0 {
		p.entry(among[i].Decl, among[i].Doc)
	}
	return i >= 0
}

// field writes the entry for a field of a struct, or a method of an interface.
func (p *page) field(t *doc.Type, name string) bool {
	var fields []*ast.Field
	isInterface := false
	switch typ := t.Decl.Specs[0].(*ast.TypeSpec).Type.(type) {
	case *ast.StructType:
		fields = typ.Fields.List
	case *ast.InterfaceType:
		fields = typ.Methods.List
		isInterface = true
	}
	for _, f := range fields {
		if !slices.ContainsFunc(f.Names, func(id *ast.Ident) bool { return id.Name == name }) {
			continue
		}
		if isInterface {
			fmt.Fprintf(p, "func (%s) %s%s\n", t.Name, name, strings.TrimPrefix(p.code(f.Type), "func"))
		} else {
			fmt.Fprintf(p, "field %s.%s %s\n", t.Name, name, p.code(f.Type))
		}
		p.comment(f.Doc.Text()+f.Comment.Text(), indent)
		return true
	}
	return false
}

func (p *page) entry(decl ast.Decl, comment string) {
	p.WriteString(p.code(decl) + "\n")
	p.comment(comment, indent)
	p.WriteString("\n")
}

// code formats a node without its own comment, and a function without its body.
func (p *page) code(node ast.Node) string {
	switch decl := node.(type) {
	case *ast.FuncDecl:
		decl.Doc = nil
		decl.Body = nil
	case *ast.GenDecl:
		decl.Doc = nil
	}
	var text strings.Builder
	_ = format.Node(&text, p.fset, node) // It fails only for a node of another kind, or if the writer does.
	return strings.ReplaceAll(text.String(), "\t", indent)
}

func (p *page) comment(text, margin string) {
	printer := p.pkg.Printer()
	printer.TextPrefix = margin
	printer.TextCodePrefix = margin + indent
	printer.TextWidth = max(p.width-len(margin)-1, 20)
	p.Write(printer.Text(p.pkg.Parser().Parse(text)))
}
