package check

import (
	"errors"
	"fmt"
	"go/constant"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/spell"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/callout"
	"github.com/weir/weir/tables/internal/formula/syntax"
	"github.com/weir/weir/tables/internal/graph/late"
)

// name resolves a bare name: a column, a position, a variable, a hidden column, or a column in another case.
func (s *Scope) name(n *syntax.Node) (*Node, error) {
	field := column.IndexOf(s.Fields, n.Text)
	if field >= 0 && !s.Fields[field].Hidden {
		return s.column(n.Pos, field), nil
	}
	binding, bound := s.lookup(n.Text)
	switch positional := n.Text == "i" || n.Text == "ii"; {
	case n.Text == "i" && bound:
		return nil, s.errorf(n.Pos, "i could be the row's position or the variable i; write ii for the position, or $i for the variable")
	case positional && s.Positions:
		return &Node{Kind: Position, Pos: n.Pos, Type: column.Int}, nil
	case positional:
		if message, ok := s.unknown(n.Text, false); ok {
			return nil, s.errorf(n.Pos, "%s", message)
		}
		return nil, s.errorf(n.Pos, `%s needs a static or append-only table, whose rows keep their positions; use Window("N = rowNumber()")`, n.Text)
	case bound && !binding.Provided:
		return s.capture(n.Pos, binding)
	case field >= 0:
		return s.column(n.Pos, field), nil
	}
	found, err := s.looseColumn(n.Pos, n.Text)
	if err != nil && bound {
		return s.capture(n.Pos, binding)
	}
	return found, err
}

func (s *Scope) quotedColumn(n *syntax.Node) (*Node, error) {
	if field := column.IndexOf(s.Fields, n.Text); field >= 0 {
		return s.column(n.Pos, field), nil
	}
	return s.looseColumn(n.Pos, n.Text)
}

// looseColumn finds the one column that differs from name only in case.
func (s *Scope) looseColumn(pos int, name string) (*Node, error) {
	field, err := column.Find(s.Fields, name)
	if err == nil && !s.Spellings[s.Fields[field].Name] {
		return s.column(pos, field), nil
	}
	if message, ok := s.unknown(name, false); ok {
		return nil, s.errorf(pos, "%s", message)
	}
	var unknown *column.UnknownError
	switch {
	case err == nil:
		return nil, s.errorf(pos, "unknown column or variable %q; it is not taken for the column %q, which this formula also spells exactly", name, s.Fields[field].Name)
	case !errors.As(err, &unknown):
		return nil, s.errorf(pos, "%v", err)
	}
	return nil, s.errorf(pos, "unknown column or variable %q; %s", name, s.hint(unknown))
}

func (s *Scope) hint(unknown *column.UnknownError) string {
	name := unknown.Name
	switch strings.ToLower(name) {
	case "null", "none":
		return "null is written nil"
	case "true", "false":
		return "write " + strings.ToLower(name)
	}
	if near := spell.Nearest(name, slices.Concat(unknown.Columns, s.variables())); near != "" {
		if parsed, err := syntax.Parse(near); err != nil || !isPath(parsed) {
			return fmt.Sprintf("did you mean %s?", syntax.Quote(near))
		}
		return fmt.Sprintf("did you mean %q?", near)
	}
	if f, ok := builtin.Lookup(name); ok {
		return "the function is called as " + f.Usage
	}
	return unknown.Hint()
}

// hintAtQuotes advises quotes in the error of an operator that compares a text column with an unknown name.
func (s *Scope) hintAtQuotes(n *syntax.Node, err error) {
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok || n.Kind != syntax.Binary || !isComparison(n.Text) {
		return
	}
	left := n.Args[0]
	word := n.Args[1]
	problem := fmt.Sprintf("unknown column or variable %q; ", word.Text)
	isUnknown := word.Kind == syntax.Name && fault.Pos == word.Pos && strings.HasPrefix(fault.Message, problem)
	meansNil := strings.EqualFold(word.Text, "null") || strings.EqualFold(word.Text, "none")
	isNamed := isPath(left) || left.Kind == syntax.Column
	if !isUnknown || meansNil || !isNamed {
		return
	}
	if _, err := column.Find(s.Fields, word.Text); err == nil { // a column in another case has its own message
		return
	}
	compared, err := s.operand(left)
	if err != nil || compared.Type != column.String {
		return
	}
	candidates := s.variables()
	for _, f := range column.Shown(s.Fields) {
		if f.Type == column.String && syntax.IsBare(f.Name) {
			candidates = append(slices.Clip(candidates), f.Name)
		}
	}
	fault.Message = problem + "text needs quotes, as in '" + word.Text + "'" + didYouMean(word.Text, candidates)
}

