package syntax

import (
	"go/token"
	"strings"
)

// Indent gives the margin that gofmt would give line, after the whole lines
// above. ok is false inside a raw string or a comment, where a margin is content.
func Indent(above, line string) (margin string, ok bool) {
	lexemes, open := scan(above)
	if open {
		return "", false
	}
	outer, nested := enclosingMargin(above, lexemes)
	if Outdents(line) {
		return outer, true
	}
	if nested {
		margin = outer + "\t"
	}
	if continues(lexemes) {
		margin += "\t"
	}
	return margin, true
}

// Outdents reports whether line lines up with the start of the block around it.
func Outdents(line string) bool {
	lexemes, _ := scan(line)
	if len(lexemes) == 0 {
		return false
	}
	first := lexemes[0]
	return first.closes() || first.token == token.CASE || first.token == token.DEFAULT
}

// enclosingMargin gives the margin of the construct whose bracket is the innermost still open.
func enclosingMargin(src string, lexemes []lexeme) (margin string, nested bool) {
	var open []string
	headers := map[int]string{} // by depth, the margin of an if, for or switch that awaits its brace
	previousEnd := 0
	for i, l := range lexemes {
		gap := src[previousEnd:l.start]
		previousEnd = l.end
		if newline := strings.LastIndexByte(gap, '\n'); newline >= 0 || i == 0 {
			margin = Margin(gap[newline+1:])
		}
		depth := len(open)
		header, inHeader := headers[depth]
		switch {
		case l.token == token.IF || l.token == token.FOR || l.token == token.SWITCH:
			headers[depth] = margin
		case l.token == token.LBRACE && inHeader:
			delete(headers, depth)
			open = append(open, header)
		case l.opens():
			open = append(open, margin)
		case l.closes() && depth > 0:
			margin = open[depth-1]
			open = open[:depth-1]
		}
	}
	if len(open) == 0 {
		return "", false
	}
	return open[len(open)-1], true
}

// continues reports whether the code ends in an operator that awaits its operand.
func continues(lexemes []lexeme) bool {
	for len(lexemes) > 0 && lexemes[len(lexemes)-1].token == token.COMMENT {
		lexemes = lexemes[:len(lexemes)-1]
	}
	if len(lexemes) == 0 {
		return false
	}
	switch last := lexemes[len(lexemes)-1]; last.token {
	case token.COMMA, token.COLON, token.SEMICOLON, token.INC, token.DEC:
		return false
	default:
		return last.token.IsOperator() && !last.opens() && !last.closes()
	}
}
