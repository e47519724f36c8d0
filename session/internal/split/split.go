// Package split cuts console input into its top-level statements and
// declarations, and tells whether more input is needed. It works from
// go/scanner's tokens, so code that does not parse is cut too. Start at [Pieces].
package split

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// A Kind says what a piece is.
type Kind int

// The kinds of piece. A Declaration is a function, method, type or constant,
// which may refer to its neighbours in any order.
const (
	Statement Kind = iota
	Variable
	Declaration
	Import
	Package
)

// A Piece is one top-level statement or declaration.
type Piece struct {
	Kind Kind
	Text string
	File string
	Line int
}

// Pieces cuts src, whose first line is the given line of file. It does not
// judge syntax: an unfinished statement is the last piece.
func Pieces(file string, line int, src string) []Piece {
	src = withoutShebang(src)
	lexemes, _ := scan(src)
	var pieces []Piece
	counted := 0
	for len(lexemes) > 0 {
		n, _ := statementLength(src, lexemes)
		if n > 0 {
			from := lexemes[0].offset
			to := len(src)
			if n < len(lexemes) {
				to = lexemes[n].offset
			}
			line += strings.Count(src[counted:from], "\n")
			counted = from
			pieces = append(pieces, Piece{kindOf(lexemes[:n]), src[from:to], file, line})
		}
		lexemes = lexemes[min(n+1, len(lexemes)):]
	}
	return pieces
}

// Incomplete reports whether src ends inside a statement.
func Incomplete(src string) bool {
	src = withoutShebang(src)
	lexemes, open := scan(src)
	for len(lexemes) > 0 && !open {
		var n int
		n, open = statementLength(src, lexemes)
		lexemes = lexemes[min(n+1, len(lexemes)):]
	}
	return open
}

func withoutShebang(src string) string {
	if strings.HasPrefix(src, "#!") {
		return "//" + src[2:]
	}
	return src
}

type lexeme struct {
	token   token.Token
	offset  int
	newline bool // a semicolon that the scanner supplied
}

// scan also reports whether src ends inside a raw string or a comment.
func scan(src string) (lexemes []lexeme, open bool) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, []byte(src), func(at token.Position, msg string) {
		switch msg {
		case "comment not terminated":
			open = true
			lexemes = append(lexemes, lexeme{token: token.ILLEGAL, offset: at.Offset})
		case "raw string literal not terminated":
			open = true
		case "string literal not terminated", "rune literal not terminated":
			lexemes = append(lexemes, lexeme{token: token.ILLEGAL, offset: at.Offset})
		}
	}, 0)
	for {
		pos, tok, lit := s.Scan()
		if tok == token.EOF {
			return lexemes, open
		}
		lexemes = append(lexemes, lexeme{tok, file.Offset(pos), tok == token.SEMICOLON && lit == "\n"})
	}
}

// statementLength counts the lexemes before the first statement's semicolon.
// open is set if there is none and more input could supply it.
func statementLength(src string, lexemes []lexeme) (n int, open bool) {
	depth := 0
	hasHeader := false // it is an if, for or switch, whose header may have semicolons
	broken := false
	for i, l := range lexemes {
		switch l.token {
		case token.ILLEGAL:
			broken = true
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.IF, token.FOR, token.SWITCH:
			hasHeader = hasHeader || depth == 0
		case token.SEMICOLON:
			if depth > 0 {
				continue
			}
			if l.newline || !hasHeader {
				return i, false
			}
			followsBrace := lexemes[i-1].token == token.RBRACE
			if followsBrace && isStatement(src[lexemes[0].offset:l.offset]) {
				return i, false
			}
		}
	}
	return len(lexemes), !broken
}

// isStatement tells the brace that ends an if, for or switch statement from one
// that ends a literal in its header, as in "for s := []int{1}; ; {".
func isStatement(src string) bool {
	_, err := parser.ParseExpr("func() {" + src + "\n}")
	return err == nil
}

func kindOf(lexemes []lexeme) Kind {
	switch lexemes[0].token {
	case token.PACKAGE:
		return Package
	case token.IMPORT:
		return Import
	case token.VAR:
		return Variable
	case token.TYPE, token.CONST:
		return Declaration
	case token.FUNC:
		if declaresFunc(lexemes[1:]) {
			return Declaration
		}
	}
	return Statement
}

// declaresFunc tells a function or method from a literal, given what follows "func".
func declaresFunc(rest []lexeme) bool {
	depth := 0
	for i, l := range rest {
		switch {
		case l.token == token.LPAREN:
			depth++
		case l.token == token.RPAREN:
			depth--
		case depth == 0:
			// After a receiver, only the parenthesis tells a method's name from a literal's result type.
			beforeParenthesis := i+1 < len(rest) && rest[i+1].token == token.LPAREN
			return l.token == token.IDENT && (i == 0 || beforeParenthesis)
		}
	}
	return false
}
