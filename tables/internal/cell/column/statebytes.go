package column

import (
	"reflect"
	"strings"
	"sync"
)

// AddState is Add for all that an operator keeps. It enters the structs of the packages
// that follows admits, but none with a mutex, which other goroutines may be writing.
func (l *Ledger) AddState(state any, follows func(reflect.Type) bool) int64 {
	l.Add(nil) // which readies the sizer
	z := stateSizer{sizer: &l.sizer, follows: follows}
	own := z.behind(reflect.ValueOf(state))
	return own + l.Add(nil)
}

// A stateSizer estimates by reflection, so that no operator's state can be forgotten.
// It leaves the types of this package to the sizer, which knows what columns share.
type stateSizer struct {
	*sizer
	follows func(reflect.Type) bool
}

// mostMeasured is how many elements of a slice or map stand for all.
const mostMeasured = 256

// behind gives the bytes that v refers to.
func (z stateSizer) behind(v reflect.Value) int64 {
	if !v.IsValid() {
		return 0
	}
	switch t := v.Type(); t.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Interface:
		if t.NumMethod() == 0 { // a user's value
			return referred(v, 1)
		}
		return z.behind(v.Elem())
	case reflect.Pointer:
		if v.IsNil() || !z.enters(t.Elem()) {
			return 0
		}
		if t.Elem().PkgPath() == z.own {
			z.walk(v, z.own)
			return 0
		}
		if !z.firstVisit(v, 0) {
			return 0
		}
		return int64(t.Elem().Size()) + z.behind(v.Elem())
	case reflect.Struct:
		return z.behindStruct(v)
	case reflect.Slice:
		if v.Len() == 0 || !z.firstVisit(v, v.Len()) {
			return 0
		}
		return int64(v.Len())*int64(t.Elem().Size()) + z.behindElements(v)
	case reflect.Array:
		return z.behindElements(v)
	case reflect.Map:
		return z.behindMap(v)
	}
	return 0
}

func (z stateSizer) enters(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.PkgPath() == z.own {
		return true
	}
	for field := range t.Fields() {
		if field.Type == reflect.TypeFor[sync.Mutex]() || field.Type == reflect.TypeFor[sync.RWMutex]() {
			return false
		}
	}
	isStandard := t.PkgPath() != "" && !strings.Contains(t.PkgPath(), ".")
	return t.PkgPath() == "" || !isStandard && z.follows(t)
}

func (z stateSizer) behindStruct(v reflect.Value) (bytes int64) {
	switch t := v.Type(); {
	case t.PkgPath() == z.own:
		z.walk(v, z.own)
	case z.enters(t):
		for i := range v.NumField() {
			bytes += z.behind(v.Field(i))
		}
	}
	return bytes
}

// behindElements measures the first element apart, as it is charged with what they all share.
func (z stateSizer) behindElements(list reflect.Value) int64 {
	if list.Len() == 0 || list.Type().Elem().Kind() <= reflect.Complex128 {
		return 0
	}
	first := z.behind(list.Index(0))
	rest := list.Len() - 1
	samples := min(rest, mostMeasured)
	var sum int64
	for i := range samples {
		from := i * rest / samples
		to := (i + 1) * rest / samples
		sum += z.behind(list.Index(1 + from + i%(to-from)))
	}
	return first + scaled(sum, samples, rest)
}

func (z stateSizer) behindMap(v reflect.Value) int64 {
	if v.Len() == 0 || !z.firstVisit(v, 0) {
		return 0
	}
	var first, sum int64
	samples := -1
	for entries := v.MapRange(); samples < mostMeasured && entries.Next(); samples++ {
		bytes := z.behind(entries.Key()) + z.behind(entries.Value())
		if samples < 0 {
			first = bytes
		} else {
			sum += bytes
		}
	}
	entry := int64(v.Type().Key().Size()+v.Type().Elem().Size()) + 1
	table := int64(v.Len()) * entry * 3 / 2 // a map is about two thirds full
	return table + first + scaled(sum, samples, v.Len()-1)
}

func scaled(sum int64, samples, n int) int64 {
	if samples == 0 {
		return 0
	}
	return int64(float64(sum) * float64(n) / float64(samples))
}
