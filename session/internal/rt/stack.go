package rt

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Site is a function of a script, or a statement at its top level.
type Site struct {
	Name string // as runtime.Func gives it, or TopLevel
	File string
	// Source is text of File that holds the function, and FirstLine the line on which that starts.
	Source    string
	FirstLine int
	// Implicit is set for code that the user did not write, which stacks leave out.
	Implicit bool
}

// TopLevel is the name of the code that is in no function.
const TopLevel = "top level"

// A Position is the line that one call has reached.
type Position struct {
	*Site
	Line int
	// Omitted is how many of its callers a stack leaves out.
	Omitted int
}

func (p Position) sourceLine() string {
	line := p.FirstLine
	for text := range strings.Lines(p.Source) {
		if line == p.Line {
			return strings.TrimSpace(text)
		}
		line++
	}
	return ""
}

// A stack keeps so many calls at each end.
const (
	innermostKept = 12
	outermostKept = 6
)

func (f *Frame) position() Position { return Position{Site: f.site, Line: f.Line} }

// stack lists the calls under way, innermost first. Its cost does not grow with their number.
func (t *thread) stack() (calls []Position) {
	for f := t.top; f.depth > 0; f = f.caller {
		tooMany := len(calls) == innermostKept && f.depth > outermostKept
		if tooMany {
			calls[len(calls)-1].Omitted = f.depth - outermostKept
			f = &t.base
			for f.depth < outermostKept {
				f = f.callee
			}
		}
		if f.Line > 0 {
			calls = append(calls, f.position())
		}
	}
	if t.origin.Site != nil {
		calls = append(calls, t.origin)
	}
	return calls
}

// Callers lists at most limit of the script calls under way on the calling goroutine,
// innermost first, after the first skip of them.
func (r *Runtime) Callers(skip, limit int) (calls []Position) {
	t := r.current()
	if t == nil {
		return nil
	}
	for f := t.top; f.depth > 0 && len(calls) < limit; f = f.caller {
		switch {
		case f.Line == 0 || f.site.Implicit:
		case skip > 0:
			skip--
		default:
			calls = append(calls, f.position())
		}
	}
	return calls
}

// Trace gives the calls that led to the panic or stack overflow behind err, each with
// its source, as lines to follow err's own. It is empty if err's own place says it all.
func Trace(err error) string {
	var stack []Position
	for p, ok := errors.AsType[*Panic](err); ok; p, ok = errors.AsType[*Panic](p.Unwrap()) {
		if (p.kind == panicked || p.kind == overflow) && p.stack != nil {
			stack = p.stack
		}
	}
	var calls []Position
	for _, call := range stack {
		last := len(calls) - 1
		switch {
		case call.Implicit:
		case last >= 0 && calls[last].Site == call.Site && calls[last].Line == call.Line:
			calls[last].Omitted += 1 + call.Omitted
		default:
			calls = append(calls, call)
		}
	}
	saysMore := slices.ContainsFunc(calls, func(call Position) bool {
		return call.Omitted > 0 || call.File != calls[0].File || call.Line != calls[0].Line
	})
	if !saysMore {
		return ""
	}
	var text strings.Builder
	for _, call := range calls {
		call.write(&text)
	}
	return text.String()
}

// longestSource is the most characters of a line that a trace shows.
const longestSource = 120

func (p Position) write(text *strings.Builder) {
	fmt.Fprintf(text, "\n  at %s (%s:%d)", strings.TrimPrefix(p.Name, "main."), p.File, p.Line)
	source := []rune(strings.ReplaceAll(p.sourceLine(), "\t", " "))
	if len(source) > longestSource {
		source = append(source[:longestSource-1], '…')
	}
	if len(source) > 0 {
		text.WriteString("\n      " + string(source))
	}
	if p.Omitted == 1 {
		text.WriteString("\n  ... 1 more call")
	} else if p.Omitted > 1 {
		fmt.Fprintf(text, "\n  ... %d more calls", p.Omitted)
	}
}
