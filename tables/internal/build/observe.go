package build

import (
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/work"
)

// Observe runs an operation in sight of the engine's Observer. run gives the
// rows that are to be reported.
func (e *Engine) Observe(name string, run func(*Op) (rows int, err error)) error {
	return e.observe(e.NewOp(name), run)
}

func (e *Engine) observe(o *Op, run func(*Op) (rows int, err error)) error {
	name := o.log.Name
	observer := e.observer()
	if observer == nil {
		_, err := run(o)
		return err
	}
	outcome := host.Outcome{Operation: host.Operation{Name: name}, Failed: true}
	start := time.Now()
	end := observer.Begin(name, o.progress)
	defer func() {
		outcome.Arguments = o.log.Arguments
		outcome.Time = time.Since(start)
		for _, entry := range o.log.Entries() {
			if entry.Phase == work.Init {
				outcome.Goroutines = append(outcome.Goroutines, entry.Goroutine)
			}
		}
		end(outcome)
	}()
	rows, err := run(o)
	outcome.Rows = rows
	outcome.Failed = err != nil
	return err
}

// Written gives the number of rows that Write took.
func (o *Op) Written() int { return int(o.toWrite.Load()) }

// progress goes by rows for a Write, and by bytes for a Follow, as both make many small passes.
func (o *Op) progress() host.Progress {
	if loaded := o.loaded.Load(); loaded != nil {
		return *loaded
	}
	if total := o.toWrite.Load(); total > 0 {
		var done int64
		for _, entry := range o.log.Entries() {
			done += int64(entry.Rows)
		}
		if 0 < done && done <= total {
			return host.Progress{Done: done, Total: total}
		}
	}
	pass, done, total := o.log.Progress()
	return host.Progress{Pass: pass, Done: done, Total: total}
}
