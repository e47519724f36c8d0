package jsontext

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
)

// A document is a text whose records are not its lines, so one worker must find them.
type document struct {
	lexer
	job     codec.Job
	line    int // the first of the text
	pieces  []piece
	rejects []cells.Reject
	// pieceEnd is the offset past which a record may start a new piece.
	pieceEnd int

	// isPart is set if the file goes on after the text.
	isPart bool
	// lastCut is the start of the last record before which the text could end, with no
	// change to how the earlier ones are read. Those depend on the text before reach.
	lastCut, reach int
}

// A layout is how a file's records lie.
type layout uint8

const (
	asLines layout = iota
	asArrays
	asSequence
)

// layoutAt gives the layout that a text begins with. Lines may yet prove to be a sequence.
func layoutAt(text []byte, start int) layout {
	switch {
	case isArray(text, start):
		return asArrays
	case startsSequence(text, start):
		return asSequence
	}
	return asLines
}

// cut lists the records from start on. If it resumes, start is a lastCut.
func (d *document) cut(l layout, start int, resumes bool) error {
	if l == asArrays {
		return d.cutArrays(start, resumes)
	}
	return d.cutSequence(start)
}

func newDocument(job codec.Job, text []byte) *document {
	return &document{lexer: lexer{text: text, end: len(text)}, job: job, line: 1}
}

// isArray tells an array from a log whose first line starts with a bracket.
func isArray(text []byte, start int) bool {
	l := lexer{text: text, end: len(text)}
	start = l.space(start)
	if l.at(start) != '[' {
		return false
	}
	if l.at(l.space(start+1)) == '{' {
		return !isBracketedPrefix(text[start:lineEnd(text, start)])
	}
	if end, _ := l.list(start, 0); end != failed {
		next := l.space(end)
		isEmpty := l.space(start+1) == end-1
		isEmptyPage := isEmpty && l.at(next) == '['
		return next == len(text) || isEmptyPage
	}
	// It is a damaged array, or a log. A log has a record soon.
	const mostLines = 100
	if l.pastLimit() || l.faultAt > lineEnd(text, start) {
		return true
	}
	for n := 0; n < mostLines && start < len(text); n++ {
		if Recognises(text[start:lineEnd(text, start)]) {
			return false
		}
		start = nextLine(text, start)
	}
	return start == len(text) && l.faultAt >= len(bytes.TrimSpace(text))
}

// isBracketedPrefix tells [{main}] {"a":1} from an array's first line, [{"a":1}.
func isBracketedPrefix(line []byte) bool {
	if !bytes.HasSuffix(bytes.TrimSpace(line), []byte{'}'}) {
		return false
	}
	p := newParser(line, nil)
	isRecord := p.record(0, len(line), false)
	return isRecord && bytes.IndexByte(line[:p.tokens[0].End], ']') >= 0
}

// startsSequence reports whether an object starts here that spans lines, or
// shares its line with another.
func startsSequence(text []byte, start int) bool {
	l := lexer{text: text, end: len(text)}
	start = l.padding(start)
	if l.at(start) != '{' {
		return false
	}
	eol := lineEnd(text, start)
	if eol < len(text) && l.space(start+1) >= eol {
		return true
	}
	end := l.object(start, 1)
	if end == failed {
		return false
	}
	sharesLine := l.space(end) < eol && l.standsAlone(end)
	return end > eol || sharesLine
}

func hasSequence(text []byte, rejects []cells.Reject) bool {
	return slices.ContainsFunc(rejects, func(r cells.Reject) bool { return startsSequence(text, r.Start) })
}

// standsAlone reports whether an object that ends here is followed on its line
// by nothing but a comma or another object.
func (l *lexer) standsAlone(end int) bool {
	for l.at(end) == ' ' || l.at(end) == '\t' || l.at(end) == ',' {
		end++
	}
	return end == l.end || strings.IndexByte("{\r\n", l.at(end)) >= 0
}

