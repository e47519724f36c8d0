package check

import (
	"reflect"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/callout"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// index checks x[k] and x[from:to].
func (s *Scope) index(n *syntax.Node, args []*Node) (*Node, error) {
	for _, arg := range args {
		if err := s.fit(arg, false); err != nil {
			return nil, err
		}
	}
	t := args[0].concrete()
	zone := s.Site.Zone
	key := reflect.TypeFor[int64]()
	result := reflect.Type(nil)
	switch {
	case t == nil && n.Kind == syntax.Index:
		return s.fold(applied(n.Pos, "[]", typedElement(args[0], callout.Index(nil, zone)), args...)), nil
	case t == nil, args[0].Type == column.String:
	case t.Kind() == reflect.Map && n.Kind == syntax.Index:
		key = t.Key()
		result = t.Elem()
	case isList(t):
		result = t.Elem()
		if args[0].Elem != nil {
			result = args[0].Elem
		}
	default:
		return nil, s.errorf(n.Pos, "cannot index %s", args[0].typeName())
	}
	for k := 1; k < len(args); k++ {
		var err error
		args[k], err = s.pass(args[k], key, "an index")
		if err != nil {
			return nil, err
		}
		if args[k].Type == column.Any && (t == nil || t.Kind() != reflect.Map) {
			return nil, s.errorf(args[k].Pos, "an index must be an int; use int(x)")
		}
	}
	op := typedElement(args[0], callout.Index(result, zone))
	switch text := args[0].Type == column.String; {
	case text && n.Kind == syntax.Index:
		op = callout.IndexText()
	case text:
		op = callout.SliceText()
	case n.Kind == syntax.Slice && t != nil && t.Kind() == reflect.Array:
		op = callout.Slice(reflect.SliceOf(result), zone)
	case n.Kind == syntax.Slice:
		op = callout.Slice(t, zone)
	}
	return s.fold(applied(n.Pos, "[]", op, args...)), nil
}

func (s *Scope) list(n *syntax.Node, args []*Node) (*Node, error) {
	t, err := column.ParseType(n.Text)
	if err != nil {
		return nil, s.errorf(n.Pos, "%v", err)
	}
	element := t.GoType()
	if n.Text == "int" {
		element = reflect.TypeFor[int]()
	}
	for k := range args {
		args[k], err = s.pass(args[k], element, "an element")
		if err != nil {
			return nil, err
		}
	}
	keepsDates := t == column.Date || t == column.Any
	return s.fold(applied(n.Pos, "[]"+n.Text, callout.List(element, keepsDates, s.Site.Zone), args...)), nil
}
