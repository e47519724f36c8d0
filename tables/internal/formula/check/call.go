package check

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/callout"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

func (s *Scope) call(n *syntax.Node) (*Node, error) {
	callee := n.Args[0]
	if callee.Kind == syntax.Name {
		return s.callName(callee, n.Args[1:])
	}
	args, err := s.all(n.Args[1:])
	if err != nil {
		return nil, err
	}
	if callee.Kind == syntax.Select {
		return s.selector(callee, args)
	}
	if callee.Kind == syntax.Var {
		if binding, ok := s.lookup(callee.Text); ok {
			return s.callBinding(n.Pos, callee.Text, binding, args)
		}
	}
	fn, err := s.Check(callee)
	if err != nil {
		return nil, err
	}
	return s.callValue(n.Pos, fn, args)
}

// callName calls a script function, else a built-in.
func (s *Scope) callName(callee *syntax.Node, given []*syntax.Node) (*Node, error) {
	name := callee.Text
	pos := callee.Pos
	f, builtIn := builtin.Lookup(name)
	binding, bound := s.lookup(name)
	if binding.Generic {
		return nil, s.refuseGeneric(pos)
	}
	isFunc := held(binding).Kind() == reflect.Func
	hidesBuiltIn := isFunc && !binding.Provided
	script := bound && (!builtIn || hidesBuiltIn)
	isAggregate := len(given) == 1 && (name == "min" || name == "max")
	isCallable := builtIn && !isAggregate
	if script {
		isCallable = isFunc
	}
	if !isCallable {
		if message, ok := s.unknown(name, true); ok {
			return nil, s.errorf(pos, "%s", message)
		}
	}
	if !script && !builtIn {
		return nil, s.errorf(pos, "unknown function %q%s", name, s.suggestFunction(name))
	}
	args, err := s.all(given)
	switch {
	case err != nil:
		return nil, err
	case script:
		return s.callBinding(pos, name, binding, args)
	case name == "in":
		return s.in(pos, f, args)
	case name == "decimal":
		return s.toDecimal(pos, f, args)
	case name == "search":
		return s.search(pos, args)
	case name == "listSum" || name == "listMin" || name == "listMax":
		return s.ofList(pos, name, f, args)
	case name == "listContains":
		return s.listContains(pos, f, args)
	}
	return s.builtin(pos, name, f, args)
}

func (s *Scope) callBinding(pos int, name string, binding host.Binding, args []*Node) (*Node, error) {
	if binding.Generic {
		return nil, s.refuseGeneric(pos)
	}
	fn := held(binding)
	if fn.Kind() != reflect.Func || fn.IsNil() {
		return nil, s.errorf(pos, "%s is not a function", name)
	}
	if !binding.Script && strings.HasPrefix(name, "fmt.") {
		args = s.forPrinting(args)
	}
	params, args, err := s.passAll(pos, name, fn.Type(), args)
	if err != nil {
		return nil, err
	}
	types := make([]column.Type, len(args))
	for k, arg := range args {
		types[k] = arg.Type
	}
	fn = reflect.ValueOf(fn.Interface()) // a later assignment to the variable must not show
	n := applied(pos, name, callout.Func(fn, params, types, s.Site.Zone), args...)
	if binding.Script {
		s.Site.Ran(name, howItRuns(binding))
	}
	if binding.Code != nil && tuning.Fast {
		if run := callout.Compiled(binding.Code, fn.Type(), types); run != nil {
			n.Op.Kernel = run
		}
	}
	n.CallsOut = true
	n.HidesClock = binding.ReadsClock || isGoClock(fn)
	n.ReadsClock = n.ReadsClock || n.HidesClock
	n.Script = n.Script || binding.Script
	n.Exclusive = n.Exclusive || binding.Script && !binding.Pure
	n.Stateful = !binding.Pure && !binding.Provided
	n.OnlyReads = binding.Code != nil
	n.shared = n.Exclusive && n.Type == column.Any
	return n, nil
}

func (s *Scope) refuseGeneric(pos int) error {
	return s.errorf(pos, "a formula cannot use a generic function; give it its types first, as in has := slices.Contains[[]int]")
}

// howItRuns describes a script function for Trace.
func howItRuns(binding host.Binding) string {
	how := "yaegi"
	if binding.Code != nil {
		how = "compiled"
	}
	if binding.Pure {
		return how
	}
	return how + " [takes turns: " + cmp.Or(binding.WhyTurns, "may use the script's variables") + "]"
}

// conversion checks Go's conversion to a named number, such as time.Duration(x).
func (s *Scope) conversion(pos int, name string, to reflect.Type, arg *Node) (*Node, error) {
	f, ok := builtin.Lookup(column.TypeOf(to).String())
	if !ok {
		return nil, s.errorf(pos, "a formula cannot convert to %s", name)
	}
	n, err := s.builtin(pos, name, f, []*Node{arg})
	if err == nil {
		n.GoType = to
	}
	return n, err
}

// callValue calls a function that is the value of an expression.
func (s *Scope) callValue(pos int, fn *Node, args []*Node) (*Node, error) {
	t := fn.concrete()
	if t != nil && t.Kind() != reflect.Func {
		return nil, s.errorf(pos, "cannot call %s; is an operator missing?", fn.typeName())
	}
	return s.callDynamic(pos, "", t, fn, args)
}

func (s *Scope) callDynamic(pos int, method string, signature reflect.Type, target *Node, args []*Node) (*Node, error) {
	for _, arg := range args {
		if err := s.fit(arg, signature != nil); err != nil {
			return nil, err
		}
	}
	if signature != nil {
		name := method
		if name == "" {
			name = "this function"
		}
		var err error
		_, args, err = s.passAll(pos, name, signature, args)
		if err != nil {
			return nil, err
		}
	}
	n := applied(pos, method, callout.Dynamic(method, signature, s.Site.Zone), append([]*Node{target}, args...)...)
	n.Stateful = true
	n.CallsOut = true
	return n, nil
}
