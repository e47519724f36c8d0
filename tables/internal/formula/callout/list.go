package callout

import (
	"reflect"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// List gives the Op that makes a slice of its arguments. Where one is null, the
// slice is a []any with nil in its place. If keepsDates is set, a date is still spelled as one.
func List(element reflect.Type, keepsDates bool, zone *time.Location) *builtin.Op {
	t := reflect.SliceOf(element)
	op := yielding(t, builtin.Partial, func(b *builtin.Batch) error {
		return eachRow(b, func(i int) error {
			listType := t
			if anyNull(b, i) {
				listType = reflect.TypeFor[[]any]()
			}
			list := reflect.MakeSlice(listType, len(b.Args), len(b.Args))
			for k := range b.Args {
				arg, cell := b.Cell(k, i)
				if keepsDates && arg.Type == column.Date && !arg.IsNull(cell) {
					list.Index(k).Set(reflect.ValueOf(arg.Element(cell, zone)))
					continue
				}
				if err := assignElement(list.Index(k), element, arg, cell, zone); err != nil {
					return err
				}
			}
			return store(b, i, list, zone)
		})
	})
	op.SeesNulls = true
	return op
}

func anyNull(b *builtin.Batch, i int) bool {
	for k := range b.Args {
		if arg, cell := b.Cell(k, i); arg.IsNull(cell) {
			return true
		}
	}
	return false
}

// assignElement is Assign, but a value has the type element even if dst could hold any.
func assignElement(dst reflect.Value, element reflect.Type, v *column.Vector, i int, zone *time.Location) error {
	if dst.Type() == element || v.IsNull(i) {
		return Assign(dst, v, i, zone)
	}
	value := reflect.New(element).Elem()
	err := Assign(value, v, i, zone)
	dst.Set(value)
	return err
}

func hasNil(list reflect.Value) bool {
	elements, _ := reflect.TypeAssert[[]any](list)
	return slices.Contains(elements, nil)
}

// WithoutNulls gives the Op that readies lists of type t for a parameter of that
// type. It cannot take a null element, so such a list counts as a null argument.
func WithoutNulls(t reflect.Type) *builtin.Op {
	return &builtin.Op{Params: []column.Type{column.Any}, Result: column.Any, GoType: t, Kernel: func(b *builtin.Batch) error {
		b.Out.Anys = b.Args[0].Anys
		for i, value := range b.Out.Anys {
			if value != nil && hasNil(reflect.ValueOf(value)) {
				b.SetNull(i)
			}
		}
		return nil
	}}
}
