package modules

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// Get fetches MODULE[@VERSION] into weir's own module. It gives each module that
// was added or changed, as PATH@VERSION.
func Get(ctx context.Context, query string) (changed []string, err error) {
	path, _, _ := strings.Cut(query, "@")
	isPath := module.CheckPath(strings.TrimSuffix(path, "/...")) == nil || isPackagePath(path)
	if !isPath || strings.ContainsAny(query, " \t\n") {
		return nil, fmt.Errorf("%q is not a module; write one such as github.com/google/uuid or gopkg.in/yaml.v3@v3.0.1", query)
	}
	if err := createOwn(); err != nil {
		return nil, err
	}
	w := own(append(os.Environ(), "GOTOOLCHAIN=local"))
	before, err := w.requirements(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := w.run(ctx, "get", "-modfile=go.mod", "--", query); err != nil {
		return nil, err
	}
	after, err := w.requirements(ctx)
	for _, r := range after {
		if !slices.Contains(before, r) {
			changed = append(changed, r.Path+"@"+r.Version)
		}
	}
	return changed, err
}

// isPackagePath accepts a package inside a module, whose path starts with a host name.
func isPackagePath(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return module.CheckImportPath(path) == nil && module.CheckPath(host) == nil
}

func createOwn() error {
	if err := os.MkdirAll(OwnDir(), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(filepath.Join(OwnDir(), "go.mod"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = f.WriteString("module weir.invalid/fetched\n\ngo 1.26\n")
	return errors.Join(err, f.Close())
}
