// Weir is a console that runs Go scripts over tables that update incrementally.
package main

import (
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/repl"
	"github.com/weir/weir/repl/commandline"
	"github.com/weir/weir/session/rebuild"
)

const (
	statusFailed = 1
	statusUsage  = 2
)

// version is set by the linker, for a release.
var version string

// manual is read-only: embed needs a variable.
//
//go:embed docs
var manual embed.FS

// source is weir's own module, so that --with builds this very weir wherever it
// was installed from. It is read-only: embed needs a variable.
//
//go:embed go.mod go.sum main.go docs exec repl session tables
var source embed.FS

// builtWith is set, by generated code, in a weir that --with has built.
var builtWith []string

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	o, err := commandline.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(commandline.Usage)
		return 0
	case err != nil:
		// The error may repeat an argument, which may hold anything.
		fmt.Fprintf(os.Stderr, "weir: %s\nRun weir --help for usage.\n", escaped(err.Error()))
		return statusUsage
	}
	o.Version = "(unknown)"
	o.Manual = manual
	if info, ok := debug.ReadBuildInfo(); ok {
		o.Version = cmp.Or(version, info.Main.Version)
	}
	o.Session.Stdin = os.Stdin
	o.Session.Stdout = os.Stdout
	o.Session.Stderr = os.Stderr
	switch {
	case o.ShowVersion:
		fmt.Println("weir", o.Version)
		return 0
	case len(o.With) > 0 && !slices.Equal(o.With, builtWith):
		return runWith(o.With, o.Version, args)
	case o.Test:
		return repl.Test(o.Config, o.Operands, o.Update)
	}
	return repl.Run(o.Config, o.Script())
}

// escaped spells as Go does whatever in text cannot be printed. It leaves quotes as they are.
func escaped(text string) string {
	quoted := strconv.Quote(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

// runWith hands the command line to a weir that has the packages compiled in.
func runWith(packages []string, version string, args []string) int {
	binary, err := rebuild.Binary(rebuild.Config{Packages: packages, Source: source, Version: version, Stderr: os.Stderr})
	status := statusFailed
	if err == nil {
		status, err = rebuild.Exec(binary, args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "weir: --with:", err)
	}
	return status
}
