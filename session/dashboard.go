package session

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
)

// WatchDashboard titles the panes from the script's call, where that can be found.
func (h engineHost) WatchDashboard(ctx context.Context, d host.Dashboard) error {
	display, ok := h.s.displayFor(ctx).(host.DashboardHost)
	if !ok {
		return errors.New("this session's display does not show dashboards")
	}
	source, line := h.s.runtime.Source()
	arguments := watchArguments(source, line, len(d.Panes))
	// In a function or a loop, the arguments may name what the prompt cannot see.
	_, atTopLevel := ctx.Value(watchStatementKey{}).(watchStatement)
	d.Panes = slices.Clone(d.Panes)
	for i := range d.Panes {
		pane := &d.Panes[i]
		if held, ok := pane.Table.(interface{ Table() *tables.Table }); ok {
			pane.Source = h.s.variableHolding(held.Table())
			pane.Title = cmp.Or(pane.Source, pane.Title)
		}
		if pane.Table != nil {
			pane.Table = h.s.readConcurrently(pane.Table)
		} else {
			pane.Chart = concurrentPoints{pane.Chart, h.s}
		}
		if arguments != nil {
			pane.Title = titleOf(arguments[i])
		}
		if arguments != nil && atTopLevel {
			pane.Source = arguments[i]
		}
	}
	return display.WatchDashboard(ctx, d)
}

// watchArguments gives the text of the arguments of the one call of Watch that has
// so many and covers a line of source, which counts from 1. Otherwise it gives nil.
func watchArguments(source string, line, count int) (found []string) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(source), nil, 0)
	for {
		pos, kind, text := tokens.Scan()
		if kind == token.EOF {
			return found
		}
		if kind != token.IDENT || text != "Watch" {
			continue
		}
		arguments, end := scanArguments(&tokens, file, source)
		if len(arguments) != count || line < file.Line(pos) || line > file.Line(end) {
			continue
		}
		if found != nil {
			return nil
		}
		found = arguments
	}
}

// scanArguments reads a list in parentheses. It gives nil if there is none, or it spreads a slice.
func scanArguments(tokens *scanner.Scanner, file *token.File, source string) (arguments []string, end token.Pos) {
	if _, kind, _ := tokens.Scan(); kind != token.LPAREN {
		return nil, token.NoPos
	}
	var from, to int // the argument so far, without the comments around it
	depth := 0
	for {
		pos, kind, text := tokens.Scan()
		switch {
		case kind == token.EOF, kind == token.ELLIPSIS && depth == 0:
			return nil, token.NoPos
		case depth == 0 && (kind == token.COMMA || kind == token.RPAREN):
			if from < to {
				arguments = append(arguments, source[from:to])
			}
			from = 0
			to = 0
			if kind == token.RPAREN {
				return arguments, pos
			}
			continue
		case kind == token.LPAREN, kind == token.LBRACK, kind == token.LBRACE:
			depth++
		case kind == token.RPAREN, kind == token.RBRACK, kind == token.RBRACE:
			depth--
		}
		if to == 0 {
			from = file.Offset(pos)
		}
		to = min(file.Offset(pos)+max(len(text), 1), len(source)) // an expression ends in a word, a literal or a bracket
	}
}

// titleOf gives the last call of a chain, and any other expression whole.
func titleOf(expression string) string {
	files := token.NewFileSet()
	parsed, _ := parser.ParseExprFrom(files, "", expression, 0) // what does not parse is no call
	if call, ok := parsed.(*ast.CallExpr); ok && len(call.Args) > 0 {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			expression = expression[files.Position(method.Sel.Pos()).Offset:]
		}
	}
	return strings.Join(strings.Fields(expression), " ")
}
