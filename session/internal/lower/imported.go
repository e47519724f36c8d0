package lower

import (
	"fmt"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
)

// A function of an imported package is compiled when compiled code first
// mentions it, so that a script pays only for the part that it can reach.

// Member is Value for a member of the imported package u. It compiles what the value needs.
func (p *Program) Member(u *check.Unit, obj types.Object) (v reflect.Value, ok bool) {
	err := p.build(u, func() {
		if fn, isFunction := obj.(*types.Func); isFunction {
			v = p.functionValue(fn, nil)
			ok = true
		} else {
			v, ok = p.Value(obj)
		}
	})
	return v, ok && err == nil
}

// compileOrPostpone is compileInstance, except that an imported function that is
// refused fails only if it is called. The script can neither mend it nor avoid its mention.
func (p *Program) compileOrPostpone(in *instance) (body rt.Body) {
	if !in.of.unit.Imported {
		return p.compileInstance(in)
	}
	p.allocate(in)
	defer func() {
		if r := recover(); r != nil {
			cause := refusal(r, in.of.unit, in.of.decl.Pos())
			body = rt.Body{Err: fmt.Errorf("%w; weir --with %s compiles the package in", cause, in.of.unit.Package.Path())}
		}
	}()
	return p.compileInstance(in)
}
