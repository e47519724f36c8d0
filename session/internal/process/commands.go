package process

import (
	"bytes"
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// running replaces the calls that start a command and wait for it, so that the
// command does not outlive a script that is interrupted meanwhile.
func (p *Process) running(name string) any {
	switch name {
	case "(*os/exec.Cmd).Start":
		return p.startCommand
	case "(*os/exec.Cmd).Wait":
		return p.awaitCommand
	case "(*os/exec.Cmd).Run":
		return p.runCommand
	case "(*os/exec.Cmd).Output":
		return p.commandOutput
	case "(*os/exec.Cmd).CombinedOutput":
		return p.combinedOutput
	}
	return nil
}

func (p *Process) runCommand(cmd *exec.Cmd) error {
	// A command that a deferred call starts after an interrupt is cleaning up, and is left to it.
	isCleanup := p.runtime.Context().Err() != nil
	if err := p.startCommand(cmd); err != nil {
		return err
	}
	return p.await(cmd, !isCleanup)
}

// awaitCommand lets cmd outlive an interrupt, unless it would share the keyboard with the prompt.
func (p *Process) awaitCommand(cmd *exec.Cmd) error {
	isCleanup := p.runtime.Context().Err() != nil
	return p.await(cmd, p.readsTerminal(cmd) && !isCleanup)
}

func (p *Process) await(cmd *exec.Cmd, endsOnInterrupt bool) error {
	if p.hasTerminal(cmd) && p.terminal.Lend != nil {
		takeBack := p.terminal.Lend()
		defer takeBack()
	}
	ended := make(chan struct{})
	if endsOnInterrupt && cmd.Process != nil {
		defer p.terminate(cmd, ended)
	}
	var err error
	p.runtime.BlockOn(func() {
		defer close(ended)
		err = cmd.Wait()
	}, func() {})
	return err
}

// terminate stops a command that has not ended. It waits for one that has the
// terminal, which would otherwise restore its own modes under the next prompt.
func (p *Process) terminate(cmd *exec.Cmd, ended <-chan struct{}) {
	select {
	case <-ended:
		return
	default:
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		_ = cmd.Process.Kill() // the system has no such signal, or the command has just ended
	}
	if !p.hasTerminal(cmd) {
		return
	}
	_, resume := p.runtime.Yield()
	defer resume()
	hasEnded := endsSoon(ended)
	if !hasEnded && p.readsTerminal(cmd) {
		_ = cmd.Process.Kill() // it may have just ended
		endsSoon(ended)
	}
}

func endsSoon(ended <-chan struct{}) bool {
	const grace = 2 * time.Second
	select {
	case <-ended:
		return true
	case <-time.After(grace):
		return false
	}
}

func (p *Process) commandOutput(cmd *exec.Cmd) ([]byte, error) {
	if cmd.Stdout != nil {
		return cmd.Output() // which refuses
	}
	var stdout bytes.Buffer
	var stderr tail
	cmd.Stdout = &stdout
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	err := p.runCommand(cmd)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		exit.Stderr = stderr
	}
	return stdout.Bytes(), err
}

func (p *Process) combinedOutput(cmd *exec.Cmd) ([]byte, error) {
	if cmd.Stdout != nil || cmd.Stderr != nil {
		return cmd.CombinedOutput() // which refuses
	}
	var both bytes.Buffer
	cmd.Stdout = &both
	cmd.Stderr = &both
	err := p.runCommand(cmd)
	return both.Bytes(), err
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	const most = 64 << 10
	*t = append(*t, b...)
	*t = (*t)[max(len(*t)-most, 0):]
	return len(b), nil
}
