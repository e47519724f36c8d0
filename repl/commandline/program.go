package commandline

import (
	"bytes"
	"errors"
	"go/build"
	"os"
	"path/filepath"
	"strings"
)

// findProgram notes the leading operands that go run would take as a program, unless they are one script.
func (o *Options) findProgram() error {
	if o.code != nil || len(o.Operands) == 0 {
		return nil
	}
	files := 0
	for files < len(o.Operands) && strings.HasSuffix(o.Operands[files], ".go") {
		files++
	}
	first := o.Operands[0]
	info, err := os.Stat(first)
	isDir := err == nil && info.IsDir()
	isFile := err == nil && info.Mode().IsRegular()
	switch {
	case isDir && (filepath.IsAbs(first) || build.IsLocalImport(first)):
		o.program = []string{first}
	case isDir:
		o.program = []string{"./" + filepath.Clean(first)} // or the go command would read an import path
	case files > 1, files == 1 && isFile && embedsFiles(first):
		o.program = o.Operands[:files]
	default:
		return nil
	}
	o.Session.Args = append([]string{first}, o.Operands[len(o.program):]...)
	if o.Connect != "" || o.Record != "" {
		return errors.New("--connect and --record take one script, not a directory, several Go files or a file with go:embed")
	}
	return nil
}

func embedsFiles(name string) bool {
	text, _ := os.ReadFile(name) // Running it reports the error.
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("//go:embed ")) {
			return true
		}
	}
	return false
}
