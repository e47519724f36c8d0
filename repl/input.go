package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/repl/internal/transcript"
	"github.com/weir/weir/session"
)

// An input is where typed or piped code comes from.
type input interface {
	// ReadLine returns the next line, or from a terminal the next entry, without the
	// final newline. After io.EOF at a continuation prompt it is called again.
	ReadLine(ctx context.Context, prompt string) (string, error)
	// Remember is given each whole entry.
	Remember(entry string)
}

// A code is Go source or a command, and where it starts.
type code struct {
	file string
	line int
	text string
}

// errorf gives an error whose text starts with the place of c.
func (c code) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", c.file, c.line, fmt.Errorf(format, args...))
}

// join makes one piece of consecutive ones.
func join(pieces []code) code {
	texts := make([]string, len(pieces))
	for i, c := range pieces {
		texts[i] = c.text
	}
	return code{pieces[0].file, pieces[0].line, strings.Join(texts, "\n")}
}

// withoutPreamble drops a byte order mark, makes a comment of a #! line, and
// makes line endings plain. No line moves.
func withoutPreamble(src string) string {
	src = strings.TrimPrefix(src, "\ufeff")
	if strings.HasPrefix(src, "#!") {
		src = "//" + src
	}
	return strings.ReplaceAll(src, "\r\n", "\n")
}

// An entryReader gathers lines into whole statements or commands.
type entryReader struct {
	in    input
	file  string
	lines int // read so far
	// interrupted is told of Ctrl-C, which only a terminal gives.
	interrupted func()
}

// next returns the next entry. One that the input's end cuts short is returned
// as it is, for the session to say what it lacks.
func (r *entryReader) next(ctx context.Context) (code, error) {
	var text strings.Builder
	_, readsEntries := r.in.(*terminal.Terminal)
	for prompt := transcript.Prompt; ; prompt = transcript.Continuation {
		line, err := r.in.ReadLine(ctx, prompt)
		if errors.Is(err, terminal.ErrInterrupt) {
			r.in.Remember(unfinishedLines(line))
			r.interrupted()
			return code{}, nil
		}
		if errors.Is(err, io.EOF) && text.Len() > 0 {
			break
		}
		if err != nil {
			return code{}, err
		}
		if r.lines == 0 && text.Len() == 0 {
			line = withoutPreamble(line)
		}
		text.WriteString(line + "\n")
		if readsEntries || !incomplete(text.String()) {
			break
		}
	}
	entry := code{r.file, r.lines + 1, strings.TrimSuffix(text.String(), "\n")}
	r.lines += strings.Count(text.String(), "\n")
	r.in.Remember(strings.TrimSpace(entry.text))
	return entry, nil
}

// unfinishedLines gives what history keeps of a discarded entry: the whole lines of one that was still being written.
func unfinishedLines(discarded string) string {
	if !incomplete(discarded + "\n") {
		return ""
	}
	return strings.TrimSpace(discarded[:strings.LastIndexByte(discarded, '\n')+1])
}

// longEntry is the size in bytes past which scanning an entry anew at each line would show.
const longEntry = 16 << 10

func incomplete(entry string) bool {
	if len(entry) > longEntry {
		// The usual long entry is a literal, and no statement ends in a comma.
		last := entry[strings.LastIndexByte(entry[:len(entry)-1], '\n')+1:]
		if strings.HasSuffix(last, ",\n") && !strings.Contains(last, "//") {
			return true
		}
	}
	if isCommand(entry) {
		entry = codeIn(entry)
	}
	return session.Incomplete(entry)
}

// A lineInput reads a pipe or a file, and shows no prompts.
type lineInput struct {
	r     *bufio.Reader
	ended bool
}

func newLineInput(r io.Reader) *lineInput { return &lineInput{r: bufio.NewReader(r)} }

func (in *lineInput) ReadLine(ctx context.Context, _ string) (string, error) {
	if in.ended {
		return "", io.EOF
	}
	var line string
	var err error
	read := make(chan struct{})
	go func() { // a read cannot be cancelled, only left behind
		defer close(read)
		line, err = in.r.ReadString('\n')
	}()
	select {
	case <-read:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	in.ended = err != nil
	if in.ended && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("weir: %w", err)
	}
	if line == "" {
		return "", io.EOF
	}
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), nil
}

func (*lineInput) Remember(string) {}

// openEditor starts the line editor, and sends through it all output that is bound for the screen.
func openEditor(keyboard *os.File, out *output) (*terminal.Terminal, error) {
	history, err := terminal.HistoryFile()
	if err != nil {
		out.notice("weir: history will not be saved: " + err.Error())
	}
	editor, err := terminal.Open(keyboard, out.screen, terminal.Config{
		Continuation: transcript.Continuation,
		HistoryFile:  history,
		Colour:       deviceOf(out.screen).Colour,
		Emphasis:     os.Getenv("TERM") != "dumb",
	})
	if err != nil {
		return nil, fmt.Errorf("weir: cannot use the terminal: %w", err)
	}
	out.share(editor)
	return editor, nil
}
