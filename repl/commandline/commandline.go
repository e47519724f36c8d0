// Package commandline reads weir's arguments. It serves the weir command alone,
// and may change in any release.
package commandline

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/weir/weir/repl"
	"github.com/weir/weir/repl/internal/opening"
)

// Options is the command line, understood. The streams, version and manual of
// its Config are left for the caller.
type Options struct {
	repl.Config
	Test, Update, ShowVersion bool
	// With lists the packages to compile in.
	With []string
	// Operands are the transcripts of a test, the paths to view, or else a script and its arguments.
	Operands []string

	code                    *string  // of -e
	program                 []string // the operands that name a directory or several Go files
	interactive, choseClock bool
	view                    bool // the operands are data
}

// Parse reads the arguments after the program's name. For --help its error is flag.ErrHelp.
func Parse(args []string) (*Options, error) {
	o := defaults()
	flags := o.flags()
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	o.Operands = flags.Args()
	if o.asksForView() {
		return o, o.parseView(flags)
	}
	o.Test = o.code == nil && flags.Arg(0) == "test"
	if !o.Test {
		o.Session.Args = o.Operands
		if o.code != nil || len(o.Operands) == 0 {
			o.Session.Args = append([]string{"weir"}, o.Operands...)
		}
		if o.Update {
			return nil, errors.New("--update is only for weir test")
		}
		return o, cmp.Or(o.findProgram(), o.checkConnecting(flags), o.checkServing())
	}
	// A script's flags are its own, but those of test may come anywhere.
	var err error
	o.Operands, err = operandsAmong(flags, o.Operands[1:])
	if err != nil {
		return nil, err
	}
	if len(o.Operands) == 0 || o.code != nil || o.interactive {
		return nil, errors.New("weir test takes one or more transcripts, and neither -e nor -i")
	}
	if o.Session.Engine.State != "" {
		return nil, errors.New("--state is not for weir test")
	}
	if o.Trace || o.Record != "" {
		return nil, errors.New("--trace and --record are not for weir test")
	}
	return o, cmp.Or(o.checkConnecting(flags), o.checkServing())
}

func (o *Options) checkConnecting(flags *flag.FlagSet) (err error) {
	switch {
	case o.Connect == "":
		return nil
	case o.Test:
		return errors.New("--connect is not for weir test")
	case len(o.Session.Args) > 1:
		return fmt.Errorf("with --connect a script has the server's os.Args, so it cannot be given %s", o.Session.Args[1])
	}
	flags.Visit(func(f *flag.Flag) {
		if !slices.Contains([]string{"connect", "e", "i", "o", "version"}, f.Name) {
			err = fmt.Errorf("--%s does not go with --connect, since the code runs in the server", f.Name)
		}
	})
	return err
}

func (o *Options) checkServing() error {
	switch serves := o.Serve.Address != ""; {
	case serves && o.Test:
		return errors.New("--serve is not for weir test")
	case serves:
		return o.Serve.Check()
	case o.Serve.CertFile != "" || o.Serve.KeyFile != "":
		return errors.New("--tls-cert and --tls-key are only for --serve")
	}
	return nil
}

// Script is nil if the code is to come from standard input.
func (o *Options) Script() *repl.Script {
	switch {
	case o.view:
		return &repl.Script{View: &opening.Request{Paths: o.Operands}}
	case o.code != nil:
		return &repl.Script{Source: *o.code, Interactive: o.interactive}
	case len(o.Operands) > 0:
		return &repl.Script{File: o.Operands[0], Program: o.program, Interactive: o.interactive}
	case o.interactive:
		return &repl.Script{Interactive: true, Absent: true}
	}
	return nil
}
