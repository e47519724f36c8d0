// Package scalar turns a checked formula into Spark SQL that gives the same values.
//
// An int is a BIGINT and a float a DOUBLE. A time or duration is a BIGINT of
// nanoseconds, as Spark's own types keep only microseconds. A list is an ARRAY.
// The session has ANSI mode off, so ints wrap and division by zero gives null.
package scalar

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// A Scope is what a formula is translated in.
type Scope struct {
	Formula string // as typed
	Zone    *time.Location
	// Column gives the identifier of a field, and Position that of the row's position.
	Column   func(field int) string
	Position func() (string, error)
}

// An Expr is SQL that needs no parentheses round it.
type Expr struct {
	SQL string
	// Fails is set if it may raise an error, and so must not run on rows that a guard leaves out.
	Fails bool
}

// Translate gives n as SQL, or refuses by name what Spark cannot do alike.
func Translate(n *check.Node, s Scope) (Expr, error) {
	switch n.Kind {
	case check.Constant:
		return Expr{SQL: literal(&n.Value)}, nil
	case check.Column:
		return Expr{SQL: s.Column(n.Field)}, nil
	case check.Position:
		id, err := s.Position()
		return Expr{SQL: id}, err
	}
	var args []any
	for _, arg := range n.Args {
		x, err := Translate(arg, s)
		if err != nil {
			return x, err
		}
		args = append(args, x.SQL)
	}
	if symbol, ok := map[string]string{"+": "+", "-": "-", "*": "*", "/": "/", ">": ">", "==": "="}[n.Name]; ok && len(args) == 2 {
		return Expr{SQL: fmt.Sprintf("(%s "+symbol+" %s)", args...)}, nil
	}
	return Expr{}, syntax.Errorf(s.Formula, n.Pos, "%s cannot be sent to Spark; Collect first", n.Name)
}

func literal(v *column.Vector) string {
	switch {
	case v.IsNull(0):
		return "NULL"
	case v.Type == column.String:
		return Text(v.Str(0))
	case v.Type == column.Bool:
		return strconv.FormatBool(v.Bools[0])
	case v.Type == column.Float:
		return fmt.Sprintf("CAST('%v' AS DOUBLE)", v.Floats[0])
	}
	return fmt.Sprintf("(%dL)", v.Ints[0])
}

var plain = regexp.MustCompile(`^[-A-Za-z0-9 _.,;:=()/]*$`)

// Text gives a string literal. One with any doubtful character goes as its bytes,
// which no escape rule or variable substitution can touch.
func Text(s string) string {
	if plain.MatchString(s) {
		return "'" + s + "'"
	}
	return "CAST(X'" + hex.EncodeToString([]byte(s)) + "' AS STRING)"
}
