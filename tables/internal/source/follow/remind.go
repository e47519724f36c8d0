package follow

import "time"

// remindEvery is the least time between two warnings of a source's rejects.
const remindEvery = 10 * time.Second

// A reminder paces the warnings that follow a source's first. Its times are the
// engine's, and it belongs to the table's steps.
type reminder struct {
	started bool  // the source has given its first warning
	next    int64 // the earliest time for another
	waiting bool  // there are rejects for that one
}

// due gives the warning for this step, if there is one. The last step need not wait.
func (r *reminder) due(out *output, now int64, last bool) []string {
	if !r.started && out.rejects.Count() > 0 {
		r.started = true
		r.next = now + int64(remindEvery)
	}
	if now < r.next && !last {
		r.waiting = out.rejects.HasUntold()
		return nil
	}
	r.waiting = false
	warning := out.untoldRejects()
	if len(warning) > 0 {
		r.next = now + int64(remindEvery)
	}
	return warning
}
