// Package opening decides how weir view opens its paths: which are data, whether
// to follow or read them, and the Go statement that does so. Start at [Request.Statement].
package opening

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// dataName matches the base names of data, in lower case: perhaps rotated, and perhaps compressed.
var dataName = lazyregexp.New(`(\.(log|logfmt|csv|tsv|json|jsonl|ndjson|parquet|parq|pq|arrows?|feather|ipc|xlsx|xlsm)|^syslog|_log)([-._][-._:t\d]+|\.old)?$|\.(gz|zst)$`)

// IsData reports whether the first operand of weir is plainly data, and not a script or a program.
func IsData(path string) bool {
	if isURL(path) {
		return true
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return !holdsGo(path)
	}
	if !dataName.MatchString(strings.ToLower(filepath.Base(path))) {
		return false
	}
	isScript := bytes.HasPrefix(headOf(path), []byte("#!"))
	return !isScript
}

func isURL(path string) bool { return isDownload(path) || isBroker(path) }

func isDownload(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

var brokerURL = lazyregexp.New(`^(kafka|nats)[a-z+]*://`)

func isBroker(path string) bool { return brokerURL.MatchString(path) }

// holdsGo reports whether a folder has Go files, or is the top of a module.
func holdsGo(folder string) bool {
	entries, _ := os.ReadDir(folder) // opening it reports the error
	for _, entry := range entries {
		if name := entry.Name(); name == "go.mod" || strings.HasSuffix(name, ".go") {
			return true
		}
	}
	return false
}

// HeadBytes is how much of an input's start shows what it is.
const HeadBytes = 64 << 10

// headOf gives the start of a regular file, or nothing. It leaves a pipe unread.
func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return bytesAt(path, 0, HeadBytes)
}

// bytesAt gives what it can read of n bytes. Whatever opens the file for its rows reports any error.
func bytesAt(path string, offset, n int64) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, offset, n))
	return data
}

// A file is a regular file that a path stands for.
type file struct {
	path string
	fs.FileInfo
}

// filesOf gives the first files of a path, folder or glob, apart from hidden ones.
func filesOf(path string) (files []file) {
	const most = 200
	tops := []string{path}
	if isGlob(path) {
		tops, _ = filepath.Glob(path)
	}
	for _, top := range tops {
		if info, err := os.Stat(top); err == nil && info.IsDir() {
			top += string(filepath.Separator) // so that a link is followed
		}
		_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
			isHidden := err == nil && name != top && strings.ContainsAny(entry.Name()[:1], "._")
			switch {
			case len(files) == most:
				return fs.SkipAll
			case isHidden && entry.IsDir():
				return fs.SkipDir
			case err != nil || isHidden:
				return nil
			}
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, file{name, info})
			}
			return nil
		})
	}
	return files
}

func isGlob(path string) bool {
	_, err := os.Lstat(path)
	return err != nil && !isURL(path) && strings.ContainsAny(path, "*?[")
}

// isMany reports whether a path may stand for several files.
func isMany(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || isGlob(path)
}
