package split

import (
	"go/token"
	"slices"
)

// Finished adds to src, which breaks off after an operand, what its open
// brackets and statements need in order to parse.
func Finished(src string) string {
	// A level is an open bracket, and what the statement directly inside it still lacks.
	type level struct{ lacks, closer string }
	const block, colon, call = " {}", ":", "()"
	levels := []level{{}}
	lexemes, _ := scan(src)
	for i, l := range lexemes {
		top := &levels[len(levels)-1]
		switch l.token {
		case token.IF, token.FOR, token.SWITCH:
			top.lacks = block
		case token.CASE:
			top.lacks = colon
		case token.GO, token.DEFER:
			top.lacks = call
		case token.COLON:
			if top.lacks == colon {
				top.lacks = ""
			}
		case token.SEMICOLON:
			if top.lacks != block && l.offset < len(src) {
				top.lacks = ""
			}
		case token.LPAREN:
			levels = append(levels, level{closer: ")"})
		case token.LBRACK:
			levels = append(levels, level{closer: "]"})
		case token.LBRACE:
			// In "range []int{", the brace is not yet the block's.
			isLiteral := i >= 2 && lexemes[i-2].token == token.RBRACK && lexemes[i-1].token == token.IDENT
			if top.lacks == block && !isLiteral {
				top.lacks = ""
			}
			levels = append(levels, level{closer: "}"})
		case token.RPAREN, token.RBRACK, token.RBRACE:
			levels = levels[:max(1, len(levels)-1)]
		}
	}
	finished := []byte(src)
	for _, l := range slices.Backward(levels) {
		finished = append(finished, l.lacks+l.closer...)
	}
	return string(finished)
}
