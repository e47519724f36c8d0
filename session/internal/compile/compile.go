// Package compile turns a checked function into a tree of Go closures, which
// runs without the interpreter. Scripts and formulas call the same code.
//
// A compiled function writes only its own variables, but may read any memory
// that the interpreted one would, at the same moments. So it needs a turn
// exactly when that one does. Every operation, and its panic, is Go's own.
//
// Start at [Compile]. value.go says how values are held, and machine.go runs the result.
package compile

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"reflect"
	"slices"
)

// A Source is a function, and what its names stand for.
type Source struct {
	Signature *types.Signature
	Body      *ast.BlockStmt
	Fset      *token.FileSet
	Info      *types.Info

	// Type gives a type as it is at run time, with any type arguments put in.
	Type func(types.Type) reflect.Type
	// Variable gives a top-level variable.
	Variable func(*types.Var) (reflect.Value, bool)
	// Callee gives the number, for [Linked.Callees], of the declared function that an expression names.
	Callee func(ast.Expr) (int, bool)
	// Native gives a library function, if it has no effects.
	Native func(*types.Func) (reflect.Value, bool)
}

// A Func is a compiled function. Its slots begin with its results and then its parameters.
type Func struct {
	results int
	slots   int
	body    stmt
	digest  [sha256.Size]byte
}

// A Linked function has the functions that it calls.
type Linked struct {
	*Func
	Callees []*Linked
}

type compiler struct {
	Source
	slots    int
	locals   map[types.Object]int
	results  []variable
	captured []*types.Var
	targets  []target // of the enclosing loops and switches
	lastJump flow
}

// A refusal is the panic that ends the compiling of a function that uses something else.
type refusal struct{}

func require(supported bool) {
	if !supported {
		panic(refusal{})
	}
}

// Compile gives nil if the function cannot be compiled. captured are the locals
// of enclosing functions that it reads, whose addresses each call must be given.
func Compile(src Source) (fn *Func, captured []*types.Var) {
	defer func() {
		cause := recover()
		if cause != nil && cause != (refusal{}) {
			panic(cause)
		}
	}()
	require(src.Signature.Recv() == nil && src.Signature.Results().Len() > 0)
	c := &compiler{Source: src, locals: map[types.Object]int{}, lastJump: returned}
	var body []stmt
	for v := range src.Signature.Results().Variables() {
		result := c.declare(v)
		c.results = append(c.results, result)
		if v.Name() != "" {
			body = append(body, result.zero())
		}
	}
	for v := range src.Signature.Params().Variables() {
		c.declare(v)
	}
	body = append(body, c.stmts(src.Body.List)...)
	return &Func{results: len(c.results), slots: c.slots, body: sequence(body), digest: c.digest()}, c.captured
}

// digest sums up the code, and the values of the constants that it names, but not its layout.
func (c *compiler) digest() [sha256.Size]byte {
	sum := sha256.New()
	fmt.Fprintln(sum, c.Signature)
	require(printer.Fprint(sum, token.NewFileSet(), c.Body) == nil)
	for n := range ast.Preorder(c.Body) {
		id, _ := n.(*ast.Ident)
		if k, ok := c.Info.Uses[id].(*types.Const); ok {
			fmt.Fprintln(sum, k.Val().ExactString())
		}
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// Digest sums up the code of l and of all that it calls. It is the same in every run.
func (l *Linked) Digest() string {
	sum := sha256.New()
	reached := []*Linked{l}
	for i := 0; i < len(reached); i++ {
		sum.Write(reached[i].digest[:])
		for _, callee := range reached[i].Callees {
			if !slices.Contains(reached, callee) {
				reached = append(reached, callee)
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func (c *compiler) line(pos token.Pos) int { return c.Fset.Position(pos).Line }

// runtimeType refuses a type that no slot can hold.
func (c *compiler) runtimeType(t types.Type) reflect.Type {
	_, isTuple := t.(*types.Tuple)
	require(t != nil && !isTuple)
	made := c.Type(types.Default(t))
	require(classOf(made) != unsupported)
	return made
}

func (c *compiler) typeOf(e ast.Expr) reflect.Type { return c.runtimeType(c.Info.TypeOf(e)) }

func (c *compiler) declare(v types.Object) variable {
	local := c.temporary(c.runtimeType(v.Type()))
	c.locals[v] = local.index
	return local
}

// largestCopy is the most bytes in a variable. Its zero is made when the function is compiled.
const largestCopy = 64 << 10

func (c *compiler) temporary(t reflect.Type) variable {
	require(t.Size() <= largestCopy)
	c.slots++
	return variable{t, c.slots - 1}
}
