// Package plural spells a number with its noun, for messages.
// Like package host, it may change in any release.
package plural

import "strconv"

// Count gives "1 row" or "2 rows".
func Count(n int, noun string) string { return Irregular(n, noun, noun+"s") }

// Irregular is Count for a noun whose plural must be given.
func Irregular(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
