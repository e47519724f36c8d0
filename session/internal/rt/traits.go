package rt

import (
	"cmp"
	"reflect"
	"runtime"
	"unsafe"
	"weak"

	"github.com/weir/weir/session/internal/dyntype"
	"github.com/weir/weir/tables/host"
)

// Traits say whether a function needs a turn, and whether it is compiled.
type Traits struct {
	// WhyTurns is empty if the function touches only its own locals, provided that
	// its Callees do. Otherwise it names one thing that it does, as in "uses rates".
	WhyTurns string
	Callees  []*Function
	// Compiled may be nil. Captured are the addresses that it needs.
	Compiled *Compiled
	Captured []unsafe.Pointer
	// ReadsClock is set if the function itself reads the computer's clock. Mentions
	// are the declared functions that it names.
	ReadsClock bool
	Mentions   []*Function
	// TopLevel is set for a literal that is in no function.
	TopLevel bool

	declared *Function // if these are the traits of its value
}

// areWorthRemembering picks the closures that are likely to be asked about, or for
// which the answer changes how a formula runs. Remembering costs more than making one.
func (t *Traits) areWorthRemembering(signature reflect.Type) bool {
	if signature.NumOut() == 0 { // no formula can call it
		return false
	}
	return t.WhyTurns == "" || t.Compiled != nil || t.TopLevel || t.reachesClock(map[*Function]bool{})
}

// remember records the traits of a function value, which must itself hold them.
// They may lead back to it, so the record holds neither.
func (r *Runtime) remember(fn reflect.Value, traits *Traits) {
	address := (*byte)(dyntype.Closure(fn))
	key := weak.Make(address)
	r.known.Store(key, weak.Make(traits))
	runtime.AddCleanup(address, func(key weak.Pointer[byte]) { r.known.Delete(key) }, key)
}

// traitsOf gives what remember recorded.
func (r *Runtime) traitsOf(fn reflect.Value) (traits Traits, known bool) {
	defer runtime.KeepAlive(fn)
	address := (*byte)(dyntype.Closure(fn))
	for key, value := range r.known.Range {
		if key.(weak.Pointer[byte]).Value() == address {
			return *value.(weak.Pointer[Traits]).Value(), true
		}
	}
	return Traits{}, false
}

// Bind gives a function as it is now, for a formula.
func (r *Runtime) Bind(fn reflect.Value) host.Binding {
	binding := host.Binding{Value: r.Freeze(fn), Script: true, ReadsClock: r.ReadsClock(fn)}
	traits, known := r.traitsOf(fn)
	if !known {
		return binding
	}
	if traits.declared != nil {
		traits = traits.declared.body.Load().Traits
	}
	binding.WhyTurns = cmp.Or(traits.whyTurns(map[*Function]bool{}), sharedParameter(fn.Type()))
	binding.Pure = binding.WhyTurns == ""
	binding.Code = r.codeFor(traits)
	return binding
}

// sharedParameter says if an argument could refer to the script's memory.
func sharedParameter(signature reflect.Type) string {
	for param := range signature.Ins() {
		isScalar := param.Kind() <= reflect.Complex128 || param.Kind() == reflect.String
		if !isScalar {
			return "takes " + param.String()
		}
	}
	return ""
}

// whyTurns follows the callees.
func (t Traits) whyTurns(seen map[*Function]bool) string {
	if t.WhyTurns != "" {
		return t.WhyTurns
	}
	for _, callee := range t.Callees {
		if seen[callee] {
			continue
		}
		seen[callee] = true
		body := callee.body.Load()
		if body == nil {
			return "calls a function that is not defined"
		}
		if why := body.whyTurns(seen); why != "" {
			return why
		}
	}
	return ""
}
