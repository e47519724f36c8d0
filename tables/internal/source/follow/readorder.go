package follow

import (
	"slices"
	"sync"
)

// A readOrder is the order in which the parts of followed files gave their rows. A restart
// reads in the same order, so that each row keeps its number even if several logs took turns.
//
// The reader holds mu from before it queues rows until it has noted their span. So a
// checkpoint, which takes mu too, finds a span for every row that the table has had.
type readOrder struct {
	mu            sync.Mutex
	spans         []span
	endRow        int64 // after the last span
	mergeAt       int   // the number of spans at which older ones are next merged
	schemaSamples []schemaSample
	// declared is set if the first columns came from the options alone.
	declared bool
	// replaying is set while the spans being read are those of the last run, which are here already.
	replaying bool
}

// A boundary is a place between two records of a part.
type boundary struct {
	// Offset counts the content's bytes, or those of its text if that is converted to UTF-8.
	Offset int64 `json:",omitempty"`
	Line   int   `json:",omitempty"`
}

// A spanKind is what became of a span's bytes.
type spanKind int

const (
	decoded spanKind = iota // they were records
	dropped                 // they were a header, or a line that could not be read
	carried                 // they were half a line, which the next part finished
)

// A span is some records of one part that were decoded together.
type span struct {
	part     *part
	from, to boundary
	kind     spanKind
	firstRow int64
	rows     int64
}

// precedes reports whether a restart at a row can do without the span.
func (s span) precedes(row int64) bool {
	end := s.firstRow + s.rows
	return end < row || end == row && s.kind != carried
}

// takeSpan calls f, which takes some of t's pending bytes. If there may be a restart, it notes those as a span.
func (d *decoder) takeSpan(t *text, kind spanKind, f func() error) error {
	order := d.readOrder
	if order == nil || order.replaying {
		return f()
	}
	order.mu.Lock()
	defer order.mu.Unlock()
	err := f()
	to := boundary{Offset: t.received - int64(len(t.pending)), Line: t.line}
	t.converted = !t.chars.IsUTF8()
	switch {
	case d.skip:
		t.reached = to
	case to.Offset > t.reached.Offset:
		order.add(t.part, to, kind, d.out.decoded-order.endRow)
	}
	return err
}

// add appends the span from where a part's last one ended. It needs mu.
func (order *readOrder) add(p *part, to boundary, kind spanKind, rows int64) {
	order.spans = append(order.spans, span{part: p, from: p.reached, to: to, kind: kind, firstRow: order.endRow, rows: rows})
	order.endRow += rows
	p.reached = to
	if len(order.spans) > max(order.mergeAt, fewSpans) {
		order.merge()
	}
}

// fewSpans is how many are kept before any are merged. Merging is put off because a
// record that waited for more lines may read differently without a break after it.
const fewSpans = 1024

// merge joins neighboring spans of one part, and leaves the latest as they are.
func (order *readOrder) merge() {
	const longestSpan = 4 << 20 // a restart reads all of the span that it starts in
	older := len(order.spans) - fewSpans/2
	merged := []span{order.spans[0]}
	for _, s := range order.spans[1:older] {
		last := &merged[len(merged)-1]
		continuesLast := s.part == last.part && s.kind == decoded && last.kind == decoded
		if !continuesLast || s.to.Offset-last.from.Offset > longestSpan {
			merged = append(merged, s)
			continue
		}
		last.to = s.to
		last.rows += s.rows
	}
	order.spans = append(merged, order.spans[older:]...)
	order.mergeAt = len(order.spans) + max(len(order.spans), fewSpans)/2
}

// from gives the spans that a restart at a row must take. It needs mu.
func (order *readOrder) from(row int64) []span {
	first := slices.IndexFunc(order.spans, func(s span) bool { return !s.precedes(row) })
	if first < 0 {
		return nil
	}
	return order.spans[first:]
}
