package process

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
)

// HideRedefinedFlags keeps package flag from printing what it is about to panic with, until restore is called.
func (p *Process) HideRedefinedFlags() (restore func()) {
	flags := p.flags
	if flags == nil {
		return func() {}
	}
	filter := &redefinitionFilter{flags.Output()}
	flags.SetOutput(filter)
	return func() {
		if flags.Output() == io.Writer(filter) {
			flags.SetOutput(filter.to)
		}
	}
}

type redefinitionFilter struct{ to io.Writer }

func (f *redefinitionFilter) Write(b []byte) (int, error) {
	if bytes.Contains(b, []byte("flag redefined: ")) {
		return len(b), nil
	}
	return f.to.Write(b)
}

func (p *Process) parseFlags(set *flag.FlagSet, args []string) error {
	if set.Output() == io.Writer(os.Stderr) {
		set.SetOutput(p.Stderr)
	}
	if set.ErrorHandling() != flag.ExitOnError {
		return set.Parse(args)
	}
	set.Init(set.Name(), flag.ContinueOnError)
	defer set.Init(set.Name(), flag.ExitOnError)
	err := set.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		p.exit(0)
	} else if err != nil {
		p.exit(2)
	}
	return nil
}
