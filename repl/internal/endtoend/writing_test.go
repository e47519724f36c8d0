//go:build linux

package endtoend

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// expectOnlyFile checks that path is alone in its directory.
func expectOnlyFile(t *testing.T, path, want string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if got, err := os.ReadFile(path); err != nil || string(got) != want || len(entries) != 1 {
		t.Errorf("the file has %.100q (%v), want %.100q; the directory has %v", got, err, want, entries)
	}
}

func existingFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "t.csv")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestSignalDuringWriteLeavesTheOldFile(t *testing.T) {
	for sig, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		for _, call := range []string{"t.Write(os.Args[1])", "go t.Write(os.Args[1]); select {}"} {
			path := existingFile(t, "old")
			p := startPiped(t, "-e", `func f(n int) int { if n == 0 { fmt.Println("begun"); time.Sleep(time.Hour) }; return n }
				t := EmptyTable(9).View("n = f(i)"); `+call, path)
			p.exchange(t, "", "begun")
			must(t, p.Process.Signal(sig))
			expectStatus(t, p.Cmd, status)
			expectOnlyFile(t, path, "old")
		}
	}
}

func TestSignalEndsAWaitForAFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(path, 0o600))
	for _, unread := range []bool{false, true} {
		p := startPiped(t, "-e", `fmt.Println("begun"); EmptyTable(1e6).View("n = i").Write(os.Args[1])`, path)
		if p.exchange(t, "", "begun"); unread {
			fifo, err := os.Open(path)
			must(t, err)
			t.Cleanup(func() { fifo.Close() })
			_, err = fifo.Read(make([]byte, 1))
			must(t, err)
		}
		must(t, p.Process.Signal(syscall.SIGINT))
		expectStatus(t, p.Cmd, 130)
	}
}

func TestFullDisk(t *testing.T) {
	const rows = `EmptyTable(1000).View("n = i")`
	for _, code := range []string{
		rows + `.Write(os.Args[1]); fmt.Println("went on")`,
		`in := NewInput("n int"); in.Table().AppendTo(os.Args[1]); in.AddAll(` + rows + `)`,
		`in := NewInput("n int"); in.Table().AppendTo(os.Args[1]); in.AddAll(` + rows + `); Tick()`,
		`in := NewInput("n int"); in.Table().AppendTo(os.Args[1]); in.AddAll(` + rows + `); os.Exit(0)`,
	} {
		path := existingFile(t, "n\n1\n")
		p := startPiped(t, "-e", `fmt.Println("ready"); _, _ = fmt.Scanln(); `+code, path)
		p.exchange(t, "", "ready")
		must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1001, Max: 1001}, nil))
		p.exchange(t, "\n", "")
		expectStatus(t, p.Cmd, 1)
		if said := p.stderr.String(); strings.Count(said, "\n") != 1 || !strings.HasSuffix(said, path+": file too large\n") {
			t.Errorf("%s said %q", code, said)
		}
		expectOnlyFile(t, path, "n\n1\n")
	}
}

func TestNoRowIsLostAtExit(t *testing.T) {
	const opening = `func f(n int) int { return n * 2 }; in := NewInput("n int"); in.Table().View("m = f(n)").AppendTo(%q); in.Add(1)`
	for _, c := range []struct {
		then   string
		signal os.Signal
		status int
	}{
		{}, {then: "os.Exit(3)", status: 3}, {then: `panic("x")`, status: 1},
		{"for {}", syscall.SIGINT, 130}, {"select {}", syscall.SIGTERM, 143},
	} {
		path := existingFile(t, "")
		p := startPiped(t, "--clock", "manual", "-e", fmt.Sprintf(opening, path)+`; fmt.Println("ready"); `+c.then)
		if p.exchange(t, "", "ready"); c.signal != nil {
			must(t, p.Process.Signal(c.signal))
		}
		expectStatus(t, p.Cmd, c.status)
		expectOnlyFile(t, path, "m\n2\n")
	}
	path, c := existingFile(t, ""), startConsole(t, t.TempDir())
	c.enter(fmt.Sprintf(opening, path))
	c.quit("\x04")
	expectOnlyFile(t, path, "m\n2\n")
}

func TestAppendToAClosedPipeIsQuiet(t *testing.T) {
	p := startPiped(t, "-o", "jsonl", "-e", `Follow("-", Blink()).AppendTo("-")`)
	p.exchange(t, "n\n1\n", `{"n":1}`)
	must(t, p.out.Close())
	_, err := io.WriteString(p.in, "2\n")
	must(t, err)
	if expectStatus(t, p.Cmd, 0); p.stderr.Len() > 0 {
		t.Errorf("it complained: %s", &p.stderr)
	}
}

func TestDevStdoutIsNotReplaced(t *testing.T) {
	path := existingFile(t, "")
	out, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	defer out.Close()
	cmd := weir(t, "-e", `t := Follow("-"); fmt.Println("a"); t.Write("/dev/stdout"); t.Write("/dev/null"); fmt.Println("z")`)
	cmd.Stdin, cmd.Stdout = strings.NewReader("n\n1\n2"), out
	must(t, cmd.Run())
	expectOnlyFile(t, path, "a\nn\n1\n2\nz\n")
}

func TestWriteToATerminalEscapes(t *testing.T) {
	c := startConsole(t, t.TempDir())
	c.expect(`s := "\x1b[2J"; t := EmptyTable(1).Update("x = s"); t.Write("-")`, "x\n\\x1b[2J\n")
	c.expect(`l := t.AppendTo("-", NoHeader())`, "\\x1b[2J\n")
	c.quit("\x04")
}
