package lower

import (
	"errors"
	"go/types"

	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/dyntype"
)

// A methodSet is what a script's type, or the type of pointers to it, is to have.
type methodSet struct {
	of, owner *dyntype.Type // of is owner, or points to it
	methods   []*implementation
}

// methodSets queues the methods of a script's type for compiling.
func (p *Program) methodSets(t bridge.Defined) []methodSet {
	return []methodSet{
		{t.Runtime, t.Runtime, p.methodsOf(t.Checked)},
		{t.Runtime.Pointer(), t.Runtime, p.methodsOf(types.NewPointer(t.Checked))},
	}
}

// install shows methods to compiled code. After an error every type has the methods that it had.
func (p *Program) install(sets []methodSet) (err error) {
	for _, set := range sets {
		var table []dyntype.Method
		for _, m := range set.methods {
			table = append(table, dyntype.Method{Name: bridge.MethodName(m.Func), Type: m.signature, Call: m.dispatch})
		}
		before := set.of.Methods()
		used := set.of.MayBeUsed()
		defer func() {
			if err != nil {
				err = errors.Join(err, set.of.SetMethods(before))
			}
		}()
		err = set.of.SetMethods(table)
		if err == nil && used {
			err = p.checkGained(set.of, set.owner, before)
		}
		if err != nil {
			return err
		}
	}
	for _, set := range sets {
		for _, m := range set.methods {
			p.implementations(m.Func).Store(set.of.Reflect(), m)
		}
	}
	return nil
}

func (p *Program) methodsOf(t types.Type) (methods []*implementation) {
	for selection := range types.NewMethodSet(t).Methods() {
		fn := selection.Obj().(*types.Func)
		named := check.Receiver(fn)
		isInterpreted := named != nil && !types.IsInterface(named) && !p.types.IsCompiled(named)
		if isInterpreted && p.functions[keyOf(fn)] == nil {
			continue // Its declaration was refused.
		}
		methods = append(methods, &implementation{p.method(t, fn), p.types.Runtime(fn.Type())})
	}
	return methods
}
