//go:build !unix

package rebuild

import (
	"os"
	"os/exec"
	"os/signal"
)

// Exec runs binary with this process's streams, and gives its exit status.
func Exec(binary string, args []string) (status int, err error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the child gets Ctrl-C too, and decides
	cmd := exec.Command(binary, args...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 1, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
