package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/dyntype"
	"github.com/weir/weir/session/internal/rt"
)

// A function is the latest declaration of a function or method.
type function struct {
	source
	instances []*instance // one, unless it is generic
}

type source struct {
	unit *check.Unit
	decl *ast.FuncDecl
}

// An instance is a function compiled for some type arguments. A method takes its receiver first.
type instance struct {
	*rt.Function
	of        *function
	arguments []types.Type
	defined   bool
}

// abandon forgets an instance that never compiled.
func (in *instance) abandon() {
	if !in.defined {
		in.of.instances = slices.DeleteFunc(in.of.instances, func(other *instance) bool { return other == in })
	}
}

// A functionKey is a function, or a type and the name of one of its methods.
type functionKey struct {
	obj    types.Object
	method string
}

func keyOf(fn *types.Func) functionKey {
	if named := check.Receiver(fn); named != nil {
		return functionKey{named.Obj(), fn.Name()}
	}
	return functionKey{obj: fn.Origin()}
}

func funcDecls(u *check.Unit) (decls []*ast.FuncDecl) {
	for _, file := range u.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				decls = append(decls, fn)
			}
		}
	}
	return decls
}

func isInit(decl *ast.FuncDecl) bool { return decl.Recv == nil && decl.Name.Name == "init" }

func (s source) object() *types.Func { return s.unit.Info.Defs[s.decl.Name].(*types.Func) }

func (s source) typeParams() *types.TypeParamList {
	if s.decl.Recv != nil {
		return s.object().Signature().RecvTypeParams()
	}
	return s.object().Signature().TypeParams()
}

// declareFunctions queues u's functions for compiling. One that replaces
// another takes over its instances, so that existing callers get the new body.
func (p *Program) declareFunctions(u *check.Unit) (undo func()) {
	var undos []func()
	for _, decl := range funcDecls(u) {
		if decl.Name.Name == "_" || isInit(decl) {
			continue
		}
		s := source{u, decl}
		key := keyOf(s.object())
		replaced := p.functions[key]
		f := replaced
		old, wasFunction := p.checker.Lookup(decl.Name.Name).(*types.Func)
		redefinesFunction := wasFunction && decl.Recv == nil && old.Pkg() == u.Package
		if redefinesFunction {
			f = p.functions[keyOf(old)]
			if s.typeParams().Len() > 0 {
				f = nil
			}
		}
		if f == nil || !sameShape(f.object(), s.object()) {
			f = &function{}
		}
		before := f.source
		f.source = s
		p.functions[key] = f
		p.pending = append(p.pending, f.instances...)
		if len(f.instances) == 0 && s.typeParams().Len() == 0 && !u.Imported {
			f.instances = []*instance{{of: f}}
			p.pending = append(p.pending, f.instances...)
		}
		undos = append(undos, func() {
			f.source = before
			p.functions[key] = replaced
		})
	}
	return func() {
		for _, undo := range undos {
			undo()
		}
	}
}

// sameShape reports whether callers of a can call b instead.
func sameShape(a, b *types.Func) bool {
	x := a.Signature()
	y := b.Signature()
	if x.RecvTypeParams().Len() > 0 {
		return x.Recv().Type().String() == y.Recv().Type().String() && x.String() == y.String()
	}
	return types.Identical(x, y) && (x.Recv() == nil || types.Identical(x.Recv().Type(), y.Recv().Type()))
}

// Break makes the calls of a function or method fail with err, until it is declared again.
func (p *Program) Break(fn *types.Func, err error) {
	if f := p.functions[keyOf(fn)]; f != nil {
		for _, in := range f.instances {
			in.Define(rt.Body{Err: err})
		}
	}
}

// maxTypeName stops a generic function that instantiates itself with ever larger types.
const maxTypeName = 2000

// instance returns a script's function or method for the given type arguments.
func (p *Program) instance(fn *types.Func, arguments []types.Type) *instance {
	f := p.functions[keyOf(fn)]
	for _, in := range f.instances {
		if slices.EqualFunc(in.arguments, arguments, types.Identical) {
			return p.allocate(in)
		}
	}
	for _, t := range arguments {
		if len(t.String()) > maxTypeName {
			panic(bridge.Unsupported("endless instantiation of " + fn.Name()))
		}
	}
	in := &instance{of: f, arguments: arguments}
	f.instances = append(f.instances, in)
	p.pending = append(p.pending, in)
	return p.allocate(in)
}

// allocate gives in its function value, unless it has one, and returns it. The body comes later.
func (p *Program) allocate(in *instance) *instance {
	if in.Function == nil {
		l := p.lowererOf(in)
		signature := in.of.object().Signature()
		t := l.runtimeType(l.subst(signature))
		if signature.Recv() != nil {
			t = dyntype.WithReceiver(l.runtimeType(l.subst(signature.Recv().Type())), t)
		}
		in.Function = p.runtime.NewFunction(t)
	}
	return in
}

func (p *Program) lowererOf(in *instance) *lowerer {
	l := p.newLowerer(in.of.unit)
	for i, t := range in.arguments {
		l.typeArguments[in.of.typeParams().At(i)] = t
	}
	return l
}

func (p *Program) compileInstance(in *instance) rt.Body {
	p.allocate(in)
	l := p.lowererOf(in)
	decl := in.of.decl
	site := l.site(runtimeName(in.of.object()), decl.Pos())
	body := l.compile(site, decl.Pos(), func() {
		l.function(site, in.of.object().Signature(), decl.Body, func() { l.stmt(decl.Body) })
	})
	body.Traits = l.traits(decl)
	body.Compiled, _ = l.compiledForm(site, in.of.object().Signature(), decl.Body)
	return body
}

// block compiles top-level code as a function of no arguments.
func (p *Program) block(u *check.Unit, node ast.Node, lower func(*lowerer)) func() {
	l := p.newLowerer(u)
	site := l.site(blockName(u), node.Pos())
	body := l.compile(site, node.Pos(), func() {
		l.function(site, types.NewSignatureType(nil, nil, nil, nil, nil, false), node, func() { lower(l) })
	})
	return p.runtime.Closure(reflect.TypeFor[func()](), body).Interface().(func())
}

// functionValue returns a top-level function, compiled or a script's.
func (p *Program) functionValue(fn *types.Func, arguments []types.Type) reflect.Value {
	if v, ok := p.checker.Compiled(fn); ok {
		return p.hooks.Adapt(fn.FullName(), v)
	}
	return p.instance(fn, arguments).Value
}
