package endtoend

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// copyStart runs a script, and gives the lines of both its streams.
func copyStart(t *testing.T, script string, args ...string) (*exec.Cmd, *bufio.Scanner) {
	path := filepath.Join(t.TempDir(), "script.go")
	must(t, os.WriteFile(path, []byte(script), 0o600))
	cmd := weir(t, append(args, path)...)
	cmd.Env = append(cmd.Env, "WEIR_TOKEN=copy-token")
	out, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_, _ = io.Copy(io.Discard, out)
		_ = cmd.Wait()
	})
	return cmd, bufio.NewScanner(out)
}

// copyLine gives the rest of the next line, which must start with prefix.
func copyLine(t *testing.T, lines *bufio.Scanner, prefix string) string {
	t.Helper()
	lines.Scan()
	rest, ok := strings.CutPrefix(lines.Text(), prefix)
	if !ok {
		t.Fatalf("got %q, want %q", lines.Text(), prefix)
	}
	return rest
}

func TestCopySurvivesRestartsOfTheServer(t *testing.T) {
	serve := func(address string, price int) (*exec.Cmd, string) {
		script := `in := NewInput("Sym string key", "Px int"); in.Add("a", 1); in.Add("b", %d); Tick(); t := in.Table(); println("ready")`
		cmd, lines := copyStart(t, fmt.Sprintf(script, price), "--serve", address)
		url := copyLine(t, lines, "weir: serving on ")
		copyLine(t, lines, "ready")
		return cmd, url
	}
	server, url := serve("127.0.0.1:0", 10)
	_, client := copyStart(t, fmt.Sprintf(`t := Connect(%q).Table("t")
t.OnUpdate(func(c *Change) {
	if m := c.Modified(); m.Size() > 0 { println("modified", m.Size(), m.Get(0, "Px").(int64), c.Added().Size(), c.Removed().Size()) }
})
println("rows", t.Size())`, url))
	copyLine(t, client, "rows 2")
	for i, signal := range []os.Signal{syscall.SIGTERM, os.Kill} {
		must(t, server.Process.Signal(signal))
		_ = server.Wait() // its status is the signal's
		copyLine(t, client, "Connect: lost "+url)
		server, _ = serve(strings.TrimPrefix(url, "grpc://"), 20+i)
		// The notice and the cycle come from two goroutines.
		both := copyLine(t, client, "") + "\n" + copyLine(t, client, "")
		if !strings.Contains(both, url+" is back") || !strings.Contains(both, fmt.Sprintf("modified 1 %d 0 0", 20+i)) {
			t.Fatalf("after %v:\n%s", signal, both)
		}
	}
}
