package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/spell"
)

// Expand puts the home directory in place of a leading ~/.
func Expand(path string) (string, error) {
	rest, ok := strings.CutPrefix(path, "~/")
	if !ok {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}

// IsPacked reports whether path is named as a compressed file.
func IsPacked(path string) bool {
	return slices.Contains([]string{".gz", ".zst", ".bz2", ".xz", ".zip"}, strings.ToLower(filepath.Ext(path)))
}

// Stat refuses a directory, and offers a near name for a missing file.
func Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, missingError{near: nearName(path)}
	case err == nil && info.IsDir():
		return nil, errors.New("it is a directory, not a file")
	}
	return info, WithoutPath(err)
}

// WithoutPath gives the cause of an error whose file the caller will name.
func WithoutPath(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}

type missingError struct{ near string }

func (e missingError) Error() string {
	if e.near == "" {
		return "no such file"
	}
	return fmt.Sprintf("no such file; did you mean %q?", e.near)
}

func (missingError) Unwrap() error { return fs.ErrNotExist }

// nearName gives a path beside path that it may be a misspelling of, or "". Names
// are compared without extensions, which would make any two look alike.
func nearName(path string) string {
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(dir))
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	var stems []string
	names := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		_, seen := names[stem(name)]
		isBestForStem := !seen || filepath.Ext(name) == filepath.Ext(base)
		if !entry.IsDir() && isBestForStem {
			stems = append(stems, stem(name))
			names[stem(name)] = name
		}
	}
	if near := spell.Nearest(stem(base), stems); near != "" && names[near] != base {
		return dir + names[near]
	}
	return ""
}
