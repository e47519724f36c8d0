package repl

import (
	"context"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode"
)

// errQuit ends a run without a fault.
var errQuit = errors.New("quit")

// A command is an entry that starts with a colon.
type command struct {
	name     string
	argument string // what it is given, if anything; in brackets if that is optional
	run      action
}

// An action carries out a command. Its error ends a script, but not the console.
type action func(l *loop, ctx context.Context, argument code) error

// commands lists them in the order in which an error names them. Code that one
// expands to says weir.Pools, since a script may have hidden the bare name.
func commands() []command {
	return []command{
		{":help", "[NAME]", (*loop).help},
		{":doc", "NAME", (*loop).doc},
		{":type", "EXPR", (*loop).typeOf},
		{":vars", "", (*loop).vars},
		{":watch", "EXPR", expandTo("%s.Watch()")},
		{":trace", "EXPR", expandTo("%s.Trace()")},
		{":pools", "", expandTo("weir.Pools()%s")},
		{":time", "STATEMENT", (*loop).time},
		{":load", "FILE", (*loop).load},
		{":save", "FILE", (*loop).save},
		{":get", "MODULE", (*loop).get},
		{":reload", "", (*loop).reload},
		{":edit", "[NAME]", (*loop).edit},
		{":history", "[TEXT]", (*loop).history},
		{":cd", "[DIR]", (*loop).cd},
		{":reset", "", (*loop).reset},
		{":quit", "", func(*loop, context.Context, code) error { return errQuit }},
	}
}

// expandTo is the action that runs format, with the argument for its verb.
func expandTo(format string) action {
	return func(l *loop, ctx context.Context, argument code) error {
		argument.text = fmt.Sprintf(format, argument.text)
		return l.interruptibly(ctx, func(ctx context.Context) error { return l.session.eval(ctx, argument, false) })
	}
}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.argument) }

func (c command) accepts(argument string) bool {
	isOptional := strings.HasPrefix(c.argument, "[")
	return isOptional || (argument != "") == (c.argument != "")
}

// takesText reports whether the argument is the rest of the line, even what Go would take for a comment.
func (c command) takesText() bool {
	return slices.Contains([]string{"FILE", "DIR", "TEXT"}, strings.Trim(c.argument, "[]"))
}

func isCommand(entry string) bool { return strings.HasPrefix(strings.TrimSpace(entry), ":") }

// splitCommand parts an entry at its first space.
func splitCommand(entry string) (name, argument string) {
	entry = strings.TrimSpace(entry)
	if i := strings.IndexFunc(entry, unicode.IsSpace); i >= 0 {
		return entry[:i], strings.TrimSpace(entry[i:])
	}
	return entry, ""
}

// codeIn gives a command's argument if that is Go, which may go on over several lines.
func codeIn(entry string) string {
	if name, argument := splitCommand(entry); takesCode(name) {
		return argument
	}
	return ""
}

// takesCode reports whether the command with that name is given Go.
func takesCode(name string) bool {
	c, _ := findCommand(name)
	return c.argument == "EXPR" || c.argument == "STATEMENT"
}

func findCommand(name string) (_ command, found bool) {
	for _, c := range commands() {
		if c.name == name {
			return c, true
		}
	}
	return command{}, false
}

// command carries out an entry that is a command.
func (l *loop) command(ctx context.Context, entry code) error {
	name, argument := splitCommand(entry.text)
	command, found := findCommand(name)
	if !found {
		var usages []string
		for _, c := range commands() {
			usages = append(usages, c.usage())
		}
		return entry.errorf("unknown command %s; there are %s", name, strings.Join(usages, ", "))
	}
	entry.text = argument
	if !command.takesText() {
		entry.text = withoutComment(argument)
	}
	if !command.accepts(entry.text) {
		return entry.errorf("usage: %s", command.usage())
	}
	return command.run(l, ctx, entry)
}

// withoutComment cuts Go source after its last token.
func withoutComment(src string) string {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, []byte(src), nil, scanner.ScanComments)
	end := len(src)
	for pos, tok, _ := s.Scan(); tok != token.EOF; pos, tok, _ = s.Scan() {
		if tok == token.COMMENT || tok == token.SEMICOLON {
			end = min(end, file.Offset(pos))
		} else {
			end = len(src)
		}
	}
	return strings.TrimSpace(src[:end])
}
