// Package lower rewrites checked Go into a small subset that yaegi runs right,
// and compiles it.
//
// The subset has function literals, variables with unique names, single
// assignments between identical types, arithmetic, indexing, if and goto.
// It declares no type and has no method, interface conversion, defer or go.
// Every call's results go to temporaries, so order of evaluation is explicit.
// All else is done by helpers: host functions made for the types at hand.
//
// Start at [Program.Statement]. Each construct is rewritten by a rule in a file of
// its own, and rules.go lists them. lowerer.go has the means by which they write.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"sync"

	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
)

// Hooks are what lowered code needs from its session.
type Hooks struct {
	// Roles has the named types of the table API.
	Roles map[reflect.Type]Role
	// Adapt may replace a compiled function, named as by types.Func.FullName,
	// with one of the same type. A method takes its receiver first.
	Adapt func(name string, fn reflect.Value) reflect.Value
	// File gives the value that a file has as an interface.
	File func(f reflect.Value) reflect.Value
	// Locals gives the value that hands local names to a call that takes formulas.
	Locals func(map[string]reflect.Value) any
	// Dropped is called when a top-level variable that could hold a table is assigned.
	Dropped func()
	// Made is given the result of a table operation.
	Made func(result reflect.Value)
	// Print prints for the built-ins print and println.
	Print func(text string)
	// Overlooks names a package, if there is one, that would never call a method that t gained now.
	Overlooks func(t reflect.Type, method string) string
	// Defer is given the call of a defer that is in no function.
	Defer func(f *rt.Frame, call func())
}

// A Program is the variables and functions of a session. It is for one goroutine.
type Program struct {
	types   *bridge.Types
	checker *check.Checker
	runtime *rt.Runtime
	hooks   Hooks

	variables   map[types.Object]reflect.Value
	functions   map[functionKey]*function
	pending     []*instance // not yet compiled
	loaded      int         // how many of checker.Generic() are declared
	withMethods int         // how many of types.Defined() have their methods
	frameType   types.Type
	anyType     types.Type

	methodTables map[string]*sync.Map // see implementations
}

// NewProgram returns an empty program.
func NewProgram(t *bridge.Types, c *check.Checker, r *rt.Runtime, hooks Hooks) *Program {
	return &Program{
		types:        t,
		checker:      c,
		runtime:      r,
		hooks:        hooks,
		variables:    map[types.Object]reflect.Value{},
		functions:    map[functionKey]*function{},
		frameType:    t.Opaque(reflect.TypeFor[*rt.Frame]()),
		anyType:      types.Universe.Lookup("any").Type(),
		methodTables: map[string]*sync.Map{},
	}
}

// Value returns the variable, function or constant that a top-level name stands for.
func (p *Program) Value(obj types.Object) (reflect.Value, bool) {
	switch obj := obj.(type) {
	case *types.Const:
		return p.constant(obj.Val(), obj.Type())
	case *types.Func:
		if _, ok := p.checker.Compiled(obj); ok {
			return p.functionValue(obj, nil), true
		}
		f := p.functions[keyOf(obj)]
		if f == nil || obj.Signature().TypeParams().Len() > 0 {
			return reflect.Value{}, false
		}
		return f.instances[0].Value, true
	}
	if v, ok := p.checker.Compiled(obj); ok {
		return v, true
	}
	v, ok := p.variables[obj]
	return v, ok
}

// SetVariable makes a top-level variable of value, which is addressable.
func (p *Program) SetVariable(obj *types.Var, value reflect.Value) { p.variables[obj] = value }

// Forget drops the program's hold on a name that can no longer be mentioned.
func (p *Program) Forget(obj types.Object) {
	delete(p.variables, obj)
	if fn, ok := obj.(*types.Func); ok {
		delete(p.functions, keyOf(fn))
	}
}

// Declare compiles the declarations of u. It returns the code that initialises
// u's variables and runs its init functions. After an error nothing has changed.
func (p *Program) Declare(u *check.Unit) (initialise func(), err error) {
	undo := p.declareFunctions(u)
	if !u.Imported { // It may add methods to earlier types.
		p.withMethods = 0
	}
	var steps []func()
	err = p.build(u, func() {
		p.allocateVariables(u)
		for _, init := range u.Info.InitOrder {
			steps = append(steps, p.block(u, init.Rhs, func(l *lowerer) { l.initialise(init) }))
		}
		for _, decl := range funcDecls(u) {
			if isInit(decl) {
				steps = append(steps, p.block(u, decl.Body, func(l *lowerer) { l.stmt(decl.Body) }))
			}
		}
	})
	if err != nil {
		undo()
		p.withMethods = 0
		return nil, err
	}
	return func() {
		for _, step := range steps {
			step()
		}
	}, nil
}

// Statement compiles u's statement. run returns its values, if it is an
// expression. The variables that it declares are new, even if their names are not.
func (p *Program) Statement(u *check.Unit) (run func() []reflect.Value, err error) {
	var values []reflect.Value
	var code func()
	err = p.build(u, func() {
		p.allocateVariables(u)
		code = p.block(u, u.Statement, func(l *lowerer) {
			l.fn.topLevel = true
			if stmt, ok := u.Statement.(*ast.ExprStmt); ok {
				l.deliver(stmt.X, &values)
			} else {
				l.stmt(u.Statement)
			}
		})
	})
	run = func() []reflect.Value {
		code()
		return values
	}
	return run, err
}

func (p *Program) allocateVariables(u *check.Unit) {
	for _, obj := range u.Defined {
		if v, ok := obj.(*types.Var); ok {
			p.variables[v] = reflect.New(p.types.Runtime(v.Type())).Elem()
		}
	}
}

// build runs compile and then compiles all that it came to need. New bodies
// take effect only if everything compiles.
func (p *Program) build(u *check.Unit, compile func()) (err error) {
	var compiled []*instance
	defer func() {
		if r := recover(); r != nil {
			err = refusal(r, u, u.Files[0].Name.Pos())
			for _, in := range append(compiled, p.pending...) {
				in.abandon()
			}
			p.pending = nil
		}
	}()
	for ; p.loaded < len(p.checker.Generic()); p.loaded++ {
		p.declareFunctions(p.checker.Generic()[p.loaded])
	}
	compile()
	var bodies []rt.Body
	var sets []methodSet
	for len(p.pending) > 0 || p.withMethods < len(p.types.Defined()) {
		if len(p.pending) == 0 {
			sets = append(sets, p.methodSets(p.types.Defined()[p.withMethods])...)
			p.withMethods++
			continue
		}
		in := p.pending[0]
		compiled = append(compiled, in)
		p.pending = p.pending[1:]
		bodies = append(bodies, p.compileOrPostpone(in))
	}
	// A method needs its body before anything can call it. Old bodies stay until nothing can fail.
	for i, in := range compiled {
		if !in.defined {
			in.Define(bodies[i])
		}
	}
	if err := p.install(sets); err != nil {
		panic(installRefusal(err, u))
	}
	for i, in := range compiled {
		if in.defined {
			in.Define(bodies[i])
		}
		in.defined = true
	}
	return nil
}

// refusal turns a panic during lowering into an error for the user.
func refusal(r any, u *check.Unit, pos token.Pos) *check.Error {
	switch r := r.(type) {
	case *check.Error:
		return r
	case bridge.Unsupported:
		return u.ErrorAt(pos, string(r)+" is not supported")
	}
	return u.ErrorAt(pos, fmt.Sprint("this code is not supported: ", r))
}
