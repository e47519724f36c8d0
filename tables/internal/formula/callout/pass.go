// Package callout gives formulas Go's functions, methods, fields and
// containers, through reflection. Each exported function that gives a builtin.Op is one
// such use. Start at Func, and at Assign and store for how cells become Go values and back.
package callout

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// IsAny reports whether t is the empty interface, the one parameter that takes a null.
func IsAny(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// Assign sets dst to cell i of v. A number takes any numeric type that holds it.
func Assign(dst reflect.Value, v *column.Vector, i int, zone *time.Location) error {
	t := dst.Type()
	isBoxed := v.Type.IsDecimal() || v.Type.Temporal() && t.Kind() == reflect.Struct
	switch {
	case v.IsNull(i):
		dst.SetZero()
	case v.Type == column.Any:
		return assignValue(dst, reflect.ValueOf(v.Anys[i]), zone)
	case t.Kind() == reflect.Pointer:
		dst.Set(reflect.New(t.Elem()))
		return Assign(dst.Elem(), v, i, zone)
	case t.Kind() == reflect.Interface || isBoxed:
		return assignValue(dst, reflect.ValueOf(v.Value(i, zone)), zone)
	case v.Type == column.String && t.Kind() == reflect.String:
		dst.SetString(v.Str(i))
	case v.Type == column.Bool && t.Kind() == reflect.Bool:
		dst.SetBool(v.Bools[i])
	case v.Type == column.Float && setFloat(dst, v.Floats[i]):
	case (v.Type == column.Int || v.Type == column.Duration) && setInt(dst, v.Ints[i]):
	default:
		return fmt.Errorf("cannot use %s as %s", v.AppendText(nil, i, zone), t)
	}
	return nil
}

// setInt sets dst to n, and reports whether its type holds exactly that.
func setInt(dst reflect.Value, n int64) bool {
	switch {
	case dst.CanInt() && !dst.OverflowInt(n):
		dst.SetInt(n)
	case dst.CanUint() && n >= 0 && !dst.OverflowUint(uint64(n)):
		dst.SetUint(uint64(n))
	case dst.CanFloat():
		dst.SetFloat(float64(n))
		held, whole := column.WholeInt(dst.Float())
		return whole && held == n
	default:
		return false
	}
	return true
}

// setFloat sets dst to f, and reports whether its type holds that.
func setFloat(dst reflect.Value, f float64) bool {
	if dst.CanFloat() {
		dst.SetFloat(f)
		return math.IsInf(f, 0) || !dst.OverflowFloat(f)
	}
	n, whole := column.WholeInt(f)
	return whole && setInt(dst, n)
}

// assignValue sets dst to a Go value, converting it as the cell that it would make.
func assignValue(dst, value reflect.Value, zone *time.Location) error {
	if value.Type().AssignableTo(dst.Type()) {
		dst.Set(value)
		return nil
	}
	if t := column.TypeOf(dst.Type()); t != column.Any {
		cell := (*column.Scratch)(nil).Vector(t, 1)
		if err := cell.Set(0, value, zone); err != nil {
			return err
		}
		return Assign(dst, &cell, 0, zone)
	}
	if value.Kind() == reflect.Slice && dst.Kind() == reflect.Slice {
		return assignList(dst, value, zone)
	}
	return fmt.Errorf("cannot use %s as %s", value.Type(), dst.Type())
}

// assignList sets dst to a new slice of the list's elements, each converted.
func assignList(dst reflect.Value, list reflect.Value, zone *time.Location) error {
	t := dst.Type()
	dst.Set(reflect.MakeSlice(t, list.Len(), list.Len()))
	for i := range list.Len() {
		element := list.Index(i).Interface()
		switch kind := t.Elem().Kind(); {
		case element != nil:
			if err := assignValue(dst.Index(i), reflect.ValueOf(element), zone); err != nil {
				return fmt.Errorf("element %d of a list: %w", i, err)
			}
		case kind != reflect.Pointer && kind != reflect.Interface && kind != reflect.Slice && kind != reflect.Map:
			return fmt.Errorf("element %d of a list is null, which %s cannot hold; take []*%s or []any, or filter nulls out first", i, t, t.Elem())
		}
	}
	return nil
}

// store makes a Go value the result for row i.
func store(b *builtin.Batch, i int, value reflect.Value, zone *time.Location) error {
	if IsNull(value) {
		b.SetNull(i)
		return nil
	}
	nulls := b.Out.Nulls // may be an argument's, which Set must not write
	b.Out.Nulls = nil
	err := b.Out.Set(i, value, zone)
	b.Out.Nulls = nulls
	if err != nil || b.Out.Type != column.String && b.Out.Type != column.Any {
		return err
	}
	return b.S.Allocated(column.SizeOf(value))
}

// IsNull reports whether a Go value makes a null cell.
func IsNull(value reflect.Value) bool {
	for value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil()
}

// eachRow calls row for the rows of b that are not null, in order, and names
// the row in its failure or panic. It stops when the work is cancelled.
func eachRow(b *builtin.Batch, row func(i int) error) (err error) {
	i := 0
	defer func() {
		if cause := recover(); cause != nil {
			err = b.Fail(i, panicError(cause))
		}
	}()
	cancelled := b.S.Context().Done()
	for ; i < b.N; i++ {
		if b.Out.IsNull(i) {
			continue
		}
		select {
		case <-cancelled:
			return b.S.Context().Err()
		default:
		}
		if err := row(i); err != nil {
			return b.Fail(i, err)
		}
	}
	return nil
}

func panicError(cause any) error {
	switch cause := cause.(type) {
	case runtime.Error:
		return fmt.Errorf("panic: %w", cause)
	case error:
		return cause // a script's panic or a failed operation, which says what it is
	}
	return fmt.Errorf("panic: %v", cause)
}

// yielding gives an Op whose results have a Go type, or any type if that is nil.
func yielding(t reflect.Type, effect builtin.Effect, run builtin.Kernel) *builtin.Op {
	op := &builtin.Op{Result: column.Any, Effect: effect, Inspects: true, Kernel: run}
	if t != nil && !IsAny(t) {
		op.Result = column.TypeOf(t)
		op.GoType = t
	}
	return op
}
