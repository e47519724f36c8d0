// Package formula turns the text of a formula into a column that evaluates it.
//
// Package syntax parses, check resolves names and types, and eval runs the
// kernels that builtin and callout define. Start at Compile.
package formula

import (
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// An Error is a fault in a formula. It shows the formula with a caret.
type Error = syntax.Error

// An Expr is a parsed formula, or a part of one.
type Expr struct {
	root      *syntax.Node
	text      string          // the whole formula
	spellings map[string]bool // the names in the whole formula
}

func newExpr(text string, root *syntax.Node) *Expr {
	return &Expr{root: root, text: text, spellings: root.Spellings()}
}

func (e *Expr) part(root *syntax.Node) *Expr {
	return &Expr{root: root, text: e.text, spellings: e.spellings}
}

// String gives the whole formula as it was typed.
func (e *Expr) String() string { return e.text }

// Spellings gives every name in the formula that could be a column's.
func (e *Expr) Spellings() []string { return slices.Collect(maps.Keys(e.spellings)) }

// IsName reports whether the formula only names a column or a variable.
func (e *Expr) IsName() bool {
	_, isPath := e.root.Path()
	return isPath || e.root.Kind == syntax.Column || e.root.Kind == syntax.Var
}

// Searches reports whether the formula calls search, and so reads columns that it does not spell.
func (e *Expr) Searches() bool {
	_, calls := e.Extract(func(fn string, _ int) bool { return fn == "search" }, func() string { return "" })
	return len(calls) > 0
}

// Errorf gives an *Error with the caret at the start of e.
func (e *Expr) Errorf(format string, args ...any) error {
	return syntax.Errorf(e.text, e.root.Start(), format, args...)
}

// Parse parses an expression, such as a condition.
func Parse(text string) (*Expr, error) {
	root, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	return newExpr(text, root), nil
}

// A Def is a formula that names a column.
type Def struct {
	Name string
	Expr *Expr
	Bare bool // the formula is only the name
}

// ParseDef parses "Name = expr", "col('a b') = expr" or a bare column name.
func ParseDef(text string) (Def, error) {
	name, root, bare, err := syntax.ParseDef(text)
	if err != nil {
		return Def{}, err
	}
	return Def{Name: name, Expr: newExpr(text, root), Bare: bare}, nil
}

// ParseName gives the name inside col('...'), or else text without the space around it.
func ParseName(text string) string {
	if n, err := syntax.Parse(text); err == nil && n.Kind == syntax.Column {
		return n.Text
	}
	return strings.TrimSpace(text)
}

// A Call is a call that Extract took out of a formula.
type Call struct {
	Func   string
	Args   []*Expr
	Result string // the hidden column that stands for it

	whole *Expr
}

// Errorf gives an *Error with the caret at the call.
func (c Call) Errorf(format string, args ...any) error { return c.whole.Errorf(format, args...) }

// Extract replaces each outermost call for which take is true by the column
// that name gives. Errors still show the formula as it was typed.
func (e *Expr) Extract(take func(fn string, args int) bool, name func() string) (*Expr, []Call) {
	var calls []Call
	root := e.root.Replace(func(n *syntax.Node) *syntax.Node {
		if n.Kind != syntax.Call || n.Args[0].Kind != syntax.Name || !take(n.Args[0].Text, len(n.Args)-1) {
			return nil
		}
		call := Call{Func: n.Args[0].Text, Result: name(), whole: e.part(n)}
		for _, arg := range n.Args[1:] {
			call.Args = append(call.Args, e.part(arg))
		}
		calls = append(calls, call)
		return &syntax.Node{Kind: syntax.Column, Pos: n.Pos, Text: call.Result}
	})
	return e.part(root), calls
}

// Builtins gives the names of the built-in functions, sorted.
func Builtins() []string { return builtin.Names() }
