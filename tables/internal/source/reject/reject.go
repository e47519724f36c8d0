// Package reject keeps the records that a source could not read. A Ledger has those of one
// source, and bound.go limits the memory that they take. Package rejected shows them as a table.
package reject

import "fmt"

// A Reject is a record that was left out, or in which a cell that did not fit
// its column was made null.
type Reject struct {
	File         string
	Line         int // from 1, or 0 if unknown
	Text, Reason string
	// More counts the rejects that follow this one in its file, and are not kept.
	More int
}

// Place says where the record is.
func (r Reject) Place() string {
	if r.Line == 0 {
		return "a line"
	}
	return fmt.Sprint("line ", r.Line)
}

// Warning sums up some rejects.
func Warning(rejects []Reject) string {
	count := Count(rejects)
	summary := "1 line rejected, at"
	if count > 1 {
		summary = fmt.Sprintf("%d lines rejected, the first at", count)
	}
	warning := fmt.Sprintf("%s %s: %.200s; see Rejects()", summary, rejects[0].Place(), rejects[0].Reason)
	if count > len(rejects) {
		warning += fmt.Sprintf(", which has room for %d of them", len(rejects))
	}
	return warning
}

// Reminder sums up later rejects, each a line or a message, given the first's place and reason.
func Reminder(count int, noun, place, reason string) string {
	if count == 1 {
		return fmt.Sprintf("1 more %s rejected, at %s: %.200s; see Rejects()", noun, place, reason)
	}
	return fmt.Sprintf("%d more %ss rejected, the first at %s: %.200s; see Rejects()", count, noun, place, reason)
}
