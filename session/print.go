package session

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io"
	"reflect"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/cyclic"
	"github.com/weir/weir/tables/spark"
)

// Values are those of one expression.
type Values struct {
	List []any
	// Interpreted reports whether the package with a path is the script, or was loaded from source.
	Interpreted func(path string) bool

	runtime *rt.Runtime
}

func (s *Session) isInterpreted(path string) bool { return path == "main" || s.imported(path) != nil }

// Plain gives the line that fmt.Println would print, but for handles and values that hold themselves.
func (values Values) Plain() string {
	words := make([]any, len(values.List))
	for i, value := range values.List {
		words[i] = value
		if text, isHandle := Describe(value); isHandle {
			words[i] = text
		}
	}
	line := fmt.Sprintln(cyclic.Arguments(words)...)
	values.runtime.StopIfInterrupted() // fmt recovers from an interrupt in a String method
	return line
}

// looksAtError reports whether a statement only names an error that is stored somewhere.
func looksAtError(unit *check.Unit) bool {
	statement, isExpression := unit.Statement.(*ast.ExprStmt)
	if !isExpression {
		return false
	}
	switch ast.Unparen(statement.X).(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return types.Identical(unit.Info.TypeOf(statement.X), types.Universe.Lookup("error").Type())
	}
	return false
}

// withoutError makes a trailing error the statement's own, and gives the other values.
func (s *Session) withoutError(values []reflect.Value) []reflect.Value {
	n := len(values)
	if n == 0 || values[n-1].Type() != reflect.TypeFor[error]() {
		return values
	}
	if err, failed := values[n-1].Interface().(error); failed {
		s.runtime.Fail(unwrappable(err))
	}
	return values[:n-1]
}

// unwrappable gives err, or only its text if unwrapping it panics, as for a nil pointer in an error.
func unwrappable(err error) error {
	text := func() string { return fmt.Sprint(cyclic.Printable(err)) }
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() && text() == "<nil>" {
		return fmt.Errorf("the error holds a nil %T, and so is not nil", err)
	}
	if rt.Try(func() { _ = errors.Is(err, host.ErrExit) }) != nil {
		return errors.New(text())
	}
	return err
}

// print shows the values of a top-level expression.
func (s *Session) print(values []reflect.Value) {
	var echoed []any
	for _, v := range values {
		value := v.Interface()
		if _, isListener := value.(*tables.Listener); isListener {
			continue
		}
		drawn := s.draw(value)
		if !drawn {
			echoed = append(echoed, value)
		}
	}
	if len(echoed) > 0 {
		if err := s.displayFor(s.runtime.Context()).Echo(Values{echoed, s.isInterpreted, s.runtime}); err != nil {
			s.runtime.Fail(err)
		}
	}
}

// draw prints a value that has rows or is a chart, and reports whether it is such.
func (s *Session) draw(value any) bool {
	if v := reflect.ValueOf(value); v.Kind() != reflect.Pointer || v.IsNil() {
		return false
	}
	switch value := value.(type) {
	case *tables.Table:
		s.printTable(value)
	case *tables.Partitioned:
		s.printTable(value.Table())
	case *tables.Input:
		s.printTable(value.Table())
	case *tables.Chart:
		s.printChart(value)
	case *spark.Table:
		if err := value.Show(host.Screenful); err != nil {
			s.runtime.Fail(err)
		}
	default:
		return false
	}
	return true
}

// Describe stands in for one of weir's handles, whose fields are only addresses,
// and which other goroutines may be writing.
func Describe(value any) (text string, isHandle bool) {
	switch value.(type) {
	case *tables.Table, *tables.Partitioned, *tables.Input, *tables.Chart, *spark.Table,
		*tables.Change, *tables.Listener, *tables.Context, *tables.Scope, *exec.Pool, *exec.Task, *spark.Cluster:
		if v := reflect.ValueOf(value); !v.IsNil() {
			return "<" + v.Type().Elem().Name() + ">", true
		}
		return "<nil>", true
	case *tables.Grouped, *spark.Grouped:
		return "<Grouped: Agg or Window makes a table of it>", true
	case *tables.Intervals:
		return "<Intervals: Agg makes a table of it>", true
	case tables.Option, tables.Column, tables.Variable, tables.Expression:
		return "<" + reflect.TypeOf(value).Name() + ">", true
	}
	return "", false
}

func (s *Session) printTable(t *tables.Table) {
	ctx, resume := s.runtime.Yield()
	err := tables.Inspect(t).AwaitInput(ctx)
	if err == nil {
		err = s.concurrently(func() error { return s.displayFor(ctx).Print(ctx, tables.Inspect(t)) })
	}
	resume()
	if err != nil {
		s.runtime.Fail(err)
	}
}

// csvDisplay is the Display of a session that was given none.
type csvDisplay struct{ w io.Writer }

func (d csvDisplay) Echo(values Values) error {
	_, err := io.WriteString(d.w, values.Plain())
	return err
}

func (d csvDisplay) Print(ctx context.Context, t host.Table) error { return d.Show(ctx, t, -1) }

func (d csvDisplay) Show(ctx context.Context, t host.Table, n int) error {
	return t.Encode(ctx, d.w, "csv", n)
}

func (d csvDisplay) Watch(ctx context.Context, t host.Table) error {
	return host.EachChange(ctx, t, func() error { return d.Print(ctx, t) })
}
