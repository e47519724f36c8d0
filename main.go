// Weir is a console that runs Go scripts over tables that update incrementally.
package main

import (
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // --tz works where the system has no zone files

	"github.com/dustin/go-humanize"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/repl"
)

const usage = `weir runs Go scripts over tables that update incrementally.

Usage:
  weir [FLAG...]                         the console; runs piped input as a script
  weir [FLAG...] FILE [ARG...]           runs a script
  weir [FLAG...] -e CODE [ARG...]        runs code
  weir [FLAG...] --serve HOST:PORT [FILE] serves the variables over Arrow Flight
  weir [FLAG...] --connect URL [FILE]    the console of a server
  weir test [FLAG...] [--update] FILE... replays transcripts

Flags:
  -e CODE                 run CODE; it may be repeated
  -i                      open the console after the script or code
  -o FORMAT               table (default), csv, tsv, json, jsonl or markdown
  --clock real|manual     a manual clock moves only on Advance (default real)
  --cycle D               time between update cycles (default 100ms)
  --compute-workers N     size of the compute pool (default CPUs)
  --io-workers N          size of the I/O pool (default CPUs)
  --update-workers N      size of the update pool (default CPUs)
  --concurrent-workers N  size of the concurrent executor (default 4)
  --tz ZONE               zone for display, bins and times read without one:
                          a name such as Europe/Paris, or Local (default UTC)
  --trace                 report each table operation on standard error
  --record FILE           write input and output as a transcript for weir test;
                          the clock is then manual unless --clock says otherwise
  --max-memory SIZE       fail an operation that would take the process past SIZE,
                          such as 512MiB or 4GB (default 80% of the machine or cgroup)
  --serve HOST:PORT       serve beside the console, or until a signal; the token
                          is $WEIR_TOKEN, or a random one that is printed
  --tls-cert FILE         PEM certificate and key for --serve, which an address
  --tls-key FILE          that is not loopback needs
  --connect URL           run the code in the server at grpc://HOST:PORT or
                          grpc+tls://HOST:PORT, whose token is in $WEIR_TOKEN
  --update                with test, rewrite the transcripts that differ
  --version               print the version
  --help                  print this text

Exit status: 0; 1 after an error; 2 for bad usage; 130 when interrupted;
143 after SIGTERM, but 0 for a server.
`

const statusUsage = 2

// version is set by the linker, for a release.
var version string

// manual is read-only: embed needs a variable.
//
//go:embed docs/*.md
var manual embed.FS

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	o, err := parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		return 0
	case err != nil:
		message := strconv.Quote(err.Error()) // it may repeat an argument, which may hold anything
		fmt.Fprintf(os.Stderr, "weir: %s\nRun weir --help for usage.\n", strings.ReplaceAll(message[1:len(message)-1], `\"`, `"`))
		return statusUsage
	case o.version:
		fmt.Println("weir", o.Version)
		return 0
	case o.test:
		return repl.Test(o.Config, o.operands, o.update)
	}
	return repl.Run(o.Config, o.script())
}

// options is the command line, understood.
type options struct {
	repl.Config
	code                               *string // of -e
	interactive, test, update, version bool
	choseClock                         bool
	operands                           []string
}

func parse(args []string) (*options, error) {
	o := defaults()
	flags := o.flags()
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	o.operands = flags.Args()
	if o.test = o.code == nil && flags.Arg(0) == "test"; !o.test {
		o.Session.Args = o.operands
		if o.code != nil || len(o.operands) == 0 {
			o.Session.Args = append([]string{"weir"}, o.operands...)
		}
		if o.update {
			return nil, errors.New("--update is only for weir test")
		}
		return o, cmp.Or(o.checkConnecting(flags), o.checkServing())
	}
	// A script's flags are its own, but those of test may come anywhere.
	for o.operands = nil; flags.NArg() > 0; {
		if err := flags.Parse(flags.Args()[1:]); err != nil {
			return nil, err
		}
		if flags.NArg() > 0 {
			o.operands = append(o.operands, flags.Arg(0))
		}
	}
	if len(o.operands) == 0 || o.code != nil || o.interactive {
		return nil, errors.New("weir test takes one or more transcripts, and neither -e nor -i")
	}
	if o.Trace || o.Record != "" {
		return nil, errors.New("--trace and --record are not for weir test")
	}
	return o, cmp.Or(o.checkConnecting(flags), o.checkServing())
}

