package complete

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host"
)

// argument completes inside a string, by the call that it is given to.
func (c Completer) argument(src source, text openString) offer {
	call, ok := src.openCall()
	if !ok {
		return offer{}
	}
	from, name := callee(call.CallExpr)
	position := len(call.Args)
	if takes, knowsHome := takesPath(from, name, position); takes {
		return paths(text.value, knowsHome)
	}
	if from == nil || !c.isOnTable(call) {
		return offer{}
	}
	visible := scope(c.Script.NamesAfter(call.before))
	columns := visible.shapeOf(from).columns
	functions := c.Script.Functions()
	inFormula := func(special ...string) offer {
		return c.formula(text.value, columns, append(special, functions.Plain...), src.text[:text.offset])
	}
	switch name {
	case "Where", "By", "CountBy", "FirstBy", "LastBy", "HeadBy", "TailBy", "PartitionBy":
		return inFormula()
	case "Select", "View", "Update", "UpdateView":
		columns = union(columns, defined(call.Args))
		return inFormula()
	case "Agg", "Rollup":
		columns = union(columns, defined(call.Args))
		return inFormula(functions.Aggregate...)
	case "Pivot":
		return inFormula(functions.Aggregate...)
	case "Window":
		columns = union(columns, defined(call.Args))
		return inFormula(slices.Concat(functions.Window, functions.Aggregate)...)
	case "Rename":
		return columnsIn(text.value, columns)
	case "Join", "LeftJoin", "FullJoin", "LookupJoin", "ExactJoin", "AsOfJoin", "WhereIn", "WhereNotIn":
		if position == 0 {
			return offer{}
		}
		right := visible.shapeOf(call.Args[0]).columns
		if position == 1 {
			return columnsIn(text.value, union(columns, right))
		}
		return columnsIn(text.value, right)
	case "Sort":
		return offer{typed: strings.TrimPrefix(text.value, "-"), choices: plain(columns)}
	case "Drop", "SelectDistinct", "Ungroup", "Unpivot", "Flatten", "Get", "Plot", "Bars", "Hist":
		return offer{typed: text.value, choices: plain(columns)}
	case "Recent", "Replay":
		if position == 0 {
			return offer{typed: text.value, choices: plain(columns)}
		}
	}
	return offer{}
}

// isOnTable reports whether a method's receiver is a table or a grouping, which are what has Agg.
func (c Completer) isOnTable(call openCall) bool {
	members := c.Script.NamesAfter(call.beforeName)
	return slices.ContainsFunc(members, func(n host.Name) bool { return n.Text == "Agg" })
}

// takesPath reports whether an argument is a file's name, and whether that may start with "~/".
func takesPath(from ast.Expr, name string, position int) (takes, knowsHome bool) {
	if from == nil {
		return position == 0 && (name == "Read" || name == "Follow"), true
	}
	if name == "Write" || name == "AppendTo" {
		return position == 0, true
	}
	switch types.ExprString(from) + "." + name {
	case "os.Rename", "os.Link", "os.Symlink":
		return true, false
	case "os.Open", "os.OpenFile", "os.OpenRoot", "os.Create", "os.ReadFile", "os.WriteFile", "os.ReadDir", "os.Stat", "os.Lstat",
		"os.Remove", "os.RemoveAll", "os.Mkdir", "os.MkdirAll", "os.Chdir", "os.Chmod", "os.Chtimes", "os.Truncate", "os.Readlink", "os.DirFS",
		"ioutil.ReadFile", "ioutil.WriteFile", "ioutil.ReadDir", "zip.OpenReader",
		"filepath.Glob", "filepath.Walk", "filepath.WalkDir", "filepath.Abs", "filepath.EvalSymlinks":
		return position == 0, false
	}
	return false, false
}

// formula completes the end of a formula. goSource is what precedes its string.
func (c Completer) formula(text string, columns, builtins []string, goSource string) offer {
	o := columnsIn(text, columns)
	_, quoted := openQuote(text)
	isNoName := o.typed != "" && !startsName(o.typed)
	if quoted || isNoName {
		return o
	}
	onlyVariables := strings.HasSuffix(text, "$"+o.typed)
	if onlyVariables {
		o.choices = nil
		builtins = nil
	}
	if dot := strings.LastIndexByte(o.typed, '.'); dot >= 0 {
		qualifier := o.typed[:dot+1]
		if len(o.matching(strings.HasPrefix)) > 0 { // http.route, and not package http as well
			return o
		}
		for _, member := range c.Script.NamesAfter(goSource + qualifier) {
			o.choices = append(o.choices, choice{name: qualifier + member.Text})
		}
		return o
	}
	o.choices = append(o.choices, plain(builtins)...)
	visible := scope(c.Script.NamesAfter(goSource))
	o.choices = append(o.choices, visible.ofKind(host.Variable)...)
	if !onlyVariables {
		o.choices = append(o.choices, visible.ofKind(host.Function)...)
		if o.typed != "" && len(o.matching(strings.HasPrefix)) == 0 { // a last resort, or they would crowd out the rest
			o.choices = append(o.choices, visible.ofKind(host.Package)...)
		}
	}
	return o
}

// columnsIn completes a column's name at the end of text that has a formula's syntax.
func columnsIn(text string, columns []string) offer {
	if at, quoted := openQuote(text); quoted {
		call, isCall := strings.CutSuffix(strings.TrimSpace(text[:at]), "(")
		if !isCall || trailing(call, inWord) != "col" || text[at] != '\'' {
			return offer{}
		}
		return offer{typed: strings.ReplaceAll(text[at+1:], "''", "'"), choices: plain(columns), inCol: true}
	}
	o := offer{typed: trailing(text, func(r rune) bool { return r == '.' || inWord(r) })}
	if o.typed != "" && !startsName(o.typed) { // a number, or a member of some result
		return o
	}
	for _, name := range columns {
		o.choices = append(o.choices, choice{name: name, needsCol: !isBare(name)})
	}
	return o
}

// openQuote finds where the quoted text that a formula ends inside begins.
func openQuote(formula string) (at int, open bool) {
	for i := 0; i < len(formula); i++ {
		switch c := formula[i]; {
		case !open:
			at = i
			open = c == '\'' || c == '"' || c == '`'
		case c == '\\' && formula[at] == '"', formula[at] == '\'' && strings.HasPrefix(formula[i:], "''"):
			i++
		case c == formula[at]:
			open = false
		}
	}
	return at, open
}

// isBare reports whether a formula can name a column without col.
func isBare(name string) bool {
	for i, part := range strings.Split(name, ".") {
		isName := startsName(part) && trailing(part, inWord) == part
		isLiteral := i == 0 && slices.Contains([]string{"true", "false", "nil"}, part)
		if !isName || isLiteral {
			return false
		}
	}
	return true
}
