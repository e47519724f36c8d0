package compile

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
)

// A flow says where to go after a statement. Each target has two of its own, past returned.
type flow int

const (
	next flow = iota
	returned
)

type stmt func(*frame) flow

// A target is a loop or switch. Only a loop has continued.
type target struct {
	label            string
	broke, continued flow
}

func sequence(list []stmt) stmt {
	switch len(list) {
	case 1:
		return list[0]
	case 2:
		first := list[0]
		second := list[1]
		return func(f *frame) flow {
			if to := first(f); to != next {
				return to
			}
			return second(f)
		}
	}
	return func(f *frame) flow {
		for _, s := range list {
			if to := s(f); to != next {
				return to
			}
		}
		return next
	}
}

func (c *compiler) stmts(list []ast.Stmt) (all []stmt) {
	for i, s := range list {
		if s, ok := s.(*ast.IfStmt); ok && s.Else == nil && i+1 < len(list) {
			all = append(all, c.stmt(s.Init, "")...)
			return append(all, c.guard(s, list[i+1:]))
		}
		all = append(all, c.stmt(s, "")...)
	}
	return all
}

func (c *compiler) block(s ast.Stmt) stmt { return sequence(c.stmt(s, "")) }

func (c *compiler) stmt(s ast.Stmt, label string) []stmt {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
		return nil
	case *ast.BlockStmt:
		return c.stmts(s.List)
	case *ast.LabeledStmt:
		return c.stmt(s.Stmt, s.Label.Name)
	case *ast.DeclStmt:
		return c.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			return c.assignment(s.Lhs, s.Rhs)
		}
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		return c.update(s.Lhs[0], op, c.rightOperand(op, s.Rhs[0]), s.TokPos)
	case *ast.IncDecStmt:
		op := token.ADD
		if s.Tok == token.DEC {
			op = token.SUB
		}
		return c.update(s.X, op, constantOf(constant.MakeInt64(1), c.typeOf(s.X)), s.TokPos)
	case *ast.ExprStmt:
		return []stmt{c.panicking(s.X)}
	case *ast.IfStmt:
		init := c.stmt(s.Init, "")
		return append(init, c.conditional(s))
	case *ast.ForStmt:
		init := c.stmt(s.Init, "")
		return append(init, c.loop(s, label))
	case *ast.RangeStmt:
		return c.rangeLoop(s, label)
	case *ast.SwitchStmt:
		return c.switchOn(s, label)
	case *ast.BranchStmt:
		return []stmt{jump(c.destination(s))}
	case *ast.ReturnStmt:
		return c.returning(s)
	}
	panic(refusal{})
}

func jump(to flow) stmt { return func(*frame) flow { return to } }

func (c *compiler) declaration(d *ast.GenDecl) (all []stmt) {
	if d.Tok != token.VAR {
		return nil
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
		}
		if len(spec.Values) > 0 {
			all = append(all, c.assignment(names, spec.Values)...)
			continue
		}
		for _, name := range spec.Names {
			all = append(all, c.declare(c.Info.Defs[name]).zero())
		}
	}
	return all
}

// values compiles the right of an assignment to n variables. If there are
// several, the statements evaluate them all before any is assigned.
func (c *compiler) values(list []ast.Expr, n int) (first []stmt, values []value) {
	if len(list) < n {
		evaluate, values := c.several(list[0])
		return []stmt{evaluate}, values
	}
	values = c.exprs(list)
	if n == 1 {
		return nil, values
	}
	for i, x := range values {
		held := c.temporary(x.typ)
		first = append(first, held.assign(x, next))
		values[i] = held.read()
	}
	return first, values
}

func (c *compiler) assignment(left, right []ast.Expr) []stmt {
	all, values := c.values(right, len(left))
	for i, x := range values {
		all = append(all, c.set(left[i], x))
	}
	return all
}

