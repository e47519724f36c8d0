// Package check type-checks a console's inputs, one after another, with go/types.
//
// All inputs share one package. Its scope is emptied for each, and the names of
// earlier inputs are put in the scope around it, so a redefinition is only shadowing.
//
// Start at [Checker.Statement] and [Checker.Declarations]. unfinished.go and
// callsite.go check broken-off input, for completion. A Checker is for one goroutine at a time.
package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/session/internal/symbols"
)

// Provided is the path and name of the package whose members are pre-declared.
const Provided = "weir"

// A Checker holds the top-level names of a session.
type Checker struct {
	types    *bridge.Types
	load     func(path string) (name string, members symbols.Table)
	pkg      *types.Package
	names    map[string]types.Object
	packages map[string]*library
	values   map[types.Object]reflect.Value
	generic  []*Unit
	dotted   []string // the paths of dot imports
}

// New returns a checker whose packages come from load.
func New(t *bridge.Types, load func(path string) (name string, members symbols.Table)) *Checker {
	return &Checker{
		types: t, load: load, pkg: types.NewPackage("main", "main"),
		names: map[string]types.Object{}, packages: map[string]*library{}, values: map[types.Object]reflect.Value{},
	}
}

// Lookup returns what the script has declared under a name, or nil.
func (c *Checker) Lookup(name string) types.Object { return c.names[name] }

// Names lists what the script has declared.
func (c *Checker) Names() []string { return slices.Sorted(maps.Keys(c.names)) }

// Bind makes obj visible to later inputs, in place of anything else of its name.
func (c *Checker) Bind(obj types.Object) { c.names[obj.Name()] = obj }

// NewVariable makes a top-level variable that no source declares. It is not bound yet.
func (c *Checker) NewVariable(name string, t types.Type) *types.Var {
	return types.NewVar(token.NoPos, c.pkg, name, t)
}

// Unbind makes a name undeclared again.
func (c *Checker) Unbind(name string) { delete(c.names, name) }

// Reset forgets all that the script has declared or imported.
func (c *Checker) Reset() {
	clear(c.names)
	c.dotted = nil
}

// A Unit is some checked pieces.
type Unit struct {
	Package *types.Package
	Fset    *token.FileSet
	Files   []*ast.File // one for each piece
	Pieces  []split.Piece
	Info    *types.Info
	// Defined lists the top-level names that the unit declares. They are not bound yet.
	Defined []types.Object
	// Statement is set for a unit made by [Checker.Statement].
	Statement ast.Stmt
	// Imported is set for a unit made by [Checker.Package].
	Imported bool

	goVersion string
	undo      []func()
}

// An Error is a fault in a script's text.
type Error struct {
	File    string
	Line    int
	Message string
	Piece   int // the index of the piece at fault

	Undefined string   // the name, if the fault is that it is undefined
	Declares  []string // what the piece would then have declared
	Outgrown  string   // the type, if the fault is that it must be declared again to gain a method
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// ErrorAt returns an error placed at pos.
func (u *Unit) ErrorAt(pos token.Pos, message string) *Error {
	at := u.Fset.Position(pos)
	piece := slices.IndexFunc(u.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })
	return &Error{File: at.Filename, Line: at.Line, Message: message, Piece: max(piece, 0)}
}

// parse reads each piece as a file, between the given texts.
func parse(pkg *types.Package, pieces []split.Piece, before, after string) (*Unit, error) {
	u := &Unit{Package: pkg, Fset: token.NewFileSet(), Pieces: pieces}
	for i, p := range pieces {
		file, err := parser.ParseFile(u.Fset, p.File, before+p.Text+after, parser.SkipObjectResolution)
		if list, failed := errors.AsType[scanner.ErrorList](err); failed {
			line := min(list[0].Pos.Line-1, strings.Count(strings.TrimSpace(p.Text), "\n"))
			message := "syntax error: " + list[0].Msg
			if strings.HasPrefix(strings.TrimSpace(p.Text), ":") {
				message += "; a command works only at the prompt, in piped input, or as the only -e"
			}
			return nil, &Error{File: p.File, Line: p.Line + line, Message: message, Piece: i}
		}
		u.Fset.File(file.FileStart).AddLineInfo(0, p.File, p.Line)
		u.Files = append(u.Files, file)
	}
	u.coverEarlierInputs()
	return u, nil
}

// coverEarlierInputs gives every position a file, as go/types asks for that of a
// receiver's type, even one from an earlier input.
func (u *Unit) coverEarlierInputs() { u.Fset.AddFile("", -1, 1<<30) }

// run checks u and returns its first error that tolerate does not excuse.
func (c *Checker) run(u *Unit, skipBodies bool, tolerate func(types.Error) bool) error {
	if !u.Imported {
		*u.Package.Scope() = *types.NewScope(c.surroundings(u), token.NoPos, token.NoPos, "")
	}
	u.Info = &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	var first *Error
	continued := false // the indented lines that come next belong to first
	noteError := func(err error) {
		var e types.Error
		errors.As(err, &e)
		switch {
		case strings.HasPrefix(e.Msg, "\t"):
			if continued {
				first.Message += fmt.Sprintf("\n    %s: %s", u.Fset.Position(e.Pos), e.Msg[1:])
			}
		case first == nil && !isUnused(e) && !tolerate(e):
			first = u.ErrorAt(e.Pos, e.Msg+c.hint(e.Msg))
			continued = true
			if name, ok := strings.CutPrefix(e.Msg, "undefined: "); ok {
				first.Undefined = name
				first.Declares = Declares(u.Files[first.Piece])
			}
		default:
			continued = false
		}
	}
	config := types.Config{
		Context:          c.types.Context,
		GoVersion:        u.goVersion,
		IgnoreFuncBodies: skipBodies,
		Error:            noteError,
		Importer:         importer{c},
		Sizes:            types.SizesFor("gc", runtime.GOARCH),
	}
	_ = types.NewChecker(&config, u.Fset, u.Package, u.Info).Files(u.Files) // Errors went to config.Error.
	if first != nil {
		return first
	}
	return nil
}

func isUnused(e types.Error) bool { return e.Soft && strings.Contains(e.Msg, "declared and not used") }

func tolerateNothing(types.Error) bool { return false }

// surroundings returns a scope with what u mentions of earlier inputs,
// pre-declared names and packages. Its cost does not grow with the session.
func (c *Checker) surroundings(u *Unit) *types.Scope {
	scope := types.NewScope(types.Universe, token.NoPos, token.NoPos, "")
	resolve := func(name string, isQualifier bool) types.Object {
		var obj types.Object
		if u.Package == c.pkg {
			obj = c.names[name]
			if obj == nil {
				obj = c.bare(name)
			}
		}
		if obj == nil && isQualifier {
			obj = c.implicitImport(u.Package, name)
		}
		if obj != nil {
			scope.Insert(obj)
		}
		return obj
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			resolve(n.Name, false)
		case *ast.SelectorExpr:
			id, isName := n.X.(*ast.Ident)
			if !isName {
				ast.Inspect(n.X, visit)
				return false
			}
			qualifier := resolve(id.Name, true)
			if pkg, ok := qualifier.(*types.PkgName); ok {
				c.Member(pkg.Imported().Path(), n.Sel.Name)
			}
			return false
		}
		return true
	}
	for _, file := range u.Files {
		ast.Inspect(file, visit)
	}
	return scope
}