// add lists a record in the last piece, or in a new one if that is full.
func (d *document) add(start, end int) error {
	n := len(d.pieces)
	if n > 0 && end > d.pieceEnd {
		d.pieceEnd = d.pieces[n-1].start + pieceBytes(d.job, d.text[start:end])
	}
	if n == 0 || end > d.pieceEnd {
		if err := d.job.Run.Ctx.Err(); err != nil {
			return err
		}
		d.pieces = append(d.pieces, piece{start: start})
		d.pieceEnd = start + d.job.PieceBytes
	}
	p := &d.pieces[len(d.pieces)-1]
	p.listed = append(p.listed, cells.Record{Start: start, End: end})
	p.end = end
	p.room++
	return nil
}

// cutArrays lists the elements of an array, or of several, as pages of results
// come. Nothing shows where the next element starts after damage, so that is an error.
func (d *document) cutArrays(i int, inArray bool) (err error) {
	if inArray {
		i, err = d.cutElements(i)
	}
	for i = d.space(i); i < d.end && err == nil; i = d.space(i) {
		if d.at(i) != '[' {
			return errorAt(d.text, d.line, i, "text follows the JSON array")
		}
		i = d.space(i + 1)
		if d.at(i) == ']' {
			i++
			continue
		}
		i, err = d.cutElements(i)
	}
	return err
}

// cutElements lists the rest of an array, and gives where that ends.
func (d *document) cutElements(i int) (int, error) {
	for more := true; more; i, more = d.separator(i, ']') {
		start := i
		i, _ = d.value(start, 0)
		if i == failed {
			break
		}
		d.lastCut = start
		if err := d.add(start, i); err != nil {
			return 0, err
		}
	}
	switch {
	case i != failed:
		return i, nil
	case d.isPart && d.faultReach() > d.end:
		return d.end, nil
	}
	return 0, errorAt(d.text, d.line, min(d.faultAt, len(d.text)-1), d.reason())
}

// cutSequence lists objects however they lie on lines, and the other lines among them.
func (d *document) cutSequence(i int) error {
	for i = d.padding(i); i < d.end; i = d.padding(i) {
		start := i
		end := failed
		if start >= d.reach {
			d.lastCut = start
		}
		if d.at(start) == '{' {
			end = d.object(start, 1)
			if end == failed && d.pastLimit() {
				return errorAt(d.text, d.line, start, d.reason())
			}
			d.noteReach(end)
		}
		takesLine := end == failed || !d.standsAlone(end)
		i = end
		if takesLine {
			i = lineEnd(d.text, start)
		}
		isDamaged := takesLine && d.at(start) == '{' && !Recognises(d.text[start:i])
		if isDamaged && d.indentedEnd(i) > i { // all its lines are one reject
			i = d.indentedEnd(i)
			if end != failed {
				d.fail(end, trailing)
			}
			d.rejects = append(d.rejects, cells.Reject{Record: cells.Record{Start: start, End: i}, Reason: d.reason()})
			continue
		}
		if err := d.add(start, i); err != nil {
			return err
		}
		for d.at(i) == ',' || d.at(i) == ' ' || d.at(i) == '\t' {
			i++
		}
	}
	return nil
}

// noteReach is told where an object ended, or that it failed.
func (d *document) noteReach(end int) {
	switch {
	case end == failed:
		d.reach = max(d.reach, d.faultReach())
	case !d.standsAlone(end):
		d.reach = max(d.reach, lineEnd(d.text, end))
	}
}

// indentedEnd passes the lines after a line end that look like the rest of an object.
func (d *document) indentedEnd(end int) int {
	for strings.IndexByte(" \t\"}]", d.at(nextLine(d.text, end))) >= 0 {
		end = lineEnd(d.text, nextLine(d.text, end))
	}
	return end
}

func errorAt(text []byte, firstLine, offset int, reason string) error {
	return fmt.Errorf("line %d: %s", firstLine+charset.Lines(text[:offset]), reason)
}
