package commandline

import (
	"errors"
	"flag"
	"fmt"

	"github.com/weir/weir/repl/internal/opening"
)

// asksForView reports whether the operands are data to look at, and not a script.
func (o *Options) asksForView() bool {
	if o.code != nil || len(o.Operands) == 0 {
		return false
	}
	return o.Operands[0] == "view" || opening.IsData(o.Operands[0])
}

// parseView takes the paths, among which flags may come anywhere.
func (o *Options) parseView(flags *flag.FlagSet) (err error) {
	o.view = true
	args := o.Operands
	if args[0] == "view" {
		args = args[1:]
	}
	o.Operands, err = operandsAmong(flags, args)
	if err != nil {
		return err
	}
	flags.Visit(func(f *flag.Flag) {
		switch f.Name {
		case "e":
			err = errors.New("weir view takes paths, and no -e")
		case "connect", "record", "serve", "tls-cert", "tls-key", "state", "update":
			err = fmt.Errorf("--%s is not for weir view", f.Name)
		}
	})
	return err
}

// operandsAmong parses the flags in args, and gives the rest. All that follows -- is an operand.
func operandsAmong(flags *flag.FlagSet, args []string) (operands []string, _ error) {
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		parsed := args[:len(args)-len(rest)]
		flagsHaveEnded := len(parsed) > 0 && parsed[len(parsed)-1] == "--"
		if len(rest) == 0 || flagsHaveEnded {
			return append(operands, rest...), nil
		}
		operands = append(operands, rest[0])
		args = rest[1:]
	}
	return operands, nil
}
