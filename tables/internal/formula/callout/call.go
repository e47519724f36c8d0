package callout

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// Params gives the type of each of n arguments to a function of type t, which
// must return what a formula can use.
func Params(t reflect.Type, n int) ([]reflect.Type, error) {
	fixed := t.NumIn()
	if t.IsVariadic() {
		fixed--
	}
	switch {
	case t.NumOut() == 0:
		return nil, errors.New("returns no value")
	case t.NumOut() > 2 || t.NumOut() == 2 && !isError(t.Out(1)):
		return nil, errors.New("must return a value, or a value and an error")
	case n < fixed || n > fixed && !t.IsVariadic():
		return nil, &CountError{Wanted: fixed, Given: n, OrMore: t.IsVariadic()}
	}
	params := make([]reflect.Type, n)
	for i := range params {
		params[i] = t.In(min(i, fixed))
		if i >= fixed {
			params[i] = params[i].Elem()
		}
	}
	return params, nil
}

// A CountError is a call with the wrong number of arguments.
type CountError struct {
	Wanted, Given int
	OrMore        bool
}

func (e *CountError) Error() string {
	least := ""
	if e.OrMore {
		least = "at least "
	}
	return fmt.Sprintf("takes %s%s, not %d", least, plural.Count(e.Wanted, "argument"), e.Given)
}

func isError(t reflect.Type) bool { return t == reflect.TypeFor[error]() }

// Func gives the Op that calls fn with arguments of these types.
func Func(fn reflect.Value, params []reflect.Type, types []column.Type, zone *time.Location) *builtin.Op {
	if run := direct(fn.Interface(), types); run != nil {
		return yielding(fn.Type().Out(0), builtin.External, run)
	}
	size := resultSize(fn)
	op := yielding(fn.Type().Out(0), builtin.External, func(b *builtin.Batch) error {
		in := blanks(params)
		return eachRow(b, func(i int) error { return invoke(b, i, fn, size, in, zone) })
	})
	op.SeesNulls = true
	return op
}

// Dynamic gives the Op that calls the named method or func field of its first argument or,
// given no name, that argument itself. Its signature is t, if that is known.
func Dynamic(method string, t reflect.Type, zone *time.Location) *builtin.Op {
	if t != nil {
		t = t.Out(0)
	}
	op := yielding(t, builtin.External, func(b *builtin.Batch) error {
		return eachRow(b, func(i int) error {
			if target, cell := b.Cell(0, i); target.IsNull(cell) {
				b.SetNull(i)
				return nil
			}
			fn, err := callee(reflect.ValueOf(b.Any(0, i)), method)
			if err != nil {
				return err
			}
			if !fn.IsValid() || fn.IsNil() {
				b.SetNull(i)
				return nil
			}
			params, err := Params(fn.Type(), len(b.Args)-1)
			if err != nil {
				return fmt.Errorf("%s %w", fn.Type(), err)
			}
			return invoke(b, i, fn, nil, blanks(params), zone)
		})
	})
	op.SeesNulls = true
	return op
}

// callee gives what Dynamic calls for one target.
func callee(target reflect.Value, method string) (reflect.Value, error) {
	if method == "" {
		if target.Kind() != reflect.Func {
			return target, fmt.Errorf("a %s is not a function", target.Type())
		}
		return target, nil
	}
	fn := target.MethodByName(method)
	if !fn.IsValid() {
		fn = Address(target).MethodByName(method)
	}
	if fn.IsValid() {
		return fn, nil
	}
	if field, ok := FindField(target.Type(), method); ok && field.Type.Kind() == reflect.Func {
		return readField(target, field), nil
	}
	return fn, fmt.Errorf("a %s has no method %s", target.Type(), method)
}

// Address gives a pointer to value, or to a copy if it has no address.
func Address(value reflect.Value) reflect.Value {
	if value.CanAddr() {
		return value.Addr()
	}
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	return pointer
}

func blanks(types []reflect.Type) []reflect.Value {
	values := make([]reflect.Value, len(types))
	for k, t := range types {
		values[k] = reflect.New(t).Elem()
	}
	return values
}

// invoke calls fn for row i, passing the batch's last arguments through in.
// size may be nil.
func invoke(b *builtin.Batch, i int, fn reflect.Value, size sizeFunc, in []reflect.Value, zone *time.Location) error {
	first := len(b.Args) - len(in)
	for k := range in {
		if arg, cell := b.Cell(first+k, i); arg.IsNull(cell) && !IsAny(in[k].Type()) {
			b.SetNull(i)
			return nil
		}
	}
	for k := range in {
		arg, cell := b.Cell(first+k, i)
		if err := Assign(in[k], arg, cell, zone); err != nil {
			return err
		}
	}
	var out []reflect.Value
	if size == nil {
		out = fn.Call(in)
	} else if err := b.S.Allocate(size(in), func() { out = fn.Call(in) }); err != nil {
		return err
	}
	if last := out[len(out)-1]; isError(last.Type()) && !last.IsNil() {
		return last.Interface().(error)
	}
	if out[0].Kind() == reflect.Pointer && !out[0].IsNil() {
		if made, ok := out[0].Interface().(table); ok && made.Err() != nil {
			return made.Err()
		}
	}
	return store(b, i, out[0], zone)
}

// A table carries the error of the operation that was to make it.
type table interface {
	Err() error
	IsLive() bool
}
