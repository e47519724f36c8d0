package pretty

import (
	"fmt"
	"go/token"
	"reflect"
	"time"
)

// byMethod gives the node of a value that spells itself, or else nil and the name of any method that panicked.
func (p Printer) byMethod(v reflect.Value, at place) (n *node, panicked string) {
	t := v.Type()
	if !spellsItself(t) && t.Kind() == reflect.Struct && spellsItself(reflect.PointerTo(t)) {
		if _, hidden := p.visibleFields(t); hidden { // as of a big.Int, which has nothing else to show
			v = addressable(v).Addr()
		}
	}
	if !spellsItself(v.Type()) {
		return nil, ""
	}
	var method string
	defer func() {
		cause := recover()
		if stop, ok := cause.(interface{ StopsScript() bool }); ok && stop.StopsScript() {
			panic(cause)
		}
		if cause != nil {
			n = nil
			panicked = method
		}
	}()
	switch value := v.Interface().(type) {
	case time.Time:
		n = leaf(value.Format(time.RFC3339Nano))
	case *time.Time:
		n = leaf(value.Format(time.RFC3339Nano))
	case error:
		method = "Error"
		message := value.Error()
		if named := pointee(t); !token.IsExported(named.Name()) && !p.isInterpreted(named.PkgPath()) {
			t = reflect.TypeFor[error]() // no script could name it
		}
		return converted(t, &node{text: p.quoted(message, len(message))}), ""
	case fmt.Stringer:
		method = "String"
		n = &node{text: p.bare(value.String())}
	case fmt.GoStringer:
		method = "GoString"
		return &node{text: p.bare(value.GoString())}, ""
	}
	if at.style == typed {
		return converted(t, n), ""
	}
	return n, ""
}

// spellsItself reports whether t has a method that stands for the whole value.
// One that a struct may have from an embedded field would hide its other fields.
func spellsItself(t reflect.Type) bool {
	if !hasSpelling(t) {
		return false
	}
	if s := pointee(t); s.Kind() == reflect.Struct && s.NumField() > 1 && !t.Implements(reflect.TypeFor[error]()) {
		for f := range s.Fields() {
			if f.Anonymous && f.IsExported() && hasSpelling(f.Type) {
				return false
			}
		}
	}
	return true
}

func hasSpelling(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[error]()) || t.Implements(reflect.TypeFor[fmt.Stringer]()) || t.Implements(reflect.TypeFor[fmt.GoStringer]())
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
