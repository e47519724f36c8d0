package jsontext

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
)

// A pass is an infer.Source for some of a source's keys.
type pass struct {
	*source
	targets map[key]target
	width   int
	// stream is set if the columns are its own, and so fixed.
	stream *stream
}

// A target is where a key's values go.
type target struct {
	column  int
	accepts kind
	// typed is set if the column is surely not text, so that "" must not pass for null.
	typed bool
	// isExtra is set if the key has no column, and goes into a JSON object in the last cell.
	isExtra bool
}

const nowhere = -1

// newPass gives a pass whose rows have a cell for each plan.
func newPass(s *source, plans []plan) *pass {
	ps := &pass{source: s, targets: map[key]target{}, width: max(len(plans), 1)}
	for i, p := range plans {
		if !p.absent {
			ps.targets[p.key] = p.target(i)
		}
	}
	return ps
}

// Scan implements infer.Source.
func (ps *pass) Scan(index int, b *cells.Batch, yield func() bool) error {
	p := &ps.pieces[index]
	if ps.lacksTargets(p) {
		ps.yieldNulls(p.room, b, yield)
		return nil
	}
	var records cells.Extents
	noteAndYield := func() bool {
		if !p.scanned {
			records.Add(b.Records...)
		}
		return yield()
	}
	c := ps.newScanner(ps.text[p.start:p.end], ps.start+p.start, b, noteAndYield)
	defer ps.keepParser(c)
	c.base = p.start
	if p.listed != nil {
		c.scanListed(p.listed)
	} else {
		c.scanPiece(ps.firstInvalid(p))
	}
	switch {
	case c.refused:
		return errorAt(ps.text, ps.line, c.record.Start, c.reason())
	case c.stopped || p.scanned:
		return nil
	}
	p.records = records
	p.rejects = c.rejects
	return ps.publish(p, c)
}

// firstInvalid gives the offset in a piece of its first byte that is not UTF-8, or -1.
// Only a log is given any.
func (ps *pass) firstInvalid(p *piece) int {
	if ps.log == nil || p.isValid {
		return -1
	}
	at := charset.Invalid(ps.text[p.start:p.end])
	p.isValid = at < 0
	return at
}

// lacksTargets reports whether a piece is known to have none of the keys.
func (ps *pass) lacksTargets(p *piece) bool {
	return p.scanned && !slices.ContainsFunc(p.seen, ps.wants)
}

func (ps *pass) wants(s *keyInfo) bool {
	_, ok := ps.targets[s.key]
	return ok
}

// yieldNulls spares a piece a second scan for keys that it does not have.
func (ps *pass) yieldNulls(rows int, b *cells.Batch, yield func() bool) {
	for rows > 0 {
		n := min(rows, b.Reset(nil, ps.width))
		b.Spans = b.Spans[:n*ps.width]
		b.Records = b.Records[:n]
		clear(b.Spans)
		if !yield() {
			return
		}
		rows -= n
	}
}

func (ps *pass) targetOf(k key) target {
	t, ok := ps.targets[k]
	if !ok && ps.stream != nil {
		t, ok = ps.stream.declaredAbsent[k.label()]
	}
	if !ok {
		t.column = nowhere
	}
	return t
}
