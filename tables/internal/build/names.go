package build

import (
	"maps"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/host"
)

// withVars gives names with some variables added, or hiding those of outer.
// Script says whether their values may belong to a script.
func withVars(outer host.Names, values map[string]reflect.Value, script bool) host.Names {
	if len(values) == 0 {
		return outer
	}
	return &vars{Names: outer, values: values, script: script}
}

type vars struct {
	host.Names
	values map[string]reflect.Value
	script bool
}

func (v *vars) Lookup(name string) (host.Binding, bool) {
	if value, ok := v.values[name]; ok {
		return host.Binding{Value: value, Script: v.script}, true
	}
	return v.Names.Lookup(name)
}

func (v *vars) List() []string {
	return append(slices.Sorted(maps.Keys(v.values)), v.Names.List()...)
}

// provided hides the names that a script declared.
type provided struct{ host.Names }

func (p provided) Lookup(name string) (host.Binding, bool) {
	binding, ok := p.Names.Lookup(name)
	return binding, ok && binding.Provided
}

func (p provided) List() []string { return nil }

// inTurn looks names up for a worker that may not have the script's turn. A
// look-up that is interrupted finds nothing.
type inTurn struct {
	names  host.Names
	engine *Engine
}

func (t inTurn) call(f func()) { _ = t.engine.Host.Call(t.engine.inner(), true, f) }

func (t inTurn) Lookup(name string) (b host.Binding, ok bool) {
	t.call(func() { b, ok = t.names.Lookup(name) })
	return b, ok
}

func (t inTurn) Member(pkg, name string) (b host.Binding, ok bool) {
	t.call(func() { b, ok = t.names.Member(pkg, name) })
	return b, ok
}

func (t inTurn) Method(receiver reflect.Type, name string) (b host.Binding, ok bool) {
	t.call(func() { b, ok = t.names.Method(receiver, name) })
	return b, ok
}

func (t inTurn) List() (names []string) {
	t.call(func() { names = t.names.List() })
	return names
}

// DeclaresFunc reports whether the user has a function of this name, which then hides ours.
func DeclaresFunc(names host.Names, name string) bool {
	binding, ok := names.Lookup(name)
	value := binding.Value
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	isFunc := binding.Generic || value.Kind() == reflect.Func
	return ok && isFunc && !binding.Provided
}
