package session

import (
	"context"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/split"
)

// A journal is what has succeeded, as a script. It belongs to serial-1.
type journal struct {
	keep     func(source string) bool
	script   strings.Builder
	declared map[string]bool
	// open is set if a script would compile a following declaration together with the last.
	open bool
}

func newJournal(keep func(source string) bool) journal {
	return journal{keep: keep, declared: map[string]bool{}}
}

// note adds pieces that took effect together, and reports whether they count as part of the script.
func (j *journal) note(pieces ...split.Piece) (kept bool) {
	if j.keep == nil {
		return true
	}
	var texts, names []string
	for _, piece := range pieces {
		texts = append(texts, strings.TrimSpace(piece.Text))
		if piece.Kind == split.Declaration || piece.Kind == split.Variable {
			names = append(names, check.DeclaredBy(piece)...)
		}
	}
	source := strings.Join(texts, "\n")
	if !j.keep(source) {
		return false
	}
	joinsLast := j.open && pieces[0].Kind == split.Declaration
	redefines := slices.ContainsFunc(names, func(name string) bool { return j.declared[name] })
	if joinsLast && redefines {
		j.script.WriteString("{} // what follows redefines a name\n")
	}
	for _, name := range names {
		j.declared[name] = true
	}
	j.script.WriteString(source + "\n")
	j.open = pieces[len(pieces)-1].Kind == split.Declaration
	return true
}

// noteProgram adds the declarations of a package main. Only a package clause lets
// variables come in any order, and only a script's first line can be one.
func (j *journal) noteProgram(pieces []split.Piece) {
	if j.keep == nil || len(pieces) == 0 {
		return
	}
	before := j.script.String()
	earlier := split.Pieces("", 1, before)
	hasOnlyImports := leadingImports(earlier) == len(earlier)
	if !hasOnlyImports {
		j.note(pieces...)
		return
	}
	j.script.Reset()
	j.script.WriteString("package main\n" + before)
	j.note(pieces...)
	j.script.WriteString("{} // the end of the package\n")
	j.open = false
}

// Script gives the statements that have succeeded, and that Keep chose, as a
// script that does the same. A client is given only their own.
func (s *Session) Script(ctx context.Context) (script string, err error) {
	err = s.serial.run(ctx, func(ctx context.Context) error {
		script = s.inputsOf(ctx).journal.script.String()
		if s.mainIsPending {
			script += "_ = main // declared, but not called\n"
		}
		return nil
	})
	return script, err
}
