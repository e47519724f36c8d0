package state

import (
	"fmt"
	"slices"
)

// NoticeMissingPast gives a notice if a call's table, which comes from these steps,
// lacks rows that an unbroken run would have had. A call gets only one.
func (r *Run) NoticeMissingPast(call string, steps ...*Step) {
	seen := map[*Step]bool{}
	at := slices.IndexFunc(steps, func(s *Step) bool { return r.lacksRows(s, seen) })
	if at < 0 {
		return
	}
	isFirst := r.noteLacking(call)
	if !isFirst {
		return
	}
	lineage := steps[at].lineage()
	source := lineage[slices.IndexFunc(lineage, r.resumes)]
	r.notice(fmt.Sprintf("%s lacks rows of earlier runs, since %s goes on from the state folder; "+
		"for all the rows, give this query a Follow of its own, after that one", call, source.Call))
}

// lacksRows reports whether s, or a step behind it, starts after its first row. It
// gives false for a step that is in seen.
func (r *Run) lacksRows(s *Step, seen map[*Step]bool) bool {
	if seen[s] {
		return false
	}
	seen[s] = true
	_, isRefilled := r.saved.Keepers[s.Key]
	if isRefilled && !s.Grows { // it gets back all that it held, as Recent does
		return false
	}
	return r.FirstRow(s.Key) > 0 || slices.ContainsFunc(s.Inputs, func(in *Step) bool { return r.lacksRows(in, seen) })
}

// noteLacking remembers a call, and reports whether it is new.
func (r *Run) noteLacking(call string) bool {
	const mostRemembered = 1000
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lacking[call] {
		return false
	}
	if len(r.lacking) == mostRemembered {
		clear(r.lacking)
	}
	r.lacking[call] = true
	return true
}
