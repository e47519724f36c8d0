// Package rebuild makes a weir with more packages compiled in, for weir --with.
// It serves the weir command alone, and may change in any release.
//
// It builds from the source that the running weir carries, in a Go workspace
// with the user's modules. It writes only to its cache and the go command's.
package rebuild

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"github.com/weir/weir/session/internal/symbols"
)

// Config describes a build.
type Config struct {
	// Packages are import paths or patterns, each with an optional @VERSION, or directories.
	Packages []string
	Source   fs.FS // weir's module
	Version  string
	Stderr   io.Writer // is told of a build, and gets the go command's messages
}

// Register makes a package available to scripts. The generated code calls it from an init function.
func Register(path, name string, entries func() []symbols.Entry) {
	symbols.Register(path, name, entries)
}

// A build is the making of one binary.
type build struct {
	Config
	local locals
	dir   string // in the cache
}

// Binary returns the file of a weir that has the packages. It builds one unless the cache has it up to date.
func Binary(config Config) (string, error) {
	local, err := findLocals()
	if err != nil {
		return "", err
	}
	b := &build{Config: config, local: local}
	b.dir, err = b.cacheDir()
	if err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(b.dir, lockName))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }() // the process's end releases it too
	if b.isCurrent() {
		return b.binary(), nil
	}
	if _, err := exec.LookPath("go"); err != nil {
		return "", errors.New("it needs a Go toolchain, and there is no go command on PATH; see https://go.dev/dl")
	}
	b.tell("building with %s; the first build can take minutes", strings.Join(b.Packages, ", "))
	removeUnused(filepath.Dir(b.dir))
	return b.binary(), b.run()
}

func (b *build) run() error {
	if err := os.RemoveAll(b.stampFile()); err != nil {
		return err
	}
	if err := b.makeWorkspace(); err != nil {
		return err
	}
	patterns, err := b.resolve()
	if err != nil {
		return err
	}
	// The stamp is taken first, so that an edit during the build causes another.
	inputs, err := b.stampInputs(patterns)
	if err != nil {
		return err
	}
	overlay, err := b.generate(patterns)
	if err != nil {
		return err
	}
	args := append([]string{"build"}, buildFlags()...)
	args = append(args, "-overlay", overlay, "-ldflags", "-s -w", "-o", b.binary(), ".")
	if err := b.goCommand(args...).Run(); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	return inputs.save(b.stampFile())
}

// buildFlags are the same for every step, so that each finds what the last has compiled.
func buildFlags() []string { return []string{"-mod=readonly", "-trimpath", "-buildvcs=false"} }

func (b *build) binary() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(b.dir, "weir.exe")
	}
	return filepath.Join(b.dir, "weir")
}

func (b *build) sourceDir() string { return filepath.Join(b.dir, "source") }

func (b *build) workFile() string { return filepath.Join(b.dir, "go.work") }

func (b *build) environment() []string {
	return append(os.Environ(), "GOWORK="+b.workFile(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "PWD="+b.sourceDir())
}

func (b *build) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = b.sourceDir()
	cmd.Env = b.environment()
	cmd.Stderr = b.Stderr
	return cmd
}

func (b *build) tell(format string, args ...any) {
	_, _ = fmt.Fprintf(b.Stderr, "weir: "+format+"\n", args...)
}
