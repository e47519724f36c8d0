// Package syntax parses formulas. It knows nothing of columns or types.
// Start at Parse, which descends by precedence and gives a tree of Node.
package syntax

import "go/constant"

// The limits on a formula.
const (
	MaxText  = 64 << 10 // bytes
	MaxDepth = 200      // levels of nesting
)

// Kind says what a Node is, and so what its Text and Args mean.
type Kind uint8

// The kinds of node.
const (
	Number Kind = iota // Value
	String             // Text
	Bool               // Text is true or false
	Nil
	Name   // Text
	Var    // $Text
	Column // col('Text')
	Select // Args[0].Text
	Call   // Args[0](Args[1:])
	Index  // Args[0][Args[1]]
	Slice  // Args[0][Args[1]:Args[2]], where the last may be absent
	List   // []Text{Args}
	Unary  // Text Args[0]
	Binary // Args[0] Text Args[1]
)

// A Node is an expression. It never changes once parsed.
type Node struct {
	Kind  Kind
	Pos   int // the offset in the formula of its name, operator or bracket
	Text  string
	Value constant.Value // of kind Int or Float
	Args  []*Node
}

// Path gives the dotted name that n spells, such as req.path, if it is one.
func (n *Node) Path() (string, bool) {
	switch n.Kind {
	case Name:
		return n.Text, true
	case Select:
		if prefix, ok := n.Args[0].Path(); ok {
			return prefix + "." + n.Text, true
		}
	}
	return "", false
}

// Start gives the offset of n's leftmost operand.
func (n *Node) Start() int {
	for len(n.Args) > 0 && n.Kind != Unary && n.Kind != List {
		n = n.Args[0]
	}
	return n.Pos
}

// Replace gives n with each outermost node for which f gives another replaced by that.
func (n *Node) Replace(f func(*Node) *Node) *Node {
	if other := f(n); other != nil {
		return other
	}
	copied := *n
	copied.Args = make([]*Node, len(n.Args))
	for i, arg := range n.Args {
		copied.Args[i] = arg.Replace(f)
	}
	return &copied
}

// Spellings gives every name in n that could be a column's, as it is spelled.
func (n *Node) Spellings() map[string]bool {
	names := map[string]bool{}
	n.spell(names)
	return names
}

func (n *Node) spell(names map[string]bool) {
	if n.Kind == Column {
		names[n.Text] = true
	} else if path, ok := n.Path(); ok {
		names[path] = true
	}
	for i, arg := range n.Args {
		if n.Kind != Call || i > 0 || arg.Kind != Name {
			arg.spell(names)
		}
	}
}
