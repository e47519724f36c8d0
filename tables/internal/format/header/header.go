// Package header finds the row of a sheet that names its columns, and makes
// those names distinct.
package header

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Names gives a distinct name for each cell of a header. The first cell with
// a name keeps it, a repeat of "v" becomes "v_2", and an empty third cell
// becomes "Column3"; a made-up name never takes one that the header has.
func Names(cells []string) []string {
	names := make([]string, len(cells))
	owner := make(map[string]int, len(cells))
	for i, cell := range cells {
		names[i] = norm.NFC.String(strings.TrimSpace(cell))
		if _, taken := owner[names[i]]; !taken && names[i] != "" {
			owner[names[i]] = i
		}
	}
	repeats := map[string]int{}
	for i, name := range names {
		if name == "" {
			name = "Column" + strconv.Itoa(i+1)
		}
		distinct := name
		for at, taken := owner[distinct]; taken && at != i; at, taken = owner[distinct] {
			repeats[name]++
			distinct = name + "_" + strconv.Itoa(repeats[name]+1)
		}
		names[i] = distinct
		owner[distinct] = i
	}
	return names
}
