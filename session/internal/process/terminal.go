package process

import (
	"io"
	"os"
	"os/exec"

	"golang.org/x/term"
)

// A Terminal is what child processes get in place of the script's streams.
type Terminal struct {
	// Stdout and Stderr are nil where a child's output must pass through the stream.
	Stdout, Stderr *os.File
	// Lend, if set, is called as the script begins to wait for a child that has the terminal.
	Lend func() (takeBack func())
}

// startCommand gives cmd the files behind the script's streams. Given anything
// else, os/exec makes a pipe, and copies standard input into it past the child's end.
func (p *Process) startCommand(cmd *exec.Cmd) error {
	stdin := cmd.Stdin
	stdout := cmd.Stdout
	stderr := cmd.Stderr
	// Only a field that held a file is put back: os/exec's goroutines read the others.
	if file := p.fileBehindReader(stdin); file != nil {
		cmd.Stdin = file
		defer func() { cmd.Stdin = stdin }()
	}
	if file := p.terminalBehind(stdout); file != nil {
		cmd.Stdout = file
		defer func() { cmd.Stdout = stdout }()
	}
	if file := p.terminalBehind(stderr); file != nil {
		cmd.Stderr = file
		defer func() { cmd.Stderr = stderr }()
	}
	return cmd.Start()
}

func (p *Process) hasTerminal(cmd *exec.Cmd) bool {
	return p.readsTerminal(cmd) || p.terminalBehind(cmd.Stdout) != nil || p.terminalBehind(cmd.Stderr) != nil
}

func (p *Process) readsTerminal(cmd *exec.Cmd) bool {
	file := p.fileBehindReader(cmd.Stdin)
	return file != nil && term.IsTerminal(int(file.Fd()))
}

func (p *Process) fileBehindReader(r io.Reader) *os.File {
	if r != io.Reader(p.stdin) {
		return nil
	}
	file, _ := p.stdin.from.(*os.File)
	return file
}

// terminalBehind gives nil for a remote console's output.
func (p *Process) terminalBehind(w io.Writer) *os.File {
	stream, isStream := w.(*output)
	switch {
	case !isStream || stream.instead() != nil:
		return nil
	case w == p.Stdout:
		return p.terminal.Stdout
	}
	return p.terminal.Stderr
}
