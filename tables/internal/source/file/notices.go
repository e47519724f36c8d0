package file

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/source/reject"
)

// report gives the notices, or the first reject as an error if the options are Strict.
func (r *reading) report(ofAll []string, rejects []reject.Reject) error {
	if len(rejects) > 0 && r.job.Strict {
		return named(rejects[0].File, fmt.Errorf("%s: %s", rejects[0].Place(), rejects[0].Reason))
	}
	if r.isFolder {
		ofAll = append(ofAll, mixedFormats(r.parts)...)
	}
	r.notify(ofAll, rejects)
	return nil
}

// notify says once what several files have to say, and then what is true of the whole.
func (r *reading) notify(ofAll []string, rejects []reject.Reject) {
	const mostFiles = 10
	said := map[string]bool{}
	filesWithNotices := 0
	for _, p := range r.parts {
		notices := append(p.table.Notices, p.renamingNotices()...)
		fresh := slices.DeleteFunc(notices, func(notice string) bool { return said[notice] })
		if len(fresh) > 0 {
			filesWithNotices++
		}
		for _, notice := range fresh {
			said[notice] = true
			if filesWithNotices <= mostFiles {
				r.env.Notice(Label(p.path) + ": " + notice)
			}
		}
	}
	if filesWithNotices > mostFiles {
		ofAll = append(ofAll, fmt.Sprintf("%d more files have notices", filesWithNotices-mostFiles))
	}
	ofAll = append(ofAll, r.leftOut[:min(len(r.leftOut), mostFiles)]...)
	if len(r.leftOut) > mostFiles {
		ofAll = append(ofAll, fmt.Sprintf("%d more paths are left out", len(r.leftOut)-mostFiles))
	}
	for _, notice := range ofAll {
		r.env.Notice(Label(r.path) + ": " + notice)
	}
	r.warnOfRejects(rejects)
}

// warnOfRejects gives one notice for all the rejects, if there are any.
func (r *reading) warnOfRejects(rejects []reject.Reject) {
	if len(rejects) == 0 {
		return
	}
	first := rejects[0]
	warning := reject.Warning(rejects)
	if first.File == rejects[len(rejects)-1].File {
		r.env.Notice(Label(first.File) + ": " + warning)
		return
	}
	warning = strings.Replace(warning, first.Place(), first.Place()+" of "+first.File, 1)
	r.env.Notice(Label(r.path) + ": " + warning)
}
