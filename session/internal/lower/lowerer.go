package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/yaegi"
)

// A lowerer writes the text of one top-level function or statement.
type lowerer struct {
	*Program
	unit            *check.Unit
	info            *types.Info
	typeArguments   map[*types.TypeParam]types.Type
	statementRules  []statementRule
	expressionRules []expressionRule

	out       *strings.Builder
	prologue  strings.Builder         // declares constants and pointers to top-level variables
	symbols   map[string]yaegi.Symbol // members of package h
	typeRefs  map[reflect.Type]string
	names     map[types.Object]string // the text that stands for each variable
	nameCount int                     // how many unique names have been made

	evaluated map[ast.Expr]operand // parts of the expression being lowered that already have a value

	fn   *functionState
	pos  token.Pos // of the code being lowered
	line int       // what the frame is known to hold here, or 0
}

// An operand is lowered text that has a value and no side effect but a panic.
// It reads its variables when it is used, not when it is made.
type operand struct {
	text string
	typ  types.Type
	// fixed is set for a name whose value does not change while the statement runs.
	fixed bool
}

func (p *Program) newLowerer(u *check.Unit) *lowerer {
	return &lowerer{
		Program:         p,
		unit:            u,
		info:            u.Info,
		typeArguments:   map[*types.TypeParam]types.Type{},
		statementRules:  statementRules(),
		expressionRules: expressionRules(),
		out:             new(strings.Builder),
		symbols:         map[string]yaegi.Symbol{},
		typeRefs:        map[reflect.Type]string{},
		names:           map[types.Object]string{},
	}
}

// compile hands yaegi the function literal that write writes.
func (l *lowerer) compile(site *rt.Site, pos token.Pos, write func()) rt.Body {
	defer func() {
		if r := recover(); r != nil {
			if l.file() == "" {
				panic(r) // In a generic package: blame the script's use of it.
			}
			panic(refusal(r, l.unit, l.pos))
		}
	}()
	l.pos = pos
	write()
	l.pos = pos
	code, err := yaegi.Compile(l.prologue.String(), strings.TrimSpace(l.out.String()), l.symbols)
	if err != nil {
		panic(err)
	}
	return rt.Body{Code: code, Site: site}
}

func (l *lowerer) file() string { return l.unit.Fset.Position(l.pos).Filename }

func (l *lowerer) emit(format string, args ...any) {
	fmt.Fprintf(l.out, format, args...)
	l.out.WriteByte('\n')
}

// textOf returns what write writes, without adding it to the output.
func (l *lowerer) textOf(write func()) string {
	outer := l.out
	line := l.line
	l.out = new(strings.Builder)
	write()
	text := l.out.String()
	l.out = outer
	if l.line != line {
		l.line = 0
	}
	return text
}

// when writes an if statement.
func (l *lowerer) when(condition string, write func()) {
	l.emit("if %s {\n%s}", condition, l.textOf(write))
}

// at records pos as the place of the code that follows, which may panic.
func (l *lowerer) at(pos token.Pos) {
	l.pos = pos
	if at := l.unit.Fset.Position(pos); at.Line != l.line && at.Filename != "" {
		l.line = at.Line
		line := at.Line
		l.invoke(func(args, _ []reflect.Value) { frameOf(args[0]).Line = line }, nil, l.fn.frame)
	}
}

func (l *lowerer) unique(prefix string) string {
	l.nameCount++
	return fmt.Sprint(prefix, l.nameCount)
}

// symbol returns the text that refers to a host function or type.
func (l *lowerer) symbol(v reflect.Value) string {
	name := l.unique("S")
	l.symbols[name] = yaegi.Symbol{Value: v}
	return "h." + name
}

// capture returns a name for v. It comes from a call because yaegi would fold a
// symbol's value as a constant, by rules that are not Go's.
func (l *lowerer) capture(v reflect.Value, t types.Type) operand {
	signature := reflect.FuncOf(nil, []reflect.Type{l.runtimeType(t)}, false)
	get := reflect.MakeFunc(signature, func([]reflect.Value) []reflect.Value { return []reflect.Value{v} })
	name := l.unique("k")
	fmt.Fprintf(&l.prologue, "%s := %s()\n", name, l.symbol(get))
	return operand{name, t, true}
}

func (l *lowerer) typeOf(e ast.Expr) types.Type { return l.subst(types.Default(l.info.TypeOf(e))) }

func (l *lowerer) runtimeType(t types.Type) reflect.Type { return l.types.Runtime(t) }

// typeRef gives the text by which lowered code names t.
func (l *lowerer) typeRef(t types.Type) string { return l.runtimeTypeRef(l.runtimeType(t)) }

func (l *lowerer) runtimeTypeRef(t reflect.Type) string {
	if t.PkgPath() == "" && t.Name() != "" && t.Kind() != reflect.Interface {
		return t.Name()
	}
	if l.typeRefs[t] == "" {
		l.typeRefs[t] = l.symbol(reflect.Zero(reflect.PointerTo(t)))
	}
	return l.typeRefs[t]
}

// zero declares a temporary. Each time the declaration runs, it makes a new variable.
func (l *lowerer) zero(t types.Type) operand {
	name := l.unique("t")
	l.emit("var %s %s", name, l.typeRef(t))
	return operand{name, t, true}
}

// copy returns a new temporary that holds x's present value.
func (l *lowerer) copy(x operand) operand {
	t := l.zero(x.typ)
	l.emit("%s = %s", t.text, x.text)
	return t
}

// fix returns an operand that keeps x's present value.
func (l *lowerer) fix(x operand) operand {
	if x.fixed {
		return x
	}
	return l.copy(x)
}

// name returns x as a bare name, for text that mentions it twice with nothing between.
func (l *lowerer) name(x operand) operand {
	if token.IsIdentifier(x.text) {
		return x
	}
	return l.fix(x)
}

func texts(operands []operand) string {
	var list []string
	for _, x := range operands {
		list = append(list, x.text)
	}
	return strings.Join(list, ", ")
}

// under gives the underlying type of t, if that is a T.
func under[T types.Type](t types.Type) (T, bool) {
	u, ok := t.Underlying().(T)
	return u, ok
}

// is reports whether the underlying type of t is a T.
func is[T types.Type](t types.Type) bool {
	_, ok := under[T](t)
	return ok
}

func hasInfo(t types.Type, info types.BasicInfo) bool {
	basic, ok := under[*types.Basic](t)
	return ok && basic.Info()&info != 0
}

func elem(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

func intType() types.Type  { return types.Typ[types.Int] }
func boolType() types.Type { return types.Typ[types.Bool] }

// contains reports whether some node of root satisfies match.
func contains(root ast.Node, match func(ast.Node) bool) bool {
	for n := range ast.Preorder(root) {
		if match(n) {
			return true
		}
	}
	return false
}

func isNode[N ast.Node](n ast.Node) bool {
	_, ok := n.(N)
	return ok
}
