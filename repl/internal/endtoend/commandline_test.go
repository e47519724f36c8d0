package endtoend

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCommandLine(t *testing.T) {
	build(t)
	testscript.Run(t, testscript.Params{
		Dir: root + "/testdata/cli",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, noExitDelay)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARG... runs weir and checks that it exits with N.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if err := ts.Exec("weir", args[1:]...); err != nil {
					exit, ok := err.(*exec.ExitError) //nolint:errorlint // Exec does not wrap it
					if !ok {
						ts.Fatalf("%v", err)
					}
					got = exit.ExitCode()
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	})
}

func expectStatus(t *testing.T, cmd *exec.Cmd, want int) {
	t.Helper()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != want {
		t.Fatalf("ended with %v, want status %d", err, want)
	}
}

// A piped is weir running between two pipes.
type piped struct {
	*exec.Cmd
	in     io.WriteCloser
	out    io.ReadCloser
	lines  *bufio.Scanner
	stderr bytes.Buffer
}

func startPiped(t *testing.T, args ...string) *piped {
	p := &piped{Cmd: weir(t, args...)}
	var err error
	p.in, err = p.StdinPipe()
	must(t, err)
	p.out, err = p.StdoutPipe()
	must(t, err)
	p.lines, p.Stderr = bufio.NewScanner(p.out), &p.stderr
	must(t, p.Start())
	return p
}

func (p *piped) exchange(t *testing.T, send, want string) {
	t.Helper()
	_, err := io.WriteString(p.in, send)
	must(t, err)
	if p.lines.Scan(); p.lines.Text() != want {
		t.Fatalf("read %q, want %q", p.lines.Text(), want)
	}
}

func TestPipedStatementsRunAsTheyArrive(t *testing.T) {
	p := startPiped(t)
	p.exchange(t, "x := 1 +\n2\nx\n", "3")
	p.exchange(t, "func f() int { return x * 2 }; f()\n", "6")
	must(t, p.in.Close())
	expectStatus(t, p.Cmd, 0)
}

func TestInterruptEndsAScript(t *testing.T) {
	for _, then := range []string{"", "for {}", "time.Sleep(time.Hour)"} {
		p := startPiped(t)
		p.exchange(t, `fmt.Println("ready"); `+then+"\n", "ready")
		must(t, p.Process.Signal(os.Interrupt))
		expectStatus(t, p.Cmd, 130)
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	for _, code := range []string{
		`for { fmt.Println("X") }`,
		`for { os.Stdout.WriteString("X\n") }`,
		`for { fmt.Fprintln(os.Stdout, "X") }`,
		`EmptyTable(1000000).View("X = i")`,
	} {
		p := startPiped(t, "-o", "csv", "-e", code)
		p.exchange(t, "", "X")
		must(t, p.out.Close())
		if expectStatus(t, p.Cmd, 0); p.stderr.Len() > 0 {
			t.Errorf("%s complained: %s", code, &p.stderr)
		}
	}
}

func TestLongPipedLiteral(t *testing.T) {
	cmd := weir(t)
	cmd.Stdin = strings.NewReader("s := []int{\n" + strings.Repeat("\t1000000,\n", 3000) + "} // a, b,\nlen(s)\n")
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "3000\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
