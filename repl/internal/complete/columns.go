package complete

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/lazyregexp"
)

// A scope is the names that are visible at some place.
type scope []host.Name

func (s scope) ofKind(kind host.NameKind) (choices []choice) {
	for _, name := range s {
		if name.Kind == kind {
			choices = append(choices, choice{name: name.Text})
		}
	}
	return choices
}

// A shape is what can be told of a table without making it.
type shape struct {
	columns []string
	keys    []string // if it is grouped or partitioned
}

// shapeOf follows a chain of calls from the variable at its head.
func (s scope) shapeOf(expr ast.Expr) shape {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if i := slices.IndexFunc(s, func(n host.Name) bool { return n.Text == expr.Name }); i >= 0 {
			return shape{columns: s[i].Columns}
		}
	case *ast.CallExpr:
		from, name := callee(expr)
		if from == nil {
			return shape{columns: s.made(name, expr.Args)}
		}
		in := s.shapeOf(from)
		if name == "By" || name == "PartitionBy" {
			return shape{in.columns, defined(expr.Args)}
		}
		return shape{columns: s.after(in, name, expr.Args)}
	}
	return shape{}
}

// made gives the columns of a function's result, where its call shows them.
func (s scope) made(function string, args []ast.Expr) (columns []string) {
	for _, arg := range args {
		switch call, isCall := arg.(*ast.CallExpr); {
		case function == "TimeTable":
			return []string{"Timestamp"}
		case function == "Merge":
			columns = union(columns, s.shapeOf(arg).columns)
		case function == "NewTable" && isCall && len(call.Args) > 0:
			columns = append(columns, literals(call.Args[:1])...)
		}
	}
	return columns
}

// after gives the columns that a method leaves.
func (s scope) after(in shape, method string, args []ast.Expr) []string {
	switch method {
	case "Update", "UpdateView", "Window":
		return union(in.columns, defined(args))
	case "Select", "View":
		return defined(args)
	case "Agg":
		return union(in.keys, defined(args))
	case "Rollup":
		return union(union(in.keys, []string{"Level"}), defined(args))
	case "Pivot":
		return in.keys
	case "Flatten":
		return without(in.columns, literals(args))
	case "Unpivot":
		return union(without(in.columns, literals(args)), []string{"Name", "Value"})
	case "CountBy":
		return union(defined(args), []string{"Count"})
	case "SelectDistinct":
		if len(args) > 0 {
			return literals(args)
		}
	case "Drop":
		return without(in.columns, literals(args))
	case "Rename":
		renamed := slices.Clone(in.columns)
		var added []string
		for _, text := range literals(args) {
			name, old := sides(text)
			if i := slices.Index(in.columns, old); i >= 0 {
				renamed[i] = name
			} else if name != "" {
				added = append(added, name)
			}
		}
		return union(renamed, added)
	case "Join", "LeftJoin", "FullJoin", "LookupJoin", "ExactJoin", "AsOfJoin":
		return union(in.columns, s.joined(args, method == "AsOfJoin"))
	case "Table":
		if in.keys != nil {
			return union(in.keys, []string{"Table"})
		}
	case "Meta":
		return []string{"Name", "Type"}
	case "Describe":
		return []string{"Name", "Type", "Nulls", "Distinct", "Min", "Max", "Mean", "Std", "Q1", "Median", "Q3"}
	case "Rejects", "Trace", "Transform":
		return nil
	}
	return in.columns
}

// joined gives the columns that a join takes from its right.
func (s scope) joined(args []ast.Expr, asOf bool) []string {
	if len(args) < 2 {
		return nil
	}
	if len(args) > 2 {
		return defined(args[2:])
	}
	var keys []string
	for _, on := range literals(args[1:]) {
		pairs := strings.Split(on, ",")
		if asOf {
			pairs = pairs[:len(pairs)-1]
		}
		for _, pair := range pairs {
			compares := strings.ContainsAny(pair, "<>!")
			if !compares {
				_, right := sides(pair)
				keys = append(keys, right)
			}
		}
	}
	return without(s.shapeOf(args[0]).columns, keys)
}

// literals gives the strings that are written out among args.
func literals(args []ast.Expr) (texts []string) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case *ast.BasicLit:
			if text, err := strconv.Unquote(arg.Value); err == nil && arg.Kind == token.STRING {
				texts = append(texts, text)
			}
		case *ast.CompositeLit:
			texts = append(texts, literals(arg.Elts)...)
		case *ast.BinaryExpr:
			texts = append(texts, literals([]ast.Expr{arg.X})...)
		case *ast.CallExpr:
			switch from, name := callee(arg); {
			case name == "WithSerial":
				texts = append(texts, literals([]ast.Expr{from})...)
			case (name == "Formula" || name == "Sprintf") && len(arg.Args) > 0:
				texts = append(texts, literals(arg.Args[:1])...)
			}
		}
	}
	return texts
}

// defined gives the columns that the formulas among args name as their results.
func defined(args []ast.Expr) (names []string) {
	for _, formula := range literals(args) {
		if match := assignment.FindStringSubmatch(formula); match != nil {
			names = append(names, unquoted(match[1]))
		}
	}
	return names
}

// assignment matches a name, alone or with "=" and a right side.
var assignment = lazyregexp.New(`(?s)^\s*(col\('(?:[^']|'')*'\)|[\pL_][\pL\pN\pM_.]*)\s*(?:=([^=].*)?)?$`)

// sides gives the names in "New = Old". A name alone is both.
func sides(text string) (left, right string) {
	match := assignment.FindStringSubmatch(text)
	if match == nil {
		return "", ""
	}
	if match[2] == "" {
		match[2] = match[1]
	}
	return unquoted(match[1]), unquoted(strings.TrimSpace(match[2]))
}

func unquoted(name string) string {
	if inner, ok := strings.CutPrefix(name, "col('"); ok {
		return strings.ReplaceAll(strings.TrimSuffix(inner, "')"), "''", "'")
	}
	return name
}

func union(a, b []string) []string { return slices.Concat(a, without(b, a)) }

func without(names, unwanted []string) []string {
	drop := make(map[string]bool, len(unwanted))
	for _, name := range unwanted {
		drop[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return drop[name] })
}
