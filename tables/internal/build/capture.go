package build

import (
	"reflect"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/plan"
)

// captured is the names that a call looked up, with the values that they had, so that
// it can be checked again once a file's types are known. Until close it looks up others.
type captured struct {
	live     host.Names // nil once closed
	bindings map[lookup]host.Binding
	// copiesLists is set if formulas are to see a list as it is now, and not as it is at each read.
	copiesLists bool
	// mayChange is set once a value refers to memory that the script could write.
	mayChange bool
}

type lookup struct {
	pkg      string
	receiver reflect.Type
	name     string
}

func capture(names host.Names, op plan.Operation) *captured {
	project, _ := op.(plan.Project)
	return &captured{live: names, bindings: map[lookup]host.Binding{}, copiesLists: !project.Lazy}
}

func (c *captured) close() { c.live = nil }

func (c *captured) find(key lookup, ask func() (host.Binding, bool)) (host.Binding, bool) {
	b, ok := c.bindings[key]
	if ok || c.live == nil {
		return b, ok
	}
	b, ok = ask()
	if !ok {
		return b, false
	}
	if b.Value.IsValid() {
		b.Value = c.freeze(b.Value)
	}
	c.bindings[key] = b
	return b, true
}

// freeze gives a copy of a value, and notes if that still shares anything with it.
func (c *captured) freeze(value reflect.Value) reflect.Value {
	t := value.Type()
	if t.Kind() == reflect.Slice && c.copiesLists && isSelfContained(t.Elem()) && !value.IsNil() {
		return reflect.AppendSlice(reflect.MakeSlice(t, 0, value.Len()), value)
	}
	c.mayChange = c.mayChange || !isSelfContained(t)
	if !value.CanSet() { // it is not the variable itself
		return value
	}
	copied := reflect.New(t).Elem()
	copied.Set(value)
	return copied
}

// isSelfContained reports whether a copy of a value is safe from later writes. A
// function is, since a formula knows whether it calls script code.
func isSelfContained(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface, reflect.Chan, reflect.UnsafePointer:
		return false
	case reflect.Array:
		return isSelfContained(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isSelfContained(field.Type) {
				return t == reflect.TypeFor[time.Time]()
			}
		}
	}
	return true
}

func (c *captured) Lookup(name string) (host.Binding, bool) {
	return c.find(lookup{name: name}, func() (host.Binding, bool) { return c.live.Lookup(name) })
}

func (c *captured) Member(pkg, name string) (host.Binding, bool) {
	return c.find(lookup{pkg: pkg, name: name}, func() (host.Binding, bool) { return c.live.Member(pkg, name) })
}

func (c *captured) Method(receiver reflect.Type, name string) (host.Binding, bool) {
	return c.find(lookup{receiver: receiver, name: name}, func() (host.Binding, bool) { return c.live.Method(receiver, name) })
}

func (c *captured) List() []string {
	if c.live == nil {
		return nil
	}
	return c.live.List()
}
