package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// storedV1 holds what the first release's binary stored. Never rewrite it with a later one.
// That binary made the folder "written" with make.weir, and "read" is what it read from each file.
const storedV1 = root + "/testdata/stored/v1"

func TestStoredFilesReadAsTheyDid(t *testing.T) {
	files, err := os.ReadDir(storedV1 + "/written")
	must(t, err)
	if len(files) == 0 {
		t.Fatal("no stored files")
	}
	for _, file := range files {
		want, err := os.ReadFile(filepath.Join(storedV1, "read", file.Name()+".txt"))
		must(t, err)
		options := ""
		if filepath.Ext(file.Name()) == ".xlsx" { // the changelog's upgrade step for a column of days
			options = `, Types("at time")`
		}
		script := fmt.Sprintf(`t := Read(%q%s); t.Write("-", Format("jsonl")); t.Meta().Write("-")`, file.Name(), options)
		if got := runStored(t, "written", "-e", script); got != string(want) {
			t.Errorf("%s reads as\n%s\nand not as\n%s", file.Name(), got, want)
		}
	}
}

func TestAStoredScriptAndTranscriptRun(t *testing.T) {
	if got := runStored(t, ".", "-o", "csv", "saved.weir"); got != "Sym,Qty\né,14\nB,10\nA,6\n" {
		t.Errorf("the saved script printed %q", got)
	}
	if got := runStored(t, ".", "test", "recorded.txtar"); got != "ok recorded.txtar\n" {
		t.Errorf("replaying the transcript printed %q", got)
	}
}

func TestAStoredHistoryIsRecalled(t *testing.T) {
	history, err := os.ReadFile(storedV1 + "/history")
	must(t, err)
	state := t.TempDir()
	must(t, os.Mkdir(filepath.Join(state, "weir"), 0o700))
	must(t, os.WriteFile(filepath.Join(state, "weir", "history"), history, 0o600))
	c := startConsole(t, state)
	c.expect("func"+up, "") // an entry of three lines
	c.expect("len"+up, "42\n")
	c.quit("\x04")

	kept, err := os.ReadFile(filepath.Join(state, "weir", "history"))
	must(t, err)
	if !strings.HasPrefix(string(kept), string(history)) {
		t.Errorf("the history became %q", kept)
	}
}

// runStored gives all that weir prints when it runs in a folder of storedV1.
func runStored(t *testing.T, folder string, args ...string) string {
	t.Helper()
	cmd := weir(t, args...)
	cmd.Dir = filepath.Join(storedV1, folder)
	cmd.Env = append(cmd.Env, "TZ=UTC")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("weir %q: %v\n%s", args, err, out)
	}
	return string(out)
}
