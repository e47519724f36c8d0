package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The three lines are taken from the screen, as a newcomer would take them.
func TestHelpLeadsToALiveTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.log")
	log, err := os.Create(path)
	must(t, err)
	defer log.Close()
	request := func(route string, ms int) {
		_, err := fmt.Fprintf(log, "time=%s route=%s ms=%d\n", time.Now().UTC().Format(time.RFC3339), route, ms)
		must(t, err)
	}
	request("/quick", 12)

	c := startConsole(t, t.TempDir(), "NO_COLOR=1")
	help := c.enter(":help")
	start := strings.Split(help[strings.Index(help, "reqs :="):], "\n")[:3]
	c.expect(strings.Replace(start[0], "app.log", path, 1), "")
	c.expect(strings.TrimSpace(start[1]), "")
	c.press(strings.TrimSpace(start[2]) + "\r")
	c.await("/quick")
	request("/slow", 987)
	c.await("/slow")
	c.await("987")
	c.await("/quick") // moved down
	c.press("q")
	c.await(prompt)
	c.quit(":quit\r")
}
