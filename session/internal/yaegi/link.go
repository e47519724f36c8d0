package yaegi

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// A linker gives one function's calls, literals and declarations steps of this package's own.
type linker struct {
	symbols  map[string]Symbol
	code     *code
	nodes    []*node         // of the body, without those inside its literals
	slots    map[string]int  // of each variable that the function declares
	escaping map[string]bool // the variables that a pointer or literal may keep
}

// link prepares a function declaration or literal, and the literals in it.
func link(fn *node, symbols map[string]Symbol) *code {
	signature := fn.child[2]
	body := fn.child[3]
	l := &linker{
		symbols: symbols, code: &code{types: fn.types, idle: new(sync.Pool)},
		slots: map[string]int{}, escaping: map[string]bool{},
	}
	l.survey(body)
	l.noteSignature(signature)
	for i, t := range fn.types {
		if t.Kind() > reflect.Complex128 {
			l.code.cleared = append(l.code.cleared, i)
		}
	}
	for _, n := range l.nodes {
		n.exec = nil
		switch n.kindName() {
		case "funcLit":
			n.gen = nop
		case "valueSpec":
			l.linkVariable(n)
		case "callExpr":
			l.linkCall(n)
		}
	}
	for _, n := range l.nodes {
		n.tnext = skipNops(n.tnext)
		n.fnext = skipNops(n.fnext)
	}
	l.code.start = getExec(skipNops(body.start))
	return l.code
}

// skipNops keeps the last node before a function ends: yaegi tells a branch by its
// having a second successor, and a bare return may have only one predecessor.
func skipNops(n *node) *node {
	for n != nil && n.isNop() && n.tnext != nil && !n.tnext.isBareReturn() {
		n = n.tnext
	}
	return n
}

func (n *node) isBareReturn() bool { return len(n.child) == 0 && n.kindName() == "returnStmt" }

// survey lists the nodes under n, and finds the variables and which of them escape.
func (l *linker) survey(n *node) {
	l.nodes = append(l.nodes, n)
	switch n.kindName() {
	case "funcLit":
		visitNames(n, func(name string) { l.escaping[name] = true })
		return
	case "addressExpr":
		l.escaping[rootName(n.child[0])] = true
	case "valueSpec", "defineStmt", "defineXStmt":
		for _, name := range n.child[:len(n.child)-1] {
			l.slots[name.ident] = name.findex
		}
	}
	for _, child := range n.child {
		l.survey(child)
	}
}

func visitNames(n *node, visit func(string)) {
	if n.ident != "" {
		visit(n.ident)
	}
	for _, child := range n.child {
		visitNames(child, visit)
	}
}

// rootName gives the variable, if any, that n may be a part of.
func rootName(n *node) string {
	for len(n.child) > 0 && n.kindName() != "starExpr" {
		n = n.child[0]
	}
	return n.ident
}

// noteSignature takes a function type, in which each parameter and result is written by itself.
func (l *linker) noteSignature(signature *node) {
	if len(signature.child) > 2 {
		l.code.results = len(signature.child[2].child)
	}
	for i, param := range signature.child[1].child {
		name := param.child[0].ident
		slot := l.code.results + i
		l.slots[name] = slot
		if l.escaping[name] {
			l.code.fresh = append(l.code.fresh, slot)
		}
	}
}

// linkVariable has "var x T" clear x in place, unless x escapes.
func (l *linker) linkVariable(n *node) {
	name := n.child[0]
	if l.escaping[name.ident] {
		return
	}
	slot := name.findex
	n.gen = func(n *node) {
		next := getExec(n.tnext)
		n.exec = func(f *frame) step {
			f.data[slot].SetZero()
			return next
		}
	}
}

func (l *linker) linkCall(n *node) {
	callee := n.child[0]
	if callee.kindName() != "selectorExpr" || callee.child[0].ident != "h" {
		return
	}
	name := callee.child[1].ident
	if name == literalName {
		l.linkLiteral(n)
	} else if symbol := l.symbols[name]; symbol.Direct != nil {
		l.linkDirect(n, symbol)
	}
}

// A destination is a variable that a call declares.
type destination struct {
	slot    int
	escapes bool
}

func (d destination) declare(f *frame) reflect.Value {
	if d.escapes {
		f.data[d.slot] = reflect.New(f.data[d.slot].Type()).Elem()
	}
	return f.data[d.slot]
}

// takeOverResults leaves it to the call to set the variables of the := that it is in.
func (l *linker) takeOverResults(call *node, count int) (results []destination) {
	if count == 0 {
		return nil
	}
	call.anc.gen = nop
	for _, name := range call.anc.child[:count] {
		results = append(results, destination{name.findex, l.escaping[name.ident]})
	}
	return results
}

// linkLiteral makes a Function that keeps only the variables that it mentions.
func (l *linker) linkLiteral(call *node) {
	literal := call.child[1]
	var captured []int
	visitNames(literal, func(name string) {
		if slot, ok := l.slots[name]; ok {
			captured = append(captured, slot)
		}
	})
	slices.Sort(captured)
	captured = slices.Compact(captured)
	size := 0
	if len(captured) > 0 {
		size = captured[len(captured)-1] + 1
	}
	inner := link(literal, l.symbols)
	result := l.takeOverResults(call, 1)[0]
	call.gen = func(n *node) {
		next := getExec(n.tnext)
		n.exec = func(f *frame) step {
			fn := &Function{code: inner}
			fn.outer.anc = f.anc
			fn.outer.data = make([]reflect.Value, size)
			for _, slot := range captured {
				fn.outer.data[slot] = f.data[slot]
			}
			result.declare(f).Set(reflect.ValueOf(fn))
			return next
		}
	}
}

func (l *linker) linkDirect(call *node, symbol Symbol) {
	direct := symbol.Direct
	params := slices.Collect(symbol.Value.Type().Ins())
	results := l.takeOverResults(call, symbol.Value.Type().NumOut())
	l.code.widest = max(l.code.widest, len(params)+len(results))
	call.gen = func(n *node) {
		next := getExec(n.tnext)
		var args []func(*frame) reflect.Value
		for _, arg := range n.child[1:] {
			args = append(args, genValue(arg))
		}
		n.exec = func(f *frame) step {
			operands := (*activation)(unsafe.Pointer(f)).operands // Only the prologue runs in a frame of yaegi's.
			in := operands[:len(args)]
			out := operands[len(args) : len(args)+len(results)]
			for i, arg := range args {
				in[i] = arg(f)
				if in[i].Type() != params[i] {
					in[i] = in[i].Convert(params[i])
				}
			}
			for i, result := range results {
				out[i] = result.declare(f)
			}
			direct(in, out)
			return next
		}
		if symbol.IndexCheck {
			n.exec = checkIndex(args[0], args[1], params[1].Kind() == reflect.Int, next, n.exec)
		}
	}
}

func checkIndex(index, of func(*frame) reflect.Value, isLength bool, inRange, outOfRange step) step {
	if isLength {
		return func(f *frame) step {
			if uint(index(f).Int()) < uint(of(f).Int()) {
				return inRange
			}
			return outOfRange
		}
	}
	return func(f *frame) step {
		if uint(index(f).Int()) < uint(of(f).Len()) {
			return inRange
		}
		return outOfRange
	}
}
