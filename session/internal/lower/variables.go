package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

func identifier(l *lowerer, id *ast.Ident) operand {
	obj := l.info.ObjectOf(id)
	if _, ok := obj.(*types.Nil); ok {
		return operand{"nil", obj.Type(), true}
	}
	return l.variable(obj)
}

func (x operand) isNil() bool { return x.text == "nil" }

// variable gives a local by its unique name, and a top-level variable through a
// pointer to the host's memory.
func (l *lowerer) variable(obj types.Object) operand {
	t := l.subst(obj.Type())
	if l.names[obj] == "" {
		v, ok := l.Value(obj)
		if !ok {
			panic(l.unit.ErrorAt(l.pos, obj.Name()+" has been redefined since this code was entered"))
		}
		l.names[obj] = "(*" + l.capture(v.Addr(), types.NewPointer(t)).text + ")"
	}
	return operand{text: l.names[obj], typ: t}
}

// declare makes a new, zero variable, unless obj is a top-level one.
func (l *lowerer) declare(obj types.Object) operand {
	if _, topLevel := l.variables[obj]; !topLevel {
		l.names[obj] = l.zero(l.subst(obj.Type())).text
	}
	return l.variable(obj)
}

// declaration lowers var. Types and constants leave no code.
func declaration(l *lowerer, s *ast.DeclStmt) {
	decl := s.Decl.(*ast.GenDecl)
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		values := l.list(spec.Values)
		for i, name := range spec.Names {
			v := l.declare(l.info.Defs[name])
			if len(values) > 0 {
				l.set(v, values[i])
			}
		}
	}
}

// initialise lowers the initialiser of a program's variables.
func (l *lowerer) initialise(init *types.Initializer) {
	for i, value := range l.values(init.Rhs) {
		l.set(l.declare(init.Lhs[i]), value)
	}
}

// list evaluates some expressions, or one that has several values.
func (l *lowerer) list(exprs []ast.Expr) (values []operand) {
	for _, e := range exprs {
		values = append(values, l.values(e)...)
	}
	return values
}
