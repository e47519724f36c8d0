// Package spell finds the name that a mistyped one was meant to be, for the hints in error
// messages. Nearest is for a few candidates, and Slip for many.
package spell

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest gives the candidate closest to name, ignoring case, or "" if none
// is close enough to be a slip of the keyboard.
func Nearest(name string, candidates []string) string {
	return within(min((len(name)+1)/2, 4), name, candidates)
}

// Slip is Nearest for a large vocabulary, in which most names have a distant
// neighbor. It allows one wrong letter, or two in a long name.
func Slip(name string, candidates []string) string {
	return within(min(len(name)/3, 2), name, candidates)
}

// within gives the closest candidate that is at most limit edits away.
func within(limit int, name string, candidates []string) string {
	name = strings.ToLower(name)
	best := ""
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); gap > limit || -gap > limit {
			continue
		}
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if swapped(name, strings.ToLower(candidate)) {
			distance = 1
		}
		hasSomeInCommon := distance < len(name) && distance <= len(candidate)
		if distance <= limit && hasSomeInCommon {
			best = candidate
			limit = distance - 1
		}
	}
	return best
}

// swapped reports whether a is b with two neighbours exchanged.
func swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
