package follow

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// startCommand passes each line of a command's standard error to notice.
func startCommand(argv []string, notice func(string)) (*command, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	ownGroup(cmd)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &command{cmd: cmd, stdout: stdout, relayed: make(chan struct{}), exited: make(chan struct{})}
	go c.relay(stderr, notice)
	return c, nil
}

// A command is a reader of its standard output.
type command struct {
	cmd     *exec.Cmd
	stdout  io.ReadCloser
	relayed chan struct{} // closed at the end of its standard error
	exited  chan struct{} // closed once it has been waited for
	reaping sync.Once
	err     error // set before exited is closed
}

func (c *command) relay(stderr io.Reader, notice func(string)) {
	defer close(c.relayed)
	lines := bufio.NewReader(stderr)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		notice(string(line))
	}
}

// Read ends with the command's failure, if any, in place of io.EOF.
func (c *command) Read(p []byte) (int, error) {
	n, err := c.stdout.Read(p)
	if errors.Is(err, io.EOF) {
		<-c.reap()
		if c.err != nil {
			err = fmt.Errorf("the command ended with %w", c.err)
		}
	}
	return n, err
}

// exitGrace is how long a command has to end by itself once asked to, and its
// children to finish writing to standard error.
const exitGrace = time.Second

// reap gives a channel that is closed once the command has been waited for.
func (c *command) reap() <-chan struct{} {
	c.reaping.Do(func() { go c.wait() })
	return c.exited
}

// wait lets the relay finish first, since exec.Cmd.Wait closes its pipe.
func (c *command) wait() {
	select {
	case <-c.relayed:
	case <-time.After(exitGrace):
	}
	c.err = c.cmd.Wait()
	close(c.exited)
}

// stop ends the command and its children.
func (c *command) stop() {
	select {
	case <-c.exited:
		return
	default:
	}
	signalGroup(c.cmd, terminate)
	select {
	case <-c.reap():
	case <-time.After(exitGrace):
		signalGroup(c.cmd, os.Kill)
		<-c.exited
	}
}
