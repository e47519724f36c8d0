// Package peers runs, for tests, the outside programs that weir is checked against.
// A test is skipped if its program is missing, unless $WEIR_REQUIRE_TOOLS is set.
package peers

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Python runs a script that imports module, in $WEIR_PYTHON or python3, and gives its output.
func Python(t testing.TB, module, script string, args ...string) []byte {
	t.Helper()
	python := cmp.Or(os.Getenv("WEIR_PYTHON"), "python3")
	return run(t, module, exec.Command(python, append([]string{"-c", "import " + module + "\n" + script}, args...)...))
}

// DuckDB gives the result of a query as CSV with a header, in which null is empty.
func DuckDB(t testing.TB, query string) []byte {
	t.Helper()
	return run(t, "duckdb", exec.Command("duckdb", "-csv", "-nullvalue", "", "-c", query))
}

// Logrotate rotates the logs that a configuration names, whether or not they are due.
func Logrotate(t testing.TB, configuration, state string) {
	t.Helper()
	run(t, "logrotate", exec.Command("logrotate", "--force", "--state", state, configuration))
}

// run skips the test if the program or module is missing, unless
// $WEIR_REQUIRE_TOOLS is set.
func run(t testing.TB, name string, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	missing := cmd.Process == nil || bytes.Contains(stderr.Bytes(), []byte("ModuleNotFoundError"))
	if missing && os.Getenv("WEIR_REQUIRE_TOOLS") == "" {
		t.Skip(name, "is not installed")
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return out
}

// moduleRoot is found before any test can change the working directory.
var moduleRoot = func() string {
	goMod, _ := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(goMod)))
}()

// Data gives the path of a public test file, and skips the test if it is absent.
func Data(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(moduleRoot, "../shared/data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}
