package complete

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

type lexeme struct {
	token  token.Token
	text   string
	offset int
}

// A source is unfinished Go, cut into tokens.
type source struct {
	text      string
	lexemes   []lexeme // without comments, or a semicolon supplied at the end
	inComment bool     // it ends inside one
	inString  bool
}

func scan(text string) source {
	src := source{text: text}
	file := token.NewFileSet().AddFile("", -1, len(text))
	unclosed := -1
	var s scanner.Scanner
	s.Init(file, []byte(text), func(at token.Position, message string) {
		if strings.HasSuffix(message, "string literal not terminated") || message == "comment not terminated" {
			unclosed = at.Offset
		}
	}, scanner.ScanComments)
	for pos, tok, lit := s.Scan(); tok != token.EOF; pos, tok, lit = s.Scan() {
		at := file.Offset(pos)
		if tok == token.SEMICOLON && at == len(text) {
			break
		}
		reachesEnd := at+len(lit) == len(text)
		src.inString = tok == token.STRING && at == unclosed && reachesEnd
		if tok != token.COMMENT {
			src.lexemes = append(src.lexemes, lexeme{tok, lit, at})
			continue
		}
		isLineComment := strings.HasPrefix(lit, "//")
		if at == unclosed || isLineComment && reachesEnd {
			src.inComment = true
		}
	}
	return src
}

// at gives the i-th lexeme, or an illegal one if there is none.
func (s source) at(i int) lexeme {
	if i < 0 || i >= len(s.lexemes) {
		return lexeme{}
	}
	return s.lexemes[i]
}

func (s source) last() lexeme { return s.at(len(s.lexemes) - 1) }

func (s source) endsInLiteralOrComment() bool {
	l := s.last()
	isLiteral := l.token.IsLiteral() && l.token != token.IDENT
	reachesEnd := l.offset+len(l.text) == len(s.text)
	return s.inComment || isLiteral && reachesEnd
}

// An openString is a string literal that the cursor is in.
type openString struct {
	offset int
	quote  byte
	value  string // so far
}

func (s source) openString() (openString, bool) {
	if !s.inString {
		return openString{}, false
	}
	l := s.last()
	value, err := strconv.Unquote(l.text + l.text[:1])
	return openString{l.offset, l.text[0], value}, err == nil
}

// opener finds the innermost bracket that is open before lexeme i, or -1.
func (s source) opener(i int) int {
	depth := 0
	for i--; i >= 0; i-- {
		switch s.lexemes[i].token {
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth++
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return -1
}

// chainStart finds the first lexeme of the selectors, calls and indexes that end just before lexeme i.
func (s source) chainStart(i int) int {
	for i > 0 {
		switch s.at(i - 1).token {
		case token.RPAREN, token.RBRACK:
			i = max(0, s.opener(i-1))
		case token.IDENT:
			if s.at(i-2).token != token.PERIOD {
				return i - 1
			}
			i -= 2
		default:
			return i
		}
	}
	return 0
}

// An openCall is a call whose arguments the cursor is among.
type openCall struct {
	*ast.CallExpr        // with only the arguments before the cursor's
	before        string // the source up to the chain that the call ends
	beforeName    string // the source up to the function's or method's own name
}

// openCall finds the call that the last lexeme is an argument of, looking past
// what merely wraps a formula.
func (s source) openCall() (openCall, bool) {
	argument := len(s.lexemes) - 1
	open := s.opener(argument)
	for slices.Contains([]string{"Formula", "Sprintf", "string", "any"}, s.at(open-1).text) {
		argument = open
		open = s.opener(argument)
	}
	if s.at(open).token != token.LPAREN || s.at(open-1).token != token.IDENT {
		return openCall{}, false
	}
	end := argument - 1 // the comma or bracket before the argument
	for ; end > open && s.at(end).token != token.COMMA; end-- {
		if t := s.at(end).token; t == token.RPAREN || t == token.RBRACK || t == token.RBRACE {
			end = s.opener(end)
		}
	}
	start := s.at(s.chainStart(open)).offset
	expr, _ := parser.ParseExpr(s.text[start:s.at(max(end, open)).offset+1] + ")")
	call, ok := expr.(*ast.CallExpr)
	return openCall{call, s.text[:start], s.text[:s.at(open-1).offset]}, ok
}

// callee gives the name that is called, and what it is selected from, if anything.
func callee(call *ast.CallExpr) (from ast.Expr, name string) {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return nil, fun.Name
	case *ast.SelectorExpr:
		if id, ok := fun.X.(*ast.Ident); ok && id.Name == "weir" {
			return nil, fun.Sel.Name
		}
		return fun.X, fun.Sel.Name
	}
	return nil, ""
}
