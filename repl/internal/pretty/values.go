package pretty

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// deepest bounds a chain of pointers and interfaces, which takes up little of a line.
const deepest = 200

// A style says how much of its type a value must spell.
type style int

const (
	typed   style = iota // it stands alone, or in an interface
	field                // a composite literal needs its type, and a constant does not
	element              // of a slice, array or map, which has spelled the type
)

// A place is where a value is, within the one being printed.
type place struct {
	style style
	depth int
	path  *reference
}

// A reference is a pointer, map or slice that leads to the value.
type reference struct {
	typ     reflect.Type
	address uintptr
	length  int
	outer   *reference
}

func (at place) as(s style) place { return place{s, at.depth + 1, at.path} }

// through notes that v is followed, and reports whether it is being followed already.
func (at place) through(v reflect.Value) (_ place, isCycle bool) {
	next := &reference{typ: v.Type(), address: v.Pointer(), outer: at.path}
	if v.Kind() == reflect.Slice {
		next.length = v.Len()
	}
	for r := at.path; r != nil; r = r.outer {
		if r.typ == next.typ && r.address == next.address && r.length == next.length {
			return at, true
		}
	}
	at.path = next
	return at, false
}

func (p Printer) node(v reflect.Value, at place) *node {
	switch {
	case !v.IsValid():
		return leaf("nil")
	case at.depth > deepest:
		return leaf(ellipsis)
	case v.Kind() == reflect.Interface:
		return p.node(v.Elem(), at.as(typed))
	case isNil(v) && at.style == typed:
		return converted(v.Type(), leaf("nil"))
	case isNil(v):
		return leaf("nil")
	}
	if p.Describe != nil && (v.Kind() == reflect.Pointer || v.Type().PkgPath() != "") {
		if text, ok := p.Describe(v.Interface()); ok {
			return leaf(text)
		}
	}
	n, panicked := p.byMethod(v, at)
	if n == nil {
		n = p.byKind(v, at)
	}
	if panicked != "" {
		n.close += " /* " + panicked + " panicked */"
	}
	return n
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return v.IsNil()
	}
	return false
}

func (p Printer) byKind(v reflect.Value, at place) *node {
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		var isCycle bool
		at, isCycle = at.through(v)
		if isCycle {
			return leaf("<cycle: " + typeName(v.Type()) + ">")
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return p.pointer(v, at)
	case reflect.Struct:
		return p.structure(v, at)
	case reflect.Map:
		return p.mapping(v, at)
	case reflect.Slice, reflect.Array:
		return p.sequence(v, at)
	case reflect.Func:
		return leaf(signature(v.Type()))
	case reflect.Chan:
		return leaf(fmt.Sprintf("<%s: len %d, cap %d>", typeName(v.Type()), v.Len(), v.Cap()))
	}
	n := p.constant(v)
	if at.style == typed && !isDefault(v.Type()) {
		return converted(v.Type(), n)
	}
	return n
}

func (p Printer) pointer(v reflect.Value, at place) *node {
	switch v.Elem().Kind() {
	case reflect.Struct, reflect.Array:
		if at.style == element {
			return p.node(v.Elem(), at.as(element))
		}
	}
	return p.node(v.Elem(), at.as(typed)).prefixed("&")
}

func (p Printer) constant(v reflect.Value) *node {
	switch {
	case v.Kind() == reflect.String:
		return &node{text: p.quoted(v.String(), v.Len())}
	case v.Kind() == reflect.Bool:
		return leaf(strconv.FormatBool(v.Bool()))
	case v.Kind() == reflect.UnsafePointer:
		return leaf(fmt.Sprintf("%#x", v.Pointer()))
	case v.CanInt():
		return leaf(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		return leaf(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat():
		return leaf(float(v.Float(), v.Type().Bits()))
	}
	return leaf(strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits()))
}

// float keeps a whole number from looking like an int.
func float(x float64, bits int) string {
	format := byte('g')
	if size := max(x, -x); size >= 1 && size < 1e15 {
		format = 'f'
	}
	text := strconv.FormatFloat(x, format, -1, bits)
	if strings.ContainsAny(text, ".eIN") {
		return text
	}
	return text + ".0"
}

// isDefault reports whether an untyped constant would have the type t.
func isDefault(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[float64](), reflect.TypeFor[complex128](), reflect.TypeFor[string]():
		return true
	}
	return false
}

// converted spells a conversion of n to t.
func converted(t reflect.Type, n *node) *node {
	name := typeName(t)
	if t.Name() == "" && t.Kind() != reflect.Slice && t.Kind() != reflect.Map {
		name = "(" + name + ")"
	}
	n.close += ")"
	return n.prefixed(name + "(")
}

// literal starts the node for a composite literal.
func literal(v reflect.Value, at place, count int) *node {
	n := &node{open: "{", close: "}", count: count}
	if at.style == element {
		return n
	}
	return n.prefixed(typeName(v.Type()))
}

func (p Printer) sequence(v reflect.Value, at place) *node {
	of := v.Type().Elem()
	isBytes := of == reflect.TypeFor[byte]()
	if isBytes && v.Kind() == reflect.Slice && v.Len() > 0 {
		start := string(v.Bytes()[:min(v.Len(), p.capacity()+utf8.UTFMax)])
		if t := p.quoted(start, v.Len()); isPrintable(t.start, "\n\r\t") {
			return converted(v.Type(), &node{text: t})
		}
	}
	n := literal(v, at, v.Len())
	n.filled = of.Kind() <= reflect.Complex128 || of.Kind() == reflect.String
	n.makeChild = func(i int) *node {
		if isBytes {
			return leaf(fmt.Sprintf("0x%02x", v.Index(i).Uint()))
		}
		return p.node(v.Index(i), at.as(element))
	}
	return n
}

func signature(t reflect.Type) string {
	if t.Name() == "" {
		return typeName(t)
	}
	unnamed := reflect.FuncOf(slices.Collect(t.Ins()), slices.Collect(t.Outs()), t.IsVariadic())
	return typeName(t) + "(" + typeName(unnamed) + ")"
}

var (
	// implied matches what a script leaves out of a type: its own package, weir's, and import paths.
	implied = lazyregexp.New(`\b(?:[\w.~-]+/)+(?:tables\.)?|\b(?:main|tables)\.`)
	aliases = strings.NewReplacer("interface {}", "any", "]uint8", "]byte", "struct {}", "struct{}", "struct { ", "struct{", "interface { ", "interface{", " }", "}")
)

func typeName(t reflect.Type) string {
	return aliases.Replace(implied.ReplaceAllString(t.String(), ""))
}
