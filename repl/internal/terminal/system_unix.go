//go:build unix

package terminal

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// suspend does what Ctrl-Z does outside raw mode, and returns on resuming.
// readline's own way hangs when there is no shell to stop for, as in a container.
func suspend() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-resumed:
	case <-time.After(100 * time.Millisecond): // the signal was ignored
	}
}

const controllingTerminal = "/dev/tty"

func notifyResize(c chan<- os.Signal) { signal.Notify(c, syscall.SIGWINCH) }

// TakeForeground makes this process's group the foreground of tty again, if a child
// has died with it. Until then, a read or a change of modes would stop the process.
func TakeForeground(tty *os.File) {
	holder, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	if err != nil {
		return
	}
	holderIsGone := errors.Is(syscall.Kill(-holder, 0), syscall.ESRCH) // signal 0 only asks
	if !holderIsGone {
		return
	}
	own, err := unix.Getpgid(0)
	if err != nil {
		return
	}
	// Taking it needs SIGTTOU blocked, which Go does portably only as it starts a child.
	cmd := exec.Command("/bin/sh", "-c", ":")
	cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Pgid: own, Ctty: int(tty.Fd())}
	_ = cmd.Run() // if it fails, the shell's fg still works
}
