package file

import (
	"cmp"
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/source/reject"
)

// Locate orders the rejects that a format found in text, which starts on a
// line, and joins those of one record.
func Locate(file string, line int, text []byte, found []cells.Reject) (rejects []reject.Reject) {
	slices.SortStableFunc(found, func(a, b cells.Reject) int { return cmp.Compare(a.Start, b.Start) })
	at := 0
	for i, r := range found {
		if i > 0 && r.Start == at {
			rejects[len(rejects)-1].Reason += "; " + r.Reason
			continue
		}
		if r.Row > 0 {
			at = r.Start
			rejects = append(rejects, reject.Reject{File: file, Line: r.Row, Text: r.Text, Reason: r.Reason})
			continue
		}
		if line > 0 {
			line += charset.Lines(text[at:r.Start])
		}
		at = r.Start
		rejects = append(rejects, reject.Reject{File: file, Line: line, Text: charset.Shown(text[r.Start:r.End]), Reason: r.Reason})
	}
	return rejects
}
