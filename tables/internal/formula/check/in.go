package check

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

func (s *Scope) in(pos int, f builtin.Func, args []*Node) (*Node, error) {
	if len(args) < 2 {
		return nil, s.errorf(pos, "wrong number of arguments for %s: got %d", f.Usage, len(args))
	}
	if err := s.fitOperands("in", args); err != nil {
		return nil, err
	}
	x := args[0]
	candidates := args[1:]
	if list := candidates[0]; len(candidates) == 1 && list.Type == column.Any && !list.untyped {
		if t := list.concrete(); t != nil && !isList(t) {
			return nil, s.errorf(list.Pos, "in(x, slice) needs a slice, not %s", t)
		}
		return s.inSlice(pos, x, list)
	}
	anyVaries := slices.ContainsFunc(candidates, func(n *Node) bool { return n.Kind != Constant })
	if x.Type != column.Any && !anyVaries {
		set := builtin.NewSet(x.Type)
		for _, candidate := range candidates {
			if err := s.add(set, x, candidate); err != nil {
				return nil, err
			}
		}
		return s.inSet(pos, x, set), nil
	}
	if isDate(x) {
		for k, candidate := range candidates {
			candidates[k] = cmp.Or(spelledDate(candidate), candidate)
		}
		s.datesAsTimes(args)
		x = args[0]
	}
	types := []column.Type{x.Type}
	for k, candidate := range candidates {
		var err error
		candidates[k], err = s.comparable(x, candidate)
		if err != nil {
			return nil, err
		}
		types = append(types, candidates[k].Type)
	}
	return s.fold(applied(pos, "in", builtin.In(types), args...)), nil
}

// inSlice checks in(x, slice). A constant slice is read now, once.
func (s *Scope) inSlice(pos int, x, list *Node) (*Node, error) {
	isKnownList := list.isFixed(column.Any) && list.concrete() != nil
	if x.Type == column.Any || !isKnownList {
		if t := list.concrete(); t != nil && x.Type != column.Any {
			if element := column.TypeOf(t.Elem()); element != column.Any && !alike(element, x.Type) {
				return nil, s.errorf(list.Pos, "cannot look for %s in %s", x.typeName(), t)
			}
		}
		boxed, err := s.coerce(x, column.Any)
		if err != nil {
			return nil, err
		}
		return s.fold(applied(pos, "in", builtin.InSlice(), boxed, list)), nil
	}
	set := builtin.NewSet(x.Type)
	var err error
	read := func() {
		elements := reflect.ValueOf(list.Value.Anys[0])
		for i := 0; i < elements.Len() && err == nil; i++ {
			var candidate *Node
			candidate, err = s.constant(list.Pos, reflect.ValueOf(elements.Index(i).Interface()))
			if err == nil {
				err = s.add(set, x, candidate)
			}
		}
	}
	var failed error
	if list.shared {
		failed = s.Turn(read)
	} else {
		read()
	}
	err = cmp.Or(failed, err)
	if err != nil {
		return nil, err
	}
	return s.inSet(pos, x, set), nil
}

// alike reports whether values of two types can be equal.
func alike(a, b column.Type) bool {
	_, meet := column.Common(a, b)
	return meet
}

func (s *Scope) inSet(pos int, x *Node, set *builtin.Set) *Node {
	n := applied(pos, "in", set.Op(), x)
	n.Set = set
	return s.fold(n)
}

// add puts a constant in the set of x's candidates, unless no value of x's type can equal it.
func (s *Scope) add(set *builtin.Set, x, constant *Node) error {
	constant = unboxed(constant)
	at, err := s.locate(x, constant)
	if err != nil {
		return err
	}
	if at != nil {
		if at.exact {
			set.Add(&at.floor.Value)
		}
		return nil
	}
	candidate, err := s.comparable(x, constant)
	if err == nil {
		set.Add(&candidate.Value)
	}
	return err
}

// comparable gives candidate in a type that x can be compared with.
func (s *Scope) comparable(x, candidate *Node) (*Node, error) {
	switch {
	case x.Type == column.Int && candidate.Type.Numeric():
		return preferInt(candidate), nil
	case isDecimal(x) && candidate.exact != nil:
		exact, err := s.asDecimal(candidate)
		return cmp.Or(exact, candidate), err
	case x.Type.Numeric() && candidate.Type.Numeric():
		return candidate, nil
	case x.Type == column.Time && isDate(candidate):
		return s.fold(applied(candidate.Pos, builtin.ComparedName, builtin.DayStart(true), candidate)), nil
	case x.Type == column.Any,
		candidate.untyped,
		servesAs(candidate.Type, x.Type),
		x.Type == column.Duration && candidate.isZero():
		return s.coerce(candidate, x.Type)
	}
	return nil, s.errorf(candidate.Pos, "cannot compare %s with %s", x.typeName(), candidate.typeName())
}
