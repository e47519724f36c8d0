package viewer

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/weir/weir/repl/internal/viewer/layout"
	"github.com/weir/weir/tables/host"
)

// A strip is a log's rows and errors over time. Tasks count them.
type strip struct {
	activity *host.Activity // may be nil
	counting *task[*host.Activity]
	spans    int         // asked of the latest task
	outdated atomic.Bool // the table has changed since that began
	next     time.Time   // no task begins earlier
}

// stripPause is the least time between two counts.
const stripPause = 500 * time.Millisecond

// drawStrip gives layout.StripLines lines, which are blank until the first count is done.
func (v *Viewer) drawStrip(canvas layout.Canvas) (lines []string, again time.Duration) {
	s := v.sheet()
	again = v.refreshStrip(s, layout.StripBuckets(canvas.Width))
	a := s.strip.activity
	if a == nil {
		return make([]string, layout.StripLines), again
	}
	to := a.Start.Add(time.Duration(len(a.Rows)) * a.Width)
	cursor := timeOf(s.frame, s.line())
	return canvas.Strip(layout.Strip{From: a.Start, To: to, Rows: a.Rows, Errors: a.Errors, Cursor: cursor}), again
}

// refreshStrip gives how soon to call it again, or 0.
func (v *Viewer) refreshStrip(s *sheet, spans int) time.Duration {
	strip := &s.strip
	if done := strip.counting; done.finished() {
		strip.counting = nil
		strip.activity = done.result // a table that fails says so when its rows are read
		// Counting a large table takes at most a fifth of the time.
		strip.next = time.Now().Add(max(stripPause, 4*time.Since(done.began)))
	}
	isCurrent := !strip.outdated.Load() && spans == strip.spans
	if strip.counting != nil || isCurrent {
		return 0
	}
	if wait := time.Until(strip.next); wait > 0 {
		return wait
	}
	strip.outdated.Store(false)
	strip.spans = spans
	strip.counting = start(s.ctx, v, func(ctx context.Context) (*host.Activity, error) { return s.table.Activity(ctx, spans) })
	return 0
}
