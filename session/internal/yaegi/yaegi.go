// Package yaegi is the only place that touches the interpreter.
//
// Every function is compiled by an interpreter of its own, which holds no
// state: variables, types and other functions all reach it as symbols of the
// host. So compiling never races with running, a failure spoils nothing, and
// code is freed with the last reference to it.
//
// yaegi compiles and runs every operation but a call's entry and exit. Its own
// calls between interpreters go through reflect.Call and reflect.MakeFunc, and
// allocate each variable, so this package links them afresh (link.go).
package yaegi

import (
	"fmt"
	"io"
	"reflect"

	"github.com/traefik/yaegi/interp"
)

// A Direct is a host function that is called without reflection. args are the
// caller's own variables and have exactly the parameters' types. It must set
// every result, and keep neither list nor any Value in them.
type Direct func(args, results []reflect.Value)

// A Symbol is a member of package h.
type Symbol struct {
	Value reflect.Value
	// Direct, if set, is called in place of Value, which then gives only the type.
	// Its call must be a statement, or the whole right side of a :=.
	Direct Direct
	// IndexCheck is set if Direct is to be called only when its first argument is out of
	// range for its second, which is a string, a slice or a length.
	IndexCheck bool
}

// Literal is the function by which every function literal must be wrapped, as in
// "t := h.Literal(func() {})". It gives an any that holds a *Function.
const Literal = "h." + literalName

const literalName = "Literal"

// Compile returns a function literal. The literal may use the variables that
// prologue declares, and both may use symbols. No two variables may share a name.
func Compile(prologue, literal string, symbols map[string]Symbol) (fn *Function, err error) {
	if err := checkLayout(); err != nil {
		return nil, err
	}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	values := map[string]reflect.Value{
		literalName: reflect.Zero(reflect.TypeFor[func(any) any]()),
		"Deliver":   reflect.ValueOf(func(f any) { fn = f.(*Function) }),
	}
	for name, symbol := range symbols {
		values[name] = symbol.Value
	}
	in := interp.New(interp.Options{Stderr: io.Discard})
	if err := in.Use(interp.Exports{"h/h": values}); err != nil {
		return nil, err
	}
	body := prologue + "whole := " + Literal + "(" + literal + ")\nh.Deliver(whole)\n"
	program, err := in.Compile("package main\nimport \"h\"\nfunc init() {\n" + body + "}")
	if err != nil {
		return nil, err
	}
	link(initFunction(program), symbols)
	_, err = in.Execute(program)
	return fn, err
}
