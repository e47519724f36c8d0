package secret

import (
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// MaskCode masks the secrets that Go source spells out. The source need not be valid, but stays so if it is.
func MaskCode(src string) string {
	return hideInCode(src, func(string) string { return Mask })
}

// shellAssignment matches a line that was meant for a shell.
var shellAssignment = lazyregexp.New(`(?m)^[ \t]*export +\w+=[^"\n]*$`)

func hideInCode(src string, hideAny hider) string {
	hide := exceptPlaceholders(hideAny)
	src = hideUserInfo(src, hide)
	src = shellAssignment.ReplaceAllStringFunc(src, func(line string) string { return hideInText(line, hide) })
	code := scan(src)
	var b strings.Builder
	copied := 0
	for i, t := range code {
		var masked string
		switch t.kind {
		case token.COMMENT:
			masked = hideInText(t.text, hide)
		case token.STRING, token.CHAR:
			masked = code.hideInLiteral(i, hide)
		default:
			continue
		}
		b.WriteString(src[copied:t.offset])
		b.WriteString(masked)
		copied = t.offset + len(t.text)
	}
	return b.String() + src[copied:]
}

func exceptPlaceholders(hide hider) hider {
	return func(value string) string {
		if value == "" || placeholder.MatchString(value) {
			return value
		}
		return hide(value)
	}
}

// A lexeme is a token of the source.
type lexeme struct {
	kind   token.Token
	text   string
	offset int
	// bracket is the index of the innermost bracket that is open here, or -1.
	bracket int
}

// content gives what a literal holds, even if it is not closed, or an identifier's name.
func (l lexeme) content() string {
	if unquoted, err := strconv.Unquote(l.text); err == nil {
		return unquoted
	}
	return strings.Trim(l.text, "\"'`")
}

type lexemes []lexeme

func scan(src string) lexemes {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	// The scanner would drop a carriage return, and so give a token a wrong length.
	s.Init(file, []byte(strings.ReplaceAll(src, "\r", " ")), nil, scanner.ScanComments)
	var code lexemes
	bracket := -1
	for {
		pos, kind, text := s.Scan()
		if kind == token.EOF {
			return code
		}
		offset := file.Offset(pos)
		if kind == token.STRING || kind == token.CHAR || kind == token.COMMENT {
			text = src[offset : offset+len(text)]
		}
		code = append(code, lexeme{kind, text, offset, bracket})
		switch kind {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			bracket = len(code) - 1
		case token.RPAREN, token.RBRACE, token.RBRACK:
			bracket = code.at(bracket).bracket
		}
	}
}

// at gives an illegal token outside the code.
func (code lexemes) at(i int) lexeme {
	if i < 0 || i >= len(code) {
		return lexeme{bracket: -1}
	}
	return code[i]
}

// takeFormulas lists the calls whose text is formulas or SQL, where "token=i" is no secret.
var takeFormulas = []string{"Agg", "Formula", "ReadSQL", "Rename", "Select", "Update", "UpdateView", "View", "Where", "Window"}

// webhookPath has a group for what follows the host, which is often all that lets one post.
var webhookPath = lazyregexp.New(`^(?i:https?)://[^/?]+[/?](.+)`)

// hideInLiteral gives the literal at i without its secrets, and exactly as it is if it has none.
func (code lexemes) hideInLiteral(i int, hide hider) string {
	literal := code[i]
	content := literal.content()
	callee := code.at(literal.bracket - 1).text
	isAddress := callee == "ReadSQL" && i == literal.bracket+1
	isTableJoin := strings.HasSuffix(callee, "Join") && code.at(literal.bracket-3).text != "strings"
	isFormula := isTableJoin || slices.Contains(takeFormulas, callee)
	isWord := strings.ContainsFunc(content, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	isCharacter := literal.kind == token.CHAR && len([]rune(content)) == 1
	var masked string
	switch {
	case !isWord || isCharacter:
		return literal.text
	case code.isSecretArgument(i) || isSecretName(code.nameGiven(i)):
		masked = hideCredential(content, hide)
	case callee == "AppendTo" && webhookPath.MatchString(content):
		masked = hideGroup(webhookPath, content, hide)
	case isFormula && !isAddress:
		masked = hideInFormula(content, hide)
	default:
		masked = hideInText(content, hide)
	}
	switch {
	case masked == content:
		return literal.text
	case literal.text[0] == '`':
		return "`" + masked + "`"
	}
	return strconv.Quote(masked)
}

// isSecretArgument reports whether the literal at i is in the last argument of a call such as Setenv("API_KEY", ...).
func (code lexemes) isSecretArgument(i int) bool {
	open := code[i].bracket
	follows := code.at(i - 1).kind
	inCall := code.at(open).kind == token.LPAREN
	followsAnother := follows == token.COMMA || follows == token.ADD
	if !inCall || !followsAnother {
		return false
	}
	name := ""
	if first := code.at(open + 1); first.kind == token.STRING {
		name = first.content()
	}
	switch code.at(open - 1).text {
	case "SetBasicAuth", "UserPassword":
		return follows == token.COMMA
	case "Setenv", "Set", "Var", "WithVar":
		return isSecretName(name)
	case "Add": // an Input has one too, whose first cell may well be "token"
		return name != "token" && isSecretName(name)
	case "String": // the default of a flag
		return i == open+3 && isSecretName(name)
	}
	return false
}

// nameGiven gives the variable, field or key whose value is the literal at i, or "".
func (code lexemes) nameGiven(i int) string {
	i = code.startOfValue(i)
	if code.at(i-1).kind == token.COLON {
		key := code.at(i - 2)
		if code.at(i-3).kind == token.CASE {
			return ""
		}
		return key.content()
	}
	// In a list of values, count back to the sign, and then on through the list of names.
	const longestList = 64
	position := 0
	sign := i - 1
	for ; code.at(sign).kind != token.ASSIGN && code.at(sign).kind != token.DEFINE; sign-- {
		leftStatement := sign < 0 || sign == code[i].bracket || code[sign].kind == token.SEMICOLON
		if leftStatement || i-sign > longestList {
			return ""
		}
		if code[sign].kind == token.COMMA && code[sign].bracket == code[i].bracket {
			position++
		}
	}
	startsValue := sign == i-1 || code[i-1].kind == token.COMMA || code[i-1].kind == token.ADD
	names := code.namesBefore(sign)
	if !startsValue || position >= len(names) {
		return ""
	}
	return names[position]
}

// startOfValue steps back from the literal at i over []byte( or []string{ or a bare {.
func (code lexemes) startOfValue(i int) int {
	switch {
	case code[i].bracket != i-1:
		return i
	case code.at(i-2).text == "byte" || code.at(i-2).text == "string":
		if code.at(i-4).kind == token.LBRACK {
			return i - 4
		}
	case code.at(i-1).kind == token.LBRACE && code.at(i-2).kind == token.COLON && code.at(i+1).kind != token.COLON:
		return i - 1
	}
	return i
}

// namesBefore gives the last name of each thing that the sign assigns to, in order.
func (code lexemes) namesBefore(sign int) []string {
	end := sign - 1
	if code.at(end).kind == token.IDENT && code.at(end-1).kind == token.IDENT {
		end-- // a declaration's type
	}
	var names []string
	for {
		if code.at(end).kind == token.RBRACK && code.at(end-1).kind == token.STRING {
			end-- // a map's key
		}
		names = append(names, code.at(end).content())
		for code.at(end-1).kind == token.PERIOD {
			end -= 2
		}
		if code.at(end-1).kind != token.COMMA {
			slices.Reverse(names)
			return names
		}
		end -= 2
	}
}
