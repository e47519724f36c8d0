package compile

import (
	"go/ast"
	"math"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A native is a library function that has no effects, and takes and gives scalars.
type native struct {
	reflect.Value
	name string
}

func (c *compiler) native(e *ast.CallExpr) (native, bool) {
	callee := typeutil.StaticCallee(c.Info, e)
	if callee == nil || callee.Signature().Recv() != nil {
		return native{}, false
	}
	fn, ok := c.Native(callee)
	if !ok {
		return native{}, false
	}
	for _, t := range slices.Concat(slices.Collect(fn.Type().Ins()), slices.Collect(fn.Type().Outs())) {
		require(isScalar(t))
	}
	return native{fn, callee.FullName()}, true
}

// directCall calls the common kinds of function without reflection. None of them can panic.
func (c *compiler) directCall(fn native, e *ast.CallExpr) (result value, ok bool) {
	args := c.exprs(e.Args)
	line := c.line(e.Lparen)
	result.typ = c.typeOf(e)
	var x, y value
	if len(args) > 0 {
		x = counted(args[0])
		y = args[len(args)-1]
	}
	switch call := fn.Interface().(type) {
	case func(float64) float64:
		result.float = floatFunction(fn.name, call, x.floatOperand())
	case func(float64, float64) float64:
		result.float = func(f *frame) float64 { return call(x.float(f), y.float(f)) }
	case func(float64) bool:
		result.bool = func(f *frame) bool { return call(x.float(f)) }
	case func(float64, int) bool:
		result.bool = func(f *frame) bool { return call(x.float(f), int(y.int(f))) }
	case func(int) float64:
		result.float = func(f *frame) float64 { return call(int(x.int(f))) }
	case func(uint64) int:
		result.int = func(f *frame) int64 { return int64(call(uint64(x.int(f)))) }
	case func(rune) bool:
		result.bool = func(f *frame) bool { return call(rune(x.int(f))) }
	case func(rune) rune:
		result.int = func(f *frame) int64 { return int64(call(rune(x.int(f)))) }
	case func(int) string:
		result.text = func(f *frame) string { return f.made(call(int(x.int(f))), line) }
	case func(string) string:
		result.text = func(f *frame) string { return f.made(call(x.text(f)), line) }
	case func(string) int:
		result.int = func(f *frame) int64 { return int64(call(x.text(f))) }
	case func(string, string) string:
		result.text = func(f *frame) string { return call(x.text(f), y.text(f)) } // a part of the first
	case func(string, string) bool:
		result.bool = func(f *frame) bool { return call(x.text(f), y.text(f)) }
	case func(string, string) int:
		result.int = func(f *frame) int64 { return int64(call(x.text(f), y.text(f))) }
	case func(string, rune) bool:
		result.bool = func(f *frame) bool { return call(x.text(f), rune(y.int(f))) }
	case func(string, byte) int:
		result.int = func(f *frame) int64 { return int64(call(x.text(f), byte(y.int(f)))) }
	default:
		return c.growingCall(fn, args, line)
	}
	return result, true
}

// floatFunction names the functions that are single instructions.
//
//go:noinline
func floatFunction(name string, call func(float64) float64, x operand[float64]) func(*frame) float64 {
	switch name {
	case "math.Sqrt":
		return func(f *frame) float64 { return math.Sqrt(x.in(f)) }
	case "math.Abs":
		return func(f *frame) float64 { return math.Abs(x.in(f)) }
	}
	return func(f *frame) float64 { return call(x.in(f)) }
}

// growingCall asks for room first, since the result can be far longer than the arguments.
func (c *compiler) growingCall(fn native, args []value, line int) (result value, ok bool) {
	result.typ = reflect.TypeFor[string]()
	switch fn.name {
	case "strings.Repeat":
		result.text = func(f *frame) string {
			s := args[0].text(f)
			count := int(args[1].int(f))
			f.makeText(product(len(s), count), line)
			f.reach(line)
			return strings.Repeat(s, count)
		}
	case "strings.Replace", "strings.ReplaceAll":
		result.text = func(f *frame) string {
			s := args[0].text(f)
			old := args[1].text(f)
			with := args[2].text(f)
			most := -1
			if len(args) > 3 {
				most = int(args[3].int(f))
			}
			count := strings.Count(s, old)
			if most >= 0 {
				count = min(count, most)
			}
			f.makeText(len(s)+product(len(with)-len(old), count), line)
			return strings.Replace(s, old, with, most)
		}
	default:
		return result, false
	}
	return result, true
}

// product is never negative, and small enough to add to.
func product(size, count int) int {
	if size <= 0 || count <= 0 || size > math.MaxInt/count { // if it overflows, the function will panic
		return 0
	}
	return min(size*count, math.MaxInt/4)
}

// counted makes a long text count as many steps, as searching it takes time.
func counted(x value) value {
	if eval := x.text; eval != nil {
		x.local = nil
		x.text = func(f *frame) string {
			s := eval(f)
			f.machine.steps -= len(s) / bytesPerStep
			return s
		}
	}
	return x
}

func (f *frame) made(s string, line int) string {
	f.makeText(len(s), line)
	return s
}

func (c *compiler) reflectedCall(fn native, e *ast.CallExpr) invocation {
	var args []store
	for _, x := range c.exprs(e.Args) {
		args = append(args, counted(x).store())
	}
	signature := fn.Type()
	line := c.line(e.Lparen)
	first := c.slots
	c.slots += max(signature.NumOut(), 1)
	return func(f *frame) []slot {
		results := f.slots[first:]
		in := make([]reflect.Value, len(args))
		for k, put := range args {
			put(f, &results[0])
			in[k] = results[0].get(signature.In(k))
		}
		f.reach(line)
		for k, out := range fn.Call(in) {
			results[k] = slot{}
			results[k].set(out)
			f.makeText(len(results[k].text), line)
		}
		return results
	}
}
