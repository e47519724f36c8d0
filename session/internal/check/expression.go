package check

import (
	"go/ast"
	"go/types"

	"github.com/weir/weir/session/internal/split"
)

// Expression checks a piece that is an expression or a type, and binds nothing.
// An untyped constant stays untyped.
func (c *Checker) Expression(piece split.Piece) (ast.Expr, *types.Info, error) {
	u, err := parse(c.pkg, []split.Piece{piece}, "package main; func _() { (", ")\n}")
	if err != nil {
		_, statementErr := parse(c.pkg, []split.Piece{piece}, "package main; func _() { ", "\n}")
		if statementErr == nil {
			err = &Error{File: piece.File, Line: piece.Line, Message: "this is a statement, and only an expression has a type"}
		}
		return nil, nil, err
	}
	body := u.Files[0].Decls[0].(*ast.FuncDecl).Body
	statement, ok := body.List[0].(*ast.ExprStmt)
	if !ok || len(body.List) > 1 || len(u.Files[0].Decls) > 1 {
		return nil, nil, u.ErrorAt(body.Pos(), "syntax error: not an expression")
	}
	// What is wrong only with the statement is reported at its parenthesis.
	err = c.run(u, false, func(e types.Error) bool { return e.Pos == statement.Pos() })
	return ast.Unparen(statement.X), u.Info, err
}
