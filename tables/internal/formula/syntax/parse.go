package syntax

import (
	"fmt"
	"strconv"
	"strings"
)

// Parse parses an expression.
func Parse(text string) (*Node, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	return p.whole()
}

// ParseDef parses "Name = expression", or a bare column name.
func ParseDef(text string) (name string, value *Node, bare bool, err error) {
	p, err := newParser(text)
	if err != nil {
		return "", nil, false, err
	}
	left, err := p.binary(1)
	if err != nil {
		return "", nil, false, err
	}
	name, named := left.Path()
	if left.Kind == Column {
		name = left.Text
		named = true
	}
	switch next := p.peek(); {
	case named && name == "":
		err = p.errorf(left.Pos, "a column's name cannot be empty")
	case named && next.kind == end:
		return name, left, true, nil
	case named && p.accept("="):
		value, err = p.whole()
	case next.is("="):
		err = p.errorf(left.Start(), "the left of = must be a name; write any other as %s", Quote(strings.TrimSpace(text[:next.pos])))
	case next.kind == end:
		err = p.errorf(left.Start(), `this formula needs a name, as in "Name = expression"; a column with an odd name is written col('...')`)
	default:
		err = p.unexpected()
	}
	return name, value, false, err
}

type parser struct {
	text   string
	tokens []token
	depth  int
}

func newParser(text string) (*parser, error) {
	if len(text) > MaxText {
		opening := strings.ToValidUTF8(text[:60], "") + "..."
		return nil, Errorf(opening, 0, "the formula is %d bytes long; the limit is 64 KiB", len(text))
	}
	tokens, err := lex(text)
	return &parser{text: text, tokens: tokens}, err
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != end {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	if !p.peek().is(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) error {
	if p.accept(text) {
		return nil
	}
	if t := p.peek(); t.kind == end {
		return p.errorf(t.pos, "missing %s", text)
	}
	return p.unexpected()
}

func (p *parser) errorf(pos int, format string, args ...any) error {
	return parseError(p.text, pos, fmt.Sprintf(format, args...))
}

// unexpected refuses the next token.
func (p *parser) unexpected() error {
	t := p.peek()
	switch t.kind {
	case end:
		return p.errorf(t.pos, "the formula ends where a value should be")
	case quoted:
		return p.errorf(t.pos, "unexpected text %q; a quote inside text is written twice", t.text)
	}
	return p.errorf(t.pos, "unexpected %s%s", strconv.Quote(t.text), hint(t))
}

// hint gives weir's way to write what a token means in other languages.
func hint(t token) string {
	switch strings.ToLower(t.text) {
	case "=":
		return "; use == to compare"
	case "<>":
		return "; use !="
	case "**":
		return "; use pow(x, y)"
	case "?", "if":
		return "; use ifelse(c, a, b)"
	case "and":
		return "; use &&"
	case "or":
		return "; use ||"
	case "is":
		return "; use == nil or != nil"
	case "in":
		return "; use in(x, a, b, ...)"
	case "like":
		return "; use contains(s, text) or matches(s, re)"
	case "{", "...":
		return "; do this in a script function, and call that"
	}
	if t.kind != symbol {
		return "; an operator is missing, or a name with spaces needs col('...')"
	}
	return ""
}

func (p *parser) whole() (*Node, error) {
	n, err := p.binary(1)
	if err == nil && p.peek().kind != end {
		return nil, p.unexpected()
	}
	return n, err
}

// precedence is Go's. It is 0 for what is no binary operator.
func precedence(t token) int {
	if t.kind != symbol {
		return 0
	}
	switch t.text {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=", "<", "<=", ">", ">=":
		return 3
	case "+", "-", "|", "^":
		return 4
	case "*", "/", "%", "<<", ">>", "&", "&^":
		return 5
	}
	return 0
}

// binary parses operands joined by operators of at least this precedence.
func (p *parser) binary(least int) (*Node, error) {
	left, err := p.unary()
	for err == nil && precedence(p.peek()) >= least {
		op := p.next()
		var right *Node
		right, err = p.binary(precedence(op) + 1)
		left = &Node{Kind: Binary, Pos: op.pos, Text: op.text, Args: []*Node{left, right}}
	}
	return left, err
}

func (p *parser) unary() (*Node, error) {
	defer func(depth int) { p.depth = depth }(p.depth)
	if p.depth > MaxDepth {
		return nil, p.tooDeep()
	}
	op := p.peek()
	if !op.is("-") && !op.is("+") && !op.is("!") && !op.is("^") {
		return p.postfix()
	}
	p.next()
	p.depth++
	operand, err := p.unary()
	return &Node{Kind: Unary, Pos: op.pos, Text: op.text, Args: []*Node{operand}}, err
}

func (p *parser) tooDeep() error {
	return p.errorf(p.peek().pos, "the formula is nested more than %d deep", MaxDepth)
}
