package viewer

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/host"
)

// A task is work on another goroutine. Its result may be read once it has finished.
type task[T any] struct {
	began  time.Time
	cancel context.CancelFunc
	done   chan struct{}
	result T
	err    error
}

// start runs work, which must not touch the viewer, and then asks for a redraw.
func start[T any](ctx context.Context, v *Viewer, work func(context.Context) (T, error)) *task[T] {
	ctx, cancel := context.WithCancel(ctx)
	t := &task[T]{began: time.Now(), cancel: cancel, done: make(chan struct{})}
	v.tasks.Go(func() {
		defer v.redraw()
		defer close(t.done)
		defer cancel()
		t.result, t.err = work(ctx)
	})
	return t
}

// finished is false of a nil task.
func (t *task[T]) finished() bool {
	if t == nil {
		return false
	}
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

const (
	// quickJob is how long a job may hold up the screen, so that keys typed ahead
	// of a quick one apply to its result.
	quickJob = 50 * time.Millisecond
	// progressPeriod is the time between two reports of progress.
	progressPeriod = 100 * time.Millisecond
)

// A job is a task that a key began. There is one at a time.
type job struct {
	*task[outcome]
	title    string
	progress atomic.Pointer[func() host.Progress]
	typed    *input // opened again if the job fails; may be nil
}

// An outcome is what a job has come to.
type outcome struct {
	sheet  *sheet // to show; the viewer must push or drop it
	found  *host.Found
	record []host.Field
	notice string
}

// begin starts a job. None may be under way.
func (v *Viewer) begin(title string, work func(context.Context, host.Report) (outcome, error)) {
	j := &job{title: title}
	report := func(progress func() host.Progress) { j.progress.Store(&progress) }
	j.task = start(v.ctx, v, func(ctx context.Context) (outcome, error) { return work(ctx, report) })
	v.job = j
}

// collectJob takes the job's outcome, if it has one or is quick to get one.
func (v *Viewer) collectJob() {
	j := v.job
	if j == nil {
		return
	}
	select {
	case <-j.done:
	case <-time.After(quickJob - time.Since(j.began)):
	}
	if !j.finished() {
		return
	}
	v.job = nil
	v.notice = j.result.notice
	v.problem = j.err
	switch {
	case j.err != nil:
		v.input = cmp.Or(v.input, j.typed)
	case j.result.sheet != nil:
		v.push(j.result.sheet)
	case j.result.found != nil:
		v.sheet().jump(j.result.found)
	case j.result.record != nil:
		v.popup = &popup{fields: j.result.record}
	}
}

// cancelJob does not wait for the job to stop.
func (v *Viewer) cancelJob() {
	j := v.job
	if j == nil {
		return
	}
	v.job = nil
	j.cancel()
	v.tasks.Go(func() {
		<-j.done
		if made := j.result.sheet; made != nil {
			made.drop()
		}
	})
}

// status tells how far the job has come.
func (j *job) status() string {
	text := fmt.Sprintf("Esc cancels · %.1fs", time.Since(j.began).Seconds())
	if progress := j.progress.Load(); progress != nil && *progress != nil {
		text += percent(" · ", (*progress)())
	}
	return text + " · " + j.title
}

// percent gives "" if the total is unknown.
func percent(prefix string, p host.Progress) string {
	if p.Total <= 0 {
		return ""
	}
	text := fmt.Sprintf("%s%d%%", prefix, min(100*p.Done/p.Total, 100))
	if p.Pass > 1 {
		text += fmt.Sprint(" of pass ", p.Pass)
	}
	return text
}
