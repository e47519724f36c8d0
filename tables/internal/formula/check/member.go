package check

import (
	"cmp"
	"errors"
	"reflect"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/callout"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// selector resolves a.b or, if args is not nil, a.b(args). It takes the first
// reading that works, so that a column named time does not hide the package.
func (s *Scope) selector(n *syntax.Node, args []*Node) (*Node, error) {
	path, dotted := n.Path()
	if field := column.IndexOf(s.Fields, path); dotted && args == nil && field >= 0 {
		return s.column(n.Start(), field), nil
	}
	left := n.Args[0]
	var first error
	for _, reading := range s.readings(n, args) {
		found, err := reading()
		if err == nil {
			return found, nil
		}
		first = cmp.Or(first, err)
	}
	if dotted && args == nil {
		found, err := s.looseColumn(n.Start(), path)
		if err == nil || first == nil && !s.hasColumn(left.Text) {
			return found, err
		}
	}
	if first != nil {
		return nil, first
	}
	if !s.hasColumn(left.Text) {
		if message, ok := s.unknown(left.Text, false); ok {
			return nil, s.errorf(left.Pos, "%s", message)
		}
		return nil, s.errorf(left.Pos, "unknown function %q: there is no such column, variable or package member%s",
			path, didYouMean(left.Text, append(column.Names(s.Fields), s.variables()...)))
	}
	return s.memberOf(s.name, n, args)
}

func (s *Scope) hasColumn(name string) bool {
	_, err := column.Find(s.Fields, name)
	return err == nil
}

// readings gives the ways to take the left of a dot as it is spelled, in order.
func (s *Scope) readings(n *syntax.Node, args []*Node) (readings []func() (*Node, error)) {
	of := func(resolve func(*syntax.Node) (*Node, error)) {
		readings = append(readings, func() (*Node, error) { return s.memberOf(resolve, n, args) })
	}
	left := n.Args[0]
	if left.Kind != syntax.Name {
		of(s.Check)
		return readings
	}
	if column.IndexOf(s.Fields, left.Text) >= 0 {
		of(s.name)
	}
	if _, ok := s.lookup(left.Text); ok {
		of(s.variable)
	}
	if to, ok := namedNumbers[left.Text+"."+n.Text]; ok && len(args) == 1 {
		return append(readings, func() (*Node, error) { return s.conversion(n.Pos, to.String(), to, args[0]) })
	}
	if s.Names == nil {
		return readings
	}
	if binding, ok := s.Names.Member(left.Text, n.Text); ok {
		readings = append(readings, func() (*Node, error) {
			if args == nil {
				return s.capture(left.Pos, binding)
			}
			binding.Pure = binding.Pure || !binding.Script && stateless(left.Text)
			return s.callBinding(n.Pos, left.Text+"."+n.Text, binding, args)
		})
	}
	return readings
}

// namedNumbers are the package types that a formula can convert to. A host lists no types.
var namedNumbers = map[string]reflect.Type{
	"time.Duration": reflect.TypeFor[time.Duration](),
	"time.Month":    reflect.TypeFor[time.Month](),
	"time.Weekday":  reflect.TypeFor[time.Weekday](),
}

// stateless reports whether the order of calls into a standard package never matters.
func stateless(pkg string) bool {
	switch pkg {
	case "math", "strings", "strconv", "unicode", "utf8", "bits", "path", "url", "hex":
		return true
	}
	return false
}

func (s *Scope) memberOf(resolve func(*syntax.Node) (*Node, error), n *syntax.Node, args []*Node) (*Node, error) {
	owner, err := resolve(n.Args[0])
	switch {
	case err != nil:
		return nil, err
	case args != nil:
		return s.method(n, owner, args)
	}
	return s.field(n, owner)
}

func (s *Scope) field(n *syntax.Node, owner *Node) (*Node, error) {
	t := owner.concrete()
	read := applied(n.Pos, n.Text, callout.Field(t, n.Text, s.Site.Zone), owner)
	if t == nil {
		return s.fold(read), nil
	}
	field, ok := callout.FindField(t, n.Text)
	if !ok || owner.Type != column.Any {
		if _, isMethod := s.findMethod(t, n.Text); isMethod {
			return nil, s.errorf(n.Pos, "%s is a method; call it as %s()", n.Text, n.Text)
		}
		return nil, s.errorf(n.Pos, "%s has no field %s%s", owner.typeName(), n.Text, didYouMean(n.Text, members(t)))
	}
	readsOnlyCopy := t.Kind() == reflect.Struct && len(field.Index) == 1 && field.Type.Kind() != reflect.Pointer
	if readsOnlyCopy {
		read.Script = false
		read.Exclusive = false
	}
	return s.fold(read), nil
}

func (s *Scope) method(n *syntax.Node, owner *Node, args []*Node) (*Node, error) {
	t := owner.concrete()
	if t == nil {
		var signature reflect.Type
		if owner.GoType != nil {
			m, _ := owner.GoType.MethodByName(n.Text)
			signature = m.Type
		}
		return s.callDynamic(n.Pos, n.Text, signature, owner, args)
	}
	binding, ok := s.findMethod(t, n.Text)
	if !ok {
		if field, isField := callout.FindField(t, n.Text); isField && field.Type.Kind() == reflect.Func {
			fn, err := s.field(n, owner)
			if err != nil {
				return nil, err
			}
			return s.callValue(n.Pos, fn, args)
		}
		return nil, s.errorf(n.Pos, "%s has no method %s%s", owner.typeName(), n.Text, didYouMean(n.Text, members(t)))
	}
	signature := binding.Value.Type()
	var count *callout.CountError
	if _, err := callout.Params(signature, len(args)+1); errors.As(err, &count) {
		count.Wanted-- // neither counts the receiver
		count.Given--
		return nil, s.errorf(n.Pos, "%s %v", n.Text, count)
	}
	binding.Pure = binding.Pure || !binding.Script && owner.Type != column.Any
	return s.callBinding(n.Pos, n.Text, binding, append([]*Node{s.receiver(owner, signature.In(0), binding.Script)}, args...))
}

// receiver gives owner as a method takes it: through a pointer or not.
func (s *Scope) receiver(owner *Node, wanted reflect.Type, script bool) *Node {
	switch t := owner.concrete(); {
	case wanted == reflect.PointerTo(t) && owner.variable.IsValid():
		pointer := owner.variable
		if pointer.Type() != wanted {
			pointer = callout.Address(pointer)
		}
		n := blank(owner.Pos, column.Any)
		n.Value.Anys[0] = pointer.Interface()
		n.GoType = wanted
		n.shared = owner.shared || owner.Script || script
		return n
	case owner.Type == column.Any && (wanted == reflect.PointerTo(t) || t == reflect.PointerTo(wanted)):
		return applied(owner.Pos, "&", callout.Receiver(wanted, s.Site.Zone), owner)
	}
	return owner
}

// findMethod gives a method of t, or of what it points to or points to it, as a
// function whose first argument is the receiver.
func (s *Scope) findMethod(t reflect.Type, name string) (host.Binding, bool) {
	other := reflect.PointerTo(t)
	if t.Kind() == reflect.Pointer {
		other = t.Elem()
	}
	for _, receiver := range []reflect.Type{t, other} {
		if s.Names != nil {
			if binding, ok := s.Names.Method(receiver, name); ok {
				return binding, true
			}
		}
		if m, ok := receiver.MethodByName(name); ok && m.Func.IsValid() {
			return host.Binding{Value: m.Func}, true
		}
	}
	return host.Binding{}, false
}

// members lists t's fields and methods, for spelling hints.
func members(t reflect.Type) []string {
	var names []string
	for i := range t.NumMethod() {
		names = append(names, t.Method(i).Name)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return names
	}
	for _, field := range reflect.VisibleFields(t) {
		if callout.Visible(field) {
			names = append(names, field.Name)
		}
	}
	return names
}
