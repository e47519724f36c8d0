package session

import (
	"go/types"
	"maps"
	"reflect"
	"slices"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/lower"
	"github.com/weir/weir/session/internal/symbols"
	"github.com/weir/weir/tables/host"
)

// names is what a formula can see: the locals at its call, and then the top level.
type names struct {
	s      *Session
	locals map[string]reflect.Value
}

func (s *Session) withLocals(locals map[string]reflect.Value) any { return names{s, locals} }

func (n names) Lookup(name string) (host.Binding, bool) {
	if v, ok := n.locals[name]; ok {
		return n.s.binding(v), true
	}
	n.s.scope.Lock()
	defer n.s.scope.Unlock()
	obj := n.s.checker.Lookup(name)
	if obj == nil {
		v, ok := n.s.program.Value(n.s.checker.Member(check.Provided, name))
		return host.Binding{Value: v, Provided: true}, ok
	}
	if number, ok := lower.UntypedNumber(obj); ok {
		return host.Binding{Value: number}, true
	}
	v, ok := n.s.program.Value(obj)
	if !ok {
		return host.Binding{Generic: isGeneric(obj)}, isGeneric(obj)
	}
	return n.s.binding(v), true
}

func isGeneric(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && fn.Signature().TypeParams().Len() > 0
}

// binding captures the present value of a script's variable or function.
func (s *Session) binding(variable reflect.Value) host.Binding {
	v := reflect.New(variable.Type()).Elem()
	v.Set(variable)
	if v.Kind() == reflect.Interface && !v.IsNil() {
		v = v.Elem()
	}
	if v.Kind() == reflect.Func && !v.IsNil() {
		return s.runtime.Bind(v)
	}
	isScalar := v.Kind() <= reflect.Complex128 || v.Kind() == reflect.String
	isImmutable := isScalar || v.Type().PkgPath() == "time" || v.Type().PkgPath() == symbols.DecimalPath
	return host.Binding{Value: v, Script: s.isScripted(v.Type()) || !isImmutable}
}

// isScripted reports whether the methods of t are interpreted.
func (s *Session) isScripted(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return s.isInterpreted(t.PkgPath())
}

func (n names) Member(pkg, name string) (host.Binding, bool) {
	n.s.scope.Lock()
	defer n.s.scope.Unlock()
	path := n.s.checker.PackagePath(pkg)
	obj := n.s.checker.Member(path, name)
	if obj == nil || !obj.Exported() {
		return host.Binding{}, false
	}
	if number, ok := lower.UntypedNumber(obj); ok {
		return host.Binding{Value: number, Provided: true}, true
	}
	if p := n.s.imported(path); p != nil && !isGeneric(obj) {
		v, ok := n.s.program.Member(p.unit, obj)
		if !ok {
			return host.Binding{}, false
		}
		return n.s.binding(v), true
	}
	v, ok := n.s.program.Value(obj)
	return host.Binding{Value: v, Generic: isGeneric(obj), Provided: true}, ok || isGeneric(obj)
}

// Method marks a script's methods as script code, although reflection does see them.
func (n names) Method(receiver reflect.Type, name string) (host.Binding, bool) {
	m, ok := receiver.MethodByName(name)
	if !ok || !n.s.isScripted(receiver) || receiver.Kind() == reflect.Interface {
		return host.Binding{}, false
	}
	return host.Binding{Value: n.s.runtime.Freeze(m.Func), Script: true}, true
}

func (n names) List() []string {
	n.s.scope.Lock()
	defer n.s.scope.Unlock()
	list := slices.DeleteFunc(n.s.checker.Names(), func(name string) bool {
		_, ok := n.s.program.Value(n.s.checker.Lookup(name))
		return !ok
	})
	return slices.AppendSeq(list, maps.Keys(n.locals))
}
