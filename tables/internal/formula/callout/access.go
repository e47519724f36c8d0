package callout

import (
	"fmt"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// access gives the Op that gets a value, of type t if that is known, out of its first argument.
func access(t reflect.Type, zone *time.Location, get func(b *builtin.Batch, i int, from reflect.Value) (reflect.Value, error)) *builtin.Op {
	return yielding(t, builtin.Partial, func(b *builtin.Batch) error {
		return eachRow(b, func(i int) error {
			value, err := get(b, i, reflect.ValueOf(b.Any(0, i)))
			if err != nil {
				return err
			}
			return store(b, i, value, zone)
		})
	})
}

// Deref gives the Op that reads through a pointer of type t.
func Deref(t reflect.Type, zone *time.Location) *builtin.Op {
	return access(t.Elem(), zone, func(_ *builtin.Batch, _ int, pointer reflect.Value) (reflect.Value, error) {
		return pointer, nil
	})
}

// FindField finds a visible field of a struct or of a pointer to one.
func FindField(t reflect.Type, name string) (reflect.StructField, bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return reflect.StructField{}, false
	}
	field, ok := t.FieldByName(name)
	return field, ok && Visible(field)
}

// Visible reports whether a formula may read field. Like the script around it, a formula is in package main.
func Visible(field reflect.StructField) bool { return field.IsExported() || field.PkgPath == "main" }

// readField gives no value if an embedded pointer on the way is nil.
func readField(from reflect.Value, field reflect.StructField) reflect.Value {
	from = reflect.Indirect(from)
	if !field.IsExported() {
		from = Address(from).Elem()
	}
	value, err := from.FieldByIndexErr(field.Index)
	if err != nil || field.IsExported() {
		return value
	}
	return reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Elem()
}

// Field gives the Op that reads a field of an owner, whose type is nil if it varies.
func Field(owner reflect.Type, name string, zone *time.Location) *builtin.Op {
	var known reflect.StructField
	if owner != nil {
		known, _ = FindField(owner, name)
	}
	return access(known.Type, zone, func(_ *builtin.Batch, _ int, from reflect.Value) (reflect.Value, error) {
		field := known
		ok := true
		if from.Type() != owner {
			field, ok = FindField(from.Type(), name)
		}
		if !ok {
			return from, fmt.Errorf("a %s has no field %s", from.Type(), name)
		}
		return readField(from, field), nil
	})
}

// Index gives the Op for x[k], whose result has type t if that is known.
func Index(t reflect.Type, zone *time.Location) *builtin.Op {
	op := indexByReflection(t, zone)
	rowByRow := op.Kernel
	op.Kernel = func(b *builtin.Batch) error {
		if !tuning.Fast || !indexDirectly(b) {
			return rowByRow(b)
		}
		if b.Out.Type == column.String {
			return b.S.Allocated(b.Out.TextSize())
		}
		return nil
	}
	return op
}

func indexByReflection(t reflect.Type, zone *time.Location) *builtin.Op {
	return access(t, zone, func(b *builtin.Batch, i int, from reflect.Value) (reflect.Value, error) {
		arg, cell := b.Cell(1, i)
		switch from.Kind() {
		case reflect.Map:
			key := reflect.New(from.Type().Key()).Elem()
			if err := Assign(key, arg, cell, zone); err != nil {
				return from, err
			}
			if value := from.MapIndex(key); value.IsValid() {
				return value, nil
			}
			return reflect.Zero(from.Type().Elem()), nil
		case reflect.Slice, reflect.Array, reflect.String:
			if arg.Type != column.Int {
				return from, fmt.Errorf("the index of a %s must be an int, not %s", from.Type(), arg.Type)
			}
			if k := arg.Ints[cell]; k < 0 || k >= int64(from.Len()) {
				return from, badIndex(k, from.Len())
			}
			return from.Index(int(arg.Ints[cell])), nil
		}
		return from, fmt.Errorf("cannot index a %s", from.Type())
	})
}

// Slice gives the Op for x[from:to] or x[from:], whose result has type t if that is known.
func Slice(t reflect.Type, zone *time.Location) *builtin.Op {
	return access(t, zone, func(b *builtin.Batch, i int, list reflect.Value) (reflect.Value, error) {
		switch list.Kind() {
		case reflect.Array:
			list = Address(list).Elem()
		case reflect.Slice, reflect.String:
		default:
			return list, fmt.Errorf("cannot slice a %s", list.Type())
		}
		from, to, err := bounds(b, i, list.Len())
		if err != nil {
			return list, err
		}
		part := list.Slice(from, to)
		if t == nil || part.Type() == t || hasNil(part) {
			return part, nil
		}
		typed := reflect.New(t).Elem() // the nulls have been cut off
		return typed, assignValue(typed, part, zone)
	})
}

// IndexText gives the Op for s[k], a byte.
func IndexText() *builtin.Op {
	return &builtin.Op{Result: column.Int, Effect: builtin.Partial, Kernel: func(b *builtin.Batch) error {
		for i := range b.N {
			s := b.Str(0, i)
			k := b.Int(1, i)
			switch {
			case b.Out.IsNull(i):
			case k < 0 || k >= int64(len(s)):
				return b.Fail(i, badIndex(k, len(s)))
			default:
				b.Out.Ints[i] = int64(s[k])
			}
		}
		return nil
	}}
}

// SliceText gives the Op for s[from:to] or s[from:], in bytes.
func SliceText() *builtin.Op {
	return &builtin.Op{Result: column.String, Effect: builtin.Partial, Kernel: func(b *builtin.Batch) error {
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			s := b.Str(0, i)
			from, to, err := bounds(b, i, len(s))
			if err != nil {
				return b.Fail(i, fmt.Errorf("%w; substr(s, from, to) stops at the ends", err))
			}
			b.Out.Strs[i] = s[from:to]
		}
		return nil
	}}
}

func badIndex(k int64, length int) error {
	return fmt.Errorf("index %d is out of range for length %d", k, length)
}

func bounds(b *builtin.Batch, i, length int) (int, int, error) {
	from := b.Int(1, i)
	to := int64(length)
	if len(b.Args) > 2 {
		to = b.Int(2, i)
	}
	if from < 0 || from > to || to > int64(length) {
		return 0, 0, fmt.Errorf("[%d:%d] is out of range for length %d", from, to, length)
	}
	return int(from), int(to), nil
}

// Receiver gives the Op that turns a pointer into the value of type t that it
// points to, or a value into a pointer of type t to a copy.
func Receiver(t reflect.Type, zone *time.Location) *builtin.Op {
	return access(t, zone, func(_ *builtin.Batch, _ int, from reflect.Value) (reflect.Value, error) {
		if t.Kind() == reflect.Pointer {
			return Address(from), nil
		}
		return from.Elem(), nil
	})
}