func (o *options) checkConnecting(flags *flag.FlagSet) (err error) {
	switch {
	case o.Connect == "":
		return nil
	case o.test:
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

func (o *options) checkServing() error {
	switch serves := o.Serve.Address != ""; {
	case serves && o.test:
		return errors.New("--serve is not for weir test")
	case serves:
		return o.Serve.Check()
	case o.Serve.CertFile != "" || o.Serve.KeyFile != "":
		return errors.New("--tls-cert and --tls-key are only for --serve")
	}
	return nil
}

func defaults() *options {
	o := &options{Config: repl.Config{Format: "table", Version: "(unknown)", Manual: manual}}
	if info, ok := debug.ReadBuildInfo(); ok {
		o.Version = cmp.Or(version, info.Main.Version)
	}
	s, cpus := &o.Session, runtime.GOMAXPROCS(0)
	s.Stdin, s.Stdout, s.Stderr = os.Stdin, os.Stdout, os.Stderr
	s.Args = []string{"weir"}
	s.ConcurrentWorkers = 4
	s.Engine.ComputeWorkers, s.Engine.IOWorkers, s.Engine.UpdateWorkers = cpus, cpus, cpus
	s.Engine.Cycle, s.Engine.Zone = 100*time.Millisecond, time.UTC
	return o
}

func (o *options) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("weir", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	engine := &o.Session.Engine
	flags.BoolVar(&o.interactive, "i", false, "")
	flags.BoolVar(&o.update, "update", false, "")
	flags.BoolVar(&o.Trace, "trace", false, "")
	flags.Func("record", "", func(file string) error {
		if o.Record = file; file == "" {
			return errors.New("want a file name")
		}
		engine.ManualClock = engine.ManualClock || !o.choseClock // as on replay
		return nil
	})
	flags.Func("serve", "", notEmpty(&o.Serve.Address, "HOST:PORT"))
	flags.Func("connect", "", notEmpty(&o.Connect, "grpc://HOST:PORT"))
	flags.StringVar(&o.Serve.CertFile, "tls-cert", "", "")
	flags.StringVar(&o.Serve.KeyFile, "tls-key", "", "")
	flags.BoolVar(&o.version, "version", false, "")
	flags.Func("e", "", func(code string) error {
		if o.code != nil {
			code = *o.code + "\n" + code
		}
		o.code = &code
		return nil
	})
	flags.Func("o", "", func(format string) error {
		o.Format = format
		return oneOf(format, "table", "csv", "tsv", "json", "jsonl", "markdown")
	})
	flags.Func("clock", "", func(clock string) error {
		engine.ManualClock, o.choseClock = clock == "manual", true
		return oneOf(clock, "real", "manual")
	})
	flags.Func("cycle", "", func(s string) (err error) {
		if engine.Cycle, err = time.ParseDuration(s); err != nil || engine.Cycle <= 0 {
			return errors.New("want a positive duration, such as 250ms")
		}
		return nil
	})
	flags.Func("tz", "", func(zone string) (err error) {
		engine.Zone, err = time.LoadLocation(zone)
		return err
	})
	flags.Func("max-memory", "", func(size string) error {
		const least = 16_000_000
		bytes, err := humanize.ParseBytes(size)
		if engine.MaxMemory = int64(min(bytes, math.MaxInt64)); err != nil || bytes < least {
			return errors.New("want a size of at least 16MB, such as 512MiB or 4GB")
		}
		return nil
	})
	flags.Func("compute-workers", "", workers(&engine.ComputeWorkers))
	flags.Func("io-workers", "", workers(&engine.IOWorkers))
	flags.Func("update-workers", "", workers(&engine.UpdateWorkers))
	flags.Func("concurrent-workers", "", workers(&o.Session.ConcurrentWorkers))
	return flags
}

func notEmpty(to *string, wanted string) func(string) error {
	return func(s string) error {
		if *to = s; s == "" {
			return errors.New("want " + wanted)
		}
		return nil
	}
}

func oneOf(value string, choices ...string) error {
	if !slices.Contains(choices, value) {
		return errors.New("want one of " + strings.Join(choices, ", "))
	}
	return nil
}

func workers(n *int) func(string) error {
	return func(s string) (err error) {
		if *n, err = strconv.Atoi(s); err != nil || *n < 1 || *n > exec.MaxWorkers {
			return fmt.Errorf("want a number from 1 to %d", exec.MaxWorkers)
		}
		return nil
	}
}

// script is nil if the code is to come from standard input.
func (o *options) script() *repl.Script {
	switch {
	case o.code != nil:
		return &repl.Script{Source: *o.code, Interactive: o.interactive}
	case len(o.operands) > 0:
		return &repl.Script{File: o.operands[0], Interactive: o.interactive}
	case o.interactive:
		return &repl.Script{Interactive: true}
	}
	return nil
}