// set refuses anything but one of the function's own variables.
func (c *compiler) set(to ast.Expr, x value) stmt {
	name, ok := ast.Unparen(to).(*ast.Ident)
	require(ok)
	if name.Name == "_" {
		return c.temporary(x.typ).assign(x, next)
	}
	if defined := c.Info.Defs[name]; defined != nil {
		return c.declare(defined).assign(x, next)
	}
	index, isLocal := c.locals[c.Info.Uses[name]]
	require(isLocal)
	return variable{x.typ, index}.assign(x, next)
}

func (c *compiler) update(x ast.Expr, op token.Token, y value, pos token.Pos) []stmt {
	return []stmt{c.set(x, binary(op, c.expr(x), y, c.line(pos)))}
}

func (c *compiler) returning(s *ast.ReturnStmt) []stmt {
	if len(s.Results) == 0 {
		return []stmt{jump(returned)}
	}
	all, values := c.values(s.Results, len(c.results))
	last := len(values) - 1
	for i, x := range values[:last] {
		all = append(all, c.results[i].assign(x, next))
	}
	return append(all, c.results[last].assign(values[last], returned))
}

// guard compiles an if with no else together with the statements after it, which saves a call.
func (c *compiler) guard(s *ast.IfStmt, after []ast.Stmt) stmt {
	holds := c.expr(s.Cond).bool
	then := c.block(s.Body)
	rest := sequence(c.stmts(after))
	return func(f *frame) flow {
		if holds(f) {
			if to := then(f); to != next {
				return to
			}
		}
		return rest(f)
	}
}

func (c *compiler) conditional(s *ast.IfStmt) stmt {
	holds := c.expr(s.Cond).bool
	then := c.block(s.Body)
	if s.Else == nil {
		return func(f *frame) flow {
			if holds(f) {
				return then(f)
			}
			return next
		}
	}
	otherwise := c.block(s.Else)
	return func(f *frame) flow {
		if holds(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

// enter begins a loop or switch, which leave ends.
func (c *compiler) enter(label string, isLoop bool) target {
	c.lastJump += 2
	t := target{label: label, broke: c.lastJump - 1}
	if isLoop {
		t.continued = c.lastJump
	}
	c.targets = append(c.targets, t)
	return t
}

func (c *compiler) leave() { c.targets = c.targets[:len(c.targets)-1] }

// after gives the flow of the whole loop or switch, when its body has left it with to.
func (t target) after(to flow) flow {
	if to == t.broke {
		return next
	}
	return to
}

func (c *compiler) destination(s *ast.BranchStmt) flow {
	for _, t := range slices.Backward(c.targets) {
		switch {
		case s.Label != nil && s.Label.Name != t.label:
		case s.Tok == token.BREAK:
			return t.broke
		case s.Tok == token.CONTINUE && t.continued != next:
			return t.continued
		}
	}
	panic(refusal{})
}

// switchOn tries the cases in turn, and then the default wherever it stands.
func (c *compiler) switchOn(s *ast.SwitchStmt, label string) []stmt {
	all := c.stmt(s.Init, "")
	var tag value
	if s.Tag != nil {
		x := c.expr(s.Tag)
		held := c.temporary(x.typ)
		all = append(all, held.assign(x, next))
		tag = held.read()
	}
	t := c.enter(label, false)
	defer c.leave()
	var tests []func(*frame) bool
	var bodies []stmt // one for each test
	otherwise := jump(next)
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		body := sequence(c.stmts(clause.Body))
		if clause.List == nil {
			otherwise = body
		}
		for _, x := range c.exprs(clause.List) {
			test := x.bool
			if s.Tag != nil {
				test = comparison(token.EQL, tag, x)
			}
			tests = append(tests, test)
			bodies = append(bodies, body)
		}
	}
	return append(all, func(f *frame) flow {
		for i, matches := range tests {
			if matches(f) {
				return t.after(bodies[i](f))
			}
		}
		return t.after(otherwise(f))
	})
}
