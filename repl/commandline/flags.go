package commandline

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // --tz works where the system has no zone files

	"github.com/dustin/go-humanize"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/repl"
)

// Usage is the text of --help.
const Usage = `weir runs Go scripts over tables that update incrementally.

Usage:
  weir [FLAG...]                         the console; runs piped input as a script
  weir [FLAG...] view [PATH...]          explores logs or tables, or piped input, by keys
  weir [FLAG...] DATA...                 the same, for app.log, a.csv, a folder of logs...
  weir [FLAG...] FILE [ARG...]           runs a script
  weir [FLAG...] DIR|A.go B.go [ARG...]  runs a program, as go run does
  weir [FLAG...] -e CODE [ARG...]        runs code
  weir [FLAG...] --serve HOST:PORT [FILE] serves the variables over Arrow Flight
  weir [FLAG...] --connect URL [FILE]    the console of a server
  weir test [FLAG...] [--update] FILE... replays transcripts

Flags:
  -e CODE                 run CODE; it may be repeated
  -i                      open the console on the terminal after the script or code
  -o FORMAT               table (default), records, csv, tsv, json, jsonl, markdown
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
  --state DIR             keep in DIR how far each AppendTo has got, and go on from there
  --serve HOST:PORT       serve beside the console, or until a signal; the token
                          is $WEIR_TOKEN, or a random one that is printed
  --tls-cert FILE         PEM certificate and key for --serve, which an address
  --tls-key FILE          that is not loopback needs
  --connect URL           run the code in the server at grpc://HOST:PORT or
                          grpc+tls://HOST:PORT, whose token is in $WEIR_TOKEN
  --with PKG              run a weir with PKG compiled in; it may be repeated
  --update                with test, rewrite the transcripts that differ
  --version               print the version
  --help                  print this text

Exit status: 0; 1 after an error; 2 for bad usage; 130 when interrupted;
143 after SIGTERM and 129 after SIGHUP, but 0 for a server.
`

func defaults() *Options {
	o := &Options{Config: repl.Config{Format: "table"}}
	s := &o.Session
	cpus := runtime.GOMAXPROCS(0)
	s.Args = []string{"weir"}
	s.ConcurrentWorkers = 4
	s.Engine.ComputeWorkers = cpus
	s.Engine.IOWorkers = cpus
	s.Engine.UpdateWorkers = cpus
	s.Engine.Cycle = 100 * time.Millisecond
	s.Engine.Zone = time.UTC
	return o
}

func (o *Options) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("weir", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	engine := &o.Session.Engine
	flags.BoolVar(&o.interactive, "i", false, "")
	flags.BoolVar(&o.Update, "update", false, "")
	flags.BoolVar(&o.Trace, "trace", false, "")
	flags.Func("record", "", func(file string) error {
		o.Record = file
		if file == "" {
			return errors.New("want a file name")
		}
		engine.ManualClock = engine.ManualClock || !o.choseClock // as on replay
		return nil
	})
	flags.Func("state", "", notEmpty(&engine.State, "a folder"))
	flags.Func("serve", "", notEmpty(&o.Serve.Address, "HOST:PORT"))
	flags.Func("connect", "", notEmpty(&o.Connect, "grpc://HOST:PORT"))
	flags.StringVar(&o.Serve.CertFile, "tls-cert", "", "")
	flags.StringVar(&o.Serve.KeyFile, "tls-key", "", "")
	flags.BoolVar(&o.ShowVersion, "version", false, "")
	flags.Func("e", "", func(code string) error {
		if o.code != nil {
			code = *o.code + "\n" + code
		}
		o.code = &code
		return nil
	})
	flags.Func("with", "", func(pkg string) error {
		o.With = append(o.With, pkg)
		if pkg == "" || strings.HasPrefix(pkg, "-") {
			return errors.New("want an import path or a directory, such as ./fast")
		}
		return nil
	})
	flags.Func("o", "", func(format string) error {
		o.Format = format
		return oneOf(format, "table", "records", "csv", "tsv", "json", "jsonl", "markdown")
	})
	flags.Func("clock", "", func(clock string) error {
		engine.ManualClock = clock == "manual"
		o.choseClock = true
		return oneOf(clock, "real", "manual")
	})
	flags.Func("cycle", "", func(s string) (err error) {
		engine.Cycle, err = time.ParseDuration(s)
		if err != nil || engine.Cycle <= 0 {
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
		engine.MaxMemory = int64(min(bytes, math.MaxInt64))
		if err != nil || bytes < least {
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
		*to = s
		if s == "" {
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
		*n, err = strconv.Atoi(s)
		if err != nil || *n < 1 || *n > exec.MaxWorkers {
			return fmt.Errorf("want a number from 1 to %d", exec.MaxWorkers)
		}
		return nil
	}
}
