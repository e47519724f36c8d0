package follow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// behind gives what a tail reads after so many rotations, each seen only by its lookout.
func behind(t *testing.T, rotations int) (lines, notices string) {
	path := filepath.Join(t.TempDir(), "app.log")
	reader := &tail{path: path}
	defer reader.close()
	for n := range rotations {
		if err := os.WriteFile(path+".new", fmt.Appendln(nil, n), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(path+".new", path); err != nil {
			t.Fatal(err)
		}
		reader.glance()
	}
	err := reader.look()
	for more := true; more && err == nil; {
		var b block
		b, more, err = reader.next(100)
		lines, notices = lines+string(b.data), notices+b.notice
	}
	if err != nil {
		t.Fatal(err)
	}
	return lines, notices
}

func TestFilesRotatedAwayWhileBehindAreRead(t *testing.T) {
	if lines, notices := behind(t, 4); lines != "0\n1\n2\n3\n" || notices != "" {
		t.Errorf("it read %q, and said %q", lines, notices)
	}
}

func TestFallingTooFarBehindIsTold(t *testing.T) {
	lines, notices := behind(t, mostUnread+10)
	if !strings.HasSuffix(lines, "\n99\n100\n109\n") || strings.Count(notices, "fell 100 files behind") != 1 {
		t.Errorf("it read %q, and said %q", lines, notices)
	}
}
