package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/yaegi"
)

// A functionState is what is known of the function being lowered.
type functionState struct {
	site     *rt.Site
	literals int     // how many it has had so far
	frame    operand // of the code being written
	ownFrame operand // of the function, which differs in the body of a range over a function
	results  []operand
	named    bool   // whether its results have names
	exit     *label // if set, where a return goes once it has assigned the results
	targets  []*target
	labels   map[string]*label
	yield    *yieldBody // the innermost body of a range over a function
	// topLevel is set for a statement of the script itself, which is in no function.
	topLevel bool
}

// function writes a literal that takes a frame, the receiver if any, and the
// parameters. Named results become locals: yaegi shares them with the caller.
func (l *lowerer) function(site *rt.Site, signature *types.Signature, body ast.Node, write func()) {
	outer := l.fn
	defer func() {
		l.fn = outer
		l.line = 0
	}()
	frame := l.newFrame()
	l.fn = &functionState{site: site, frame: frame, ownFrame: frame, labels: map[string]*label{}}
	l.line = 0

	params := []operand{l.fn.frame}
	variables := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		variables = slices.Insert(variables, 0, signature.Recv())
	}
	for _, v := range variables {
		l.names[v] = l.unique("p")
		params = append(params, l.variable(v))
	}
	var results []types.Type
	for v := range signature.Results().Variables() {
		results = append(results, l.subst(v.Type()))
	}
	l.emit("%s {", l.header(params, results))
	defers := containsOutsideLiterals(body, isNode[*ast.DeferStmt])
	indirect := defers || containsOutsideLiterals(body, l.rangesOverFunction)
	for v := range signature.Results().Variables() {
		l.fn.named = v.Name() != ""
		if l.fn.named || indirect {
			l.fn.results = append(l.fn.results, l.declare(v))
		} else {
			l.fn.results = append(l.fn.results, operand{typ: l.subst(v.Type())})
		}
	}
	if indirect {
		l.runToExit(defers, write)
		l.emit("return %s", texts(l.fn.results))
	} else {
		write()
	}
	l.emit("}")
}

func (l *lowerer) newFrame() operand { return operand{l.unique("f"), l.frameType, true} }

// runToExit writes a body whose returns cannot be yaegi's own.
func (l *lowerer) runToExit(defers bool, write func()) {
	l.fn.exit = l.newLabel()
	if !defers {
		write()
		l.mark(l.fn.exit)
		return
	}
	frame := l.fn.frame
	body := l.code(func() {
		l.fn.frame = l.newFrame() // the same frame, as a parameter
		l.fn.ownFrame = l.fn.frame
		l.emit("%s {", l.header([]operand{l.fn.frame}, nil))
		write()
		l.mark(l.fn.exit)
		l.emit("}")
	})
	l.invoke(func(args, _ []reflect.Value) { frameOf(args[0]).Protect(codeOf(args[1])) }, nil, frame, body)
}

func (l *lowerer) header(params []operand, results []types.Type) string {
	var in, out []string
	for _, p := range params {
		in = append(in, p.text+" "+l.typeRef(p.typ))
	}
	for _, t := range results {
		out = append(out, l.typeRef(t))
	}
	if len(out) == 0 {
		return fmt.Sprintf("func(%s)", strings.Join(in, ", "))
	}
	return fmt.Sprintf("func(%s) (%s)", strings.Join(in, ", "), strings.Join(out, ", "))
}

func containsOutsideLiterals(root ast.Node, match func(ast.Node) bool) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		found = found || match(n)
		return !found && !isNode[*ast.FuncLit](n)
	})
	return found
}

func returnStatement(l *lowerer, s *ast.ReturnStmt) {
	fn := l.fn
	values := l.list(s.Results)
	for i, value := range values {
		values[i] = l.convert(value, fn.results[i].typ)
		if len(values) > 1 || values[i].isLiteral() {
			values[i] = l.copy(values[i])
		}
		values[i] = l.name(values[i])
	}
	if fn.named || fn.exit != nil {
		for i, value := range values {
			l.set(fn.results[i], value)
		}
		values = fn.results
	}
	if fn.exit != nil {
		l.jump(fn.exit)
	} else {
		l.emit("return %s", texts(values))
	}
}

// closure has the host wrap a literal, to give each call a frame.
func closure(l *lowerer, e *ast.FuncLit) operand {
	site := l.innerSite(".func")
	signature := l.info.TypeOf(e).(*types.Signature)
	code := l.code(func() {
		l.function(site, signature, e.Body, func() { l.stmt(e.Body) })
	})
	l.pos = e.Pos()
	body := rt.Body{Site: site, Traits: l.traits(e)}
	body.TopLevel = l.fn.topLevel
	compiled, captured := l.compiledForm(site, signature, e.Body)
	body.Compiled = compiled
	return l.wrap(code, l.typeOf(e), body, captured...)
}

// wrap gives a function value of type t that runs code as body. captured are
// the addresses that its compiled form needs.
func (l *lowerer) wrap(code operand, t types.Type, body rt.Body, captured ...operand) operand {
	runtime := l.runtime
	closureType := l.runtimeType(t)
	return l.compute(t, func(v []reflect.Value) reflect.Value {
		body := body
		body.Code = codeOf(v[0])
		for _, address := range v[1:] {
			body.Captured = append(body.Captured, address.UnsafePointer())
		}
		return runtime.Closure(closureType, body)
	}, append([]operand{code}, captured...)...)
}

// code gives the literal that write writes, as an any that holds an rt.Code.
func (l *lowerer) code(write func()) operand {
	literal := strings.TrimSpace(l.textOf(write))
	return l.define([]types.Type{l.anyType}, yaegi.Literal+"("+literal+")")[0]
}

func codeOf(v reflect.Value) rt.Code { return v.Interface().(*yaegi.Function) }
