package infer

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/source/reject"
	"github.com/weir/weir/tables/internal/work"
)

// A rejectLog is the rejects of one kind in a Survey: the records that are not rows, or a
// column's misfits. Once it has as many as a source keeps, it only counts the later ones.
type rejectLog struct {
	bySegment map[int]segmentRejects
	budget    reject.Budget
	// overlaps is set if another log may name the same records.
	overlaps bool
}

// segmentRejects is what a rejectLog has of one segment.
type segmentRejects struct {
	kept []cells.Reject // at least the first
	// The others are only counted. If the log overlaps, they are listed, in a few bytes each.
	counted int
	listed  cells.Extents
}

func newRejectLog(overlaps bool) *rejectLog {
	return &rejectLog{bySegment: map[int]segmentRejects{}, overlaps: overlaps}
}

// put replaces a segment's rejects.
func (l *rejectLog) put(segment int, rejects []cells.Reject) {
	if len(rejects) == 0 {
		delete(l.bySegment, segment)
		return
	}
	bytes := 0
	for _, r := range rejects {
		bytes += reject.Bytes(r.End-r.Start, len(r.Reason))
	}
	if l.budget.Admit(segment, bytes) {
		l.bySegment[segment] = segmentRejects{kept: rejects}
		return
	}
	first := slices.MinFunc(rejects, cells.ByStart)
	own := segmentRejects{kept: []cells.Reject{first}}
	for _, r := range rejects {
		switch {
		case r.Start == first.Start:
		case l.overlaps:
			own.listed.Add(r.Record)
		default:
			own.counted++
		}
	}
	l.bySegment[segment] = own
}

// gather gives the rejects that logs have kept of a segment, and the number of records
// that they name there, kept or not. It reports whether those are all kept.
func gather(logs []*rejectLog, segment int) (kept []cells.Reject, count int, areAll bool) {
	var starts []int
	for _, l := range logs {
		own := l.bySegment[segment]
		kept = append(kept, own.kept...)
		count += own.counted
		for _, r := range own.listed.All() {
			starts = append(starts, r.Start)
		}
	}
	areAll = count == 0 && len(starts) == 0
	for _, r := range kept {
		starts = append(starts, r.Start)
	}
	slices.Sort(starts)
	return kept, count + len(slices.Compact(starts)), areAll
}

// Reject says which records of a window are not rows, in place of what was said before.
func (s *Survey) Reject(w *window.Window, rejects []cells.Reject) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leftOut.put(w.Segment, rejects)
}

// Rejects gives, after Run, the records that are not rows or have a misfit in one of
// columns, as reject.Trim leaves them.
func (s *Survey) Rejects(run *work.Run, columns []*Column) ([]reject.Reject, error) {
	logs := []*rejectLog{s.leftOut}
	for _, c := range columns {
		if len(c.misfits.bySegment) > 0 {
			logs = append(logs, c.misfits)
		}
	}
	found := make([][]cells.Reject, len(s.segments))
	more := make([]int, len(s.segments)) // those that follow the ones found, and are only counted
	last := -1                           // the latest segment in which any are found
	isFull := false
	for i := range found {
		kept, count, areAll := gather(logs, i)
		isFull = isFull || !areAll
		switch {
		case count == 0:
		case !isFull:
			found[i] = kept
			last = i
		case last < 0 || s.text.File(last) != s.text.File(i):
			found[i] = ofFirstRecord(kept)
			more[i] = count - 1
			last = i
		default:
			more[last] += count
		}
	}
	if last < 0 {
		return nil, nil
	}
	located := make([][]reject.Reject, len(found))
	hasRejects := func(segment int) bool { return len(found[segment]) > 0 }
	err := s.text.Each(run, hasRejects, func(_ *work.Worker, w *window.Window) error {
		own := w.Locate(found[w.Segment])
		own[len(own)-1].More = more[w.Segment]
		located[w.Segment] = own
		return nil
	})
	return reject.Trim(slices.Concat(located...)), err
}

func ofFirstRecord(rejects []cells.Reject) []cells.Reject {
	first := slices.MinFunc(rejects, cells.ByStart)
	return slices.DeleteFunc(rejects, func(r cells.Reject) bool { return r.Start != first.Start })
}
