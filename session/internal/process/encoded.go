package process

import (
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/session/internal/rt"
)

// An encoder is a package that decides once, for each type that it meets, which of its methods to call.
type encoder struct {
	path      string
	functions []string // those that take values, with %s for the path
	methods   []string // those that it looks for
}

var encoders = [...]encoder{
	{
		"encoding/json",
		[]string{"%s.Marshal", "%s.MarshalIndent", "%s.Unmarshal", "(*%s.Encoder).Encode", "(*%s.Decoder).Decode"},
		[]string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "IsZero"},
	},
	{
		"encoding/xml",
		[]string{
			"%s.Marshal", "%s.MarshalIndent", "%s.Unmarshal", "(*%s.Encoder).Encode", "(*%s.Encoder).EncodeElement",
			"(*%s.Decoder).Decode", "(*%s.Decoder).DecodeElement",
		},
		[]string{"MarshalXML", "UnmarshalXML", "MarshalXMLAttr", "UnmarshalXMLAttr", "MarshalText", "UnmarshalText"},
	},
	{
		"encoding/gob",
		[]string{"%s.Register", "%s.RegisterName", "(*%s.Encoder).Encode", "(*%s.Decoder).Decode"},
		[]string{"GobEncode", "GobDecode", "MarshalBinary", "UnmarshalBinary", "MarshalText", "UnmarshalText"},
	},
}

const jsonEncoder = 0

// Overlooks names an encoding package that has met t, and so might never call a method
// of the given name that t gained now. It gives "" if there is none.
func (p *Process) Overlooks(t reflect.Type, method string) string {
	for i, e := range encoders {
		_, met := p.encoded[i].types.Load(t)
		if met && slices.Contains(e.methods, method) {
			return e.path
		}
	}
	return ""
}

// encoding has a function of an encoder note the types that it is given. It returns any other as it is.
func (p *Process) encoding(name string, fn reflect.Value) reflect.Value {
	for i, e := range encoders {
		if !strings.Contains(name, e.path) || !slices.Contains(e.functions, strings.Replace(name, e.path, "%s", 1)) {
			continue
		}
		return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
			results := rt.Call(fn, args)
			for _, arg := range args {
				if arg.Kind() == reflect.Interface {
					p.encoded[i].noteValue(arg)
				}
			}
			return results
		})
	}
	return fn
}

// notingEncoded has a slog.JSONHandler note the types that it gives to encoding/json.
func (p *Process) notingEncoded(options *slog.HandlerOptions) *slog.HandlerOptions {
	var adapted slog.HandlerOptions
	if options != nil {
		adapted = *options
	}
	replace := adapted.ReplaceAttr
	adapted.ReplaceAttr = func(groups []string, attr slog.Attr) slog.Attr {
		if replace != nil {
			attr = replace(groups, attr)
		}
		if attr.Value.Kind() == slog.KindAny && attr.Value.Any() != nil {
			p.encoded[jsonEncoder].noteValue(reflect.ValueOf(attr.Value.Any()))
		}
		return attr
	}
	return &adapted
}

// A typeSet is the types that one encoder has met.
type typeSet struct {
	types sync.Map // from each reflect.Type to whether its values can lead to an interface
}

// noteType adds t and all that it leads to, and reports whether that includes an interface.
func (s *typeSet) noteType(t reflect.Type) (open bool) {
	known, _ := s.types.Load(t)
	if open, ok := known.(bool); ok {
		return open
	}
	parts := []reflect.Type{t}
	for i := 0; i < len(parts); i++ {
		open = open || parts[i].Kind() == reflect.Interface
		s.types.LoadOrStore(parts[i], nil) // whether it is open is not known yet
		for _, part := range encodedParts(parts[i]) {
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	s.types.Store(t, open)
	return open
}

func encodedParts(t reflect.Type) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Map:
		return []reflect.Type{t.Key(), t.Elem()}
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return []reflect.Type{t.Elem()}
	case reflect.Struct:
		for f := range t.Fields() {
			if isEncoded(f) {
				parts = append(parts, f.Type)
			}
		}
	}
	return parts
}

func isEncoded(f reflect.StructField) bool { return f.IsExported() || f.Anonymous }

// noteValue adds the type of v, and those in the interfaces that v leads to.
func (s *typeSet) noteValue(v reflect.Value) {
	type reference struct {
		typ     reflect.Type
		address uintptr
		length  int
	}
	visited := map[reference]bool{}
	for pending := []reflect.Value{v}; len(pending) > 0; {
		v = pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !v.IsValid() {
			continue
		}
		leadsToInterface := s.noteType(v.Type())
		if !leadsToInterface {
			continue
		}
		if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
			key := reference{typ: v.Type(), address: v.Pointer()}
			if kind == reflect.Slice {
				key.length = v.Len()
			}
			if visited[key] {
				continue
			}
			visited[key] = true
		}
		pending = appendElements(pending, v)
	}
}

func appendElements(list []reflect.Value, v reflect.Value) []reflect.Value {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		list = append(list, v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range v.Seq2() {
			list = append(list, element)
		}
	case reflect.Struct:
		for f, field := range v.Fields() {
			if isEncoded(f) {
				list = append(list, field)
			}
		}
	}
	return list
}
