package logs

import (
	"bytes"
	"slices"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/severity"
	"github.com/weir/weir/tables/internal/format/lines"
)

// findWrapper gives the wrapper that most lines of a sample have.
func findWrapper(sample []byte) (w wrapper, isTimed bool) {
	for _, w := range []wrapper{cri, docker, kubectl, compose, timestamps} {
		wrapped, total := peelAll(w, sample)
		switch {
		case 2*len(wrapped) <= total:
		case w == docker && !haveLineEnds(wrapped):
		case w == compose && !areServices(wrapped):
		case w == timestamps && (len(wrapped) < total || !areStamped(wrapped)):
		case w == compose || w == kubectl:
			haveTimes := cutTimes(wrapped)
			return w, haveTimes && areStamped(wrapped)
		default:
			return w, false
		}
	}
	return unwrapped, false
}

// peelAll gives the lines that have a wrapper, and the number that are not blank.
func peelAll(w wrapper, sample []byte) (wrapped []line, total int) {
	const enoughToRefuse = 50
	p := peeler{wrapper: w}
	for start, end := range lines.All(sample) {
		if start == end {
			continue
		}
		total++
		var l line
		if p.peel(sample[start:end], &l) {
			wrapped = append(wrapped, l)
			p.plain = nil // the line keeps it
		}
		if total == enoughToRefuse && len(wrapped) == 0 {
			break
		}
	}
	return wrapped, total
}

// haveLineEnds tells Docker's lines from those of a log shipper, which has the same keys
// and trims each line. All of those would pass for parts of one line.
func haveLineEnds(wrapped []line) bool {
	const partBytes = 16 << 10 // at which Docker splits
	trimmed := 0
	for _, l := range wrapped {
		if l.isPart && len(l.log) < partBytes {
			trimmed++
		}
	}
	return 3*trimmed <= 2*len(wrapped)
}

var replicaName = lazyregexp.New(`^[A-Za-z].*[-_]\d+$`)

// areServices tells the output of docker compose from a table split by bars, and from a
// log that starts with its level. One of three signs is enough: the first line's name comes
// again below it, every name is a replica's, or the first line holds a record and so is no header.
func areServices(wrapped []line) bool {
	first := wrapped[0]
	name := first.labels[0]
	if !isLetter(name[0]) || severity.IsWord(name) {
		return false
	}
	recurs := slices.ContainsFunc(wrapped, func(l line) bool { return bytes.Equal(l.labels[0], name) && !bytes.Equal(l.body, first.body) })
	areReplicas := !slices.ContainsFunc(wrapped, func(l line) bool { return !replicaName.Match(l.labels[0]) })
	return recurs || areReplicas || countRecords(wrapped[:1]) == 1
}

// cutTimes moves the time at the start of each body, and reports whether all had one.
func cutTimes(wrapped []line) bool {
	for i := range wrapped {
		l := &wrapped[i]
		l.time, l.body = cutTime(l.body)
		if l.time == nil {
			return false
		}
	}
	return true
}

// areStamped reports whether the lines' times are a client's, and not the program's own.
// Docker and kubectl write nine places, and a program does not put a time before its time.
func areStamped(wrapped []line) bool {
	lacksPlaces := func(l line) bool {
		_, fraction, _ := bytes.Cut(l.time, []byte{'.'})
		return bytes.IndexAny(fraction, "Z+-") != 9
	}
	return !slices.ContainsFunc(wrapped, lacksPlaces) || 2*countRecords(wrapped) > countOpenings(wrapped)
}

// countRecords counts the bodies that are JSON or logfmt, or that open with a time.
func countRecords(wrapped []line) (n int) {
	r := new(scheme).newReader(nil)
	for _, l := range wrapped {
		if len(l.body) > 0 && (r.split(l.body) || r.opensWithTime(l.body)) {
			n++
		}
	}
	return n
}

func (r *reader) opensWithTime(body []byte) bool {
	const mostBefore = 1 // a bracket, or glog's letter
	for _, layout := range unknownProgram.layouts {
		if r.parse(layout, body) {
			return layout != generalLayout || r.record.Cells[layout.Time].Start <= mostBefore
		}
	}
	return false
}

// countOpenings counts the bodies that are neither blank nor part of a stack trace.
func countOpenings(wrapped []line) (n int) {
	for _, l := range wrapped {
		if len(l.body) > 0 && !looksContinued(l.body) {
			n++
		}
	}
	return n
}
