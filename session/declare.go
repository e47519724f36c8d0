package session

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/split"
)

// A declaration is the source of some current functions, methods, types or
// constants. It is compiled again when a name that it mentions changes meaning.
type declaration struct {
	piece    split.Piece
	names    []string
	mentions map[string]bool
	broken   bool // it no longer compiles, or its type could not gain a method
}

// neighbours counts the leading declarations that can be compiled together: up to one that redefines another.
func neighbours(pieces []split.Piece) int {
	declared := map[string]bool{}
	for n, piece := range pieces {
		if piece.Kind != split.Declaration {
			return n
		}
		names := check.DeclaredBy(piece)
		if slices.ContainsFunc(names, func(name string) bool { return declared[name] }) {
			return n
		}
		for _, name := range names {
			declared[name] = true
		}
	}
	return len(pieces)
}

// declare compiles neighbouring declarations together, and runs their initialisers.
func (s *Session) declare(ctx context.Context, entered []split.Piece) error {
	pieces := slices.DeleteFunc(slices.Clone(entered), s.isCurrent)
	if len(pieces) == 0 {
		return nil
	}
	var initialise func()
	err := s.locked(func() (err error) {
		var changed []string
		initialise, changed, err = s.compile(pieces)
		s.refresh(changed)
		return err
	})
	if outgrown := s.outgrownBy(err); outgrown != nil {
		outgrown.broken = true
		if slices.ContainsFunc(entered, func(p split.Piece) bool { return p.Text == outgrown.piece.Text }) {
			return s.declare(ctx, entered)
		}
	}
	if err != nil {
		return err
	}
	for _, d := range s.declarations {
		if slices.Contains(d.names, "main") && slices.Contains(pieces, d.piece) {
			s.mainIsPending = true
		}
	}
	return s.run(ctx, pieces[0], initialise)
}

// outgrownBy gives the declaration of the type, if any, that err says must be declared again.
func (s *Session) outgrownBy(err error) *declaration {
	fault, ok := errors.AsType[*check.Error](err)
	if !ok {
		return nil
	}
	for _, d := range s.declarations {
		if !d.broken && slices.Contains(d.names, fault.Outgrown) {
			return d
		}
	}
	return nil
}

// explainOrder adds the way out to an error that comes of an earlier one about a
// forward reference, as when two functions that call each other are entered apart.
func (s *Session) explainOrder(err error) error {
	var fault *check.Error
	if !errors.As(err, &fault) || fault.Undefined == "" {
		return err
	}
	if s.refused[fault.Undefined] {
		fault.Message = "undefined: " + fault.Undefined + "; its declaration failed. " +
			"Enter declarations that need each other as one input, such as on one line with ; between"
	}
	for _, name := range fault.Declares {
		s.refused[name] = true
	}
	return err
}

// isCurrent reports whether piece repeats a type, which must stay the type of its values.
func (s *Session) isCurrent(piece split.Piece) bool {
	return strings.HasPrefix(piece.Text, "type") &&
		slices.ContainsFunc(s.declarations, func(d *declaration) bool { return !d.broken && d.piece.Text == piece.Text })
}

// compile puts declarations into effect. It returns the names whose meaning
// changed under an older declaration. It needs s.scope.
func (s *Session) compile(pieces []split.Piece) (initialise func(), changed []string, err error) {
	unit, err := s.checker.Declarations(pieces)
	if err != nil {
		return nil, nil, err
	}
	initialise, err = s.program.Declare(unit)
	if err != nil {
		unit.Undo()
		return nil, nil, err
	}
	for _, obj := range unit.Defined {
		s.bind(obj)
	}
	var added []*declaration
	for i, file := range unit.Files {
		names := check.Declares(file)
		changed = append(changed, names...)
		for _, name := range names {
			s.retire(name)
		}
		if len(names) > 0 && pieces[i].Kind == split.Declaration {
			added = append(added, &declaration{piece: pieces[i], names: names, mentions: unit.Mentions(file)})
		}
	}
	// The new declarations were compiled with the new meanings, so only older ones matter.
	changed = slices.DeleteFunc(changed, func(name string) bool { return !s.isMentioned(name) })
	s.declarations = append(s.declarations, added...)
	return initialise, changed, nil
}

func (s *Session) isMentioned(name string) bool {
	return slices.ContainsFunc(s.declarations, func(d *declaration) bool { return d.mentions[name] })
}

// retire forgets the declaration of a name that now means something else.
func (s *Session) retire(name string) {
	s.declarations = slices.DeleteFunc(s.declarations, func(d *declaration) bool { return slices.Contains(d.names, name) })
}

// refresh compiles again whatever depends on the changed names. A function that
// no longer compiles fails when it is called, until a later change mends it.
func (s *Session) refresh(changed []string) {
	stale := s.dependants(changed)
	for len(stale) > 0 {
		var pieces []split.Piece
		for _, d := range stale {
			pieces = append(pieces, d.piece)
		}
		_, _, err := s.compile(pieces)
		var fault *check.Error
		if !errors.As(err, &fault) {
			return
		}
		i := min(fault.Piece, len(stale)-1)
		s.breakDeclaration(stale[i], err)
		stale = slices.Delete(stale, i, i+1)
	}
}

// dependants gives the declarations that mention the changed names, directly or through others.
func (s *Session) dependants(changed []string) (stale []*declaration) {
	for i := 0; i < len(changed); i++ {
		for _, d := range s.declarations {
			if d.mentions[changed[i]] && !slices.Contains(stale, d) {
				stale = append(stale, d)
				changed = append(changed, d.names...)
			}
		}
	}
	return stale
}

// breakDeclaration makes the functions and methods of d fail with cause when they are called.
func (s *Session) breakDeclaration(d *declaration, cause error) {
	d.broken = true
	for _, name := range d.names {
		owner, method, isMethod := strings.Cut(name, ".")
		obj := s.checker.Lookup(owner)
		if isMethod && obj != nil {
			obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, obj.Pkg(), method)
		}
		if fn, ok := obj.(*types.Func); ok {
			s.program.Break(fn, fmt.Errorf("%s no longer compiles: %w", name, cause))
		}
	}
}

// noteComments remembers the comment above each declaration of src, which starts
// at the line first. At a prompt, such a comment is the input before.
func (s *Session) noteComments(inputs *inputState, first int, src string, pieces []split.Piece) {
	lines := strings.Split(src, "\n")
	above := func(end int) string {
		start := end
		for start > 0 && strings.HasPrefix(strings.TrimSpace(lines[start-1]), "//") {
			start--
		}
		var comment strings.Builder
		if start == 0 {
			comment.WriteString(inputs.comment)
		}
		for _, line := range lines[start:end] {
			comment.WriteString(strings.TrimSpace(line) + "\n")
		}
		return comment.String()
	}
	for i, piece := range pieces {
		startsLine := i == 0 || pieces[i-1].Line < piece.Line
		if piece.Kind != split.Declaration || !startsLine {
			continue
		}
		delete(s.comments, piece)
		if comment := above(piece.Line - first); comment != "" {
			s.comments[piece] = comment
		}
	}
	inputs.comment = above(len(lines))
}
