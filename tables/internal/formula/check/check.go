// Package check resolves a parsed formula's names and types. In the tree that
// it gives, every conversion is explicit and constants are folded. Start at Scope.Check.
// Scope.resolve chooses among the Ops of an operator or function.
package check

import (
	"go/constant"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// Kind says what a Node is.
type Kind uint8

// The kinds of node.
const (
	Constant Kind = iota // Value
	Column               // Field
	Position             // the row's
	Apply                // Op on Args
)

// A Node is an expression with a type.
type Node struct {
	Kind Kind
	Pos  int
	Type column.Type
	// GoType is the Go type that the value came as, or nil if that is unknown
	// or is Type's own.
	GoType reflect.Type
	// Elem is the type of a list's elements, if that is known.
	Elem reflect.Type
	// ElemType is set for a column of lists of dates or decimals, which Elem does not tell.
	ElemType column.Type

	Value column.Vector // one cell
	Field int
	Name  string // of the operator or function
	Op    *builtin.Op
	Args  []*Node
	Set   *builtin.Set // the candidates of an in(x, ...) whose only argument is x

	// Script is set if Op runs script code or reads script memory, and
	// Exclusive if that needs a turn.
	Script, Exclusive bool
	// Stateful is set for a call that may depend on the calls before it, and
	// OnlyReads if no later call can depend on this one.
	Stateful, OnlyReads bool
	// CallsOut is set if Name is that of a function or method that is not built in.
	CallsOut bool
	// ReadsClock is set if the value depends on the present time, and HidesClock if that is
	// because this very node, a function or a lazy column, reads a clock.
	ReadsClock, HidesClock bool

	untyped  bool           // nil, which takes any type
	exact    constant.Value // of an untyped number, which Value holds rounded
	choice   []*Node        // the arguments of an ifelse of floats, which beside a decimal may be exact
	shared   bool           // the value may refer to a script's memory
	variable reflect.Value  // what the node was captured from
}

// Constants gives the value of each argument, or nil for one that varies.
func (n *Node) Constants() []*column.Vector {
	values := make([]*column.Vector, len(n.Args))
	for i, arg := range n.Args {
		if arg.Kind == Constant {
			values[i] = &arg.Value
		}
	}
	return values
}

// A Scope is what a formula can see.
type Scope struct {
	Formula   string          // as typed
	Spellings map[string]bool // the names in it
	Fields    []column.Field
	Positions bool
	Names     host.Names // may be nil
	Site      *builtin.Site
	// Turn runs f, which reads a script's memory.
	Turn func(f func()) error
	// Unknown, if set, may give the message for a name that is nothing.
	Unknown func(name string, isFunc bool) (string, bool)
	// OtherFunctions, if set, gives more names for a hint to offer.
	OtherFunctions func() []string
}

// Check gives n with its names and types resolved, or a *syntax.Error.
func (s *Scope) Check(n *syntax.Node) (*Node, error) {
	checked, err := s.operand(n)
	if err != nil {
		return nil, err
	}
	return unboxed(checked), s.fit(checked, false)
}

// operand is Check, but may give a constant that is too large for its type.
func (s *Scope) operand(n *syntax.Node) (*Node, error) {
	switch n.Kind {
	case syntax.Number:
		return s.number(n.Pos, n.Value)
	case syntax.Unary, syntax.Binary:
		return s.operator(n)
	case syntax.String:
		return s.constant(n.Pos, reflect.ValueOf(n.Text))
	case syntax.Bool:
		return s.constant(n.Pos, reflect.ValueOf(n.Text == "true"))
	case syntax.Nil:
		return s.constant(n.Pos, reflect.Value{})
	case syntax.Name:
		return s.name(n)
	case syntax.Var:
		return s.variable(n)
	case syntax.Column:
		return s.quotedColumn(n)
	case syntax.Select:
		return s.selector(n, nil)
	case syntax.Call:
		return s.call(n)
	}
	args, err := s.all(n.Args)
	if err != nil {
		return nil, err
	}
	if n.Kind == syntax.List {
		return s.list(n, args)
	}
	return s.index(n, args)
}

// all checks arguments. Whatever takes them must fit or convert each.
func (s *Scope) all(nodes []*syntax.Node) ([]*Node, error) {
	checked := make([]*Node, len(nodes))
	for i, n := range nodes {
		var err error
		checked[i], err = s.operand(n)
		if err != nil {
			return nil, err
		}
		checked[i] = unboxed(checked[i])
	}
	return checked, nil
}

func (s *Scope) errorf(pos int, format string, args ...any) error {
	return syntax.Errorf(s.Formula, pos, format, args...)
}

// constant gives a Go value as a node. An invalid one is nil.
func (s *Scope) constant(pos int, value reflect.Value) (*Node, error) {
	if !value.IsValid() {
		n := null(pos, column.Any)
		n.untyped = true
		return n, nil
	}
	n := blank(pos, column.TypeOf(value.Type()))
	n.GoType = value.Type()
	if err := n.Value.Set(0, value, s.Site.Zone); err != nil {
		if date := s.farDate(pos, value); date != nil {
			return date, nil
		}
		return nil, s.errorf(pos, "%v", err)
	}
	return n, nil
}

// blank gives a constant whose value is yet to be written.
func blank(pos int, t column.Type) *Node {
	return &Node{Kind: Constant, Pos: pos, Type: t, Value: (*column.Scratch)(nil).Vector(t, 1)}
}

func null(pos int, t column.Type) *Node {
	n := blank(pos, t)
	n.Value.SetNull(0)
	return n
}

// applied gives op on args, which have the types that it takes.
func applied(pos int, name string, op *builtin.Op, args ...*Node) *Node {
	shared := slices.ContainsFunc(args, func(arg *Node) bool { return arg.shared })
	n := &Node{
		Kind: Apply, Pos: pos, Type: op.Result, GoType: op.GoType, Name: name, Op: op, Args: args,
		Script: shared && op.Inspects, Exclusive: shared && op.Inspects, shared: shared && op.Result == column.Any,
	}
	n.ReadsClock = op.GivesNow || slices.ContainsFunc(args, func(arg *Node) bool { return arg.ReadsClock })
	if op.ReadsClock != nil && op.ReadsClock(n.Constants()) {
		volatile := *op
		volatile.Effect = builtin.Volatile
		n.Op = &volatile
	}
	return n
}

// fold gives n as a constant, if it is one. What fails is left to fail at a
// row that needs it, since a guard may see to it that none does.
func (s *Scope) fold(n *Node) *Node {
	constants := n.Constants()
	if n.Script || n.Op.Effect >= builtin.Volatile || slices.Contains(constants, nil) {
		return n
	}
	run, err := n.Op.Bind(s.Site, constants)
	if err != nil {
		return n
	}
	b := builtin.Batch{S: &column.Scratch{Meter: s.Site.Meter}}
	for _, value := range constants {
		b.Args = append(b.Args, *value)
	}
	if b.Run(n.Op, run, 1) != nil {
		return n
	}
	return &Node{Kind: Constant, Pos: n.Pos, Type: n.Type, GoType: n.GoType, Value: b.Out, shared: n.shared}
}

// isFixed reports whether n is a constant of type t that is not null.
func (n *Node) isFixed(t column.Type) bool {
	return n.Kind == Constant && n.Type == t && !n.Value.IsNull(0)
}

// goType gives the Go type of n's values, or nil if it varies.
func (n *Node) goType() reflect.Type {
	switch {
	case n.Type == column.Any:
		return n.GoType
	case n.GoType == nil:
		return n.Type.GoType()
	case n.GoType.Kind() == reflect.Pointer:
		return n.GoType.Elem()
	}
	return n.GoType
}

// concrete is goType, but nil for an interface too.
func (n *Node) concrete() reflect.Type {
	if t := n.goType(); t != nil && t.Kind() != reflect.Interface {
		return t
	}
	return nil
}

// typeName gives n's type as messages show it.
func (n *Node) typeName() string {
	switch {
	case n.untyped:
		return "nil"
	case n.Type == column.Any && n.GoType != nil:
		return n.GoType.String()
	}
	return n.Type.String()
}
