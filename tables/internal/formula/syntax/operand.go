package syntax

import (
	"errors"
	"go/constant"
	gotoken "go/token"
	"strconv"
	"strings"
)

// postfix parses an operand and the selectors, calls and indexes after it.
// Each of those is a level of nesting.
func (p *parser) postfix() (*Node, error) {
	n, err := p.operand()
	for err == nil {
		t := p.peek()
		if !t.is(".") && !t.is("(") && !t.is("[") {
			return n, nil
		}
		p.depth++
		if p.depth > MaxDepth {
			return nil, p.tooDeep()
		}
		switch p.next().text {
		case ".":
			n, err = p.selector(n)
		case "(":
			n, err = p.call(n)
		default:
			n, err = p.index(n, t.pos)
		}
	}
	return nil, err
}

func (p *parser) operand() (*Node, error) {
	t := p.peek()
	switch {
	case t.kind == number:
		return p.number(t.pos, p.next().text)
	case t.kind == quoted:
		return &Node{Kind: String, Pos: t.pos, Text: p.next().text}, nil
	case t.kind == word:
		return &Node{Kind: wordKind(t.text), Pos: t.pos, Text: p.next().text}, nil
	case p.accept("$"):
		if p.peek().kind != word {
			return nil, p.errorf(t.pos, "$ must be followed by a variable's name")
		}
		return &Node{Kind: Var, Pos: t.pos, Text: p.next().text}, nil
	case p.accept("("):
		p.depth++
		n, err := p.binary(1)
		p.depth--
		if err != nil {
			return nil, err
		}
		return n, p.expect(")")
	case p.accept("["):
		return p.list(t.pos)
	}
	return nil, p.unexpected()
}

func wordKind(text string) Kind {
	switch text {
	case "true", "false":
		return Bool
	case "nil":
		return Nil
	}
	return Name
}

func (p *parser) number(pos int, text string) (*Node, error) {
	value := constant.MakeFromLiteral(text, gotoken.INT, 0)
	if value.Kind() == constant.Unknown && strings.ContainsAny(text, ".eEpP") {
		value = floatLiteral(text)
	}
	if value.Kind() == constant.Unknown {
		return nil, p.errorf(pos, "%s is not a number; a duration is quoted, as in '5m', and such a column is %s", text, Quote(text))
	}
	return &Node{Kind: Number, Pos: pos, Value: value}, nil
}

// floatLiteral holds text to Go's syntax, which is stricter than that of package constant.
func floatLiteral(text string) constant.Value {
	if _, err := strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrSyntax) {
		return constant.MakeUnknown()
	}
	return constant.ToFloat(constant.MakeFromLiteral(text, gotoken.FLOAT, 0))
}

func (p *parser) selector(operand *Node) (*Node, error) {
	t := p.peek()
	if t.is("(") {
		return nil, p.errorf(t.pos, "a formula has no type assertions; use int(x), float(x) or string(x)")
	}
	if t.kind != word {
		return nil, p.errorf(t.pos, "a name must follow the dot")
	}
	return &Node{Kind: Select, Pos: t.pos, Text: p.next().text, Args: []*Node{operand}}, nil
}

func (p *parser) call(callee *Node) (*Node, error) {
	args, err := p.items(")")
	if err != nil {
		return nil, err
	}
	if callee.Kind != Name || callee.Text != "col" {
		return &Node{Kind: Call, Pos: callee.Pos, Args: append([]*Node{callee}, args...)}, nil
	}
	if len(args) != 1 || args[0].Kind != String {
		return nil, p.errorf(callee.Pos, "col takes a column's name in quotes, as in col('Amount (EUR)')")
	}
	return &Node{Kind: Column, Pos: callee.Pos, Text: args[0].Text}, nil
}

// items parses expressions between commas, and the bracket that closes them.
func (p *parser) items(closer string) ([]*Node, error) {
	var items []*Node
	for !p.accept(closer) {
		item, err := p.binary(1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
		if !p.accept(",") {
			return items, p.expect(closer)
		}
	}
	return items, nil
}

func (p *parser) index(operand *Node, pos int) (n *Node, err error) {
	from := &Node{Kind: Number, Pos: pos, Value: constant.MakeInt64(0)}
	if !p.peek().is(":") {
		from, err = p.binary(1)
		if err != nil {
			return nil, err
		}
	}
	n = &Node{Kind: Index, Pos: pos, Args: []*Node{operand, from}}
	if p.accept(":") {
		n.Kind = Slice
		if !p.peek().is("]") {
			to, err := p.binary(1)
			if err != nil {
				return nil, err
			}
			n.Args = append(n.Args, to)
		}
	}
	return n, p.expect("]")
}

// list parses a slice literal after its opening bracket.
func (p *parser) list(pos int) (*Node, error) {
	closer := p.next()
	element := p.next()
	opener := p.next()
	if !closer.is("]") || element.kind != word || !opener.is("{") {
		return nil, p.errorf(pos, "a list is written as in Go: []int{1, 2}")
	}
	p.depth++
	items, err := p.items("}")
	return &Node{Kind: List, Pos: pos, Text: element.text, Args: items}, err
}
