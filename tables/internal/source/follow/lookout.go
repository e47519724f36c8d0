package follow

import (
	"context"
	"fmt"
	"time"
)

// mostUnread bounds the descriptors, and the deleted files' space, that a reader which is behind holds.
const mostUnread = 100

// lookOut opens each file that the path comes to name while the reader is held
// back, so that rotations cannot take one away unread. It returns once ctx ends.
func (t *tail) lookOut(ctx context.Context) {
	for t.wait(ctx, t.period) {
		t.glance()
	}
}

func (t *tail) glance() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.lookedAt) < 2*t.period {
		return
	}
	unread := 0
	for _, f := range t.files {
		if f.retired && f.offset == 0 {
			unread++
		}
	}
	if unread < mostUnread {
		_ = t.find() // the reader's own look reports what lasts
	} else if !t.lapped {
		t.lapped = true
		notice := fmt.Sprintf("the table fell %d files behind the writer, and may have missed some after those", mostUnread)
		t.ended = append(t.ended, block{part: &part{name: t.path}, last: true, notice: notice})
	}
}
