//go:build unix

package endtoend

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWatchRedrawsAChart(t *testing.T) {
	log := filepath.Join(t.TempDir(), "a.csv")
	must(t, os.WriteFile(log, []byte("k,n\nearly,1\n"), 0o600))
	file, err := os.OpenFile(log, os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	c := startConsole(t, t.TempDir(), "LOG="+log)
	c.watch(`Follow(os.Getenv("LOG")).View("on = k + '@' + GoroutineName()", "n").Bars("on", "n")`)
	c.await("early@concurrent-")
	_, err = file.WriteString("late,-3\n")
	must(t, err)
	c.await("late@concurrent-")
	c.press("q")
	c.await(leaveView)
	c.await(prompt)
	c.quit("\x04")
}
