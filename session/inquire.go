package session

import (
	"context"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/split"
)

// TypeOf spells the type of an expression that starts at a line of file. It runs
// nothing, and does not wait for a running statement.
func (s *Session) TypeOf(ctx context.Context, file string, line int, src string) (string, error) {
	s.scope.Lock()
	defer s.scope.Unlock()
	expr, info, err := s.expression(ctx, split.Piece{File: file, Line: line, Text: src})
	if fn := genericFunction(expr, info); fn != nil {
		return types.TypeString(fn.Type(), qualifier), nil
	}
	if err != nil && s.checker.PackagePath(src) != "" {
		return "", &check.Error{File: file, Line: line, Message: src + " is a package, and has no type; :doc " + src + " lists its members"}
	}
	if err != nil {
		return "", err
	}
	switch operand := info.Types[expr]; {
	case operand.IsVoid():
		return "no value", nil
	case operand.IsBuiltin():
		return "", &check.Error{File: file, Line: line, Message: src + " is a built-in function, and has a type only where it is called"}
	case operand.IsType():
		return "type " + types.TypeString(operand.Type.Underlying(), qualifier), nil
	}
	return types.TypeString(info.TypeOf(expr), qualifier), nil
}

// genericFunction gives the generic function that expr names, or nil.
func genericFunction(expr ast.Expr, info *types.Info) *types.Func {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	name, ok := expr.(*ast.Ident)
	if !ok {
		return nil
	}
	if fn, ok := info.Uses[name].(*types.Func); ok && fn.Signature().TypeParams().Len() > 0 {
		return fn
	}
	return nil
}

// expression needs s.scope.
func (s *Session) expression(ctx context.Context, piece split.Piece) (ast.Expr, *types.Info, error) {
	last := &s.inputsOf(ctx).last
	withdraw, _ := s.offerResult(last, piece.Text)
	defer withdraw()
	expr, info, err := s.checker.Expression(piece)
	return expr, info, last.explain(err)
}

// A Subject is what a name stands for: a declaration of the script's, or a package or one of its members.
type Subject struct {
	Source  string   // of the script's declaration, after its comment
	Methods []string // the same for each method, if Source declares a type
	Path    string   // of the package, which is "weir" for a pre-declared name and "builtin" for Go's own
	Member  string   // such as Cut or Builder.Len
}

// Resolve finds what a name, selector or import path stands for. For a variable of
// the script's, that is its type. The result is zero if the script knows no such name.
func (s *Session) Resolve(ctx context.Context, name string) (subject Subject, err error) {
	err = s.serial.run(ctx, func(ctx context.Context) error {
		s.scope.Lock()
		defer s.scope.Unlock()
		subject = s.resolve(ctx, name)
		return nil
	})
	return subject, err
}

func (s *Session) resolve(ctx context.Context, name string) Subject {
	if subject := s.declaredSubject(name); subject.Source != "" {
		return subject
	}
	first, rest, _ := strings.Cut(name, ".")
	if path := s.checker.PackagePath(first); path != "" {
		return Subject{Path: path, Member: rest}
	}
	expr, info, _ := s.expression(ctx, split.Piece{Text: name}) // an error, as for T.Field, may leave enough
	switch expr := expr.(type) {
	case *ast.Ident:
		return s.objectSubject(info.Uses[expr])
	case *ast.SelectorExpr:
		return s.memberSubject(info.TypeOf(expr.X), expr.Sel.Name)
	}
	return Subject{}
}

func (s *Session) objectSubject(obj types.Object) Subject {
	switch {
	case obj == nil:
		return Subject{}
	case obj.Pkg() == nil:
		return Subject{Path: "builtin", Member: obj.Name()}
	case obj.Pkg().Path() != "main" && qualifier(obj.Pkg()) == "":
		return Subject{Path: check.Provided, Member: obj.Name()}
	case obj.Pkg().Path() != "main":
		return Subject{Path: obj.Pkg().Path(), Member: obj.Name()}
	}
	if _, isVariable := obj.(*types.Var); !isVariable {
		return s.declaredSubject(obj.Name())
	}
	if named := namedIn(obj.Type()); named != nil {
		return s.objectSubject(named.Obj())
	}
	return Subject{Source: "var " + obj.Name() + " " + types.TypeString(obj.Type(), qualifier)}
}

// memberSubject finds a field or method of t, under the type that declares it.
func (s *Session) memberSubject(t types.Type, name string) Subject {
	owner := namedIn(t)
	if owner == nil {
		return Subject{}
	}
	member, _, _ := types.LookupFieldOrMethod(t, true, owner.Obj().Pkg(), name)
	if member == nil {
		return Subject{}
	}
	if method, ok := member.(*types.Func); ok && check.Receiver(method) != nil {
		owner = check.Receiver(method)
	}
	subject := s.objectSubject(owner.Obj())
	if subject.Path != "" {
		subject.Member += "." + name
	} else if method := s.declaredSubject(owner.Obj().Name() + "." + name); method.Source != "" {
		return method
	}
	return subject
}

// namedIn gives the named type that t is or points to, or nil.
func namedIn(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// declaredSubject finds a function, type, constant or method (as "T.M") of the script's.
func (s *Session) declaredSubject(name string) (subject Subject) {
	isMethod := func(declared string) bool { return strings.HasPrefix(declared, name+".") }
	for _, d := range s.declarations {
		source := s.comments[d.piece] + strings.TrimSpace(d.piece.Text)
		if slices.Contains(d.names, name) {
			subject.Source = source
		} else if slices.ContainsFunc(d.names, isMethod) {
			subject.Methods = append(subject.Methods, source)
		}
	}
	return subject
}

// Source gives the script's declaration of a function, type, constant or method
// (as "T.M"), after its comment, or else nothing.
func (s *Session) Source(ctx context.Context, name string) (source string, err error) {
	err = s.serial.run(ctx, func(context.Context) error {
		source = s.declaredSubject(name).Source
		return nil
	})
	return source, err
}

// Declared lists, sorted, the names that Source knows. It does not wait for a running statement.
func (s *Session) Declared() (names []string) {
	s.scope.Lock() // serial-1 holds it to change the declarations
	defer s.scope.Unlock()
	for _, d := range s.declarations {
		names = append(names, d.names...)
	}
	slices.Sort(names)
	return names
}
