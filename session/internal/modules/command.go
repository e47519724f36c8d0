// Package modules finds the source of Go packages with the go command: in the
// module of the working directory, and then in a module of weir's own.
//
// Only [Get] may download anything or change a go.mod, and only weir's own.
package modules

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/adrg/xdg"
)

// ErrNoToolchain says that the go command is missing.
var ErrNoToolchain = errors.New("that needs the Go toolchain, and there is no go command in $PATH")

// OwnDir is the directory of the module that Get fills. It may not exist yet.
func OwnDir() string { return filepath.Join(xdg.DataHome, "weir", "module") }

// A workspace says where and how to run the go command.
type workspace struct {
	dir   string // empty for the working directory
	env   []string
	flags []string // for go list
}

// offline is an environment in which the go command downloads nothing. GOPROXY
// alone would still let it fetch the modules that GOPRIVATE names.
func offline() []string {
	return append(os.Environ(), "GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off", "GOTOOLCHAIN=local", "GOPACKAGESDRIVER=off",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH) // whatever the user cross-compiles for
}

// current gives the workspace of the working directory, which may be in no module.
func current(ctx context.Context) (workspace, error) {
	w := workspace{env: offline()}
	flags, err := w.run(ctx, "env", "GOFLAGS")
	// Otherwise the default stands, which is read-only too, and uses a vendor directory.
	if bytes.Contains(flags, []byte("-mod=mod")) {
		w.flags = []string{"-mod=readonly"}
	}
	return w, err
}

// own gives the workspace of weir's module. Its flag overrides any in GOFLAGS.
func own(env []string) workspace {
	return workspace{
		dir: OwnDir(), env: append(env, "GOWORK=off", "GO111MODULE=on"),
		flags: []string{"-modfile=" + filepath.Join(OwnDir(), "go.mod"), "-mod=readonly"},
	}
}

// workspaces lists where to look for a package, in order.
func workspaces(ctx context.Context) ([]workspace, error) {
	w, err := current(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(OwnDir(), "go.mod")); errors.Is(err, fs.ErrNotExist) {
		return []workspace{w}, nil
	}
	return []workspace{w, own(offline())}, nil
}

// run gives the standard output of a go command. Its error is the command's own text.
func (w workspace) run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = w.dir
	cmd.Env = w.env
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNoToolchain
	case stderr.Len() > 0:
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	}
	return nil, err
}

// A requirement is a line of a go.mod.
type requirement struct {
	Path, Version string
	Indirect      bool
}

func (w workspace) requirements(ctx context.Context) ([]requirement, error) {
	out, err := w.run(ctx, "mod", "edit", "-json")
	if err != nil {
		return nil, err
	}
	var file struct{ Require []requirement }
	if err := json.Unmarshal(out, &file); err != nil {
		return nil, fmt.Errorf("go mod edit: %w", err)
	}
	return file.Require, nil
}