func isPath(n *syntax.Node) bool {
	_, ok := n.Path()
	return ok
}

func (s *Scope) unknown(name string, isFunc bool) (string, bool) {
	if s.Unknown == nil {
		return "", false
	}
	return s.Unknown(name, isFunc)
}

func didYouMean(name string, candidates []string) string {
	if near := spell.Nearest(name, candidates); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

func (s *Scope) column(pos, field int) *Node {
	f := &s.Fields[field]
	if late.IsCarrier(*f) { // which a formula reads as late.Later
		return &Node{Kind: Column, Pos: pos, Type: column.Any, Field: field}
	}
	n := &Node{Kind: Column, Pos: pos, Type: f.Type, Elem: f.Elem, ElemType: f.ElemType, Field: field}
	if f.Lazy && f.ReadsClock {
		n.Name = f.Name
		n.ReadsClock = true
		n.HidesClock = true
	}
	if f.Type == column.Any {
		if f.GoType != nil && !callout.IsAny(f.GoType) {
			n.GoType = f.GoType
		}
		n.shared = mayBeShared(n.GoType)
	}
	return n
}

// mayBeShared reports whether a cell of type t could hold a map, pointer or
// function that a script still uses. Nothing records where a cell came from.
func mayBeShared(t reflect.Type) bool {
	seen := map[reflect.Type]bool{} // a list may be of its own type
	for t != nil && isList(t) && !seen[t] {
		seen[t] = true
		t = t.Elem()
	}
	return t == nil || t.Kind() == reflect.Pointer || column.TypeOf(t) == column.Any
}

func (s *Scope) lookup(name string) (host.Binding, bool) {
	if s.Names == nil {
		return host.Binding{}, false
	}
	return s.Names.Lookup(name)
}

func (s *Scope) variables() []string {
	if s.Names == nil {
		return nil
	}
	return s.Names.List()
}

func (s *Scope) variable(n *syntax.Node) (*Node, error) {
	binding, ok := s.lookup(n.Text)
	if !ok {
		return nil, s.errorf(n.Pos, "unknown variable %q%s", n.Text, didYouMean(n.Text, s.variables()))
	}
	return s.capture(n.Pos, binding)
}

// capture gives a binding's present value.
func (s *Scope) capture(pos int, binding host.Binding) (*Node, error) {
	if binding.Generic {
		return nil, s.refuseGeneric(pos)
	}
	value := held(binding)
	if exact, ok := untypedNumber(value); ok {
		return s.number(pos, exact)
	}
	if value.Kind() == reflect.Pointer && !value.IsNil() && column.TypeOf(value.Type()) != column.Any {
		pointer := blank(pos, column.Any)
		pointer.Value.Anys[0] = value.Interface()
		pointer.shared = binding.Script
		n := s.fold(applied(pos, "*", callout.Deref(value.Type(), s.Site.Zone), pointer))
		n.variable = value
		return n, nil
	}
	n, err := s.constant(pos, value)
	if err != nil {
		return nil, err
	}
	n.shared = binding.Script && n.Type == column.Any && !n.untyped
	n.variable = value
	return n, nil
}

// held gives the value inside an interface.
func held(binding host.Binding) reflect.Value {
	if binding.Value.Kind() == reflect.Interface {
		return binding.Value.Elem()
	}
	return binding.Value
}

func untypedNumber(value reflect.Value) (constant.Value, bool) {
	if !value.IsValid() {
		return nil, false
	}
	exact, ok := reflect.TypeAssert[constant.Value](value)
	return exact, ok && (exact.Kind() == constant.Int || exact.Kind() == constant.Float)
}
