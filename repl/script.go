package repl

import (
	"fmt"
	"os"

	"github.com/weir/weir/repl/internal/opening"
)

// A Script is code to run before, or instead of, reading standard input.
type Script struct {
	File   string // where the code is
	Source string // the code, if File is empty
	// Program, if set, is a directory or Go files to run as go run does. File is its first.
	Program []string
	// View, if set, is data to open in place of any code.
	View *opening.Request
	// Interactive opens the console afterwards, even if the script fails.
	Interactive bool
	// Absent is set for -i alone. Standard input then has the code, which it never has after an empty -e.
	Absent bool
}

// isGiven reports whether the code comes from the command line, and not from standard input.
func (s *Script) isGiven() bool { return s != nil && !s.Absent }

func (s *Script) hasCode() bool { return s != nil && s.File+s.Source != "" }

func (s *Script) load() (code, error) {
	if s.File == "" {
		return code{argumentName, 1, withoutPreamble(s.Source)}, nil
	}
	if err := opening.CheckScript(s.File); err != nil {
		return code{}, err
	}
	source, err := os.ReadFile(s.File)
	if err != nil {
		return code{}, fmt.Errorf("weir: %w", err)
	}
	return code{s.File, 1, withoutPreamble(string(source))}, nil
}
