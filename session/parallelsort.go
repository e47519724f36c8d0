package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/rt"
)

func (s *Session) parallelSort(p *exec.Pool, slice any, less ...any) error {
	return s.wait(func(ctx context.Context) error {
		if len(less) == 0 {
			switch slice := slice.(type) {
			case []int:
				return exec.ParallelSort(ctx, p, slice)
			case []float64:
				return exec.ParallelSort(ctx, p, slice)
			case []string:
				return exec.ParallelSort(ctx, p, slice)
			}
		}
		return s.sortValues(ctx, p, reflect.ValueOf(slice), less)
	})
}

func (s *Session) sortValues(ctx context.Context, p *exec.Pool, slice reflect.Value, given []any) error {
	if slice.Kind() != reflect.Slice {
		return fmt.Errorf("ParallelSort: want a slice, not %v", slice.Kind())
	}
	less, err := s.ordering(ctx, slice.Type().Elem(), given)
	if err != nil {
		return err
	}
	unsorted := reflect.AppendSlice(reflect.Zero(slice.Type()), slice)
	var values []reflect.Value
	for _, v := range unsorted.Seq2() {
		values = append(values, v)
	}
	if err := exec.ParallelSortFunc(ctx, p, values, less); err != nil {
		if inLess, ok := errors.AsType[*rt.Panic](err); ok {
			return inLess
		}
		return err
	}
	for i, v := range values {
		slice.Index(i).Set(v)
	}
	return nil
}

// ordering returns the function that was given, or else the natural order of t.
func (s *Session) ordering(ctx context.Context, t reflect.Type, given []any) (func(a, b reflect.Value) bool, error) {
	want := reflect.FuncOf([]reflect.Type{t, t}, []reflect.Type{reflect.TypeFor[bool]()}, false)
	switch zero := reflect.Zero(t); {
	case len(given) == 1 && given[0] != nil && reflect.TypeOf(given[0]).AssignableTo(want):
		return func(a, b reflect.Value) (less bool) {
			call := func() { less = reflect.ValueOf(given[0]).Call([]reflect.Value{a, b})[0].Bool() }
			if err := s.runtime.Run(ctx, rt.Parallel, call); err != nil {
				panic(err)
			}
			return less
		}, nil
	case len(given) > 0: // but not one function of the right type
	case zero.CanInt():
		return func(a, b reflect.Value) bool { return a.Int() < b.Int() }, nil
	case zero.CanUint():
		return func(a, b reflect.Value) bool { return a.Uint() < b.Uint() }, nil
	case zero.CanFloat():
		return func(a, b reflect.Value) bool { return cmp.Less(a.Float(), b.Float()) }, nil
	case t.Kind() == reflect.String:
		return func(a, b reflect.Value) bool { return a.String() < b.String() }, nil
	}
	return nil, fmt.Errorf("ParallelSort: the slice must be followed by one %v", want)
}
