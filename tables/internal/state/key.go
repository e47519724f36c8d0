package state

import (
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Key gives a hash of some values that is the same in every run. It leaves out the fields
// that are zero, so a struct may gain one. Of a function or a channel it has only that it is there.
func Key(values ...any) string {
	sum := sha256.New()
	d := describer{path: map[reference]bool{}}
	for _, v := range values {
		d.describe(sum, reflect.ValueOf(v))
		fmt.Fprint(sum, ";")
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// A describer writes values as text.
type describer struct {
	path map[reference]bool // the values that the present one is inside, so that a cycle is noticed
}

type reference struct {
	address uintptr
	of      reflect.Type
}

func (d describer) describe(w io.Writer, v reflect.Value) {
	kind := v.Kind()
	if kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		self := reference{v.Pointer(), v.Type()}
		if d.path[self] {
			fmt.Fprint(w, "again")
			return
		}
		d.path[self] = true
		defer delete(d.path, self)
	}
	switch {
	case kind == reflect.Invalid:
		fmt.Fprint(w, "nil")
	case kind == reflect.Pointer || kind == reflect.Interface:
		d.describe(w, v.Elem())
	case kind == reflect.Struct:
		d.describeStruct(w, v)
	case kind == reflect.Map:
		d.describeMap(w, v)
	case kind == reflect.Slice || kind == reflect.Array:
		fmt.Fprint(w, "[")
		for i := range v.Len() {
			d.describe(w, v.Index(i))
			fmt.Fprint(w, ",")
		}
		fmt.Fprint(w, "]")
	case kind == reflect.String:
		fmt.Fprintf(w, "%q", v.String())
	case kind == reflect.Bool:
		fmt.Fprint(w, v.Bool())
	case v.CanInt():
		fmt.Fprint(w, v.Int())
	case v.CanUint():
		fmt.Fprint(w, v.Uint())
	case v.CanFloat():
		fmt.Fprint(w, v.Float())
	default:
		fmt.Fprint(w, kind)
	}
}

func (d describer) describeStruct(w io.Writer, v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface() {
		fmt.Fprint(w, v.Interface().(time.Time).UTC().Round(0))
		return
	}
	fmt.Fprint(w, "{")
	for field, value := range v.Fields() {
		if !value.IsZero() {
			fmt.Fprint(w, field.Name, ":")
			d.describe(w, value)
			fmt.Fprint(w, ",")
		}
	}
	fmt.Fprint(w, "}")
}

func (d describer) describeMap(w io.Writer, v reflect.Value) {
	var entries []string
	for key, value := range v.Seq2() {
		var entry strings.Builder
		d.describe(&entry, key)
		entry.WriteString(":")
		d.describe(&entry, value)
		entries = append(entries, entry.String())
	}
	slices.Sort(entries)
	fmt.Fprint(w, entries)
}
